// Points whose coordinates are little-endian and in Montgomery form, with c0 before c1.
import { readLE } from '../bn254/bytes.js';
import { fromMontgomery } from '../bn254/curve.js';
import type { G2Point } from '../bn254/types.js';

export function coordinates(bytes: Uint8Array): bigint[] {
  return Array.from({ length: bytes.length / 32 }, (_, i) => fromMontgomery(readLE(bytes, 32 * i)));
}

export const toG2 = ([x0, x1, y0, y1]: bigint[]): G2Point => ({ x: { c0: x0, c1: x1 }, y: { c0: y0, c1: y1 } });
