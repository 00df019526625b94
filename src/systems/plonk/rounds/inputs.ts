import { coefficientsOf, evaluateAll, firstRowsOf } from '../../../poly/polynomials.js';
import type { LiveColumn, Workspace } from '../../../poly/workspace.js';
import { inputsAt } from '../../plonkish/input-polynomial.js';
import type { Polynomial } from '../../plonkish/rows/fixed-polynomials.js';
import { mostInputWeights } from '../kernels.js';
import { transientCosets } from './cosets.js';
import type { ProofState } from './state.js';

/** PI(X) = Σ weights[k]·polynomial(X / ω^k) */
export interface InputTerm {
  readonly polynomial: Polynomial;
  readonly weights: readonly bigint[];
  /** PI(z), given zⁿ − 1. */
  at(z: bigint, vanishing: bigint): Promise<bigint>;
}

/**
 * L_k(X) = L₀(X / ω^k), so a few inputs need only L₀, whose cosets can be cached. More inputs are interpolated. On two
 * devices, a point's neighbour is on the other.
 */
export const needsFirstLagrange = ({ shards, library }: Workspace, inputs: number): boolean =>
  inputs > 0 && inputs <= (shards.length === 1 ? mostInputWeights(library) : 1);

export function inputTerm(state: ProofState, inputs: readonly bigint[], a: LiveColumn): InputTerm | undefined {
  const { space, fixed, lifetime } = state;
  if (inputs.length === 0) return undefined;
  if (needsFirstLagrange(space, inputs.length)) {
    const at = async (z: bigint, vanishing: bigint) => inputsAt({ inputs, size: space.domain.size }, z, vanishing);
    return { polynomial: fixed.firstLagrange, weights: inputs, at };
  }

  const inputRows = firstRowsOf(space, a.read, inputs.length);
  const polynomial = transientCosets(state, coefficientsOf(space, lifetime, inputRows));
  return { polynomial, weights: [1n], at: async (z) => (await evaluateAll(space, [polynomial.coefficients], z))[0] };
}
