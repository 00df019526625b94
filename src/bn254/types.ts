/** An affine point with canonical coordinates; `null` is the point at infinity. */
export type G1Point = { readonly x: bigint; readonly y: bigint } | null;

export interface Fq2 {
  readonly c0: bigint;
  readonly c1: bigint;
}

export type G2Point = { readonly x: Fq2; readonly y: Fq2 } | null;
