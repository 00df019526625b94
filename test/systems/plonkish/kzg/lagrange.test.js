import { randomUUID } from 'node:crypto';
import t from 'tap';
import { Scope } from '../../../../dist/util/scope.js';
import { domainOf } from '../../../../dist/poly/domain.js';
import { KzgWorkspace } from '../../../../dist/systems/plonkish/kzg/workspace.js';
import { memoryArtifacts, plannerOf, testEngine } from '../../../support/engine.js';
import { vectorFile } from '../../../support/fixtures.js';
import { slow, sweptVectors } from '../../../support/slow.js';

const EXTRAS = { precompute: true, lagrange: true };

/** Where the bases of the vector `full` are, without multiples. */
const slotOfFull = ({ devices: [{ memory }] }) =>
  memory.find({ owner: '2^5 rows on 1, 1 copies', name: 'Lagrange 0/1', form: 'bases' });

t.test('the vectors have the same bytes over Lagrange bases', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  for (const name of sweptVectors) {
    t.ok(await provesVector(name), `${name}, at first`);
    await engine.provers.kzg.maker.settled();
    t.ok(await provesVector(name), `${name}, afterwards`);
    t.equal(engine.status().lagrangeStepsLeft, 0, 'they are made once');
  }
});

t.test("a bad witness is refused after its first cells' commitment has begun, and leaves nothing behind", async (t) => {
  const { engine, prove, provesVector, leakedBytes } = await testEngine(t, { lagrange: true });
  await provesVector('full');
  await engine.provers.kzg.maker.settled();
  const [circuit, witness] = ['circuit.plka', 'witness.plka'].map((file) => vectorFile('full', file));
  const withThirdValue = (byte) => Buffer.from(witness).fill(byte, 3 * 32, 4 * 32);
  await t.rejects(prove(circuit, withThirdValue(1)), { code: 'unsatisfied' });
  await t.rejects(prove(circuit, withThirdValue(0xff)), /variable 3 is not below the field's modulus/);
  t.ok(await provesVector('full'));
  t.equal(await leakedBytes(), 0);
});

t.test('a proof that comes while they are half made does without them', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  const stepsLeft = [];
  const onStage = (stage) => stage === 'wires' && stepsLeft.push(engine.status().lagrangeStepsLeft);
  const proofs = [0, 1, 2].map(() => provesVector('four-tables', { onStage }));
  t.same(await Promise.all(proofs), [true, true, true]);
  t.ok(stepsLeft[1] > 0);
});

t.test('they take the memory that a plan has left, with as many multiples as fit', async (t) => {
  const [planner, without] = [
    await plannerOf('four-tables', EXTRAS),
    await plannerOf('four-tables', { precompute: true }),
  ];
  t.ok(planner.plan(without.best).lagrange, 'they come before the multiples of the SRS points');
  t.notOk(planner.plan(planner.least).lagrange);
  const budgets = [planner.best, planner.best - 256];
  const plans = budgets.map((budget) => planner.plan(budget));
  t.ok(plans[0].lagrange.byRow.copies > plans[1].lagrange.byRow.copies);
  for (const [i, deviceMemory] of budgets.entries()) {
    const { engine, provesVector } = await testEngine(t, { ...EXTRAS, deviceMemory });
    t.ok(await provesVector('four-tables'));
    await engine.provers.kzg.maker.settled();
    t.ok(await provesVector('four-tables'));
    const { peak } = engine.devices[0].context.usage();
    t.ok(peak <= plans[i].peak && plans[i].peak <= deviceMemory, `the measured peak, ${peak}, is within the plan's`);
  }
  const divided = await plannerOf('four-tables', { ...EXTRAS, shards: 2 });
  t.notOk(divided.plan(2 * planner.best).lagrange, 'a divided proof has none');
});

t.test(
  'with little memory they wait on the host during the quotient, and are back for the next proof',
  slow,
  async (t) => {
    const planner = await plannerOf('hot-variable', EXTRAS);
    let deviceMemory = planner.least;
    while (!planner.plan(deviceMemory).lagrange) deviceMemory += 2 ** 12;
    const { engine, provesVector } = await testEngine(t, { ...EXTRAS, deviceMemory });
    t.ok(await provesVector('hot-variable'));
    await engine.provers.kzg.maker.settled();
    const [{ memory }] = engine.devices;
    const slot = memory.find({ owner: '2^12 rows on 1, 1 copies', name: 'Lagrange 0/1', form: 'bases' });
    for (const proof of ['first', 'second']) {
      const resident = {};
      t.ok(await provesVector('hot-variable', { onStage: (stage) => (resident[stage] = Boolean(slot.buffer)) }));
      t.match([resident, Boolean(slot.buffer)], [{ witness: true, evaluations: false }, true], `in the ${proof} proof`);
    }
    memory.dropCached();
    t.notOk(slot.spill, "the host's copy goes with them");
  },
);

t.test("bases that only another plan uses make room before a circuit's own caches", async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true, deviceMemory: 2 ** 24 });
  t.ok(await provesVector('full'));
  await engine.provers.kzg.maker.settled();
  const [{ memory }] = engine.devices;
  const plan = (await plannerOf('full')).plan(2 ** 24);
  const [space, scope] = [new KzgWorkspace(domainOf(5), plan, [memory], 'other'), new Scope()];
  const cached = { owner: 'other', name: 'column', form: 'coset' };
  space.cached(scope, cached, () => {});
  scope[Symbol.dispose]();
  space.temporary(scope, 2 ** 24 - memory.cachedBytes(space.sharedOwner) - 2 ** 12, 1);
  t.notOk(slotOfFull(engine));
  t.ok(space.find(scope, cached));
});

t.test('a proof over corrupted bases is withheld, in either part, and they are made again', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  for (const start of [0, 32]) {
    t.ok(await provesVector('full'));
    await engine.provers.kzg.maker.settled();
    slotOfFull(engine).buffer.range(start, 32).fill(0);
    await t.rejects(provesVector('full'), { code: 'proof-invalid' });
  }
});

t.test('a device that makes them counts as free, and serves a request that may not wait', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  const [device] = engine.devices;
  t.ok(await provesVector('full'));
  await engine.provers.kzg.maker.settled();
  const { busySeconds } = device.status();
  const giveBack = await device.borrow(new AbortController().signal);
  t.match(device.status(), { busy: false, busySeconds });
  setTimeout(giveBack, 50);
  t.ok(await provesVector('full', { waitMs: 0 }));
});

/** Proves `full`, and gives the device back only after `meanwhile`, which so comes before the draft's end. */
async function interrupt({ engine, provesVector }, meanwhile) {
  const turns = [];
  const onStage = (stage) => stage === 'openings' && turns.push(engine.devices[0].acquire(undefined, randomUUID()));
  const proved = await provesVector('full', { onStage });
  const [release] = await Promise.all(turns);
  const stepsLeft = engine.status().lagrangeStepsLeft;
  const outcome = meanwhile(engine.devices[0]);
  release();
  await outcome;
  await engine.provers.kzg.maker.settled();
  return proved && stepsLeft > 0;
}

t.test('bases that are dropped or fail half way are not used, leak nothing, and are begun again', async (t) => {
  const warnings = [];
  const log = { info() {}, warn: (message) => warnings.push(message) };
  const mishaps = [
    ({ memory }) => memory.dropCached(),
    ...[0, 11].map((k) => (device) => device.context.injectFault(k, 'outOfMemory')),
  ];
  for (const mishap of mishaps) {
    const kit = await testEngine(t, { lagrange: true, log });
    t.ok(await interrupt(kit, mishap));
    t.same([slotOfFull(kit.engine), kit.engine.status().lagrangeStepsLeft], [undefined, 0]);
    t.equal(await kit.leakedBytes(), 0);
    t.ok(await interrupt(kit, () => {}));
    t.ok(slotOfFull(kit.engine));
  }
  t.equal(warnings.length, 2);
  t.match(warnings[0], /Lagrange bases were not made.*Memory ran short/);
});

t.test('bases that keep being pushed out are begun less and less often', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  const begun = [];
  for (let proof = 1; proof <= 5; proof++) {
    t.ok(await provesVector('full'));
    await engine.provers.kzg.maker.settled();
    if (slotOfFull(engine)) begun.push(proof);
    engine.devices[0].memory.dropCached();
  }
  t.same(begun, [1, 2, 4]);
});

t.test('closing the engine ends a draft quietly', async (t) => {
  const warnings = [];
  const kit = await testEngine(t, { lagrange: true, log: { info() {}, warn: (message) => warnings.push(message) } });
  t.ok(await interrupt(kit, () => kit.engine.close()));
  t.same([warnings, kit.engine.status().lagrangeStepsLeft], [[], 0]);
});

t.test('a device that is never idle still finishes them', async (t) => {
  const { engine, provesVector } = await testEngine(t, { lagrange: true });
  const [device] = engine.devices;
  let proving = true;
  // It asks for the device again before it lets go, so that a request always waits.
  const occupy = async () => {
    for (let turn = device.acquire(); ;) {
      const release = await turn;
      if (!proving && !engine.status().lagrangeStepsLeft) return release();
      turn = device.acquire();
      await new Promise(setImmediate);
      release();
    }
  };
  const occupied = occupy();
  t.ok(await provesVector('full'));
  proving = false;
  await occupied;
  t.ok(slotOfFull(engine));
  t.ok(await provesVector('full'));
});

t.test('they are stored, loaded by the next process, and made again if damaged', async (t) => {
  const [artifacts, warnings] = [memoryArtifacts(), []];
  const writesAfterProcess = async () => {
    const log = { info() {}, warn: (text) => warnings.push(text) };
    const { engine, provesVector } = await testEngine(t, { lagrange: true, artifacts, log });
    t.ok(await provesVector('full'));
    await engine.provers.kzg.maker.settled();
    t.ok(await provesVector('full'));
    return artifacts.writes;
  };
  t.same([await writesAfterProcess(), await writesAfterProcess(), warnings], [1, 1, []]);
  const [[name, whole]] = artifacts.files;
  const flipped = (at) => Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1);
  for (const [i, damaged] of [flipped(0), flipped(33), flipped(100), whole.subarray(0, -1)].entries()) {
    artifacts.files.set(name, damaged);
    t.equal(await writesAfterProcess(), 2 + i);
    t.ok(whole.equals(artifacts.files.get(name)));
  }
  t.match(warnings, [/is damaged/]);
});
