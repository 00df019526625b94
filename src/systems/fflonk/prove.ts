import { inv, pow } from '../../bn254/fr.js';
import type { G1Point } from '../../bn254/types.js';
import { assertSatisfied, assign } from '../../circuit/assignment.js';
import type { DeviceCircuit } from '../../circuit/device-circuit.js';
import { fixedPolynomials } from '../../circuit/fixed-polynomials.js';
import { copyProduct } from '../../circuit/products.js';
import type { Srs } from '../../kzg/srs.js';
import { chunksOf, divideLong } from '../../poly/long-polynomials.js';
import { coefficientsOf, sumOf } from '../../poly/polynomials.js';
import type { LiveColumn } from '../../poly/workspace.js';
import { Scope } from '../../util/scope.js';
import type { ProofRequest, RoundReporter } from '../types.js';
import { evaluate } from './openings.js';
import { lagrangeDenominators, openingWeights, X_EXPONENT } from './protocol.js';
import { Quotients } from './quotients.js';
import { fixedMembers } from './setup.js';
import type { FflonkKey, FflonkProof } from './types.js';
import { commitWoven, holdBases, weave, wovenBuffer } from './woven.js';

export async function prove(
  circuit: DeviceCircuit,
  srs: Srs,
  { key, witness, inputs, transcript }: ProofRequest,
  progress: RoundReporter,
): Promise<FflonkProof> {
  using lifetime = new Scope();
  const { space, host } = circuit;
  const fixed = fixedPolynomials(circuit);
  const bases = await holdBases(lifetime, space, srs);
  const commitments: G1Point[] = [];
  const woven = wovenBuffer(lifetime, space);
  const commitAndAbsorb = async (meanwhile?: () => void): Promise<void> => {
    commitments.push(await commitWoven(space, bases, woven, meanwhile));
    transcript.absorbPoint(commitments[commitments.length - 1]);
  };

  progress.enter('witness');
  const wires: LiveColumn[] = [];
  const rows = await assign(lifetime, circuit, witness, (columns) =>
    wires.push(...columns.map((values) => coefficientsOf(space, lifetime, values.read))),
  );
  assertSatisfied(rows);

  progress.enter('wires');
  transcript.absorbPoint((key as FflonkKey).fixed);
  const quotients = new Quotients(space, lifetime, fixed, wires);
  const c1 = [...wires.map((wire) => [wire.read]), chunksOf(quotients.gate(inputs, rows.wires[0]))];
  weave(woven, [undefined, c1]);
  await commitAndAbsorb(() => quotients.workAhead());

  progress.enter('copyProduct');
  const [beta, gamma] = [transcript.challenge(), transcript.challenge()];
  const product = copyProduct(circuit, lifetime, rows.wires, beta, gamma);
  for (const values of rows.wires) values.free();

  progress.enter('quotient');
  const c2 = [[product], quotients.copy(product, beta, gamma), [boundaryQuotient(circuit, lifetime, product)]].map(
    chunksOf,
  );
  weave(woven, [undefined, undefined, c2]);
  await commitAndAbsorb();

  progress.enter('evaluations');
  const r = transcript.challenge();
  const x = pow(r, X_EXPONENT);
  const members = [fixedMembers(fixed), c1, c2] as const;
  using untilWoven = new Scope();
  const { evaluations, writeOpening } = await evaluate(space, untilWoven, members, x);
  for (const value of evaluations) transcript.absorb(value);

  progress.enter('openings');
  const alpha = transcript.challenge();
  writeOpening(woven, alpha);
  untilWoven[Symbol.dispose]();
  await commitAndAbsorb();

  const y = transcript.challenge();
  weave(woven, members, openingWeights(host.size, { x, alpha, y }));
  divideLong(space, [woven.range(0, 8 * host.size), woven.range(8 * host.size)], y);
  let inverses: bigint[] = [];
  await commitAndAbsorb(() => (inverses = lagrangeDenominators(host.size, { r, y }).map(inv)));

  return { system: 'fflonk', size: host.size, inputs, commitments, evaluations, inverses };
}

/** T2 = (Z − 1) / (n·(X − 1)) */
function boundaryQuotient({ space }: DeviceCircuit, owner: Scope, product: LiveColumn): LiveColumn {
  using scope = new Scope();
  const quotient = sumOf(space, owner, [[space.domain.sizeInverse, product.read]]);
  divideLong(space, quotient.write(scope), 1n);
  return quotient;
}
