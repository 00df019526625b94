import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import type { ByteSource } from '../util/types.js';
import { failOnDisk } from '../util/files.js';
import type { Upload, Uploads } from './upload.js';

/** Copies uploads to owner-only temporary files as they are read, so that what was checked is what a job gets. */
export class Spool {
  /** By part name. */
  readonly files: Record<string, { readonly path: string }> = {};
  bytes = 0;

  constructor(private readonly tempPath: () => string) {}

  /** `rawName` is the name that a raw body gets. */
  async *copying(uploads: Uploads, rawName: string): AsyncGenerator<Upload> {
    for await (const upload of uploads) yield { ...upload, bytes: this.#copy(upload.name ?? rawName, upload.bytes) };
  }

  async *#copy(name: string, source: ByteSource): AsyncGenerator<Uint8Array> {
    const path = this.tempPath();
    this.files[name] = { path };
    const file = createWriteStream(path, { flags: 'wx', mode: 0o600, highWaterMark: 4 << 20 });
    const closed = finished(file);
    closed.catch(() => {});
    try {
      for await (const chunk of source) {
        if (file.errored) failOnDisk(file.errored);
        if (!file.write(chunk)) await once(file, 'drain').catch(failOnDisk);
        this.bytes += chunk.length;
        yield chunk;
      }
      file.end();
      await closed.catch(failOnDisk);
    } finally {
      file.destroy();
      await closed.catch(() => {});
    }
  }

  async discard(): Promise<void> {
    await Promise.all(Object.values(this.files).map(({ path }) => rm(path, { force: true })));
  }
}
