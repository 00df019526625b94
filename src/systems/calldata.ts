import { hexWord } from '../bn254/bytes.js';
import type { G1Point } from '../bn254/types.js';

/** The two arguments of a Solidity verifier's `verify`, as hex words. */
export interface Calldata {
  readonly inputs: string[];
  readonly proof: string[];
}

export const calldataOf = (inputs: readonly bigint[], words: readonly bigint[]): Calldata => ({
  inputs: inputs.map(hexWord),
  proof: words.map(hexWord),
});

/** The EVM writes infinity as (0, 0). */
export const pointWords = (points: readonly G1Point[]): bigint[] =>
  points.flatMap((point) => [point?.x ?? 0n, point?.y ?? 0n]);

export const pointOfWords = (x: bigint, y: bigint): G1Point => (x === 0n && y === 0n ? null : { x, y });
