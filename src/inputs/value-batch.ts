import { CHUNK_BYTES } from '../util/chunk-pool.js';
import type { ValueSink } from './types.js';

/** A socket gives 2 MiB in a turn of the event loop, so a batch's copy has two turns before the next batch is full. */
const BATCH_BYTES = 4 << 20;
/** A smaller piece comes from a slow upload, or is an upload's last. */
const LEAST_PIECE_BYTES = 16 << 10;

/**
 * Hands a sink the pieces of a fast upload many at a time, each batch while the next one gathers. One by one, their
 * copies take a third of the event loop.
 */
export class ValueBatch {
  #pieces: Uint8Array[] = [];
  #bytes = 0;
  #handedBytes = 0;
  /** Unset while the sink is idle. A failure stays here. */
  #appending: Promise<void> | undefined;
  #hasFailed = false;

  constructor(private readonly sink: ValueSink) {}

  /** A piece must stay as it is until the next `flush` has ended, unless it is part of a chunk of the pool. */
  add(piece: Uint8Array, isLast = false): Promise<void> | undefined {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    if (isLast || piece.length < LEAST_PIECE_BYTES || piece.buffer.byteLength >= CHUNK_BYTES) return this.flush();
    this.#handIfDue();
    return this.#hasFailed || this.#bytes >= BATCH_BYTES ? this.#appending : undefined;
  }

  /** Resolves once the sink has every piece. */
  async flush(): Promise<void> {
    while (this.#appending || this.#pieces.length > 0) await (this.#appending ?? this.#hand());
  }

  /** The limits on memory count only what a sink has been handed, so an idle one always has most of the upload. */
  #handIfDue(): void {
    const isDue = this.#bytes > 0 && this.#bytes >= Math.min(BATCH_BYTES, this.#handedBytes / 2);
    if (isDue && !this.#appending) this.#hand().catch(() => (this.#hasFailed = true));
  }

  #hand(): Promise<void> {
    const pieces = this.#pieces;
    this.#handedBytes += this.#bytes;
    [this.#pieces, this.#bytes] = [[], 0];
    return (this.#appending = this.sink.append(...pieces).then(() => {
      this.#appending = undefined;
      this.#handIfDue();
    }));
  }
}
