// What a key or a proof must satisfy on its own. Each check returns the first fault, under bellman's name for the field.
import { isCoordinate, isInG2, isOnCurve } from '../../bn254/curve.js';
import { isScalar } from '../../bn254/fr.js';
import type { G1Point } from '../../bn254/types.js';
import { MAX_LOG_N } from '../../formats/plka/limits.js';
import type { Proof, VerificationKey } from './types.js';

type Fault = string | undefined;
type Check<T> = (name: string, value: T) => Fault;

const scalar: Check<bigint> = (name, value) => (isScalar(value) ? undefined : `${name} is not a scalar below r`);

const point: Check<G1Point> = (name, value) => {
  if (value !== null && !(isCoordinate(value.x) && isCoordinate(value.y))) {
    return `${name} has a coordinate that is not below q`;
  }
  return isOnCurve(value) ? undefined : `${name} is not on the curve`;
};

export function countFault(name: string, items: readonly unknown[], ...allowed: number[]): Fault {
  return allowed.includes(items.length)
    ? undefined
    : `${name} has ${items.length} items, and must have ${allowed.join(' or ')}`;
}

function list<T>(name: string, items: readonly T[], check: Check<T>, ...counts: number[]): Fault {
  let fault = counts.length > 0 ? countFault(name, items, ...counts) : undefined;
  for (let i = 0; i < items.length && !fault; i++) fault = check(`${name}[${i}]`, items[i]);
  return fault;
}

function domain(size: number): Fault {
  const fits = size >= 2 && size <= 2 ** MAX_LOG_N && 2 ** Math.round(Math.log2(size)) === size;
  return fits ? undefined : `n is ${size - 1}, and must be 2^k − 1 for a k of at most ${MAX_LOG_N}`;
}

export function keyFault(key: VerificationKey): Fault {
  const rowCount = (name: string, count: number): Fault =>
    Number.isInteger(count) && count >= 0 && count < key.size ? undefined : `${name} is ${count}, more than n allows`;
  const { lookup } = key;
  return (
    domain(key.size) ??
    rowCount('num_inputs', key.inputs) ??
    list('gate_setup_commitments', key.gateCoefficients, point, 7, 8) ??
    list('gate_selectors_commitments', key.gateSelectors, point, 0, 2) ??
    list('permutation_commitments', key.permutations, point, 4) ??
    (lookup &&
      (rowCount('total_lookup_entries_length', lookup.rows) ??
        point('lookup_selector_commitment', lookup.selector) ??
        list('lookup_tables_commitments', lookup.tables, point, 4) ??
        point('lookup_table_type_commitment', lookup.tableType))) ??
    // Infinity would make a side of the pairing check 1 for every proof.
    list('g2_elements', key.g2, (name, p) => (p !== null && isInG2(p) ? undefined : `${name} does not generate G2`), 2)
  );
}

export function proofFault(proof: Proof): Fault {
  const { lookup, evaluations: at } = proof;
  return (
    domain(proof.size) ??
    list('inputs', proof.inputs, scalar) ??
    list('state_polys_commitments', proof.wires, point, 4) ??
    point('copy_permutation_grand_product_commitment', proof.copyProduct) ??
    (!lookup === !at.lookup ? undefined : 'the lookup commitments and openings must come together') ??
    (lookup &&
      (point('lookup_s_poly_commitment', lookup.sorted) ?? point('lookup_grand_product_commitment', lookup.product))) ??
    list('quotient_poly_parts_commitments', proof.quotient, point, 4) ??
    list('state_polys_openings_at_z', at.wires, scalar, 4) ??
    scalar('state_polys_openings_at_dilations[0]', at.dNext) ??
    (at.mainSelector === undefined ? undefined : scalar('gate_selectors_openings_at_z[0]', at.mainSelector)) ??
    list('copy_permutation_polys_openings_at_z', at.permutations, scalar, 3) ??
    scalar('copy_permutation_grand_product_opening_at_z_omega', at.copyProductNext) ??
    (at.lookup &&
      (scalar('lookup_s_poly_opening_at_z_omega', at.lookup.sortedNext) ??
        scalar('lookup_grand_product_opening_at_z_omega', at.lookup.productNext) ??
        scalar('lookup_t_poly_opening_at_z', at.lookup.table) ??
        scalar('lookup_t_poly_opening_at_z_omega', at.lookup.tableNext) ??
        scalar('lookup_selector_poly_opening_at_z', at.lookup.selector) ??
        scalar('lookup_table_type_poly_opening_at_z', at.lookup.tableType))) ??
    scalar('quotient_poly_opening_at_z', at.quotient) ??
    scalar('linearization_poly_opening_at_z', at.linearization) ??
    point('opening_proof_at_z', proof.opening) ??
    point('opening_proof_at_z_omega', proof.openingNext)
  );
}
