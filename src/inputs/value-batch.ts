import { CHUNK_BYTES } from '../util/chunk-pool.js';
import type { ValueSink } from './types.js';

/** Enough to be worth another thread's copy. */
const BATCH_BYTES = 2 << 20;
/** A smaller piece comes from a slow upload, or is an upload's last. */
const LEAST_PIECE_BYTES = 16 << 10;

/** Hands a sink the pieces of a fast upload many at a time. One by one, their copies take a third of the event loop. */
export class ValueBatch {
  #pieces: Uint8Array[] = [];
  #bytes = 0;
  #flushed = 0;

  constructor(private readonly sink: ValueSink) {}

  /** A piece must stay as it is until the next `flush`, unless it is part of a chunk of the pool. */
  add(piece: Uint8Array): Promise<void> | undefined {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    const mayWait = piece.length >= LEAST_PIECE_BYTES && piece.buffer.byteLength < CHUNK_BYTES;
    // The limits on memory count only what a sink has, so that is always most of the upload.
    return mayWait && this.#bytes < Math.min(BATCH_BYTES, this.#flushed / 2) ? undefined : this.flush();
  }

  flush(): Promise<void> | undefined {
    const pieces = this.#pieces;
    this.#flushed += this.#bytes;
    [this.#pieces, this.#bytes] = [[], 0];
    return pieces.length ? this.sink.append(...pieces) : undefined;
  }
}
