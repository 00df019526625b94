import { spans, type Span } from '../util/ahead.js';
import { native } from './native.js';
import { PAGE_BYTES, pageSize, type Page, type PagePool } from './page-pool.js';

/** How many pages are pinned ahead of what is appended. */
const PAGES_AHEAD = 6;
/** A copy of this size would hold the event loop for longer than the trip to the thread pool takes. */
const THREAD_COPY_BYTES = 256 << 10;
/** A larger copy is shared among threads, since one copies more slowly than a file is read and summed. */
const MOST_BYTES_PER_THREAD = 2 << 20;

/** Pinning is mostly page faults, which threads take side by side. One of libuv's four is left for files. */
const PINNING_THREADS = 3;

export const lengthOf = (sources: readonly Uint8Array[]): number =>
  sources.reduce((sum, { length }) => sum + length, 0);

/** The part of a byte range that lies in one page. `start` counts from the range's own start. */
export interface Piece {
  readonly page: Page;
  readonly pageOffset: number;
  readonly start: number;
  readonly bytes: number;
}

/** Pinned host memory of any size, in pages. All but the last have PAGE_BYTES. */
export class HostBuffer implements Disposable {
  #pages: Page[] = [];
  #byteLength: number;

  /** The content is undefined until written. */
  constructor(
    readonly pool: PagePool,
    byteLength = 0,
  ) {
    this.#byteLength = byteLength;
    for (let start = 0; start < byteLength; start += PAGE_BYTES) {
      this.#pages.push(pool.take(Math.min(PAGE_BYTES, byteLength)));
    }
  }

  static async from(pool: PagePool, bytes: Uint8Array): Promise<HostBuffer> {
    const buffer = new HostBuffer(pool, bytes.length);
    await buffer.write(0, bytes);
    return buffer;
  }

  /** The `footprint` of a new buffer. */
  static footprintOf(byteLength: number): number {
    return Math.ceil(byteLength / PAGE_BYTES) * pageSize(Math.min(PAGE_BYTES, byteLength));
  }

  get byteLength(): number {
    return this.#byteLength;
  }

  get pages(): readonly Page[] {
    return this.#pages;
  }

  /** The memory that the buffer holds: its length, rounded up to whole pages. */
  get footprint(): number {
    return this.#pages.length * (this.#pages[0]?.byteLength ?? 0);
  }

  *pieces(offset: number, length: number): Generator<Piece> {
    if (offset < 0 || offset + length > this.#byteLength) {
      throw new RangeError(`No ${length} bytes at ${offset} in a host buffer of ${this.#byteLength}`);
    }
    for (let start = 0; start < length;) {
      const pageOffset = (offset + start) % PAGE_BYTES;
      const bytes = Math.min(length - start, PAGE_BYTES - pageOffset);
      yield { page: this.#pages[Math.floor((offset + start) / PAGE_BYTES)], pageOffset, start, bytes };
      start += bytes;
    }
  }

  /** Calls `visit` with each run of a range's bytes, in place. A run is valid only during the call. */
  async visit(
    access: 'read' | 'write',
    offset: number,
    length: number,
    visit: (run: Uint8Array, start: number) => void | Promise<void>,
  ): Promise<void> {
    for (const { page, pageOffset, start, bytes } of this.pieces(offset, length)) {
      const memory = await page.open(access);
      await visit(memory.subarray(pageOffset, pageOffset + bytes), start);
    }
  }

  /** Several sources are written one after another. */
  async write(offset: number, bytes: Uint8Array | readonly Uint8Array[]): Promise<void> {
    const sources = [bytes].flat();
    if (lengthOf(sources) >= THREAD_COPY_BYTES) return this.#writeOnThreads(offset, sources);
    for (const source of sources) {
      await this.visit('write', offset, source.length, (run, at) => run.set(source.subarray(at, at + run.length)));
      offset += source.length;
    }
  }

  /** Pins every page now, on several threads. A download would pin them one by one, and hold up its context's queue. */
  async pin(): Promise<void> {
    let next = 0;
    const pinRest = async (): Promise<void> => {
      // `free` ends this loop, since the pool may then destroy the pages.
      while (next < this.#pages.length) await this.#pages[next++].ready('write');
    };
    for (const outcome of await Promise.allSettled(Array.from({ length: PINNING_THREADS }, pinRest))) {
      if (outcome.status === 'rejected') throw outcome.reason;
    }
  }

  zero(): Promise<void> {
    return this.visit('write', 0, this.#byteLength, (run) => void run.fill(0));
  }

  async toBytes(offset = 0, length: number = this.#byteLength - offset): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    await this.visit('read', offset, length, (run, start) => bytes.set(run, start));
    return bytes;
  }

  /** Copies of the bytes, a page at a time. */
  async *chunks(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < this.#byteLength; start += PAGE_BYTES) {
      yield await this.toBytes(start, Math.min(PAGE_BYTES, this.#byteLength - start));
    }
  }

  /** With the length that the buffer will reach, its next pages are pinned while this one fills. */
  async append(bytes: Uint8Array | readonly Uint8Array[], finalLength = 0): Promise<void> {
    const offset = this.#byteLength;
    await this.grow(lengthOf([bytes].flat()));
    const soon = Math.min(finalLength, this.#byteLength + PAGES_AHEAD * PAGE_BYTES);
    while (this.footprint >= PAGE_BYTES && this.footprint < soon) {
      const page = this.pool.take(PAGE_BYTES);
      this.#pages.push(page);
      page.prepare();
    }
    await this.write(offset, bytes);
  }

  async grow(bytes: number): Promise<void> {
    const wanted = this.#byteLength + bytes;
    const [first] = this.#pages;
    if (wanted > this.footprint && this.footprint < PAGE_BYTES) {
      // A small buffer moves to a larger page, with room to spare so that moves are rare.
      const larger = this.pool.take(Math.min(PAGE_BYTES, Math.max(wanted, 8 * this.footprint)));
      this.#pages = [larger];
      if (first) {
        try {
          await this.write(0, (await first.open('read')).subarray(0, this.#byteLength));
        } finally {
          this.pool.giveBack([first]);
        }
      }
    }
    while (wanted > this.footprint) this.#pages.push(this.pool.take(PAGE_BYTES));
    this.#byteLength = wanted;
  }

  /** Copies to or from a device may still be pending, but no host access. */
  free(): void {
    if (this.#pages.length) this.pool.giveBack(this.#pages);
    this.#pages = [];
    this.#byteLength = 0;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  async #writeOnThreads(offset: number, sources: readonly Uint8Array[]): Promise<void> {
    const { library } = this.pool;
    for (const { page, pageOffset, start, bytes } of this.pieces(offset, lengthOf(sources))) {
      await page.ready('write');
      const parts = spans(bytes, MOST_BYTES_PER_THREAD);
      await library.lending(sources, (table) => {
        const copy = ({ start: at, length }: Span) =>
          native.pageWrite(library, page.handle, pageOffset + at, length, table, start + at);
        return Promise.all(Array.from(parts, copy));
      });
    }
  }
}
