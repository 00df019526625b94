import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import type { Span } from './ahead.js';

/** Small enough to stay in the core's cache between the read and the sum. */
const piece = Buffer.allocUnsafeSlow(256 << 10);

export function sumBuffer(buffer: ArrayBuffer): unknown {
  const checksum = crc32(new Uint8Array(buffer));
  return move({ [transferableSymbol]: [buffer], [valueSymbol]: { buffer, checksum } });
}

type FileSpan = Span & { readonly path: string };

function* piecesOf({ path, start, length }: FileSpan): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (let done = 0; done < length;) {
      const count = readSync(file, piece, 0, Math.min(piece.length, length - done), start + done);
      if (count === 0) throw new Error('The file became shorter while it was read.');
      yield piece.subarray(0, count);
      done += count;
    }
  } finally {
    closeSync(file);
  }
}

export function sumSpan(span: FileSpan): number {
  let checksum = 0;
  for (const bytes of piecesOf(span)) checksum = crc32(bytes, checksum);
  return checksum;
}

export function sha256Span(span: FileSpan): string {
  const hash = createHash('sha256');
  for (const bytes of piecesOf(span)) hash.update(bytes);
  return hash.digest('hex');
}
