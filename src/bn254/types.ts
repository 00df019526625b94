/** An affine point with canonical coordinates; `null` is the point at infinity. */
export type G1Point = { readonly x: bigint; readonly y: bigint } | null;

export interface Fq2 {
  readonly c0: bigint;
  readonly c1: bigint;
}

export type G2Point = { readonly x: Fq2; readonly y: Fq2 } | null;

/** The costly operations, as a library does them. Coordinates and scalars are canonical, and G1 points on the curve. */
export interface Arithmetic {
  isInG2(point: NonNullable<G2Point>): boolean;
  /** Σ scalar·point, of one term or more. */
  sum(terms: readonly (readonly [bigint, NonNullable<G1Point>])[]): G1Point;
  /** Whether the product of one or two pairings is 1, for points that are in G2. */
  pairsToOne(pairs: readonly (readonly [NonNullable<G1Point>, NonNullable<G2Point>])[]): boolean;
}
