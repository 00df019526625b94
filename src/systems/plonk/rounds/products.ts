// The two grand products, from values by row to coefficients.
import { copyFactors, lookupFactors, type Factors } from '../../../circuit/kernels.js';
import { Scope } from '../../../util/scope.js';
import { WIRES } from '../../../circuit/fixed-polynomials.js';
import { coefficientsOf, grandProduct } from '../../../poly/polynomials.js';
import { sharesOf, type Column, type LiveColumn, type Shard } from '../../../poly/workspace.js';
import type { LookupChallenges, LookupColumns, ProofState } from './state.js';

type FactorWriter = (scope: Scope, shard: Shard, factors: Factors, columns: readonly Column[]) => void;

function productOf(
  { space, lifetime }: ProofState,
  reads: readonly LiveColumn[],
  writeFactors: FactorWriter,
): LiveColumn {
  return coefficientsOf(space, lifetime, (whole) => {
    using scope = new Scope();
    const [denominators, numerators] = [space.temporary(whole), space.temporary(scope)];
    const columns = reads.map((column) => column.read(scope));
    for (const shard of space.shards) {
      writeFactors(
        scope,
        shard,
        { numerators: numerators[shard.index], denominators: denominators[shard.index] },
        columns,
      );
    }
    grandProduct(space, numerators, denominators);
    return denominators;
  });
}

/** Z[i+1] = Z[i]·Π (w_j + β·k_j·ω^i + γ) / (w_j + β·σ_j + γ) */
export function copyProduct(state: ProofState, wires: readonly LiveColumn[], beta: bigint, gamma: bigint): LiveColumn {
  return productOf(state, wires, (scope, shard, factors, columns) => {
    const targets = WIRES.map((j) => state.circuit.targets(scope, shard, j));
    const roots = state.space.roots(scope, shard);
    copyFactors(factors, { wires: sharesOf(columns, shard), targets, firstRow: shard.firstRow, roots }, [beta, gamma]);
  });
}

/** Y[i+1] = Y[i]·(1 + β̂)(γ̂ + f[i])(δ + t[i] + β̂·t[i+1]) / (δ + s[i] + β̂·s[i+1]) */
export function lookupProduct(
  state: ProofState,
  [a, b, c]: readonly LiveColumn[],
  { table, sorted }: LookupColumns,
  { eta, beta, gamma }: LookupChallenges,
): LiveColumn {
  const { space, circuit } = state;
  return productOf(state, [a, b, c, table, sorted], (scope, shard, factors, columns) => {
    const after = columns.slice(-2).map((column) => space.rowAfter(scope, shard, column));
    const ofCircuit = { lookups: circuit.lookups(scope, shard), tableIds: circuit.tableIds(scope, shard) };
    lookupFactors(factors, [...sharesOf(columns, shard), ...after], ofCircuit, [eta, beta, gamma]);
  });
}
