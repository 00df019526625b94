// The prover of fflonk (Gabizon and Williamson, ePrint 2021/1167), with the transcript of ZKsync's crate.
//
// fflonk proves PLONK's identities (ePrint 2019/953), each with a quotient of its own, but commits to the polynomials
// of a round as one: see combined.ts. The degrees below are a plain proof's, and masks.ts says what blinding adds.
import { inv, pow } from '../../bn254/fr.js';
import type { G1Point } from '../../bn254/types.js';
import { divideChunks, chunkedOf, type ChunkedPolynomial } from '../../poly/chunked-polynomials.js';
import { scaled, type HostPolynomial } from '../../poly/host-polynomials.js';
import { coefficientsOf, sumOf } from '../../poly/polynomials.js';
import type { LazyColumn } from '../../poly/workspace.js';
import { Scope } from '../../util/scope.js';
import { commitOnHost } from '../plonkish/blinding.js';
import type { Srs } from '../plonkish/kzg/srs.js';
import { assertSatisfied, assign } from '../plonkish/rows/assignment.js';
import type { DeviceCircuit } from '../plonkish/rows/device-circuit.js';
import { fixedPolynomials } from '../plonkish/rows/fixed-polynomials.js';
import { copyProductRows } from '../plonkish/rows/products.js';
import type { ProofRequest } from '../plonkish/types.js';
import type { Run } from '../run.js';
import { commitCombined, holdBases, interleave, combinedBuffer } from './combined.js';
import { drawMasks, extraBases, maskedWire, NO_MASKS, withMask } from './masks.js';
import { evaluate } from './openings.js';
import { lagrangeDenominators, openingWeights, X_EXPONENT } from './protocol.js';
import { Quotients } from './quotients.js';
import { fixedMembers } from './setup.js';
import type { FflonkKey, FflonkProof } from './types.js';

export async function prove(
  circuit: DeviceCircuit,
  srs: Srs,
  { key, witness, inputs, transcript, drawMask }: ProofRequest,
  run: Run,
): Promise<FflonkProof> {
  using lifetime = new Scope();
  const { space, host } = circuit;
  const fixed = fixedPolynomials(circuit);
  const bases = await holdBases(lifetime, space, srs);
  const masks = drawMask ? await drawMasks(host, drawMask) : NO_MASKS;
  const beyondBases = drawMask ? await extraBases(srs, host.header) : [];
  const commitments: G1Point[] = [];
  const combined = combinedBuffer(lifetime, space);
  /** Commits to `combined`. `beyond` is its coefficients from X^(9n) up. */
  const commitAndAbsorb = async (beyond: HostPolynomial, meanwhile?: () => void): Promise<void> => {
    commitments.push(commitOnHost(beyond, beyondBases, await commitCombined(space, bases, combined, meanwhile)));
    transcript.absorbPoint(commitments[commitments.length - 1]);
  };

  run.enter('witness');
  const wires: ChunkedPolynomial[] = [];
  const rows = await assign(lifetime, circuit, witness, {
    checked: (columns) =>
      wires.push(...columns.map((values, j) => maskedWire(space, lifetime, values, masks.wires[j]))),
  });
  assertSatisfied(rows);

  // Round 1. C1 combines a, b and c, of degree < n, with T0 = gate / (Xⁿ − 1), of degree < 2n, and has degree < 8n.
  // The gate holds on every row exactly when Xⁿ − 1 divides it.
  run.enter('wires');
  transcript.absorbPoint((key as FflonkKey).fixed);
  const quotients = new Quotients(space, lifetime, fixed, wires);
  const c1 = [...wires, quotients.gate(inputs, rows.wires[0])];
  await commitAndAbsorb(interleave(space, combined, [undefined, c1]), () => quotients.workAhead());

  // Round 2. C2 combines Z, of degree < n, with T1, of degree < 3n, and T2, and has degree < 9n. T1 shows that Z takes
  // the permutation argument's step in every row, and T2 that Z starts at 1. C1 fixed the wires before β and γ were
  // drawn, so Z returns to 1 only if the copy constraints hold.
  run.enter('copyProduct');
  const [beta, gamma] = [transcript.challenge(), transcript.challenge()];
  const productRows: LazyColumn = (scope) => copyProductRows(circuit, scope, rows.wires, beta, gamma).read(scope);
  const product = withMask(space, coefficientsOf(space, lifetime, productRows), masks.product);
  for (const values of rows.wires) values.free();

  run.enter('quotient');
  const c2 = [product, await quotients.copy(product, beta, gamma), boundaryQuotient(circuit, lifetime, product)];
  await commitAndAbsorb(interleave(space, combined, [undefined, undefined, c2]));

  // Round 3. The members' values at x, and those of C2's at xω too. The verifier computes T0(x), T1(x) and T2(x) from
  // the three identities, so the opening tests each identity at a random point. A false one has O(n) roots.
  run.enter('evaluations');
  const r = transcript.challenge();
  const x = pow(r, X_EXPONENT);
  const members = [fixedMembers(fixed), c1, c2] as const;
  using untilOpening = new Scope();
  const { evaluations, writeOpening } = await evaluate(space, untilOpening, members, x);
  for (const value of evaluations) transcript.absorb(value);

  // Rounds 4 and 5 are the batched opening of BDFG20 (ePrint 2020/081). With Z0 = X⁸ − x, Z1 = X⁴ − x and
  // Z2 = (X³ − x)(X³ − xω), the evaluations claim that C_i leaves the remainder r_i by Z_i. For a random α,
  // W = Σ αⁱ·(C_i − r_i) / Z_i is a polynomial, of degree < 9n, only if all three claims are true.
  run.enter('openings');
  const alpha = transcript.challenge();
  writeOpening(combined, alpha);
  untilOpening[Symbol.dispose]();
  await commitAndAbsorb([]);

  // At a random y, W's definition says that L = Z0(y)·(Σ αⁱ·C_i / Z_i(y) − W) has the value Z0(y)·Σ αⁱ·r_i(y) / Z_i(y).
  // The verifier can make both [L] and that value, and W′ = (L − L(y)) / (X − y) is the KZG opening that ties them.
  const y = transcript.challenge();
  const beyond = interleave(space, combined, members, openingWeights(host.size, { x, alpha, y }));
  const quotientBeyond = divideChunks(
    space,
    [combined.range(0, 8 * host.size), combined.range(8 * host.size)],
    y,
    beyond,
  );
  let inverses: bigint[] = [];
  await commitAndAbsorb(quotientBeyond, () => (inverses = lagrangeDenominators(host.size, { r, y }).map(inv)));

  return { system: 'fflonk', size: host.size, inputs, commitments, evaluations, inverses };
}

/** T2 = (Z − 1)·L₀ / (Xⁿ − 1). As L₀ = (Xⁿ − 1) / (n·(X − 1)), that is (Z − 1) / (n·(X − 1)), of degree < n. */
function boundaryQuotient(
  { space }: DeviceCircuit,
  owner: Scope,
  { chunks: [low], top }: ChunkedPolynomial,
): ChunkedPolynomial {
  using scope = new Scope();
  const { sizeInverse } = space.domain;
  const quotient = sumOf(space, owner, [[sizeInverse, low]]);
  return chunkedOf([quotient], divideChunks(space, quotient.write(scope), 1n, scaled(sizeInverse, top)));
}
