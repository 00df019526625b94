// The polynomials that depend on the circuit alone. Each form is cached while there is room, and made again if not.
import {
  COEFFICIENT_COLUMNS,
  isProduct,
  MAIN_GATE_ON,
  RESCUE_GATE_ON,
  type CoefficientName,
} from '../../../formats/plka/layout.js';
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import type { SlotId } from '../../../gpu/memory-manager.js';
import { gather, powers, toDeviceForm } from '../../../poly/kernels.js';
import { interpolate, toCoset } from '../../../poly/transforms.js';
import type { Column, Shard, LazyColumn, Workspace } from '../../../poly/workspace.js';
import { Scope } from '../../../util/scope.js';
import type { DeviceCircuit } from './device-circuit.js';
import { permutationValues, tableColumn } from './kernels.js';

export interface Polynomial {
  readonly coefficients: LazyColumn;
  /** The polynomial's values on one of the domain's four cosets. */
  onCoset(coset: number): LazyColumn;
}

export interface FixedPolynomials {
  /** The q, in the key's order. */
  readonly gateCoefficients: readonly Polynomial[];
  readonly selectors?: { readonly main: Polynomial; readonly rescue: Polynomial };
  readonly permutations: readonly Polynomial[];
  /** T₀ to T₃ are for the key alone: a proof folds the tables' rows before it interpolates them. */
  readonly lookup?: {
    readonly selector: Polynomial;
    readonly tableType: Polynomial;
    readonly tables: readonly LazyColumn[];
  };
  /** L₀ */
  readonly firstLagrange: Polynomial;
}

type RowFiller = (scope: Scope, shard: Shard, values: DeviceBuffer) => void;

/** T₀ to T₂ are a table's own columns, and T₃ its id. */
export const TABLE_COLUMNS = [0, 1, 2, 3] as const;

/** How often a PLONK proof with few cached cosets reads each polynomial's coefficients. L₀'s cost nothing to make. */
const READS = { permutation: 6, selector: 5, gate: 4, extendedGate: 2, firstLagrange: 0 } as const;

/** `spare` is a column that may be overwritten. */
function fromRows(space: Workspace, coefficients: Column, fillRows: RowFiller, spare?: Column): Column {
  using whole = new Scope();
  const values = spare ?? space.temporary(whole);
  for (const shard of space.shards) {
    using scope = new Scope();
    fillRows(scope, shard, values[shard.index]);
  }
  interpolate(space, coefficients, values);
  return coefficients;
}

function cachedPolynomial(
  space: Workspace,
  { owner, name, worth }: Omit<SlotId, 'form'>,
  fill: (coefficients: Column, spare?: Column) => void,
): Polynomial {
  const id: SlotId = { owner, name, worth, form: 'coefficients' };
  const idOnCoset = (coset: number): SlotId => ({ owner, name: `${name} on ${coset}`, form: 'coset' });
  const coefficients: LazyColumn = (scope) => space.cached(scope, id, fill);
  const onCoset =
    (coset: number): LazyColumn =>
    (scope) =>
      space.cached(scope, idOnCoset(coset), (values) => {
        using inner = new Scope();
        const source = space.cached(inner, id, (into) => fill(into, values));
        toCoset(space, values, source, space.domain.cosets[coset].shift);
      });
  return { coefficients, onCoset };
}

/** The tables' rows, each as Σ weights[j]·T_j, ending at row n − 2. With `runStarts`, that is the sorted column. */
export function foldedTables(circuit: DeviceCircuit, weights: readonly bigint[], runStarts?: DeviceBuffer): RowFiller {
  const { space, host } = circuit;
  const to = host.size - 1;
  const from = to - host.tableRows - (runStarts ? host.lookupRows : 0);
  return (scope, shard, values) => {
    const place = { firstRow: shard.firstRow, from, to, runStarts: runStarts && space.bring(scope, shard, runStarts) };
    tableColumn(values, circuit.tables(scope, shard), weights, place);
  };
}

export function fixedPolynomials(circuit: DeviceCircuit): FixedPolynomials {
  const { space, host } = circuit;
  const fixed = (name: string, worth: number, fillRows: RowFiller): Polynomial =>
    cachedPolynomial(space, { owner: host.id, name, worth }, (into, spare) => fromRows(space, into, fillRows, spare));
  const readsOf = (term: CoefficientName): number =>
    space.plan.extendsLinearTerms && !isProduct(term) ? READS.extendedGate : READS.gate;

  const selector = (name: string, bit: number): Polynomial =>
    fixed(name, bit === MAIN_GATE_ON ? READS.selector : READS.gate, (scope, shard, values) => {
      const byGates = toDeviceForm([0, 1, 2, 3].map((gates) => (gates & bit ? 1n : 0n)));
      gather(values, circuit.gates(scope, shard), shard.memory.temporary(scope, 4, Bytes.scalar).write(byGates));
    });

  const lookup = (): FixedPolynomials['lookup'] => ({
    selector: fixed('S_lookup', READS.selector, (scope, shard, values) => {
      const ones = shard.memory.temporary(scope, host.tables, Bytes.scalar);
      powers(ones, 1n);
      gather(values, circuit.lookups(scope, shard), ones, 1);
    }),
    tableType: fixed('T_type', READS.selector, (scope, shard, values) =>
      gather(values, circuit.lookups(scope, shard), circuit.tableIds(scope, shard), 1),
    ),
    tables: TABLE_COLUMNS.map((column) => (scope) => {
      const weights = TABLE_COLUMNS.map((j) => (j === column ? 1n : 0n));
      return fromRows(space, space.temporary(scope), foldedTables(circuit, weights));
    }),
  });

  return {
    gateCoefficients: COEFFICIENT_COLUMNS[host.header.mainGate].map((term, column) =>
      fixed(`q_${term}`, readsOf(term), (scope, shard, values) =>
        gather(values, circuit.coefficientIndexes(scope, shard, column), circuit.coefficients(scope, shard)),
      ),
    ),
    selectors: host.header.rescue
      ? { main: selector('S_main', MAIN_GATE_ON), rescue: selector('S_rescue', RESCUE_GATE_ON) }
      : undefined,
    permutations: host.wires.map((column) =>
      fixed(`σ${column}`, READS.permutation, (scope, shard, values) =>
        permutationValues(
          values,
          circuit.targets(scope, shard, column),
          column,
          shard.firstRow,
          space.roots(scope, shard),
        ),
      ),
    ),
    lookup: host.lookupRows ? lookup() : undefined,
    // Every coefficient of L₀ is 1/n.
    firstLagrange: cachedPolynomial(
      space,
      { owner: space.sharedOwner, name: 'L0', worth: READS.firstLagrange },
      (coefficients) => coefficients.forEach((share) => powers(share, 1n, space.domain.sizeInverse)),
    ),
  };
}

/** Caches the polynomials' coefficients, and their values on the first few cosets. */
export function cacheForms(polynomials: readonly (Polynomial | undefined)[], cosets: number): void {
  for (const polynomial of polynomials) {
    using scope = new Scope();
    polynomial?.coefficients(scope);
    for (let coset = 0; coset < cosets; coset++) polynomial?.onCoset(coset)(scope);
  }
}
