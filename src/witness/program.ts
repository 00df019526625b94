import type { HostBuffer } from '../gpu/host-buffer.js';
import type { Handle, NativeLibrary } from '../gpu/library.js';
import type { ByteSource } from '../util/types.js';
import { native } from './native.js';

/** A native program, which computes variables from others. Freeing a program waits for its last use to end. */
export class NativeProgram {
  readonly variables: number;
  readonly footprint: number;
  readonly byteLength: number;
  readonly given: Uint32Array;
  /** An estimate of one run, on one core. */
  readonly runMs: number;
  readonly #address: Handle;
  #users = 0;
  #freed = false;

  private constructor(
    readonly library: NativeLibrary,
    private readonly handle: Handle,
  ) {
    const facts = new BigUint64Array(7);
    native.describe(library, handle, facts);
    const [variables, footprint, address, byteLength, givenAddress, givenCount, cost] = facts;
    this.variables = Number(variables);
    this.byteLength = Number(byteLength);
    this.runMs = Number(cost) / 1e5;
    this.#address = address;
    this.given = new Uint32Array(Number(givenCount));
    if (givenCount) new Uint8Array(this.given.buffer).set(library.view(givenAddress, this.given.byteLength));
    this.footprint = Number(footprint) + this.given.byteLength;
  }

  static async make(library: NativeLibrary, fill: (handle: Handle) => Promise<unknown>): Promise<NativeProgram> {
    const handle = native.create(library);
    try {
      await fill(handle);
      return new NativeProgram(library, handle);
    } catch (error) {
      await native.destroy(library, handle);
      throw error;
    }
  }

  /** From what `chunks` gave. Nothing is looked at before the payload has ended. */
  static read(
    library: NativeLibrary,
    payload: ByteSource,
    expectedBytes: number,
    onDamage: (error: unknown) => never,
  ): Promise<NativeProgram> {
    return NativeProgram.make(library, async (handle) => {
      for await (const bytes of payload) await native.append(library, handle, bytes, bytes.length, expectedBytes);
      await native.open(library, handle).catch(onDamage);
    });
  }

  async use<T>(work: (handle: Handle) => Promise<T>): Promise<T> {
    using _held = this.#hold();
    return await work(this.handle);
  }

  inspect(work: (handle: Handle) => void): void {
    using _held = this.#hold();
    work(this.handle);
  }

  /** Copies of the program's bytes. */
  async *chunks(): AsyncGenerator<Uint8Array> {
    const CHUNK_BYTES = 4 << 20;
    using _held = this.#hold();
    for (let start = 0; start < this.byteLength; start += CHUNK_BYTES) {
      yield this.library.view(this.#address + BigInt(start), Math.min(CHUNK_BYTES, this.byteLength - start)).slice();
    }
  }

  free(): void {
    if (this.#freed) return;
    this.#freed = true;
    this.#destroyIfIdle();
  }

  #hold(): Disposable {
    if (this.#freed) throw new Error('A program was used after it was freed');
    this.#users++;
    return {
      [Symbol.dispose]: () => {
        this.#users--;
        this.#destroyIfIdle();
      },
    };
  }

  #destroyIfIdle(): void {
    if (this.#freed && this.#users === 0) void native.destroy(this.library, this.handle);
  }
}

/** Host buffers as witness.h takes them. No copy to or from a device may be pending that conflicts with the call. */
export function describeBuffers(...buffers: readonly HostBuffer[]): BigUint64Array {
  return BigUint64Array.from(
    buffers.flatMap(({ byteLength, pages }) => [BigInt(byteLength), ...pages.map((page) => page.handle)]),
  );
}
