// Buffers for reading files. V8 collects its whole heap after every 64 MiB of new ones, and the event loop waits.
import type { ByteSource } from './types.js';

/** Large enough that the trip to the thread pool costs nothing beside the copy. */
export const CHUNK_BYTES = 4 << 20;

const pooled = new WeakSet<Uint8Array>();
/** Weakly held, so that an idle process gives them back. */
const spare: WeakRef<Uint8Array>[] = [];

/** Its content is undefined. Its owner may keep it. */
export function takeChunk(length: number): Uint8Array {
  if (length !== CHUNK_BYTES) return Buffer.allocUnsafeSlow(length);
  let chunk: Uint8Array | undefined;
  while (!chunk && spare.length > 0) chunk = spare.pop()!.deref();
  chunk ??= Buffer.allocUnsafeSlow(length);
  pooled.add(chunk);
  return chunk;
}

/** For memory that has come back from a thread, and so is a new object. */
export function replaceChunk(old: Uint8Array, memory: ArrayBuffer): Uint8Array {
  const chunk = Buffer.from(memory);
  if (pooled.delete(old)) pooled.add(chunk);
  return chunk;
}

/** For a reader that is done with each chunk when it asks for the next. Only the pool's own are used again. */
export async function* recycling(source: ByteSource): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    yield chunk;
    if (pooled.delete(chunk)) spare.push(new WeakRef(chunk));
  }
}
