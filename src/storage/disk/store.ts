import { link, mkdir, readdir, readFile, rename, rm, rmdir, stat, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { mapAhead } from '../../util/ahead.js';
import { blobNotFound, diskError, errorCode } from '../../util/disk-errors.js';
import { failOnDisk, readChunks, sealFile, syncDirectory, writeChunks } from '../../util/files.js';
import type { ByteSource } from '../../util/types.js';
import { assertKey, assertPrefix, pageLimit } from '../keys.js';
import type { Scratch } from '../scratch.js';
import type { BlobInfo, BlobPage, BlobStore, ListOptions } from '../types.js';

const PLACING_TRIES = 8;
const STATS_AT_ONCE = 32;

function ignoreMissing(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) throw diskError(error);
  return undefined;
}

/** A file for each blob: written under a temporary name, flushed, and then given its own. */
export class DiskStore implements BlobStore {
  readonly local = true;

  constructor(
    private readonly root: string,
    private readonly scratch: Scratch,
  ) {}

  /** Opening the store has already written to its disk. */
  async check(): Promise<void> {}

  tempPath(): string {
    return this.scratch.path();
  }

  async put(key: string, source: ByteSource | Uint8Array): Promise<number> {
    assertKey(key);
    const temporary = this.#draftPath();
    try {
      await writeChunks(temporary, source, { durable: true });
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
    return this.adopt(key, temporary);
  }

  async create(key: string, bytes: Uint8Array): Promise<boolean> {
    const target = this.#path(key);
    const temporary = this.#draftPath();
    try {
      await writeChunks(temporary, bytes);
      await sealFile(temporary);
      // Unlike a rename, a link never replaces.
      await this.#place(temporary, target, link);
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw diskError(error);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  async prepare(path: string): Promise<void> {
    await sealFile(path).catch(failOnDisk);
  }

  async adopt(key: string, path: string): Promise<number> {
    try {
      const target = this.#path(key);
      const size = await sealFile(path).catch(failOnDisk);
      await this.#place(path, target, rename).catch(failOnDisk);
      return size;
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
  }

  async read(key: string): Promise<ByteSource> {
    if (!(await this.stat(key))) throw blobNotFound();
    return readChunks(this.#path(key));
  }

  async readAll(key: string): Promise<Buffer | undefined> {
    return readFile(this.#path(key)).catch(ignoreMissing);
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    const file = await stat(this.#path(key)).catch(ignoreMissing);
    return file?.isFile() ? { key, size: file.size, modifiedAt: Math.floor(file.mtimeMs) } : undefined;
  }

  async delete(key: string): Promise<void> {
    const path = this.#path(key);
    await unlink(path).catch(ignoreMissing);
    try {
      for (let directory = dirname(path); directory !== this.root; directory = dirname(directory)) {
        await rmdir(directory);
      }
    } catch {
      // The first directory that is still in use ends the pruning.
    }
  }

  async list(prefix: string, options: ListOptions = {}): Promise<BlobPage> {
    assertPrefix(prefix);
    const limit = pageLimit(options);
    const keys: string[] = [];
    for await (const key of this.#walk(prefix.slice(0, prefix.lastIndexOf('/') + 1), prefix, options.after ?? '')) {
      if (keys.push(key) > limit) break;
    }
    const next = keys.length > limit ? keys[limit - 1] : undefined;
    const blobs: BlobInfo[] = [];
    for await (const blob of mapAhead(keys.slice(0, limit), STATS_AT_ONCE, (key) => this.stat(key))) {
      if (blob) blobs.push(blob);
    }
    return { blobs, next };
  }

  close(): Promise<void> {
    return this.scratch.close();
  }

  /** For a blob that is being written. The suffix tells it from a request's files, which share the directory. */
  #draftPath(): string {
    return `${this.tempPath()}.draft`;
  }

  #path(key: string): string {
    assertKey(key);
    return join(this.root, key);
  }

  async #place(from: string, target: string, move: (from: string, to: string) => Promise<void>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        const firstMade = await mkdir(dirname(target), { recursive: true, mode: 0o700 });
        await move(from, target);
        for (let name = target; ; name = dirname(name)) {
          await syncDirectory(dirname(name)).catch(ignoreMissing);
          if (name.length <= (firstMade ?? target).length) return;
        }
      } catch (error) {
        // A delete nearby may have pruned the directory just after it was made.
        if (errorCode(error) !== 'ENOENT' || tries === PLACING_TRIES) throw error;
      }
    }
  }

  /** Keys in order. With its slash, a directory's name sorts where its keys do. */
  async *#walk(directory: string, prefix: string, after: string): AsyncGenerator<string> {
    const entries = await readdir(join(this.root, directory), { withFileTypes: true }).catch(ignoreMissing);
    const names = (entries ?? [])
      .filter((entry) => /^[\w-][\w.-]*$/.test(entry.name))
      .map((entry) => directory + entry.name + (entry.isDirectory() ? '/' : ''))
      .filter((name) => name.startsWith(prefix) && (name > after || (name.endsWith('/') && after.startsWith(name))))
      .sort();
    for (const name of names) {
      if (name.endsWith('/')) yield* this.#walk(name, prefix, after);
      else yield name;
    }
  }
}
