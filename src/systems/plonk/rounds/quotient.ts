// h = h₀ + Xⁿ·h₁ + X²ⁿ·h₂ + X³ⁿ·h₃. Where Xⁿ = c, h is Σ cⁱ·h_i, so four cosets give four equations for the h_i.
//
// Each term of the numerator vanishes on the domain by itself, so each has a quotient of its own. The copy argument's
// has degree < 4n. That of the gates and the lookups has degree < 3n, or < 2n with no selector, so it is found on three
// or two cosets and extrapolated to the rest. The terms with L₀ and L_(n−1) need no coset at all.
import { inv, mul, pow, sub } from '../../../bn254/fr.js';
import type { Coset } from '../../../poly/domain.js';
import { mix } from '../../../poly/kernels.js';
import { addTo, type Term } from '../../../poly/polynomials.js';
import { fromCoset } from '../../../poly/transforms.js';
import { sharesOf, type LiveColumn } from '../../../poly/workspace.js';
import { Scope } from '../../../util/scope.js';
import type { DeviceCircuit } from '../../plonkish/rows/device-circuit.js';
import { cacheForms, fixedPolynomials } from '../../plonkish/rows/fixed-polynomials.js';
import { needsFirstLagrange, type InputTerm } from './inputs.js';
import { CosetTerms } from './quotient-terms.js';
import { firstArgumentPower, type LookupChallenges, type ProofState, type WitnessPolynomials } from './state.js';

export interface QuotientChallenges {
  readonly alpha: bigint;
  readonly beta: bigint;
  readonly gamma: bigint;
  readonly lookup?: LookupChallenges;
}

const QUARTER = inv(4n);

export const gateCosetsOf = ({ space, fixed }: Pick<ProofState, 'space' | 'fixed'>): readonly Coset[] =>
  space.domain.cosets.slice(0, fixed.selectors || fixed.lookup ? 3 : 2);

export function cacheFixed(circuit: DeviceCircuit): void {
  const [{ space, host }, fixed] = [circuit, fixedPolynomials(circuit)];
  const { gateCoefficients, selectors, lookup } = fixed;
  const ofInputs = needsFirstLagrange(space, host.header.inputs) ? fixed.firstLagrange : undefined;
  const ofGates = [selectors?.main, selectors?.rescue, lookup?.selector, lookup?.tableType, ofInputs];
  cacheForms(fixed.permutations, space.domain.cosets.length);
  cacheForms([...gateCoefficients, ...ofGates], gateCosetsOf({ space, fixed }).length);
}

/** With masks, h has more coefficients than the cosets give, and blinding/quotient.ts adds those. */
export function quotient(
  state: ProofState,
  witness: WitnessPolynomials,
  inputs: InputTerm | undefined,
  challenges: QuotientChallenges,
): LiveColumn[] {
  const { space, lifetime } = state;
  const { cosets } = space.domain;
  const A = [0, 1, 2, 3, 4].map((i) => pow(challenges.alpha, firstArgumentPower(state) + i));
  const gateCosets = gateCosetsOf(state);
  const toCoefficients = (column: LiveColumn, k: number): void => {
    using scope = new Scope();
    fromCoset(space, column.write(scope), cosets[k].shift);
  };

  // Part k is Σ c_kⁱ·h_i, but for a factor of A₀ / (c_k − 1).
  const parts = cosets.map(() => space.live(lifetime));
  const gateWeight = inv(A[0]);
  for (let k = cosets.length - 1; k >= 0; k--) {
    using scope = new Scope();
    using terms = new CosetTerms(state, witness, k);
    terms.writeCopy(parts[k], challenges);
    toCoefficients(parts[k], k);
    parts[k].park();
    if (k >= gateCosets.length) continue;

    const gates = space.live(scope);
    terms.writeGates(gates, challenges.alpha, inputs);
    if (challenges.lookup) terms.addLookup(gates, challenges.lookup, A[2]);
    toCoefficients(gates, k);
    addTo(space, parts[k], [[gateWeight, gates.read]]);
    for (let other = gateCosets.length; other < cosets.length; other++) {
      addTo(space, parts[other], [[mul(gateWeight, extrapolation(gateCosets, k, cosets[other])), gates.read]]);
    }
  }

  witness.linearTerms?.free();
  solveForParts(state, parts, A[0]);
  addBoundaryTerms(state, parts[0], witness, A);
  return parts;
}

/** The weight of a numerator on the known coset k in the same numerator on another, by Lagrange's formula. */
function extrapolation(known: readonly Coset[], k: number, target: Coset): bigint {
  const others = known.filter((_, j) => j !== k);
  const productAt = ({ shiftToN }: Coset): bigint =>
    others.reduce((product, other) => mul(product, sub(shiftToN, other.shiftToN)), shiftToN - 1n);
  return mul(productAt(target), inv(productAt(known[k])));
}

/** The c_k differ by the fourth roots of unity, so an inverse DFT of size 4 gives h_i = ¼·Σ c_k^(−i)·(h on coset k). */
function solveForParts({ space }: ProofState, parts: readonly LiveColumn[], weight: bigint): void {
  using scope = new Scope();
  const matrix = parts.map((_, i) =>
    space.domain.cosets.map(({ shiftToNInverse, vanishingInverse }) =>
      mul(mul(QUARTER, pow(shiftToNInverse, i)), mul(weight, vanishingInverse)),
    ),
  );
  const columns = parts.map((part) => part.write(scope));
  for (const shard of space.shards) mix(sharesOf(columns, shard), matrix);
  for (const part of parts) part.park(false);
}

/** L_i / (Xⁿ − 1) = ωⁱ / (n·(X − ωⁱ)), so (p − p(ωⁱ))·L_i adds a division by X − ωⁱ to h₀. */
function addBoundaryTerms(
  { space, masks }: ProofState,
  first: LiveColumn,
  { copyProduct, lookup }: WitnessPolynomials,
  A: readonly bigint[],
): void {
  const { sizeInverse, lastRoot } = space.domain;
  const addQuotient = (root: bigint, terms: readonly Term[]): void => {
    using scope = new Scope();
    const sum = masks.sumOf(scope, terms);
    masks.divideByLinear(sum, root);
    masks.addTo(first, [[mul(root, sizeInverse), sum.read]]);
  };
  addQuotient(1n, [[A[1], copyProduct.read], ...(lookup ? [[A[3], lookup.product.read] as const] : [])]);
  if (lookup) addQuotient(lastRoot, [[A[4], lookup.product.read]]);
}
