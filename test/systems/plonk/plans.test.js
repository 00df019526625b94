import t from 'tap';
import { pow } from '../../../dist/bn254/fr.js';
import { encodeKey } from '../../../dist/systems/plonk/keys.js';
import { encodeProof } from '../../../dist/systems/plonk/proofs.js';
import { leastToExtendLinearTerms, plannerOf, testEngine } from '../../support/engine.js';
import { devVectors, needsRealData, realPath, vectorFile } from '../../support/fixtures.js';
import { slowBeyondShapes } from '../../support/slow.js';

const roundUp = (bytes) => Math.ceil(bytes / 256) * 256;

for (const name of [...devVectors, 'ignition']) {
  const skip = (name === 'ignition' && needsRealData.skip) || slowBeyondShapes(name).skip;
  t.test(`${name} has the same bytes under every plan`, { skip }, async (t) => {
    const srs = name === 'ignition' ? realPath('ignition/ignition-15.key') : 'dev';
    for (const shards of [1, 2]) {
      const planner = await plannerOf(name, { precompute: true, shards });
      const budgets = {
        tightest: planner.least,
        middle: roundUp((planner.least + planner.best) / 2),
        roomiest: 2 * planner.best,
      };
      for (const [plan, deviceMemory] of Object.entries(budgets)) {
        await t.test(`the ${plan} plan on ${shards} devices`, async (t) => {
          const devices = shards === 1 ? [0] : [0, 1];
          const { engine, prove } = await testEngine(t, {
            srs,
            devices,
            deviceMemory,
            split: 'always',
            precompute: true,
          });
          // The second proof finds whatever the plan has kept.
          for (const suffix of plan === 'middle' ? [''] : ['', '-2']) {
            const { proof, key } = await prove(
              vectorFile(name, 'circuit.plka'),
              vectorFile(name, `witness${suffix}.plka`),
            );
            t.ok(vectorFile(name, 'vk.bin').equals(encodeKey(key)), 'key');
            t.ok(vectorFile(name, `proof${suffix}.bin`).equals(encodeProof(proof)), `proof${suffix}`);
          }
          for (const { context } of engine.devices) {
            const { peak } = context.usage();
            t.ok(
              peak > 0 && peak <= planner.plan(deviceMemory).peak,
              `the measured peak, ${peak}, is within the plan's`,
            );
          }
        });
      }
    }
  });
}

t.test('a circuit that cannot fit is refused with the memory that it needs, before any work', async (t) => {
  const { least } = await plannerOf('hot-variable');
  const { engine, setup } = await testEngine(t, { deviceMemory: least - 256 });
  const error = await setup(vectorFile('hot-variable', 'circuit.plka')).catch((error) => error);
  t.match(error, {
    code: 'circuit-too-large',
    facts: { needed: least, available: least - 256 },
    message: /needs at least \d/,
  });
  t.equal(engine.devices[0].context.usage().allocations, 0);
});

t.test('two devices prove what neither can alone', async (t) => {
  const [alone, together] = [await plannerOf('hot-variable'), await plannerOf('hot-variable', { shards: 2 })];
  t.ok(together.least < alone.least);
  const options = { devices: [0, 1], deviceMemory: together.least };
  const divided = await testEngine(t, options);
  t.ok(await divided.provesVector('hot-variable'));
  t.ok(
    divided.engine.devices.every(({ context }) => context.usage().peak > together.least / 2),
    'both did the work',
  );
  const undivided = await testEngine(t, { ...options, split: 'never' });
  await t.rejects(undivided.provesVector('hot-variable'), { code: 'circuit-too-large' });
});

for (const name of devVectors) {
  t.test(
    `${name} has the same bytes, blinded or not, when its linear terms are extended`,
    slowBeyondShapes(name),
    async (t) => {
      const files = ['circuit.plka', 'witness.plka'].map((file) => vectorFile(name, file));
      const blinded = [];
      for (const deviceMemory of [leastToExtendLinearTerms(await plannerOf(name)), undefined]) {
        let mask = 0n;
        const { prove, provesVector } = await testEngine(t, { deviceMemory, drawMask: () => pow(++mask + 6n, 99) });
        t.ok(await provesVector(name));
        // The second finds what the first has read of the circuit's polynomials.
        blinded.push(
          [await prove(...files, { zk: true }), await prove(...files, { zk: true })].map(({ proof }) => proof),
        );
      }
      t.strictSame(blinded[0], blinded[1]);
    },
  );
}
