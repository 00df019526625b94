import type { LiveColumn } from '../../../poly/workspace.js';
import type { Scope } from '../../../util/scope.js';
import type { KzgWorkspace } from '../../plonkish/kzg/workspace.js';
import type { DeviceCircuit } from '../../plonkish/rows/device-circuit.js';
import type { FixedPolynomials } from '../../plonkish/rows/fixed-polynomials.js';
import type { Masks } from '../blinding/masks.js';
import type { WireCosets } from './cosets.js';
import type { LinearTerms } from './linear-terms.js';

/** What every round works with. The columns that rounds return live until `lifetime` ends. */
export interface ProofState {
  readonly space: KzgWorkspace;
  readonly circuit: DeviceCircuit;
  readonly fixed: FixedPolynomials;
  readonly lifetime: Scope;
  readonly masks: Masks;
}

/** t and s. */
export interface LookupColumns {
  readonly table: LiveColumn;
  readonly sorted: LiveColumn;
}

export interface LookupChallenges {
  readonly eta: bigint;
  readonly beta: bigint;
  readonly gamma: bigint;
}

/** The polynomials that depend on the witness, as coefficients. */
export interface WitnessPolynomials {
  readonly wires: readonly LiveColumn[];
  readonly wireCosets: WireCosets;
  /** If the plan says so. */
  readonly linearTerms?: LinearTerms;
  readonly copyProduct: LiveColumn;
  readonly lookup?: LookupColumns & { readonly product: LiveColumn };
}

/** A_i: the powers of α after those that the gates take. */
export const firstArgumentPower = ({ fixed }: ProofState): number => (fixed.selectors ? 4 : 1);
