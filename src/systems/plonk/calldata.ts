import { hexWord } from '../../bn254/bytes.js';
import type { G1Point } from '../../bn254/types.js';
import type { Proof } from './types.js';

/** The two arguments of a Solidity verifier's `verify`, as hex words. */
export interface Calldata {
  readonly inputs: string[];
  readonly proof: string[];
}

/** 44 words with the Rescue gate and lookups. Other circuits leave out what they lack. */
export function proofToCalldata(proof: Proof): Calldata {
  const { lookup, evaluations: at } = proof;
  const points = (...list: G1Point[]): bigint[] => list.flatMap((point) => [point?.x ?? 0n, point?.y ?? 0n]);
  const words = [
    ...points(...proof.wires, proof.copyProduct),
    ...(lookup ? points(lookup.sorted, lookup.product) : []),
    ...points(...proof.quotient),
    ...at.wires,
    at.dNext,
    ...(at.mainSelector === undefined ? [] : [at.mainSelector]),
    ...at.permutations,
    at.copyProductNext,
    ...(at.lookup ? [at.lookup.sortedNext, at.lookup.productNext, at.lookup.table, at.lookup.tableNext] : []),
    ...(at.lookup ? [at.lookup.selector, at.lookup.tableType] : []),
    at.quotient,
    at.linearization,
    ...points(proof.opening, proof.openingNext),
  ];
  return { inputs: proof.inputs.map(hexWord), proof: words.map(hexWord) };
}
