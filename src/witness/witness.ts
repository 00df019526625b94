import { WORD_BYTES } from '../bn254/bytes.js';
import { HostBuffer, lengthOf } from '../gpu/host-buffer.js';
import type { PagePool } from '../gpu/page-pool.js';

export interface WitnessOptions {
  /** The witness takes the payload of `GIVN`, and the first run that uses it solves the rest. */
  readonly partial?: boolean;
  /** Called before the witness grows by so many bytes. The callback may wait, or throw to refuse the bytes. */
  readonly charge?: (bytes: number) => Promise<void> | undefined;
  readonly onFree?: () => void;
}

/** The values of a circuit's variables in pinned memory, which grows as values arrive. The owner calls `free`. */
export class Witness {
  /** Canonical little-endian scalars from variable 1 on, or the payload of `GIVN` while the witness is partial. */
  values: HostBuffer;
  partial: boolean;
  #writing: Promise<void> | undefined;
  #freed = false;

  constructor(
    pages: PagePool,
    private readonly options: WitnessOptions = {},
  ) {
    this.values = new HostBuffer(pages);
    this.partial = options.partial ?? false;
  }

  get byteLength(): number {
    return this.values.byteLength;
  }

  /** Copies the next pieces, of any size. */
  append(...pieces: Uint8Array[]): Promise<void> {
    return this.#write(lengthOf(pieces), () => this.values.append(pieces));
  }

  /** Has `compute` append so many more variables. */
  extend(variables: number, compute: (values: HostBuffer) => Promise<void>): Promise<void> {
    return this.#write(variables * WORD_BYTES, () => compute(this.values));
  }

  /** Replaces the given values by all of them, which `solve` writes into an empty buffer. */
  complete(variables: number, solve: (given: HostBuffer, whole: HostBuffer) => Promise<void>): Promise<void> {
    return this.#write(variables * WORD_BYTES, async () => {
      let spare = new HostBuffer(this.values.pool);
      try {
        await solve(this.values, spare);
        [this.values, spare, this.partial] = [spare, this.values, false];
      } finally {
        spare.free();
      }
    });
  }

  /** Copies of the bytes, in order. */
  chunks(): AsyncGenerator<Uint8Array> {
    return this.values.chunks();
  }

  /** An upload can be abandoned in the middle of a write, whose pages must not be reused before it ends. */
  free(): void {
    this.#freed = true;
    this.options.onFree?.();
    if (!this.#writing) this.values.free();
  }

  async #write(addedBytes: number, start: () => Promise<void>): Promise<void> {
    if (this.#freed || this.#writing) throw new Error('A witness takes one write at a time, and none once it is freed');
    try {
      const charging = this.options.charge?.(addedBytes);
      await (this.#writing = charging ? charging.then(start) : start());
    } finally {
      this.#writing = undefined;
      if (this.#freed) this.values.free();
    }
  }
}
