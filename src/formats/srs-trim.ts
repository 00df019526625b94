import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { readLE, WORD_BYTES, writeBE } from '../bn254/bytes.js';
import { fromMontgomery } from '../bn254/curve.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { writeStruct } from './serde/binary.js';
import type { SrsFile } from './types.js';

const POINTS_PER_CHUNK = 2 ** 14;

/** Writes the first `points` points of an SRS as a `.key` file, which appears only once it is whole. */
export async function trimSrs(file: SrsFile, points: number, outPath: string): Promise<void> {
  if (!Number.isInteger(points) || points < 1) throw malformed(`Cannot keep ${points} points: ask for 1 or more.`);
  if (points > file.points) {
    const message = `Cannot keep ${points} points of ${file.path}, which has ${file.points}. Start from a larger SRS.`;
    throw new PlonkdError('unprocessable', 'srs-too-small', message, { needed: points, points: file.points });
  }
  if (await isSameFile(file.path, outPath)) {
    throw malformed(`Trimming ${file.path} in place would lose its other points. Write to another path.`);
  }
  const partial = `${outPath}.${randomUUID()}.partial`;
  try {
    await pipeline(keyChunks(file, points), createWriteStream(partial, { flush: true }));
    await rename(partial, outPath);
  } finally {
    await rm(partial, { force: true });
  }
}

async function* keyChunks(file: SrsFile, points: number): AsyncGenerator<Uint8Array> {
  yield writeStruct({ count: 'u64' }, { count: BigInt(points) });
  for (let first = 0; first < points; first += POINTS_PER_CHUNK) {
    const chunk = new Uint8Array(2 * WORD_BYTES * Math.min(POINTS_PER_CHUNK, points - first));
    await file.readPoints(first, chunk);
    if (file.encoding === 'montgomery') {
      for (let at = 0; at < chunk.length; at += WORD_BYTES) writeBE(fromMontgomery(readLE(chunk, at)), chunk, at);
    }
    yield chunk;
  }
  yield writeStruct({ g2: { list: 'g2' } } as const, { g2: file.g2 });
}

async function isSameFile(path: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([path, other].map((name) => stat(name, { bigint: true }).catch(() => undefined)));
  return a !== undefined && b !== undefined && a.dev === b.dev && a.ino === b.ino;
}
