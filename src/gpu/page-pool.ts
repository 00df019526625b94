import { hostMemory } from '../util/host-memory.js';
import type { Handle, NativeLibrary } from './library.js';
import { AccessLog, waitForAll, type GpuEvent, type Stream } from './stream.js';
import { native } from './native.js';

export const PAGE_BYTES = 16 << 20;
const SMALLEST_PAGE = 4096;

/** The size of the page that holds so many bytes, up to PAGE_BYTES. */
export const pageSize = (bytes: number): number => Math.max(SMALLEST_PAGE, 2 ** Math.ceil(Math.log2(bytes)));

/** One piece of pinned host memory. */
export class Page {
  readonly handle: Handle;
  log = new AccessLog();
  #address: Promise<Handle> | undefined;
  #bytes: Uint8Array | undefined;

  constructor(
    private readonly library: NativeLibrary,
    device: number,
    readonly byteLength: number,
  ) {
    this.handle = native.pageCreate(library, device, byteLength);
  }

  /** The memory itself, as after `ready`. V8 counts such views as its own, and collects in full for every few. */
  async open(access: 'read' | 'write'): Promise<Uint8Array> {
    const address = await this.ready(access);
    return (this.#bytes ??= this.library.view(address, this.byteLength));
  }

  /** The memory's address, once it is pinned and the copies that would conflict with the access are over. */
  async ready(access: 'read' | 'write'): Promise<Handle> {
    const pending = access === 'read' ? this.log.beforeRead() : this.log.beforeWrite();
    if (pending.length) await waitForAll(pending);
    return this.#commit();
  }

  /** Starts to pin the memory, so that `ready` need not wait. If that fails, `ready` tries again. */
  prepare(): void {
    this.#commit().catch(() => {});
  }

  async destroy(): Promise<void> {
    await this.#address?.catch(() => {});
    await native.pageDestroy(this.library, this.handle);
  }

  #commit(): Promise<Handle> {
    if (this.#address) return this.#address;
    const address = new BigUint64Array(1);
    return (this.#address = native.pageCommit(this.library, this.handle, address).then(
      () => address[0],
      (error: unknown) => {
        this.#address = undefined;
        throw error;
      },
    ));
  }
}

/** Keeps freed pages for reuse, since pinning memory is far slower than filling it. */
export class PagePool {
  readonly #idle = new Map<number, Page[]>();
  #idleBytes = 0;
  #takenBytes = 0;
  #returning: Promise<unknown> = Promise.resolve();
  #destroying: Promise<unknown> = Promise.resolve();

  /** Pages are pinned through `device`, and serve all devices. */
  constructor(
    readonly library: NativeLibrary,
    private readonly device: number,
    private idleLimit: number = Math.min(hostMemory() / 8, 16 * 2 ** 30),
  ) {}

  get takenBytes(): number {
    return this.#takenBytes;
  }

  /** A page of at least `bytes`, up to PAGE_BYTES, which may hold old data. */
  take(bytes: number): Page {
    const size = pageSize(bytes);
    const reused = this.#idle.get(size)?.pop();
    if (reused) this.#idleBytes -= size;
    this.#takenBytes += size;
    return reused ?? new Page(this.library, this.device, size);
  }

  /** The pages are reused only after their pending copies, whose failure is no concern of the next user's. */
  giveBack(pages: readonly Page[]): void {
    const lastUses = new Map<Stream, GpuEvent>();
    for (const page of pages) {
      this.#takenBytes -= page.byteLength;
      for (const event of page.log.beforeWrite()) {
        if (event.ticket > (lastUses.get(event.stream)?.ticket ?? 0)) lastUses.set(event.stream, event);
      }
    }
    const recycled = waitForAll([...lastUses.values()])
      .catch(() => {})
      .then(() => pages.forEach((page) => this.#recycle(page)));
    const earlier = this.#returning;
    this.#returning = recycled.then(() => earlier);
  }

  /** Pages that are given back later are destroyed at once. */
  async close(): Promise<void> {
    this.idleLimit = 0;
    await this.#returning;
    for (const page of [...this.#idle.values()].flat()) this.#destroy(page);
    this.#idle.clear();
    await this.#destroying;
  }

  #recycle(page: Page): void {
    if (this.#idleBytes + page.byteLength > this.idleLimit) return this.#destroy(page);
    page.log = new AccessLog();
    this.#idleBytes += page.byteLength;
    const idle = this.#idle.get(page.byteLength) ?? [];
    this.#idle.set(page.byteLength, idle);
    idle.push(page);
  }

  // One at a time, so that pages being destroyed never fill libuv's threads.
  #destroy(page: Page): void {
    this.#destroying = this.#destroying.then(() => page.destroy());
  }
}
