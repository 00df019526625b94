import type { G1Point, G2Point } from '../bn254/types.js';

export type ByteSource = AsyncIterable<Uint8Array>;

export type MainGate = 'selector-optimized' | 'plain';

/** The `HEAD` section of a `.plka` file. */
export interface CircuitHeader {
  readonly logN: number;
  readonly rows: number;
  readonly inputs: number;
  readonly auxVariables: number;
  readonly mainGate: MainGate;
  readonly rescue: boolean;
}

export type SectionTag = 'HEAD' | 'COEF' | 'QIDX' | 'WIRE' | 'GATE' | 'LOOK' | 'TABL' | 'VALS';

/** A section's start, then its payload in pieces of any size. `header` follows the last piece of `HEAD`. */
export type PlkaEvent =
  | { readonly type: 'section'; readonly tag: SectionTag; readonly length: number }
  | { readonly type: 'data'; readonly tag: SectionTag; readonly bytes: Uint8Array }
  | { readonly type: 'header'; readonly header: CircuitHeader };

export interface VerificationKey {
  /** The domain size n. Files hold n − 1. */
  readonly size: number;
  readonly inputs: number;
  /** [q]: 8 for the selector-optimized main gate, 7 for the plain one. */
  readonly gateCoefficients: readonly G1Point[];
  /** [S_main] and [S_rescue]; empty without the Rescue gate. */
  readonly gateSelectors: readonly G1Point[];
  readonly permutations: readonly G1Point[];
  readonly lookup?: {
    readonly rows: number;
    readonly selector: G1Point;
    readonly tables: readonly G1Point[];
    readonly tableType: G1Point;
  };
  readonly g2: readonly [G2Point, G2Point];
}

/** The values that a proof opens, at z unless the name ends in `Next` (at zω). */
export interface Evaluations {
  readonly wires: readonly bigint[];
  readonly dNext: bigint;
  /** Only with the Rescue gate. */
  readonly mainSelector?: bigint;
  readonly permutations: readonly bigint[];
  readonly copyProductNext: bigint;
  readonly lookup?: {
    readonly sortedNext: bigint;
    readonly productNext: bigint;
    readonly table: bigint;
    readonly tableNext: bigint;
    readonly selector: bigint;
    readonly tableType: bigint;
  };
  readonly quotient: bigint;
  readonly linearization: bigint;
}

export interface Proof {
  /** The domain size n. Files hold n − 1. */
  readonly size: number;
  readonly inputs: readonly bigint[];
  readonly wires: readonly G1Point[];
  readonly copyProduct: G1Point;
  readonly lookup?: { readonly sorted: G1Point; readonly product: G1Point };
  readonly quotient: readonly G1Point[];
  readonly evaluations: Evaluations;
  readonly opening: G1Point;
  readonly openingNext: G1Point;
}

/** An open SRS file. Its G1 points stay on disk until they are asked for. */
export interface SrsFile {
  readonly path: string;
  readonly points: number;
  /** `.key` files hold big-endian canonical coordinates; `.ptau` files little-endian Montgomery ones. */
  readonly encoding: 'big-endian' | 'montgomery';
  readonly g2: readonly [G2Point, G2Point];
  /** Fills `target` with the file's bytes for the G1 points from `first` on, 64 bytes each. */
  readPoints(first: number, target: Uint8Array): Promise<void>;
  close(): Promise<void>;
}
