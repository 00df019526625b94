// At fixed challenges, the values that a proof shows must be as free as the masks: their Jacobian has full rank.
// The prover itself is differentiated. A commitment counts as its polynomial's value at the development SRS's τ.
import assert from 'node:assert/strict';
import t from 'tap';
import { G1_GENERATOR, g1Combine } from '../../../dist/bn254/curve.js';
import { add, inv, mul, R, sub } from '../../../dist/bn254/fr.js';
import { Masks } from '../../../dist/systems/plonk/blinding/masks.js';
import { plonk } from '../../../dist/systems/plonk/index.js';
import { commitmentsOf } from '../../support/blinding.js';
import { testEngine } from '../../support/engine.js';
import { vectorFile } from '../../support/fixtures.js';
import { seeded } from '../../support/seeded.js';
import { slow } from '../../support/slow.js';

const TAU = 42n;
const SHOWN = { 'main-only': 16, rescue: 16, lookup: 20, full: 20 };

function rankOf(rows) {
  const [first, ...rest] = rows;
  if (!first) return 0;
  const pivot = first.findIndex((entry) => entry !== 0n);
  if (pivot < 0) return rankOf(rest);
  const inverse = inv(first[pivot]);
  return 1 + rankOf(rest.map((row) => row.map((entry, j) => sub(entry, mul(first[j], row[pivot] * inverse)))));
}

/** One proof with these masks and the same challenges as any other. The two opening proofs follow from the rest. */
async function shownValues(t, prove, masks) {
  const atTau = [];
  const commitments = Reflect.get(Masks.prototype, 'commitments');
  const spy = t.capture(Masks.prototype, 'commitments', async function (polynomials, unmasked) {
    const points = await commitments.call(this, polynomials, unmasked);
    atTau.push(
      ...(await this.evaluateAll(
        polynomials.map(({ read }) => read),
        TAU,
      )),
    );
    return points;
  });
  const challenges = seeded('challenges');
  const transcript = { absorb() {}, absorbPoint() {}, challenge: () => challenges.bigint(R) };
  let drawn = 0;
  const proof = await prove({ transcript, drawMask: () => masks[drawn++] });
  spy.restore();
  const { wires, dNext, copyProductNext, lookup, quotient } = proof.evaluations;
  const opened = [
    ...wires,
    dNext,
    copyProductNext,
    ...(lookup ? [lookup.sortedNext, lookup.productNext] : []),
    quotient,
  ];
  return { proof, atTau, drawn, values: [...atTau.slice(0, -2), ...opened] };
}

/** No value is more than quadratic in one mask, so a central difference is twice its exact derivative. */
async function jacobianOf(t, prove) {
  const random = seeded('masks');
  const masks = Array.from({ length: 32 }, () => random.bigint(R));
  const { proof, atTau, drawn } = await shownValues(t, prove, masks);
  assert.deepEqual(
    commitmentsOf(proof),
    atTau.map((value) => g1Combine([[value, G1_GENERATOR]])),
  );
  const byMask = [];
  for (let i = 0; i < drawn; i++) {
    const above = await shownValues(t, prove, masks.with(i, add(masks[i], 1n)));
    const below = await shownValues(t, prove, masks.with(i, sub(masks[i], 1n)));
    byMask.push(above.values.map((value, j) => sub(value, below.values[j])));
  }
  return byMask;
}

for (const [name, shown] of Object.entries(SHOWN)) {
  t.test(`the ${shown} values that a proof of ${name} shows have full rank in its masks`, slow, async (t) => {
    let byMask;
    const prove = plonk.prove.bind(plonk);
    // The engine's own proof comes last, on the devices that it has leased for it.
    t.capture(plonk, 'prove', async (circuit, srs, request, progress) => {
      byMask = await jacobianOf(t, (changes) => prove(circuit, srs, { ...request, ...changes }, progress));
      return prove(circuit, srs, request, progress);
    });
    const engine = await testEngine(t, { lagrange: false });
    await engine.prove(vectorFile(name, 'circuit.plka'), vectorFile(name, 'witness.plka'), { zk: true });
    t.equal(byMask[0].length, shown);
    t.equal(rankOf(byMask), shown);
    t.equal(byMask.length, shown, 'with no mask to spare, so leaving any out lowers the rank');
  });
}
