// Reusable buffers for reading files. After every 64 MiB of new buffers, V8 stops the event loop for a full collection.
import type { ByteSource } from './types.js';

/** Large enough that the trip to the thread pool costs nothing beside the copy. */
export const CHUNK_BYTES = 4 << 20;

const pooled = new WeakSet<Uint8Array>();
/** Weakly held, so that an idle process frees the spare chunks. */
const spare: WeakRef<Uint8Array>[] = [];

/** The chunk's content is undefined. The caller need not return the chunk to the pool. */
export function takeChunk(length: number): Uint8Array {
  if (length !== CHUNK_BYTES) return Buffer.allocUnsafeSlow(length);
  let chunk: Uint8Array | undefined;
  while (!chunk && spare.length > 0) chunk = spare.pop()!.deref();
  chunk ??= Buffer.allocUnsafeSlow(length);
  pooled.add(chunk);
  return chunk;
}

/** Wraps a chunk's memory that a thread has transferred back, and puts the new chunk in the old one's place. */
export function replaceChunk(old: Uint8Array, memory: ArrayBuffer): Uint8Array {
  const chunk = Buffer.from(memory);
  if (pooled.delete(old)) pooled.add(chunk);
  return chunk;
}

/**
 * Returns each of the pool's chunks to the pool when the reader asks for the next, so the reader must keep none. With
 * `inUse`, a chunk returns only once the promise that it gives at that moment has resolved.
 */
export async function* recycling(source: ByteSource, inUse?: () => Promise<unknown>): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    yield chunk;
    if (!pooled.delete(chunk)) continue;
    const giveBack = (): void => void spare.push(new WeakRef(chunk));
    if (inUse) void inUse().then(giveBack);
    else giveBack();
  }
}
