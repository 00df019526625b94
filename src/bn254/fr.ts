// The scalar field of BN254. Every argument and result is canonical: 0 ≤ x < R.

import { invert } from '@noble/curves/abstract/modular.js';

export const R = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;

/** The wire columns a, b, c and d are numbered by the cosets k·⟨ω⟩ for these k. */
export const COSET_SHIFTS = [1n, 5n, 7n, 10n] as const;

const GENERATOR = 7n;
const TWO_ADICITY = 28;

export const isScalar = (x: unknown): x is bigint => typeof x === 'bigint' && x >= 0n && x < R;

/** The canonical form of any integer, negative ones included. */
export const reduce = (x: bigint): bigint => ((x % R) + R) % R;

export const add = (a: bigint, b: bigint): bigint => (a + b) % R;
export const sub = (a: bigint, b: bigint): bigint => (a >= b ? a - b : a - b + R);
export const mul = (a: bigint, b: bigint): bigint => (a * b) % R;
export const neg = (a: bigint): bigint => (a === 0n ? 0n : R - a);

export function pow(base: bigint, exponent: bigint | number): bigint {
  if (exponent < 0) throw new RangeError(`Expected an exponent of 0 or more, got ${exponent}`);
  let result = 1n;
  for (const bit of BigInt(exponent).toString(2)) {
    result = mul(result, result);
    if (bit === '1') result = mul(result, base);
  }
  return result;
}

export function inv(a: bigint): bigint {
  if (a === 0n) throw new RangeError('Zero has no inverse');
  return invert(a, R);
}

const LARGEST_ROOT = pow(GENERATOR, (R - 1n) >> BigInt(TWO_ADICITY));

/** The generator ω of the domain of 2^logN rows. */
export function rootOfUnity(logN: number): bigint {
  if (!Number.isInteger(logN) || logN < 0 || logN > TWO_ADICITY) {
    throw new RangeError(`Expected a domain of 2^0 to 2^${TWO_ADICITY} points, got 2^${logN}`);
  }
  return pow(LARGEST_ROOT, 2 ** (TWO_ADICITY - logN));
}
