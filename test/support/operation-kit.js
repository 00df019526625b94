// Seeded inputs and buffer helpers for the operation cases, on either back end.
import { createCipheriv, createHash } from 'node:crypto';
import { readLE } from '../../dist/bn254/bytes.js';
import { R } from '../../dist/bn254/fr.js';
import { readScalars, scanScratch, toDeviceForm } from '../../dist/poly/kernels.js';
import { GpuContext } from '../../dist/gpu/context.js';
import { describeDevice } from '../../dist/gpu/devices.js';
import { hasCudaDriver, NativeLibrary } from '../../dist/gpu/library.js';
import { PagePool } from '../../dist/gpu/page-pool.js';

export const needsGpu = { skip: hasCudaDriver() ? false : 'needs an NVIDIA GPU' };

/** Values whose limbs are all ones or all zeros, in the canonical and in the Montgomery form. */
const RADIX_INVERSE = 9915499612839321149637521777990102151350674507940716049588462388200839649614n;
const PLAIN_EDGES = [
  0n,
  1n,
  2n,
  R - 1n,
  R - 2n,
  (R + 1n) / 2n,
  2n ** 32n - 1n,
  2n ** 128n - 1n,
  2n ** 128n,
  2n ** 253n - 1n,
];
export const EDGES = [...PLAIN_EDGES, ...PLAIN_EDGES.map((edge) => (edge * RADIX_INVERSE) % R)];

export async function openContext(backend, poolBytes = 2 ** 30) {
  const library = await NativeLibrary.load(backend);
  return GpuContext.open(new PagePool(library, 0), await describeDevice(library, 0), poolBytes);
}

export class Kit {
  #buffers = [];
  #random;

  constructor(context, seed) {
    this.context = context;
    this.library = context.library;
    this.#random = createCipheriv('aes-256-ctr', createHash('sha256').update(seed).digest(), Buffer.alloc(16));
  }

  bytes = (count) => this.#random.update(Buffer.alloc(count));
  below = (bound) => this.bytes(4).readUInt32LE() % bound;
  scalar = () => readLE(this.bytes(32)) % R;

  /** One in four is an edge value. */
  scalars(count) {
    const bytes = this.bytes(33 * count);
    return Array.from({ length: count }, (_, i) => {
      const choice = bytes[33 * i + 32];
      return choice < 64 ? EDGES[choice % EDGES.length] : readLE(bytes, 33 * i) % R;
    });
  }

  /** Filled with junk, so that an element that is not written shows. */
  empty(length, elementBytes = 32) {
    this.#buffers.push(this.context.allocate(length, elementBytes).fill(0x1b));
    return this.#buffers.at(-1);
  }

  column = (values) => this.empty(values.length).write(toDeviceForm(values));
  array = (typed, elementBytes = typed.BYTES_PER_ELEMENT) =>
    this.empty(typed.byteLength / elementBytes, elementBytes).write(typed);
  scratch = (count, columns = 1) => this.empty(columns * scanScratch(this.library, count));
  read = (...buffers) => Promise.all(buffers.map(readScalars));

  free() {
    for (const buffer of this.#buffers.splice(0)) buffer.free();
  }
}

/** Runs a case, and gives what the back end computed and a function for what plain bigint code does. */
export async function runCase(context, name, operationCase, size) {
  const kit = new Kit(context, `${name} ${size}`);
  try {
    const { actual, expected } = operationCase(kit, size);
    return { actual: await actual, expected };
  } finally {
    kit.free();
  }
}
