// The quotient of blinded polynomials. Cosets on which Xⁿ = c_k give a term N / (Xⁿ − 1) of h only as its remainder U
// by M = Π (Xⁿ − c_k), and masks raise the term's degree a little past M's. With N = (U + e·M)·(Xⁿ − 1), the missing e
// is the quotient of N by M·(Xⁿ − 1). It has at most nine coefficients, so the leading terms of N's factors decide it.
import { COSET_SHIFTS, mul, neg, pow } from '../../../bn254/fr.js';
import { COEFFICIENT_COLUMNS, type CoefficientName } from '../../../formats/plka/layout.js';
import type { Coset } from '../../../poly/domain.js';
import { plus, scaled, withRoots, type HostPolynomial } from '../../../poly/host-polynomials.js';
import type { LazyColumn, LiveColumn } from '../../../poly/workspace.js';
import { during } from '../../../util/during.js';
import type { Polynomial } from '../../plonkish/rows/fixed-polynomials.js';
import type { HostCircuit } from '../../plonkish/rows/host-circuit.js';
import type { InputTerm } from '../rounds/inputs.js';
import { gateCosetsOf, quotient, type QuotientChallenges } from '../rounds/quotient.js';
import { firstArgumentPower, type ProofState, type WitnessPolynomials } from '../rounds/state.js';
import { LeadingTerms, readLeadingTerms } from './leading-terms.js';

type Leading = (polynomial: LazyColumn) => LeadingTerms;

export async function blindedQuotient(
  state: ProofState,
  witness: WitnessPolynomials,
  inputs: InputTerm | undefined,
  challenges: QuotientChallenges,
  draw: () => bigint,
): Promise<LiveColumn[]> {
  const { space, masks } = state;
  if (witness.linearTerms) witness.linearTerms.top = await topOfLinearTerms(state, witness);
  let parts: LiveColumn[] = [];
  // The coefficients come back while the devices are on the cosets, so the devices never wait for the host.
  const leading = await during(
    readOperands(state, witness),
    () => (parts = quotient(state, witness, inputs, challenges)),
  );
  const ofCopy = missing(state, copyNumerator(state, witness, challenges, leading), space.domain.cosets);
  const ofGates = missing(state, gateNumerator(state, witness, challenges, leading), gateCosetsOf(state));
  const ofPower = (i: number): HostPolynomial => plus(ofCopy[i], ofGates[i] ?? []);

  // Each part but the last takes b·Xⁿ and the next one gives b back, so that no commitment shows a part of h itself.
  // The PLONK paper (ePrint 2019/953) blinds its three parts in the same way.
  let owed: HostPolynomial = [];
  for (const [i, part] of parts.entries()) {
    const high = i < parts.length - 1 ? [draw()] : ofPower(i + 1);
    masks.addFromHost(part, plus(ofPower(i), owed), high);
    owed = high.map(neg);
  }
  return parts;
}

/** What these cosets leave out of numerator / (Xⁿ − 1), by the power of Xⁿ that it is multiplied by. */
function missing({ space }: ProofState, numerator: LeadingTerms, cosets: readonly Coset[]): HostPolynomial[] {
  const shiftsToN = cosets.map(({ shiftToN }) => shiftToN);
  const factor = (shiftToN: bigint): LeadingTerms =>
    LeadingTerms.of([1n], space.domain.size).minus(LeadingTerms.of([shiftToN]));
  const lost = numerator.over(shiftsToN.reduce((product, shiftToN) => product.times(factor(shiftToN)), factor(1n)));
  return withRoots(shiftsToN).map((coefficient) => scaled(coefficient, lost));
}

async function readOperands(state: ProofState, { wires, copyProduct, lookup }: WitnessPolynomials): Promise<Leading> {
  const { space, fixed, masks } = state;
  const ofCircuit = [
    ...fixed.permutations,
    ...productCoefficients(state),
    fixed.selectors?.main,
    fixed.lookup?.selector,
  ];
  const polynomials = [
    ...[...wires, copyProduct, lookup?.table, lookup?.product].flatMap((column) => column?.read ?? []),
    ...ofCircuit.flatMap((polynomial) => polynomial?.coefficients ?? []),
  ];
  const unmasked = await readLeadingTerms(space, polynomials);
  return (polynomial) => {
    const mask = masks.of(polynomial);
    const terms = unmasked[polynomials.indexOf(polynomial)];
    return terms.plus(LeadingTerms.of(mask, space.domain.size)).minus(LeadingTerms.of(mask));
  };
}

/** The leading terms of q_a, q_b, q_c, q_d and q_dnext. The device would stand idle if each proof read them. */
const ofWireCoefficients = new WeakMap<HostCircuit, LeadingTerms[]>();

/** Masks add (Xⁿ − 1)·Σ q·m to the main gate's linear terms. These are that sum's coefficients from Xⁿ up. */
async function topOfLinearTerms(state: ProofState, { wires }: WitnessPolynomials): Promise<HostPolynomial> {
  const { space, circuit, masks } = state;
  const polynomials = gateCoefficients(state, ['a', 'b', 'c', 'd', 'dNext']).map(({ coefficients }) => coefficients);
  const q = ofWireCoefficients.get(circuit.host) ?? (await readLeadingTerms(space, polynomials));
  ofWireCoefficients.set(circuit.host, q);
  const ofMasks = wires.map((wire) => LeadingTerms.of(masks.of(wire.read)));
  const terms = [...ofMasks, ofMasks[3].dilated(space.domain.root)].map((mask, j) => q[j].times(mask));
  return terms.reduce((sum, term) => sum.plus(term)).over(LeadingTerms.of([1n], space.domain.size));
}

/** Those that the gate has. */
function gateCoefficients({ circuit, fixed }: ProofState, wanted: readonly CoefficientName[]): Polynomial[] {
  const names: readonly string[] = COEFFICIENT_COLUMNS[circuit.host.header.mainGate];
  return wanted.flatMap((name) => fixed.gateCoefficients[names.indexOf(name)] ?? []);
}

const productCoefficients = (state: ProofState): Polynomial[] => gateCoefficients(state, ['ab', 'ac']);

/** A₀·(Z·Π (w_j + β·k_j·X + γ) − Z′·Π (w_j + β·σ_j + γ)) */
function copyNumerator(
  state: ProofState,
  { wires, copyProduct }: WitnessPolynomials,
  { alpha, beta, gamma }: QuotientChallenges,
  leading: Leading,
): LeadingTerms {
  const product = leading(copyProduct.read).times(LeadingTerms.of([pow(alpha, firstArgumentPower(state))]));
  let [identity, permuted] = [product, product.dilated(state.space.domain.root)];
  for (const [j, wire] of wires.entries()) {
    const shifted = leading(wire.read).plus(LeadingTerms.of([gamma]));
    identity = identity.times(shifted.plus(LeadingTerms.of([0n, COSET_SHIFTS[j]]), beta));
    permuted = permuted.times(shifted.plus(leading(state.fixed.permutations[j].coefficients), beta));
  }
  return identity.minus(permuted);
}

/**
 * S_main·a·(q_ab·b + q_ac·c) − A₂·(1 + β̂)·(X − ω^(n−1))·Y·S_lookup·(a + η·b + η²·c)·(t + β̂·t′). Only two coefficients
 * matter here, and the other products of the gates and the lookups do not reach them.
 */
function gateNumerator(
  state: ProofState,
  { wires, lookup }: WitnessPolynomials,
  { alpha, lookup: drawn }: QuotientChallenges,
  leading: Leading,
): LeadingTerms {
  const { space, fixed } = state;
  const [a, b, c] = wires.map((wire) => leading(wire.read));
  const products = productCoefficients(state).map((q, j) => leading(q.coefficients).times([b, c][j]));
  let gates = products.reduce((sum, product) => sum.plus(product)).times(a);
  if (fixed.selectors) gates = gates.times(leading(fixed.selectors.main.coefficients));
  if (!lookup || !drawn || !fixed.lookup) return gates;

  const { eta, beta } = drawn;
  const table = leading(lookup.table.read);
  const step = LeadingTerms.of([neg(space.domain.lastRoot), 1n])
    .times(leading(lookup.product.read))
    .times(leading(fixed.lookup.selector.coefficients))
    .times(a.plus(b.plus(c, eta), eta))
    .times(table.plus(table.dilated(space.domain.root), beta));
  return gates.plus(step, neg(mul(pow(alpha, firstArgumentPower(state) + 2), 1n + beta)));
}
