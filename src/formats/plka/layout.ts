// What the reader and the writer of `.plka` files must agree on.
import type { CircuitHeader, MainGate, SystemName } from '../types.js';

export type PlkaKind = 'circuit' | 'witness' | 'assembly';

export const MAGIC = 'PLKA';
export const VERSION = 1;

/** The size of the file's header and of each section's, and the multiple that payloads are padded to. */
export const BLOCK_BYTES = 16;
export const HEAD_BYTES = 24;
export const SCALAR_BYTES = 32;
export const TABLE_ROW_BYTES = 3 * SCALAR_BYTES;
/** An entry of `GIVN`: a u32 variable, then its scalar. */
export const GIVEN_BYTES = 4 + SCALAR_BYTES;

/** The bits of a `GATE` byte. */
export const MAIN_GATE_ON = 1;
export const RESCUE_GATE_ON = 2;

/** By their number in `HEAD`. */
export const MAIN_GATES: readonly MainGate[] = ['selector-optimized', 'plain', 'three-wire'];

/** The columns of `QIDX`, each named for the term that it multiplies. */
export const COEFFICIENT_COLUMNS = {
  'selector-optimized': ['a', 'b', 'c', 'd', 'ab', 'ac', 'constant', 'dNext'],
  plain: ['a', 'b', 'c', 'd', 'ab', 'constant', 'dNext'],
  'three-wire': ['a', 'b', 'c', 'ab', 'constant'],
} as const;

export type CoefficientName = (typeof COEFFICIENT_COLUMNS)[MainGate][number];

/** Whether the coefficient multiplies two wires. The gate is linear in its other terms. */
export const isProduct = (term: CoefficientName): boolean => term === 'ab' || term === 'ac';

export const paddingBytes = (length: number): number => (BLOCK_BYTES - (length % BLOCK_BYTES)) % BLOCK_BYTES;

/** The columns of `WIRE`. */
export const widthOf = (mainGate: MainGate): number => (mainGate === 'three-wire' ? 3 : 4);

const SYSTEM_OF_GATE = { 'selector-optimized': 'plonk', plain: 'plonk', 'three-wire': 'fflonk' } as const;

/** The system that a `.plka` file is written for. A stored circuit names its own. */
export const systemNameOf = (mainGate: MainGate): SystemName => SYSTEM_OF_GATE[mainGate];

/** How many values a witness may have: one for each variable, or also one for each cell of the spare rows. */
export function valueCounts({ logN, rows, inputs, auxVariables, mainGate }: CircuitHeader): [number, number] {
  const variables = inputs + auxVariables;
  return [variables, variables + widthOf(mainGate) * (2 ** logN - 1 - rows)];
}
