import koffi from 'koffi';
import { PlonkdError } from '../util/errors.js';
import { ThreadPool } from '../util/thread-pool.js';
import { buildLibrary, type Backend } from './build.js';

/** The address of a native object. */
export type Handle = bigint;

export interface Span {
  readonly buffer: Handle;
  readonly offset: number;
  readonly bytes: number;
}

export type NativeType = 'u64' | 'handle' | 'span' | 'spans' | 'pointer';

export interface Signature {
  /** Without the prefix `plonkd_`. */
  readonly name: string;
  readonly parameters: readonly NativeType[];
  readonly result: 'void' | 'u64' | 'handle' | 'status';
}

export const Status = { ok: 0, outOfMemory: 1, invalid: 2, broken: 3, cancelled: 4 } as const;

const MESSAGE_BYTES = 512;

// A stack overflow in an asynchronous call is a segfault, and the CUDA driver needs more stack than koffi's default.
// koffi accepts settings only before it has loaded a library.
koffi.config({ async_stack_size: 2 << 20, max_async_calls: 4096 });

const SPAN = koffi.struct({ buffer: 'uint64_t', offset: 'uint64_t', bytes: 'uint64_t' });

const C_TYPES = {
  u64: 'uint64_t',
  handle: 'uint64_t',
  span: SPAN,
  spans: koffi.pointer(SPAN),
  pointer: 'void *',
  status: 'int',
  void: 'void',
};

type NativeFunction = ReturnType<ReturnType<typeof koffi.load>['func']>;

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

export interface LibraryFile {
  readonly backend: Backend;
  readonly path: string;
}

export interface NativeCall {
  readonly file: LibraryFile;
  readonly signature: Signature;
  readonly args: readonly unknown[];
}

export const callThreads = new ThreadPool<NativeCall, number>(new URL('call-worker.js', import.meta.url));

/** One of the two builds of cuda/. Its functions are called through their declarations: see signatures.ts. */
export class NativeLibrary {
  static readonly #loaded = new Map<Backend, Promise<NativeLibrary>>();
  readonly #library: ReturnType<typeof koffi.load>;
  readonly #functions = new Map<Signature, NativeFunction>();
  /** Keeps the arguments of calls on other threads from being collected. */
  readonly #lent = new Set<unknown>();

  /** For another thread's `file`. Otherwise use `load`, which builds it. With `blocks`, no call goes to libuv's threads. */
  constructor(
    readonly file: LibraryFile,
    private readonly options: { readonly blocks?: boolean } = {},
  ) {
    this.#library = koffi.load(file.path);
  }

  get backend(): Backend {
    return this.file.backend;
  }

  static load(backend: Backend): Promise<NativeLibrary> {
    const loaded =
      this.#loaded.get(backend) ?? buildLibrary(backend).then((path) => new NativeLibrary({ backend, path }));
    this.#loaded.set(backend, loaded);
    return loaded;
  }

  call(signature: Signature, args: readonly unknown[]): number | bigint {
    return this.#bind(signature)(...args) as number | bigint;
  }

  callAsync(signature: Signature, args: readonly unknown[]): Promise<unknown> {
    if (this.options.blocks) return Promise.resolve(this.call(signature, args));
    return new Promise((resolve, reject) => {
      this.#bind(signature).async(...args, (error: Error | null, value: unknown) => {
        // The callback names `args` so that they outlive the call.
        if (error) reject(new Error(`plonkd_${signature.name} with ${args.length} arguments failed`, { cause: error }));
        else resolve(value);
      });
    });
  }

  /** Arrays go to the thread by address, so nothing is copied and the call can write to them. */
  async callOnThread(signature: Signature, args: readonly unknown[]): Promise<number> {
    const addresses = args.map((arg) => (ArrayBuffer.isView(arg) ? koffi.address(arg) : arg));
    this.#lent.add(args);
    return callThreads.run({ file: this.file, signature, args: addresses }).finally(() => this.#lent.delete(args));
  }

  async callChecked(
    signature: Signature,
    args: readonly unknown[],
    how: 'callAsync' | 'callOnThread' = 'callAsync',
  ): Promise<string> {
    const text = Buffer.alloc(MESSAGE_BYTES);
    const status = (await this[how](signature, [...args, text])) as number;
    const message = text.toString('utf8', 0, text.indexOf(0));
    if (status !== Status.ok) throw new DeviceError(status, message);
    return message;
  }

  /** Gives `use` each array's address and length, which stay good until `use` has settled. */
  lending<T>(arrays: readonly Uint8Array[], use: (table: BigUint64Array) => Promise<T>): Promise<T> {
    const lent = [...arrays];
    const table = BigUint64Array.from(lent.flatMap((array) => [koffi.address(array), BigInt(array.length)]));
    this.#lent.add(lent);
    return use(table).finally(() => this.#lent.delete(lent));
  }

  /** Native memory, without a copy. */
  view(address: Handle, bytes: number): Uint8Array {
    return new Uint8Array(koffi.view(address, bytes));
  }

  #bind(signature: Signature): NativeFunction {
    let bound = this.#functions.get(signature);
    if (!bound) {
      const parameters = signature.parameters.map((type) => C_TYPES[type]);
      bound = this.#library.func(`plonkd_${signature.name}`, C_TYPES[signature.result], parameters);
      this.#functions.set(signature, bound);
    }
    return bound;
  }
}
