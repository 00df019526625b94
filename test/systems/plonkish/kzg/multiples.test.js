import t from 'tap';
import { MultiplesDraft } from '../../../../dist/systems/plonkish/kzg/multiples.js';
import { testEngine } from '../../../support/engine.js';
import { vectorFile } from '../../../support/fixtures.js';

/** Large enough that its multiples take several steps. */
const VECTOR = 'hot-variable';

const basesOn = ({ memory }) => memory.neededSlots().find(({ id }) => id.form === 'bases');

for (const devices of [[0], [0, 1]]) {
  t.test(`a proof on ${devices.length} devices has the same bytes before and after the multiples`, async (t) => {
    const { engine, provesVector } = await testEngine(t, { precompute: true, devices, split: 'always' });
    const unfinished = [];
    const onStage = (stage) =>
      stage === 'wires' && unfinished.push(engine.devices.some((device) => MultiplesDraft.of(basesOn(device))));
    t.ok(await provesVector(VECTOR, { onStage }));
    await engine.provers.kzg.maker.settled();
    t.ok(await provesVector(VECTOR, { onStage }));
    t.same(unfinished, [true, false]);

    const { buffer } = basesOn(engine.devices[0]);
    buffer.range(buffer.length / 2).fill(0);
    await t.rejects(provesVector(VECTOR), { code: 'proof-invalid' }, 'the later proof does read the multiples');
  });
}

t.test('multiples whose points are dropped end quietly, and are begun again with the points', async (t) => {
  const warnings = [];
  const log = { info() {}, warn: (message) => warnings.push(message) };
  const { engine, setup, provesVector, leakedBytes } = await testEngine(t, { precompute: true, log });
  await setup(vectorFile(VECTOR, 'circuit.plka'));
  const release = await engine.devices[0].acquire();
  t.ok(engine.status().lagrangeStepsLeft > 0, 'registration has begun them');
  t.equal(await leakedBytes(), 0);
  release();
  await engine.provers.kzg.maker.settled();
  t.same([warnings, await leakedBytes()], [[], 0]);
  t.ok(await provesVector(VECTOR));
  await engine.provers.kzg.maker.settled();
  t.notOk(MultiplesDraft.of(basesOn(engine.devices[0])));
  t.ok(await provesVector(VECTOR));
});
