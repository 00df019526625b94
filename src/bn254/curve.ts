// The groups and the pairing of BN254, on plain affine points. Nothing here is constant-time.
import { bn254 } from '@noble/curves/bn254.js';
import { reduce } from './fr.js';
import { noble } from './noble.js';
import { coordinatesOf } from './prepared-points.js';
import type { Arithmetic, G1Point, G2Point, Pair } from './types.js';

export { pairing } from './noble.js';

const G2 = bn254.G2.Point;
const { Fp, Fp2 } = bn254.fields;

/** The order of the base field. */
export const Q: bigint = Fp.ORDER;

export const G1_GENERATOR: NonNullable<G1Point> = { x: 1n, y: 2n };
export const G2_GENERATOR: NonNullable<G2Point> = G2.BASE.toAffine();

export const isCoordinate = (x: unknown): x is bigint => typeof x === 'bigint' && x >= 0n && x < Q;

const MONTGOMERY_INVERSE = Fp.inv(2n ** 256n % Q);

/** The coordinate x, from its Montgomery form x·2²⁵⁶ mod q. */
export const fromMontgomery = (x: bigint): bigint => (x * MONTGOMERY_INVERSE) % Q;

/** Whether the point is canonical and on y² = x³ + 3. The cofactor is 1, so such a point is in G1. */
export function isOnCurve(point: G1Point): boolean {
  if (point === null) return true;
  const { x, y } = point;
  return isCoordinate(x) && isCoordinate(y) && (y * y - x * x * x - 3n) % Q === 0n;
}

/** Whether the point is canonical and on G2's curve, most of whose points are outside G2. */
export function isOnTwist(point: G2Point): boolean {
  if (point === null) return true;
  const { x, y } = point;
  return coordinatesOf(point).every(isCoordinate) && Fp2.eql(Fp2.sqr(y), Fp2.add(Fp2.mul(Fp2.sqr(x), x), G2.CURVE().b));
}

let arithmetic = noble;

/** Hands these operations to another library, which gives the same results. */
export function setArithmetic(operations: Arithmetic): void {
  arithmetic = operations;
}

/** Whether the point is canonical, on the twist and in its subgroup of order r. */
export function isInG2(point: G2Point): boolean {
  if (point === null) return true;
  const coordinates = coordinatesOf(point);
  // A library may read all zeros as infinity.
  return coordinates.every(isCoordinate) && coordinates.some((c) => c !== 0n) && arithmetic.isInG2(point);
}

/** Σ scalar·point, for points on the curve and any integers. */
export function g1Combine(terms: readonly (readonly [bigint, G1Point])[]): G1Point {
  const finite = terms.flatMap(([scalar, point]) => (point ? [[reduce(scalar), point] as const] : []));
  return finite.length === 0 ? null : arithmetic.sum(finite);
}

export function g2Multiply(point: G2Point, scalar: bigint): G2Point {
  if (point === null) return null;
  const product = G2.fromAffine(point).multiplyUnsafe(reduce(scalar));
  return product.is0() ? null : product.toAffine();
}

export const g1Negate = (point: G1Point): G1Point => point && { x: point.x, y: Fp.neg(point.y) };

/** Whether e(a, b) = e(c, d), by one Miller loop and one final exponentiation. Throws if b or d is outside G2. */
export const pairingsEqual = (a: G1Point, b: G2Point, c: G1Point, d: G2Point): boolean =>
  productIsOne({
    prepared: [
      [a, b],
      [g1Negate(c), d],
    ],
  })!;

type AnyPair = readonly [G1Point, G2Point];

/**
 * Whether the product of the pairings is 1: see `PairingProduct`. Undefined if the fresh pair has a point of the twist
 * that is outside G2. For any other such point it throws.
 */
export function productIsOne(pairs: {
  constant?: Pair;
  prepared: readonly AnyPair[];
  fresh?: AnyPair;
}): boolean | undefined {
  // A pairing with infinity is 1, so its pair is left out.
  const isFinite = (pair: AnyPair | undefined): pair is Pair => Boolean(pair?.[0] && pair[1]);
  const { constant, fresh } = pairs;
  const prepared = pairs.prepared.filter(isFinite);
  if (![...prepared, constant].every((pair) => !pair || isInG2(pair[1]))) {
    throw new RangeError('Cannot pair with a point outside G2');
  }
  if (isFinite(fresh)) return arithmetic.productIsOne({ constant, prepared, fresh });
  return !fresh || isInG2(fresh[1]) ? arithmetic.productIsOne({ constant, prepared }) : undefined;
}
