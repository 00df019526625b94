import { recycling } from '../util/chunk-pool.js';
import type { ByteSource } from '../util/types.js';
import type { HostBuffer } from './host-buffer.js';
import { PAGE_BYTES } from './page-pool.js';

const COPIES_AT_ONCE = 4;

/**
 * Appends a file's chunks to pinned buffers, several at once, so that a busy event loop does not set the pace. The
 * buffers are whole after `finish`, and may be freed once this is disposed of.
 */
export class FileCopier implements AsyncDisposable {
  readonly #copies: Promise<void>[] = [];

  /** The chunks to take pieces from. None is used again while it is being copied. */
  chunksOf(file: ByteSource): ByteSource {
    return recycling(file, () => Promise.allSettled(this.#copies));
  }

  async append(buffer: HostBuffer, piece: Uint8Array, finalLength: number): Promise<void> {
    // A smaller buffer may move to another page.
    const staysInPlace = buffer.footprint >= PAGE_BYTES;
    const copy = buffer.append(piece, finalLength);
    copy.catch(() => {});
    this.#copies.push(copy);
    await this.#leave(staysInPlace ? COPIES_AT_ONCE - 1 : 0);
  }

  finish(): Promise<void> {
    return this.#leave(0);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#copies);
  }

  async #leave(count: number): Promise<void> {
    while (this.#copies.length > count) await this.#copies.shift();
  }
}
