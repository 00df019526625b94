import { open, type FileHandle } from 'node:fs/promises';
import type { ByteSource } from './types.js';
import { blobNotFound, diskError, errorCode } from './disk-errors.js';

/** Large enough that the trip to the thread pool costs nothing beside the copy. */
const CHUNK_BYTES = 4 << 20;
const MOST_BUFFERS = 1024;

export function failOnDisk(error: unknown): never {
  throw diskError(error);
}

/** Reads one chunk ahead of the consumer. The file is opened by the first read, so an unused source holds nothing. */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path, 'r').catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? blobNotFound() : diskError(error);
  });
  try {
    const { size } = await file.stat().catch(failOnDisk);
    const readAt = (position: number): Promise<Buffer> => {
      const chunk = Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, size - position));
      const reading = file.read(chunk, 0, chunk.length, position).then(({ bytesRead }) => chunk.subarray(0, bytesRead));
      reading.catch(() => {});
      return reading;
    };
    let position = 0;
    for (let next = readAt(0); ;) {
      const chunk = await next.catch(failOnDisk);
      if (chunk.length === 0) return;
      position += chunk.length;
      next = readAt(position);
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

/** Writes a new owner-only file, each batch while the next one gathers. The source's own errors pass unchanged. */
export async function writeChunks(path: string, source: ByteSource | Uint8Array): Promise<void> {
  const file = await open(path, 'wx', 0o600).catch(failOnDisk);
  let writing = Promise.resolve();
  let batch: Uint8Array[] = [];
  let batchBytes = 0;
  const flush = async (): Promise<void> => {
    await writing.catch(failOnDisk);
    if (batchBytes > 0) writing = writeFully(file, batch);
    writing.catch(() => {});
    batch = [];
    batchBytes = 0;
  };
  try {
    for await (const chunk of source instanceof Uint8Array ? [source] : source) {
      batch.push(chunk);
      batchBytes += chunk.length;
      if (batchBytes >= CHUNK_BYTES || batch.length === MOST_BUFFERS) await flush();
    }
    await flush();
    await writing.catch(failOnDisk);
  } finally {
    await writing.catch(() => {});
    await file.close().catch(failOnDisk);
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
