// The prover of PLONK (ePrint 2019/953) with plookup (ePrint 2020/315), as bellman's `better_better_cs` has it: four
// wires and a gate that reads the next row. A plain proof commits only to polynomials of degree < n.
import type { G1Point } from '../../bn254/types.js';
import { msmCost } from '../../msm/plans.js';
import { coefficientsOf, stepsOf } from '../../poly/polynomials.js';
import type { LiveColumn, LazyColumn } from '../../poly/workspace.js';
import { during } from '../../util/during.js';
import { Scope } from '../../util/scope.js';
import { commit, keepScratch, type Bases } from '../plonkish/kzg/commitments.js';
import { holdLagrangeBases } from '../plonkish/kzg/lagrange-bases.js';
import type { Srs } from '../plonkish/kzg/srs.js';
import { assertSatisfied, assign } from '../plonkish/rows/assignment.js';
import type { DeviceCircuit } from '../plonkish/rows/device-circuit.js';
import { fixedPolynomials } from '../plonkish/rows/fixed-polynomials.js';
import { copyProductRows } from '../plonkish/rows/products.js';
import type { ProofRequest } from '../plonkish/types.js';
import type { Run } from '../run.js';
import { maskBases } from './blinding/bases.js';
import { MASK_TERMS, Masks } from './blinding/masks.js';
import { blindedQuotient } from './blinding/quotient.js';
import { absorbedEvaluations } from './challenges.js';
import { WireCosets } from './rounds/cosets.js';
import { EarlyWire } from './rounds/early-wire.js';
import { evaluate } from './rounds/evaluations.js';
import { inputTerm } from './rounds/inputs.js';
import { LinearTerms } from './rounds/linear-terms.js';
import { lookupProduct } from './rounds/lookup-product.js';
import { openings } from './rounds/openings.js';
import { quotient } from './rounds/quotient.js';
import { sortLookups } from './rounds/sorted.js';
import type { ProofState } from './rounds/state.js';
import type { Proof } from './types.js';

const readAll = (columns: readonly LiveColumn[]): LazyColumn[] => columns.map((column) => column.read);

export async function prove(
  circuit: DeviceCircuit,
  srs: Srs,
  { witness, inputs, transcript, drawMask }: ProofRequest,
  run: Run,
): Promise<Proof> {
  using whole = new Scope();
  using lifetime = new Scope();
  const { space, host } = circuit;
  const masks = new Masks(space, drawMask && { draw: drawMask, bases: await maskBases(srs, host.size) });
  const state: ProofState = { space, circuit, fixed: fixedPolynomials(circuit), lifetime, masks };
  const bases = await srs.hold(whole, space);
  const interpolated = (values: LiveColumn): LiveColumn => coefficientsOf(space, lifetime, values.read);
  using firstRounds = new Scope();
  const lagrange = holdLagrangeBases(firstRounds, space);
  using beforeQuotient = new Scope();
  keepScratch(beforeQuotient, space);
  const wires: LiveColumn[] = [];
  const wireCosets = new WireCosets(state, wires);
  const maskAndAbsorb = async (polynomials: readonly LiveColumn[], commitments: Promise<G1Point[]>) => {
    const unmasked = during(commitments, () => wireCosets.workAhead());
    const points = await masks.commitments(polynomials, unmasked);
    for (const point of points) transcript.absorbPoint(point);
    return points;
  };
  /** Over Lagrange bases, `scalars` are the polynomials' values or steps in place of their coefficients. */
  const commitAndAbsorb = (polynomials: readonly LiveColumn[], over = bases, scalars = readAll(polynomials)) =>
    maskAndAbsorb(polynomials, commit(space, over, scalars));

  run.enter('witness');
  const early = lagrange && EarlyWire.ifWorthwhile(state, lagrange.byRow);
  const rows = await assign(lifetime, circuit, witness, {
    arriving: early?.begin,
    checked: (values) => wires.push(...values.map(interpolated)),
  });
  assertSatisfied(rows);

  // Round 1: the wires, which are fixed before any challenge is drawn.
  run.enter('wires');
  wires.forEach((wire, j) => masks.blind(wire, MASK_TERMS.wires[j]));
  const publicInputs = inputTerm(state, inputs, rows.wires[0]);
  const linearTerms = space.plan.extendsLinearTerms ? new LinearTerms(state, rows.wires) : undefined;
  const wirePoints = await (lagrange
    ? maskAndAbsorb(wires, early?.commit(rows.wires) ?? commit(space, lagrange.byRow, readAll(rows.wires)))
    : commitAndAbsorb(wires));

  // Round 2: s. A random η folds each row of a table into one scalar, and distinct rows into distinct ones.
  let sorting;
  if (host.lookupRows) {
    run.enter('sorted');
    const eta = transcript.challenge();
    const values = sortLookups(state, rows.lookupCounts, eta);
    const [table, sorted] = [values.table, values.sorted].map(interpolated);
    masks.blind(sorted, MASK_TERMS.sorted);
    const [point] = await (lagrange
      ? commitAndAbsorb([sorted], lagrange.byStep, [stepsOf(space, values.sorted.read)])
      : commitAndAbsorb([sorted]));
    sorting = { eta, values, table, sorted, point };
  }

  // Round 3: Z, which returns to 1 only if the copy constraints hold. See `copyProductRows`.
  run.enter('copyProduct');
  const [beta, gamma] = [transcript.challenge(), transcript.challenge()];
  const copyRows = copyProductRows(circuit, firstRounds, rows.wires, beta, gamma);
  rows.wires[3].free();
  const copy = interpolated(copyRows);
  masks.blind(copy, MASK_TERMS.copyProduct);
  // Z is 1 in every row after the circuit's, which costs next to nothing over Lagrange bases.
  const cost = ({ shape }: Bases, fullRows: number): number => msmCost(space.library, shape, space.length, fullRows);
  const byRow = lagrange && cost(lagrange.byRow, host.header.rows) < cost(bases, space.length);
  if (!byRow) copyRows.free();
  const [copyPoint] = await (byRow
    ? commitAndAbsorb([copy], lagrange.byRow, [copyRows.read])
    : commitAndAbsorb([copy]));
  firstRounds[Symbol.dispose]();

  // Round 4: Y, which ends at its known value only if every lookup is in its table. See `lookupProduct`.
  let lookup;
  if (sorting) {
    run.enter('lookupProduct');
    const challenges = { eta: sorting.eta, beta: transcript.challenge(), gamma: transcript.challenge() };
    const product = lookupProduct(state, rows.wires, sorting.values, challenges);
    for (const values of [...rows.wires, sorting.values.table, sorting.values.sorted]) values.free();
    masks.blind(product, MASK_TERMS.lookupProduct);
    const [point] = await commitAndAbsorb([product]);
    const points = { sorted: sorting.point, product: point };
    lookup = { challenges, table: sorting.table, sorted: sorting.sorted, product, points };
  }

  // Round 5: h, of degree < 4n, in four parts. The identities are summed with the powers of a random α, so Xⁿ − 1
  // divides the sum only if each identity holds on every row.
  run.enter('quotient');
  beforeQuotient[Symbol.dispose]();
  for (const values of rows.wires) values.free();
  const alpha = transcript.challenge();
  const polynomials = { wires, wireCosets, linearTerms, copyProduct: copy, lookup };
  const drawn = { alpha, beta, gamma, lookup: lookup?.challenges };
  const parts = drawMask
    ? await blindedQuotient(state, polynomials, publicInputs, drawn, drawMask)
    : quotient(state, polynomials, publicInputs, drawn);
  const partPoints = await commitAndAbsorb(parts);

  // Round 6: the values that test h·(Xⁿ − 1) = sum at a random z. A false identity has O(n) roots.
  run.enter('evaluations');
  const z = transcript.challenge();
  const { eta, beta: betaLookup, gamma: gammaLookup } = lookup?.challenges ?? {};
  const challenges = { eta, beta, gamma, betaLookup, gammaLookup, alpha, z };
  const { evaluations, opened } = await evaluate(state, polynomials, publicInputs, parts, challenges);
  for (const value of absorbedEvaluations(evaluations)) transcript.absorb(value);

  // Round 7: KZG openings at z and zω. Summed with the powers of a random v, they hold only if every value is true.
  run.enter('openings');
  const v = transcript.challenge();
  const quotients = openings(state, whole, opened, z, v);
  // With little memory, these MSMs would otherwise push out the circuit's polynomials.
  lifetime[Symbol.dispose]();
  // Bases that the quotient has pushed out come back during these MSMs, for the next proof.
  const unmasked = commit(space, bases, readAll(quotients), () => holdLagrangeBases(whole, space));
  const [opening, openingNext] = await masks.commitments(quotients, unmasked);

  return {
    system: 'plonk',
    size: host.size,
    inputs,
    wires: wirePoints,
    copyProduct: copyPoint,
    ...(lookup && { lookup: lookup.points }),
    quotient: partPoints,
    evaluations,
    opening,
    openingNext,
  };
}
