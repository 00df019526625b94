import t from 'tap';
import { STAGES } from '../../dist/systems/stages.js';
import { testEngine } from '../support/engine.js';
import { vectorFile } from '../support/fixtures.js';
import { until } from '../support/server.js';
import { runsSlowTests } from '../support/slow.js';

const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

const LAYOUTS = {
  'one device': { options: {}, step: runsSlowTests ? 1 : 7 },
  'the second of two devices': { options: { devices: [0, 1], split: 'always' }, step: 23 },
};

for (const [layout, { options, step }] of Object.entries(LAYOUTS)) {
  t.test(`failing the k-th allocation of ${layout} gives a clean error, no leak, and a right proof next`, async (t) => {
    const { engine, setup, provesVector, leakedBytes } = await testEngine(t, options);
    const { context } = engine.devices.at(-1);
    await setup(vectorFile('full', 'circuit.plka'));
    await leakedBytes();
    const before = context.usage().allocations;
    await provesVector('full');
    const [allocations, pinned] = [context.usage().allocations - before, context.pages.takenBytes];
    t.ok(allocations > 100, `a proof makes ${allocations} allocations`);

    const wrong = [];
    for (let k = 0; k < allocations; k += step) {
      await leakedBytes();
      context.injectFault(k, 'outOfMemory');
      const error = await failureOf(provesVector('full'));
      const idle = engine.devices.every((device) => !device.busy);
      const clean = error?.code === 'out-of-memory' && idle;
      // A read from the other device may outlast the failure by a moment.
      await until(() => context.pages.takenBytes === pinned, 30_000);
      if (!clean || !(await provesVector('full')) || (await leakedBytes())) wrong.push({ k, error });
    }
    t.same(wrong, []);
  });
}

t.test('a failed allocation during setup leaves nothing, and the next try works', async (t) => {
  const { engine, provesVector, leakedBytes } = await testEngine(t);
  const { context } = engine.devices[0];
  for (const k of [0, 5, 19, 21, 24, 40, 60]) {
    context.injectFault(k, 'outOfMemory');
    t.match(await failureOf(provesVector('full')), { code: 'out-of-memory' });
    // Of two reads, the second may outlast the first one's failure by a moment.
    await until(() => context.pages.takenBytes === 0, 30_000);
    t.equal(await leakedBytes(), 0, `allocation ${k}`);
  }
  t.ok(await provesVector('full'));
});

t.test('a run that is cancelled at any stage frees every slot and the device', async (t) => {
  for (const options of [{}, { devices: [0, 1], split: 'always' }]) {
    const { engine, provesVector, leakedBytes } = await testEngine(t, options);
    for (const stage of STAGES.filter((stage) => !['generate', 'solve', 'verify'].includes(stage))) {
      const cancel = new AbortController();
      const onStage = (entered) => entered === stage && cancel.abort(new Error(`cancelled in ${stage}`));
      await t.rejects(provesVector('full', { signal: cancel.signal, onStage }), { message: `cancelled in ${stage}` });
      t.same([await leakedBytes(), engine.devices.some((device) => device.busy)], [0, false]);
    }
    t.ok(await provesVector('full'));
  }
});

t.test('a broken device is reported once, and takes no more work', async (t) => {
  const reports = [];
  const { engine, provesVector } = await testEngine(t, { onBroken: (error) => reports.push(error.code) });
  t.ok(await provesVector('full'));
  engine.devices[0].context.injectFault(30, 'broken');
  for (const name of ['full', 'lookup']) await t.rejects(provesVector(name), { code: 'device-failed' });
  t.same(reports, ['device-failed']);
});

t.test('a proof made from corrupted device memory is withheld, and the next is right', async (t) => {
  const { engine, provesVector } = await testEngine(t);
  t.ok(await provesVector('full'));
  const [{ memory }] = engine.devices;
  memory.find({ owner: '2^5 rows on 1', name: 'L0 on 0 0/1', form: 'coset' }).buffer.fill(0);
  await t.rejects(provesVector('full'), { code: 'proof-invalid' });
  t.ok(await provesVector('full'));
});
