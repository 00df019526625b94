import { hexWord } from '../../bn254/bytes.js';
import type { G1Point } from '../../bn254/types.js';
import { InvalidProofError } from './proofs.js';
import type { Proof, VerificationKey } from './types.js';
import { proofFault } from './validity.js';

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

export const calldataLength = (rescue: boolean, lookup: boolean): number => 33 + (rescue ? 1 : 0) + (lookup ? 10 : 0);

/** The key gives the size and the shape, which calldata leaves out. Throws `InvalidProofError`. */
export function proofFromCalldata(key: VerificationKey, inputs: readonly bigint[], words: readonly bigint[]): Proof {
  const rescue = key.gateSelectors.length > 0;
  const length = calldataLength(rescue, key.lookup !== undefined);
  if (words.length !== length) {
    throw new InvalidProofError(`the calldata has ${words.length} words, and a proof for this key has ${length}`);
  }
  let read = 0;
  const scalar = (): bigint => words[read++];
  const point = (): G1Point => {
    const [x, y] = [scalar(), scalar()];
    return x === 0n && y === 0n ? null : { x, y };
  };
  const proof: Proof = {
    size: key.size,
    inputs,
    wires: Array.from({ length: 4 }, point),
    copyProduct: point(),
    ...(key.lookup && { lookup: { sorted: point(), product: point() } }),
    quotient: Array.from({ length: 4 }, point),
    evaluations: {
      wires: Array.from({ length: 4 }, scalar),
      dNext: scalar(),
      ...(rescue && { mainSelector: scalar() }),
      permutations: Array.from({ length: 3 }, scalar),
      copyProductNext: scalar(),
      ...(key.lookup && {
        lookup: {
          sortedNext: scalar(),
          productNext: scalar(),
          table: scalar(),
          tableNext: scalar(),
          selector: scalar(),
          tableType: scalar(),
        },
      }),
      quotient: scalar(),
      linearization: scalar(),
    },
    opening: point(),
    openingNext: point(),
  };
  const fault = proofFault(proof);
  if (fault) throw new InvalidProofError(fault);
  return proof;
}
