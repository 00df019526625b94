import type { ByteSource } from '../util/types.js';

const CHUNK_BYTES = 1 << 20;

export async function blobOf(bytes: ByteSource): Promise<Blob> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bytes) chunks.push(chunk);
  return new Blob(chunks as Uint8Array<ArrayBuffer>[]);
}

export async function* chunksOf(bytes: Uint8Array | Blob): ByteSource {
  const size = bytes instanceof Blob ? bytes.size : bytes.length;
  for (let at = 0; at < size; at += CHUNK_BYTES) {
    const end = at + CHUNK_BYTES;
    yield bytes instanceof Blob ? new Uint8Array(await bytes.slice(at, end).arrayBuffer()) : bytes.subarray(at, end);
  }
}
