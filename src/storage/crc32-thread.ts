import { closeSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import type { Span } from '../util/ahead.js';

/** Small enough to stay in the core's cache between the read and the sum. */
const piece = Buffer.allocUnsafeSlow(256 << 10);

export function sumBuffer(buffer: ArrayBuffer): unknown {
  const checksum = crc32(new Uint8Array(buffer));
  return move({ [transferableSymbol]: [buffer], [valueSymbol]: { buffer, checksum } });
}

export function sumSpan({ path, start, length }: Span & { path: string }): number {
  const file = openSync(path, 'r');
  try {
    let checksum = 0;
    for (let done = 0; done < length;) {
      const count = readSync(file, piece, 0, Math.min(piece.length, length - done), start + done);
      if (count === 0) throw new Error('The file became shorter while it was read.');
      checksum = crc32(piece.subarray(0, count), checksum);
      done += count;
    }
    return checksum;
  } finally {
    closeSync(file);
  }
}
