import { open, type FileHandle } from 'node:fs/promises';
import type { ByteSource } from './types.js';
import { mapAhead, spans, type Span } from './ahead.js';
import { CHUNK_BYTES, takeChunk } from './chunk-pool.js';
import { blobNotFound, diskError, errorCode } from './disk-errors.js';

const READS_AT_ONCE = 6;
const MAX_BUFFERS = 1024;
const SYNC_BYTES = 64 << 20;

export function failOnDisk(error: unknown): never {
  throw diskError(error);
}

/** The result is shorter than the span only at the end of the file. */
async function readSpan(file: FileHandle, { start, length }: Span): Promise<Uint8Array> {
  const chunk = takeChunk(length);
  for (let filled = 0; filled < length;) {
    const { bytesRead } = await file.read(chunk, filled, length - filled, start + filled);
    if (bytesRead === 0) return chunk.subarray(0, filled);
    filled += bytesRead;
  }
  return chunk;
}

/** Reads ahead of the consumer. The file is opened by the first read, so an unused source holds nothing. */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path, 'r').catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? blobNotFound() : diskError(error);
  });
  try {
    const { size } = await file.stat().catch(failOnDisk);
    const read = (span: Span): Promise<Uint8Array> => readSpan(file, span).catch(failOnDisk);
    for await (const chunk of mapAhead(spans(size, CHUNK_BYTES), READS_AT_ONCE, read)) {
      if (chunk.length === 0) return;
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

/** On a disk that is filling up, a write can succeed in part. */
async function writeFully(file: FileHandle, chunks: Uint8Array[]): Promise<void> {
  let { bytesWritten } = await file.writev(chunks);
  for (const chunk of chunks) {
    if (bytesWritten < chunk.length) await file.writeFile(chunk.subarray(bytesWritten));
    bytesWritten = Math.max(0, bytesWritten - chunk.length);
  }
}

/** Writes a new owner-only file, each batch while the next one gathers. Its owner calls `close`, also after `end`. */
export class FileWriter {
  readonly #file: FileHandle;
  readonly #durable: boolean;
  #batch: Uint8Array[] = [];
  #batchBytes = 0;
  #writing = Promise.resolve();
  #unsyncedBytes = 0;
  #syncing?: Promise<void>;

  private constructor(file: FileHandle, durable: boolean) {
    this.#file = file;
    this.#durable = durable;
  }

  /** A `durable` file goes to the disk while it is written, so that `sealFile` has little left to flush. */
  static async create(path: string, { durable = false } = {}): Promise<FileWriter> {
    return new FileWriter(await open(path, 'wx', 0o600).catch(failOnDisk), durable);
  }

  /** The chunk must not change afterwards. */
  async write(chunk: Uint8Array): Promise<void> {
    this.#batch.push(chunk);
    this.#batchBytes += chunk.length;
    if (this.#batchBytes >= CHUNK_BYTES || this.#batch.length === MAX_BUFFERS) await this.#writeBatch();
  }

  async end(): Promise<void> {
    await this.#writeBatch();
    await this.#writing.catch(failOnDisk);
    await this.#syncing?.catch(failOnDisk);
  }

  async close(): Promise<void> {
    await this.#writing.catch(() => {});
    await this.#file.close().catch(failOnDisk);
  }

  async #writeBatch(): Promise<void> {
    await this.#writing.catch(failOnDisk);
    if (this.#durable && !this.#syncing && this.#unsyncedBytes >= SYNC_BYTES) {
      this.#unsyncedBytes = 0;
      // The system reports a lost write only once, so a failure stays here for `end`.
      this.#syncing = this.#file.datasync().then(() => (this.#syncing = undefined));
      this.#syncing.catch(() => {});
    }
    if (this.#batchBytes > 0) this.#writing = writeFully(this.#file, this.#batch);
    this.#writing.catch(() => {});
    this.#unsyncedBytes += this.#batchBytes;
    this.#batch = [];
    this.#batchBytes = 0;
  }
}

/** Writes a new owner-only file. Errors of the source are rethrown unchanged. */
export async function writeChunks(
  path: string,
  source: ByteSource | Uint8Array,
  options?: { durable?: boolean },
): Promise<void> {
  const file = await FileWriter.create(path, options);
  try {
    for await (const chunk of source instanceof Uint8Array ? [source] : source) await file.write(chunk);
    await file.end();
  } finally {
    await file.close();
  }
}

/** Makes a closed file private and durable, and gives its size. */
export async function sealFile(path: string): Promise<number> {
  const file = await open(path, 'r+');
  try {
    const { size, mode } = await file.stat();
    if (mode & 0o077) await file.chmod(0o600);
    await file.sync();
    return size;
  } finally {
    await file.close();
  }
}

/** A new name survives a power cut only once its directory has been flushed. */
export async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  try {
    await directory.sync();
  } catch (error) {
    // Some network file systems can't flush a directory.
    if (!['EINVAL', 'ENOTSUP', 'ENOSYS'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    await directory.close();
  }
}
