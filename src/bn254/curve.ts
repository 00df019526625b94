// The groups and the pairing of BN254, on plain affine points. Nothing here is constant-time: all inputs are public.
import { mulAddUnsafe } from '@noble/curves/abstract/curve.js';
import { bn254 } from '@noble/curves/bn254.js';
import { reduce } from './fr.js';
import type { G1Point, G2Point } from './types.js';

const G1 = bn254.G1.Point;
const G2 = bn254.G2.Point;
const { Fp, Fp12 } = bn254.fields;

type Lines = ReturnType<typeof bn254.utils.calcPairingPrecomputes>;

/** The order of the base field. */
export const Q: bigint = Fp.ORDER;

export const G1_GENERATOR: NonNullable<G1Point> = { x: 1n, y: 2n };
export const G2_GENERATOR: NonNullable<G2Point> = G2.BASE.toAffine();

export const isCoordinate = (x: unknown): x is bigint => typeof x === 'bigint' && x >= 0n && x < Q;

const MONTGOMERY_INVERSE = Fp.inv(2n ** 256n % Q);

/** The coordinate x, from its Montgomery form x·2²⁵⁶ mod q. */
export const fromMontgomery = (x: bigint): bigint => (x * MONTGOMERY_INVERSE) % Q;

/** Whether the point is canonical and on y² = x³ + 3. The cofactor is 1, so it is then in the group too. */
export function isOnCurve(point: G1Point): boolean {
  if (point === null) return true;
  const { x, y } = point;
  return isCoordinate(x) && isCoordinate(y) && (y * y - x * x * x - 3n) % Q === 0n;
}

/** Whether the point is canonical, on the twist and in its subgroup of order r. */
export function isInG2(point: G2Point): boolean {
  return point === null || linesOf(point) !== undefined;
}

/** Σ scalar·point, for points on the curve and any integers. */
export function g1Combine(terms: readonly (readonly [bigint, G1Point])[]): G1Point {
  const scalars: bigint[] = [];
  const points: (typeof G1.BASE)[] = [];
  for (const [scalar, point] of terms) {
    if (point === null) continue;
    scalars.push(reduce(scalar));
    points.push(G1.fromAffine(point));
  }
  if (points.length === 0) return null;
  const sum = mulAddUnsafe(G1, points, scalars);
  return sum.is0() ? null : sum.toAffine();
}

export function g2Multiply(point: G2Point, scalar: bigint): G2Point {
  if (point === null) return null;
  const product = G2.fromAffine(point).multiplyUnsafe(reduce(scalar));
  return product.is0() ? null : product.toAffine();
}

/** Whether e(a, b) = e(c, d), by one Miller loop and one final exponentiation. Throws if b or d is outside G2. */
export function pairingsEqual(a: G1Point, b: G2Point, c: G1Point, d: G2Point): boolean {
  const pairs = [...millerInput(a, b), ...millerInput(c && { x: c.x, y: Fp.neg(c.y) }, d)];
  return Fp12.eql(Fp12.finalExponentiate(bn254.millerLoopBatch(pairs)), Fp12.ONE);
}

/** A pairing with infinity is 1, so it is left out of the product. */
function millerInput(left: G1Point, right: G2Point): [Lines, bigint, bigint][] {
  if (left === null || right === null) return [];
  const lines = linesOf(right);
  if (!lines) throw new RangeError('Cannot pair with a point outside G2');
  return [[lines, left.x, left.y]];
}

// Every key on one SRS has the same two G2 points, and their subgroup check and lines cost as much as a pairing.
const CACHED_POINTS = 16;
const linesByPoint = new Map<string, Lines>();

/** The Miller loop's line coefficients for a point, or undefined if it is outside G2. */
function linesOf(point: NonNullable<G2Point>): Lines | undefined {
  const coordinates = [point.x.c0, point.x.c1, point.y.c0, point.y.c1];
  // noble would read all zeros as infinity.
  if (!coordinates.every(isCoordinate) || coordinates.every((c) => c === 0n)) return undefined;
  const name = coordinates.join();
  const lines = linesByPoint.get(name) ?? computeLines(point);
  if (!lines) return undefined;
  linesByPoint.delete(name);
  linesByPoint.set(name, lines);
  if (linesByPoint.size > CACHED_POINTS) linesByPoint.delete(linesByPoint.keys().next().value!);
  return lines;
}

function computeLines(point: NonNullable<G2Point>): Lines | undefined {
  try {
    const checked = G2.fromAffine(point);
    checked.assertValidity();
    return bn254.utils.calcPairingPrecomputes(checked);
  } catch {
    return undefined;
  }
}
