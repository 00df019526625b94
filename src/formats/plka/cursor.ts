import { Buffer } from 'buffer';
import type { ByteSource } from '../../util/types.js';

/** Takes bytes from a source in the sizes that a parser wants, whatever sizes they arrive in. */
export class Cursor {
  /** How many bytes have been taken. */
  position = 0;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #unread: Uint8Array = new Uint8Array(0);

  constructor(source: ByteSource) {
    this.#chunks = source[Symbol.asyncIterator]();
  }

  /** What has arrived and is not yet taken. */
  get unread(): Uint8Array {
    return this.#unread;
  }

  /** A view of the next 1 to `most` bytes, or undefined at the end of the source. */
  async some(most: number): Promise<Uint8Array | undefined> {
    while (this.#unread.length === 0) {
      const next = await this.#chunks.next();
      if (next.done) return undefined;
      this.#unread = next.value;
    }
    const piece = this.#unread.subarray(0, most);
    this.#unread = this.#unread.subarray(piece.length);
    this.position += piece.length;
    return piece;
  }

  /** A copy of the next `count` bytes; fewer only at the end of the source. */
  async copy(count: number): Promise<Buffer> {
    const bytes = Buffer.alloc(count);
    let filled = 0;
    while (filled < count) {
      const piece = await this.some(count - filled);
      if (!piece) break;
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes.subarray(0, filled);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
