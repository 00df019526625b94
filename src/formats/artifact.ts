// What is slow to derive is stored with a kind, a version and a checksum. Damaged or outdated, it is made again.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { recycling } from '../util/chunk-pool.js';
import { combine, withChecksums } from '../util/crc32.js';
import type { ByteSource } from '../util/types.js';
import { Cursor } from './plka/cursor.js';

/** Keeps what is derived. It may lose or damage any of it: the reader checks, and makes it again. */
export interface ArtifactStore {
  /** Undefined if nothing has the name, which is made of letters, digits and `-`. The reader takes the chunks over. */
  read(name: string): Promise<ByteSource | undefined>;
  /** Replaces what has the name. */
  write(name: string, bytes: ByteSource): Promise<void>;
}

export interface ArtifactId {
  /** Its name in the store. */
  readonly name: string;
  readonly version: number;
  /** What it was derived from. */
  readonly origin: string;
}

export interface Payload {
  readonly byteLength: number;
  chunks(): ByteSource;
}

// The file: a SHA-256 of the id, the payload's length as a u64, the payload, and its CRC-32.
const LABEL_BYTES = 32;
const HEADER_BYTES = LABEL_BYTES + 8;
const CHECKSUM_BYTES = 4;

const labelOf = ({ name, version, origin }: ArtifactId): Buffer =>
  createHash('sha256')
    .update(JSON.stringify([name, version, origin]))
    .digest();

export function saveArtifact(store: ArtifactStore, id: ArtifactId, payload: Payload): Promise<void> {
  async function* file(): ByteSource {
    const header = Buffer.concat([labelOf(id)], HEADER_BYTES);
    header.writeBigUInt64LE(BigInt(payload.byteLength), LABEL_BYTES);
    yield header;
    let checksum = 0;
    for await (const chunk of payload.chunks()) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    yield new Uint8Array(Uint32Array.of(checksum).buffer);
  }
  return store.write(id.name, file());
}

/**
 * Undefined if there is none for this id. `read` must take the payload to its end before it trusts any of it: that is
 * where a damaged one throws. A piece of the payload lasts only until the next is asked for.
 */
export async function loadArtifact<T>(
  store: ArtifactStore,
  id: ArtifactId,
  read: (payload: ByteSource, statedLength: number) => Promise<T>,
): Promise<T | undefined> {
  const source = await store.read(id.name);
  if (!source) return undefined;
  let ofFile = 0;
  async function* summed(file: ByteSource): ByteSource {
    for await (const { chunk, checksum } of withChecksums(file)) {
      ofFile = checksum;
      yield chunk;
    }
  }
  const cursor = new Cursor(recycling(summed(source)));
  async function* payload(header: Buffer, length: number): ByteSource {
    const end = HEADER_BYTES + length;
    for (let chunk; cursor.position < end && (chunk = await cursor.some(end - cursor.position));) yield chunk;
    const stored = await cursor.copy(CHECKSUM_BYTES);
    // Threads sum whole chunks, so the payload's checksum is tested by the one that it would give the file.
    const expected = (): number => crc32(stored, combine(crc32(header), stored.readUInt32LE(), length));
    if (stored.length < CHECKSUM_BYTES || ofFile !== expected()) throw new Error(`The stored ${id.name} is damaged.`);
  }
  try {
    const header = await cursor.copy(HEADER_BYTES);
    if (header.length < HEADER_BYTES || !labelOf(id).equals(header.subarray(0, LABEL_BYTES))) return undefined;
    const length = Number(header.readBigUInt64LE(LABEL_BYTES));
    return await read(payload(header, length), length);
  } finally {
    await cursor.close();
  }
}
