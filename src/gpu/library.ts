import koffi from 'koffi';
import { PlonkdError } from '../util/errors.js';
import { buildLibrary, type Backend } from './build.js';

/** The address of a native object. */
export type Handle = bigint;

export interface Span {
  readonly buffer: Handle;
  readonly offset: number;
  readonly bytes: number;
}

export type NativeArgument = number | Handle | Span | readonly Span[] | ArrayBufferView;

export const Status = { ok: 0, outOfMemory: 1, invalid: 2, broken: 3 } as const;

const MESSAGE_BYTES = 512;

// A stack overflow in an asynchronous call is a segfault, and the CUDA driver needs more than the default.
koffi.config({ async_stack_size: 2 << 20, max_async_calls: 4096 });
const SPAN = koffi.struct({ buffer: 'uint64_t', offset: 'uint64_t', bytes: 'uint64_t' });

type NativeFunction = ReturnType<ReturnType<typeof koffi.load>['func']>;

/** The interface has four kinds of parameter, so a call's arguments tell its signature. */
function typeOf(argument: NativeArgument): string | typeof SPAN {
  if (typeof argument !== 'object') return 'uint64_t';
  if (ArrayBuffer.isView(argument)) return 'void *';
  return Array.isArray(argument) ? koffi.pointer(SPAN) : SPAN;
}

/** Tells whether building and loading the CUDA library is worth trying. */
export function hasCudaDriver(): boolean {
  try {
    return Boolean(koffi.load('libcuda.so.1'));
  } catch {
    return false;
  }
}

/** A failure that the native library reported. */
export class DeviceError extends PlonkdError {
  constructor(
    readonly status: number,
    readonly reason: string,
  ) {
    const outOfMemory = status === Status.outOfMemory;
    const message = outOfMemory
      ? `Memory ran short: ${reason}. Try again; if it recurs, lower PLONKD_DEVICE_MEMORY or PLONKD_HOST_CACHE.`
      : `The device failed: ${reason}`;
    super('unavailable', outOfMemory ? 'out-of-memory' : 'device-failed', message);
  }
}

/** One of the two builds of cuda/include/plonkd.h. Names are given without their `plonkd_` prefix. */
export class NativeLibrary {
  static readonly #loaded = new Map<Backend, Promise<NativeLibrary>>();
  readonly #library: ReturnType<typeof koffi.load>;
  readonly #functions = new Map<string, NativeFunction>();

  private constructor(
    readonly backend: Backend,
    path: string,
  ) {
    this.#library = koffi.load(path);
  }

  static load(backend: Backend): Promise<NativeLibrary> {
    const loaded = this.#loaded.get(backend) ?? buildLibrary(backend).then((path) => new NativeLibrary(backend, path));
    this.#loaded.set(backend, loaded);
    return loaded;
  }

  call(name: string, ...args: NativeArgument[]): void {
    this.#function(name, 'void', args)(...args);
  }

  number(name: string, ...args: NativeArgument[]): number {
    return Number(this.#function(name, 'uint64_t', args)(...args));
  }

  handle(name: string, ...args: NativeArgument[]): Handle {
    return BigInt(this.#function(name, 'uint64_t', args)(...args) as number | bigint);
  }

  /** Runs a function that blocks on a thread of libuv's. */
  blocking(name: string, ...args: NativeArgument[]): Promise<unknown> {
    return this.#inBackground(name, 'void', args);
  }

  /** The same, for a function that returns a status and takes a text last. Resolves to that text. */
  async checked(name: string, ...args: NativeArgument[]): Promise<string> {
    const text = Buffer.alloc(MESSAGE_BYTES);
    const status = (await this.#inBackground(name, 'int', [...args, text])) as number;
    const message = text.toString('utf8', 0, text.indexOf(0));
    if (status !== Status.ok) throw new DeviceError(status, message);
    return message;
  }

  /** Native memory, without a copy. */
  view(address: Handle, bytes: number): Uint8Array {
    return new Uint8Array(koffi.view(address, bytes));
  }

  #inBackground(name: string, result: string, args: NativeArgument[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#function(name, result, args).async(...args, (error: Error | null, value: unknown) => {
        // The callback names `args` so that they outlive the call.
        if (error) reject(new Error(`plonkd_${name} with ${args.length} arguments failed`, { cause: error }));
        else resolve(value);
      });
    });
  }

  #function(name: string, result: string, args: readonly NativeArgument[]): NativeFunction {
    let bound = this.#functions.get(name);
    if (!bound) this.#functions.set(name, (bound = this.#library.func(`plonkd_${name}`, result, args.map(typeOf))));
    return bound;
  }
}
