// bellman's own big-endian encoding, and the little-endian bincode that ZKsync stores.
import { Buffer } from 'buffer';
import { readBE, readLE, WORD_BYTES, writeBE, writeLE } from '../../bn254/bytes.js';
import type { G1Point, G2Point } from '../../bn254/types.js';
import { flaggedPoint, pointFrom, unreadable, type Format, type Schema, type Struct, type Type } from './schema.js';

export type Encoding = 'bellman' | 'bincode';

/** bellman writes infinity as this byte, then zeros. No coordinate can start with it. */
const INFINITY_BYTE = 0x40;
const INFINITY_WORD = BigInt(INFINITY_BYTE) << 248n;

/** Reads a G1 (2 words) or G2 (4 words) point in bellman's encoding, which puts c1 before c0. */
export function decodePoint(bytes: Uint8Array): G1Point | G2Point {
  const words = Array.from({ length: bytes.length / WORD_BYTES }, (_, i) => readBE(bytes, WORD_BYTES * i));
  if (words.every((word, i) => word === (i === 0 ? INFINITY_WORD : 0n))) return null;
  return pointFrom(words.length === 2 ? words : [words[1], words[0], words[3], words[2]]);
}

/** Reads one struct from the start of `bytes`, and returns the bytes after it too. */
export function readStruct<S extends Schema>(
  format: Format<S>,
  encoding: Encoding,
  bytes: Uint8Array,
): { struct: Struct<S>; rest: Uint8Array } {
  const bincode = encoding === 'bincode';
  let rest = bytes;
  let field = '';

  const take = (count: number): Uint8Array => {
    if (count > rest.length) throw unreadable(format, `is cut short in ${field}. Check that it was copied whole`);
    const taken = rest.subarray(0, count);
    rest = rest.subarray(count);
    return taken;
  };
  const u64 = (): bigint => {
    const { buffer, byteOffset } = take(8);
    return new DataView(buffer, byteOffset).getBigUint64(0, bincode);
  };
  const word = (): bigint => (bincode ? readLE : readBE)(take(WORD_BYTES));
  const flag = (): boolean => {
    const value = bincode ? BigInt(take(1)[0]) : u64();
    if (value > 1n) throw unreadable(format, `is damaged: ${field} has ${value} for a flag, which must be 0 or 1`);
    return value === 1n;
  };
  const point = (words: number): G1Point | G2Point =>
    bincode ? flaggedPoint(Array.from({ length: words }, word), flag()) : decodePoint(take(WORD_BYTES * words));

  const read = (type: Type): unknown => {
    if (type === 'unit') return null;
    if (type === 'u64') return u64();
    if (type === 'scalar') return word();
    if (type === 'g1') return point(2);
    if (type === 'g2') return point(4);
    if ('optional' in type) return flag() ? read(type.optional) : undefined;
    if ('tuple' in type) return type.tuple.map(read);
    const count = u64();
    // Every item holds a word at least.
    if (count * BigInt(WORD_BYTES) > rest.length) {
      throw unreadable(format, `is cut short or damaged: ${field} has ${count} items, and ${rest.length} bytes remain`);
    }
    return Array.from({ length: Number(count) }, () => read(type.list));
  };

  const struct: Record<string, unknown> = {};
  for (field of Object.keys(format.schema)) struct[field] = read(format.schema[field]);
  return { struct: struct as Struct<S>, rest };
}

export function writeStruct<S extends Schema>(schema: S, struct: Struct<S>, encoding: Encoding = 'bellman'): Buffer {
  const bincode = encoding === 'bincode';
  const chunks: Uint8Array[] = [];
  const put = (size: number): Uint8Array => chunks[chunks.push(new Uint8Array(size)) - 1];
  const u64 = (value: bigint): void => new DataView(put(8).buffer).setBigUint64(0, value, bincode);
  const flag = (value: boolean): void => (bincode ? put(1).set([Number(value)]) : u64(BigInt(value)));
  const word = (value: bigint): void => (bincode ? writeLE : writeBE)(value, put(WORD_BYTES));
  const point = (count: number, words: bigint[] | null): void => {
    const infinity = (_: unknown, i: number): bigint => (bincode ? BigInt(i === count / 2) : i ? 0n : INFINITY_WORD);
    (words ?? Array.from({ length: count }, infinity)).forEach(word);
    if (bincode) flag(words === null);
  };

  const write = (type: Type, value: unknown): void => {
    if (type === 'unit') return;
    if (type === 'u64') {
      u64(value as bigint);
    } else if (type === 'scalar') {
      word(value as bigint);
    } else if (type === 'g1') {
      const p = value as G1Point;
      point(2, p && [p.x, p.y]);
    } else if (type === 'g2') {
      const p = value as G2Point;
      point(4, p && [p.x, p.y].flatMap(({ c0, c1 }) => (bincode ? [c0, c1] : [c1, c0])));
    } else if ('optional' in type) {
      flag(value !== undefined);
      if (value !== undefined) write(type.optional, value);
    } else if ('tuple' in type) {
      type.tuple.forEach((item, i) => write(item, (value as unknown[])[i]));
    } else {
      u64(BigInt((value as unknown[]).length));
      for (const item of value as unknown[]) write(type.list, item);
    }
  };

  for (const [field, type] of Object.entries(schema)) write(type, struct[field]);
  return Buffer.concat(chunks);
}
