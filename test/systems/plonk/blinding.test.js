// solidity.test.js gives blinded proofs of every vector to the contracts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parseKey } from '../../../dist/systems/plonk/keys.js';
import { verifyProof } from '../../../dist/systems/any.js';
import { checkBlinding, smallestAssembly } from '../../support/blinding.js';
import { plannerOf, testEngine } from '../../support/engine.js';
import { needsRealData, realPath, vectorFile } from '../../support/fixtures.js';
import { ownSrs } from '../../support/own-srs.js';
import { slow, sweptVectors } from '../../support/slow.js';

const TWO_DEVICES = { devices: [0, 1], split: 'always' };

t.test('blinded proofs of the vectors differ, pass, and are the reference with masks of zero', (t) =>
  t.resolves(checkBlinding(sweptVectors, { backend: 'cpu', lagrange: true })),
);

t.test('so are those on the Ignition SRS', needsRealData, (t) =>
  t.resolves(
    checkBlinding(['ignition'], { backend: 'cpu', srs: realPath('ignition/ignition-15.key'), lagrange: false }),
  ),
);

t.test('every shape is blinded within the least and the most memory, on one device and on two', slow, async (t) => {
  for (const name of ['main-only', 'plain-main-only', 'rescue', 'lookup', 'plain-full', 'four-tables']) {
    for (const shards of [1, 2]) {
      const planner = await plannerOf(name, { shards, precompute: true });
      for (const deviceMemory of [planner.least, planner.best]) {
        const options = { deviceMemory, precompute: true, ...(shards === 2 && TWO_DEVICES) };
        const { prove } = await testEngine(t, options);
        const { proof } = await prove(vectorFile(name, 'circuit.plka'), vectorFile(name, 'witness.plka'), { zk: true });
        t.ok(verifyProof(parseKey(vectorFile(name, 'vk.bin')), proof).valid, `${name} in ${shards} × ${deviceMemory}`);
      }
    }
  }
});

t.test('circuits of 8 rows are blinded in every shape', async (t) => {
  for (const options of [{}, TWO_DEVICES]) {
    const { prove, leakedBytes } = await testEngine(t, options);
    for (const shape of [{}, { rescue: true }, { lookup: true }, { rescue: true, lookup: true }]) {
      const assembly = smallestAssembly(shape);
      const [plain, { proof }] = [await prove(assembly), await prove(assembly, assembly, { zk: true })];
      t.equal(proof.size, 8);
      t.ok(verifyProof(plain.key, proof).valid, JSON.stringify({ ...shape, ...options }));
      t.notSame(proof.wires, plain.proof.wires);
    }
    t.equal(await leakedBytes(), 0);
  }
});

t.test('blinding needs nine points more of an SRS file, and no more', async (t) => {
  const folder = t.testdir();
  const assembly = smallestAssembly({ rescue: true, lookup: true });
  const proveOn = async (points) => {
    const srs = join(folder, `${points}.key`);
    writeFileSync(srs, ownSrs(points).bytes);
    return (await testEngine(t, { srs })).prove(assembly, assembly, { zk: true });
  };
  await t.rejects(proveOn(16), { code: 'srs-too-small', facts: { needed: 17, available: 16 } });
  const { key, proof } = await proveOn(17);
  t.ok(verifyProof(key, proof).valid);
});
