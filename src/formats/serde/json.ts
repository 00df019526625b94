// serde's JSON. A field element is four u64 limbs as bare numbers, which `JSON.parse` alone would round.
import type { Fq2, G1Point, G2Point } from '../../bn254/types.js';
import { flaggedPoint, unreadable, type Format, type Schema, type Struct, type Type } from './schema.js';

type JsonObject = Record<string, unknown>;

const U64_END = 2n ** 64n;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads a struct from parsed JSON or CBOR. Unknown fields are ignored. */
export function structFromJson<S extends Schema>(format: Format<S>, json: JsonObject): Struct<S> {
  const limbs: bigint[] = [];
  let overflow: string | undefined;

  const refuse = (path: string, expected: string, value: unknown): Error =>
    unreadable(format, value === undefined ? `lacks ${path}` : `has a wrong ${path}: expected ${expected}`);
  const array = (value: unknown, path: string, length?: number): unknown[] => {
    if (Array.isArray(value) && value.length === (length ?? value.length)) return value;
    throw refuse(path, length === undefined ? 'an array' : `an array of ${length}`, value);
  };
  const object = (value: unknown, path: string): JsonObject => {
    if (isObject(value)) return value;
    throw refuse(path, 'an object', value);
  };
  const u64 = (value: unknown, path: string): bigint => {
    const integer = ['string', 'number', 'bigint'].includes(typeof value) ? parseInteger(String(value)) : undefined;
    if (integer === undefined) throw refuse(path, 'a whole number from 0 to 2^64 − 1', value);
    // Rounding can carry a limb to 2^64, so this waits until rounding is ruled out.
    if (integer >= U64_END) overflow ??= path;
    return integer;
  };
  const element = (value: unknown, path: string): bigint =>
    array(value, path, 4).reduceRight<bigint>((high, limb, i) => {
      const low = u64(limb, `${path}[${i}]`);
      limbs.push(low);
      return (high << 64n) | low;
    }, 0n);
  const point = (group: 'g1' | 'g2', value: unknown, path: string): G1Point | G2Point => {
    const fields = object(value, path);
    const coordinates = ['x', 'y'].flatMap((axis) => {
      const at = `${path}.${axis}`;
      if (group === 'g1') return element(fields[axis], at);
      return ['c0', 'c1'].map((part) => element(object(fields[axis], at)[part], `${at}.${part}`));
    });
    if (typeof fields.infinity !== 'boolean') throw refuse(`${path}.infinity`, 'true or false', fields.infinity);
    return flaggedPoint(coordinates, fields.infinity);
  };
  const read = (type: Type, value: unknown, path: string): unknown => {
    if (type === 'unit') return null;
    if (type === 'u64') return u64(value, path);
    if (type === 'scalar') return element(value, path);
    if (type === 'g1' || type === 'g2') return point(type, value, path);
    // As in serde, a missing optional field is null: many tools drop nulls.
    if ('optional' in type) return value === null || value === undefined ? undefined : read(type.optional, value, path);
    if ('list' in type) return array(value, path).map((item, i) => read(type.list, item, `${path}[${i}]`));
    return array(value, path, type.tuple.length).map((item, i) => read(type.tuple[i], item, `${path}[${i}]`));
  };

  const fields = Object.entries(format.schema).map(([field, type]) => [field, read(type, json[field], field)]);
  if (seemRounded(limbs)) {
    throw unreadable(
      format,
      'has 64-bit limbs that were rounded to doubles, as JSON.parse and jq 1.6 do, so their low digits are lost. ' +
        'Use the original file or the binary form, or write the limbs as strings before such a tool reads them',
    );
  }
  if (overflow) throw unreadable(format, `has a wrong ${overflow}: expected a whole number from 0 to 2^64 − 1`);
  return Object.fromEntries(fields) as Struct<S>;
}

/** Decimal or `0x` digits, or a whole number in a float's notation, such as 5.0 or 1.2e+19. */
function parseInteger(text: string): bigint | undefined {
  if (/^(\d{1,40}|0x[\da-f]{1,32})$/i.test(text)) return BigInt(text);
  const float = /^(\d{1,40})(?:\.(\d{1,40}))?(?:e([+-]?\d{1,2}))?$/i.exec(text);
  if (!float) return undefined;
  const [, whole, fraction = '', exponent = '0'] = float;
  const shift = Number(exponent) - fraction.length;
  const digits = BigInt(whole + fraction);
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return digits * scale;
  return digits % scale === 0n ? digits / scale : undefined;
}

/**
 * A double is printed exactly or with 17 digits at most. About one true limb in twenty looks like that, and a key or
 * proof has dozens, so a file in which all do has been rounded.
 */
function seemRounded(limbs: readonly bigint[]): boolean {
  const large = limbs.filter((limb) => limb > 10n ** 17n);
  const couldBeDouble = (limb: bigint): boolean =>
    BigInt(Number(limb)) === limb || String(limb).replace(/0+$/, '').length <= 17;
  return large.length >= 8 && large.every(couldBeDouble);
}

/** The text that `serde_json::to_string_pretty` gives. */
export function structToJson<S extends Schema>(schema: S, struct: Struct<S>): string {
  const element = (x: bigint): string[] => [0n, 64n, 128n, 192n].map((shift) => String(BigInt.asUintN(64, x >> shift)));
  const pair = (x: Fq2 = { c0: 0n, c1: 0n }): JsonObject => ({ c0: element(x.c0), c1: element(x.c1) });

  const write = (type: Type, value: unknown): unknown => {
    if (type === 'unit') return null;
    if (type === 'u64') return String(value as bigint);
    if (type === 'scalar') return element(value as bigint);
    if (type === 'g1') {
      const point = value as G1Point;
      return { x: element(point?.x ?? 0n), y: element(point?.y ?? 0n), infinity: point === null };
    }
    if (type === 'g2') {
      const point = value as G2Point;
      return { x: pair(point?.x), y: pair(point?.y), infinity: point === null };
    }
    if ('optional' in type) return value === undefined ? null : write(type.optional, value);
    return (value as unknown[]).map((item, i) => write('list' in type ? type.list : type.tuple[i], item));
  };

  const fields = Object.entries(schema).map(([field, type]) => [field, write(type, struct[field])]);
  // Numbers travel through `stringify` as strings, and then lose their quotes.
  return JSON.stringify(Object.fromEntries(fields), null, 2).replace(/"(\d+)"/g, '$1');
}
