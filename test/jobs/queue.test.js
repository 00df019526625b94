import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PlonkdError } from '../../dist/errors.js';
import { Ledger } from '../../dist/jobs/ledger.js';
import { idBoundary } from '../../dist/jobs/records.js';
import { openStore } from '../../dist/storage/index.js';
import { bytesOf, keysUnder, openNode } from '../support/jobs.js';
import { launch, needs, startValkey, temporaryDirectory, until } from '../support/services.js';

t.setTimeout(600_000);

const notFound = { kind: 'not-found', code: 'job-not-found' };
const full = () => new PlonkdError('storage-full', 'storage-full', 'The disk is full.');
const reaches = (node, tenant, job, stage) =>
  until(`the job is at ${stage}`, async () => (await node.jobs.get(tenant, job.id)).stage === stage);

/** What holds on either queue. In a cluster, `api` and `hand` share nothing but Valkey and the blobs. */
function contract(t, api, hand) {
  const { jobs, store } = api;
  let worker;

  t.test('jobs wait for a worker, then run by priority', async (t) => {
    const sent = [];
    for (const priority of [9, undefined, 1, 5, 1]) sent.push(await api.submit('order', {}, { priority }));
    const dropped = await api.submit('order');
    t.match(sent[1], { state: 'queued', priority: 5, progress: 0, attempts: 0 });
    t.same(await jobs.usage('order'), { openJobs: 6, inputBytes: 36 });
    t.match(await jobs.depth(), { queued: 6, running: 0 });
    const board = async () => JSON.parse(Buffer.from((await jobs.board('/admin/queues/api/queues')).body));
    await until('BullMQ has them', async () => (await board()).queues[0].counts.prioritized === 6);
    t.ok((await jobs.depth()).oldestQueuedSeconds > 0);
    t.match(await jobs.wait('order', dropped.id, { timeoutMs: 20 }), { state: 'queued' });
    t.match(await jobs.cancel('order', dropped.id), { state: 'cancelled' });
    t.match(await jobs.depth(), { queued: 5, running: 0 });

    worker = hand.work(0);
    for (const job of sent) await api.ended('order', job);
    const inOrder = [2, 4, 1, 3, 0].map((index) => sent[index].id);
    t.same(worker.started, inOrder);
    await worker.stop(1000);
    t.same(worker.ended, inOrder);
    t.same(await jobs.usage('order'), { openJobs: 0, inputBytes: 0 });
    t.same(await jobs.depth(), { queued: 0, running: 0, oldestQueuedSeconds: 0 });

    const first = await jobs.list('order', { limit: 4 });
    const second = await jobs.list('order', { limit: 4, after: first.next });
    const listed = [...first.jobs, ...second.jobs].map(({ id }) => id);
    t.same(listed, [...sent, dropped].map(({ id }) => id).reverse(), 'listed newest first');
    t.equal(second.next, undefined);
    await t.rejects(jobs.list('order', { limit: 4, after: '../x' }), { kind: 'malformed' });
    await t.rejects(api.submit('order', {}, { priority: 0 }), { kind: 'malformed' });
    worker = hand.work(1);
  });

  t.test('a job shows its stage, to its tenant alone, and ends with its output', async (t) => {
    const job = await api.submit('one', { hold: 'quotient' });
    const seen = [];
    for await (const status of jobs.watch('one', job.id)) {
      seen.push(status);
      if (status.stage !== 'quotient') continue;
      t.match(status, { state: 'running', attempts: 1, startedAt: Number, timings: { wait: Number } });
      t.ok(status.progress > 0.5 && status.progress < 1);
      t.equal(await jobs.output('one', job.id), undefined);
      for (const call of ['get', 'output', 'cancel', 'remove']) await t.rejects(jobs[call]('on', job.id), notFound);
      await t.rejects(jobs.wait('on', job.id, {}), notFound);
      await t.rejects(jobs.watch('on', job.id)[Symbol.asyncIterator]().next(), notFound);
      await t.rejects(jobs.get('on', `../one/${job.id}`), notFound);
      t.same(await jobs.list('on', { limit: 10 }), { jobs: [] });
      t.match(await jobs.wait('one', job.id, { signal: AbortSignal.timeout(10) }), { state: 'running' });
      worker.release(job.id);
    }
    const last = seen.at(-1);
    t.match(last, { state: 'succeeded', progress: 1, result: { done: true }, timings: { prove: 12 } });
    t.equal(last.expiresAt - last.endedAt, 86_400_000);
    t.equal(String(await jobs.output('one', job.id)), 'terces');
    const replay = [];
    for await (const status of jobs.watch('one', job.id)) replay.push(status);
    t.same(replay, [last], 'an ended job can be watched');
    t.same(await jobs.cancel('one', job.id), last, 'and cancelling it changes nothing');
    await jobs.remove('one', job.id);
    await t.rejects(jobs.get('one', job.id), notFound);
  });

  t.test('a worker holds one job more than its devices; cancelling stops a running one', async (t) => {
    const sent = [];
    for (const hold of ['wires', 'wait', 'wait']) sent.push(await api.submit('stop', { hold }));
    await reaches(api, 'stop', sent[0], 'wires');
    await reaches(api, 'stop', sent[1], 'wait');
    t.match(await jobs.depth(), { queued: 1, running: 2 });
    t.match(await jobs.cancel('stop', sent[0].id), { state: 'cancelled', attempts: 1 });
    await reaches(api, 'stop', sent[2], 'wait');
    t.same(worker.aborted, [sent[0].id]);
    for (const job of sent.slice(1)) await jobs.remove('stop', job.id);
    await until('all three have stopped', () => worker.aborted.length === 3);
    const left = (await keysUnder(store, 'jobs/')).filter((key) => key.includes('/stop/'));
    t.same(left, [`jobs/ended/stop/${sent[0].id}`]);
  });

  t.test("a worker's fault is tried again, and bad input is not", async (t) => {
    const failures = [['unprocessable'], ['unavailable', 'bug'], ['bug', 'bug', 'bug']];
    const sent = await Promise.all(failures.map((fail) => api.submit('retry', { fail })));
    const [bad, flaky, hopeless] = await Promise.all(sent.map((job) => api.ended('retry', job)));
    t.match(bad, { state: 'failed', attempts: 1, error: { code: 'unprocessable-code', facts: { row: 7 } } });
    t.match(flaky, { state: 'succeeded', attempts: 3 });
    t.match(hopeless, { state: 'failed', attempts: 3, error: { kind: 'internal' } });
    t.notMatch(hopeless.error.message, /private/);
  });

  t.test('an idempotency key names one job for each tenant', async (t) => {
    const submit = (tenant, change) =>
      jobs.submit({ tenant, kind: 'prove', params: {}, inputs: { witness: bytesOf('secret') }, ...key, ...change });
    const key = { idempotencyKey: 'batch/17' };
    t.equal(await jobs.knows('same', key.idempotencyKey), false);
    const answers = await Promise.all([1, 2, 3, 4, 5].map(() => submit('same')));
    const { id } = answers[0].job;
    t.same(new Set(answers.map(({ job }) => job.id)), new Set([id]));
    t.equal(answers.filter(({ replayed }) => !replayed).length, 1);
    t.equal(await jobs.knows('same', key.idempotencyKey), true);
    await api.ended('same', { id });

    const path = store.tempPath();
    writeFileSync(path, 'secret');
    t.match(await submit('same', { inputs: { witness: { path } } }), {
      replayed: true,
      job: { id, state: 'succeeded' },
    });
    t.notOk(existsSync(path));
    const changes = [
      { kind: 'check' },
      { params: { a: 1 } },
      { priority: 1 },
      { inputs: { witness: bytesOf('other') } },
    ];
    for (const change of changes) await t.rejects(submit('same', change), { code: 'idempotency-conflict' });
    t.equal((await jobs.list('same', { limit: 10 })).jobs.length, 1);

    await jobs.remove('same', id);
    for (const tenant of ['same', 'different']) {
      const { job, replayed } = await submit(tenant);
      t.equal(replayed, false);
      await api.ended(tenant, job);
    }
  });

  t.test('a failed upload leaves nothing', async (t) => {
    const cut = async function* () {
      yield Buffer.from('half');
      throw new Error('cut short');
    };
    await t.rejects(api.submit('cut', {}, { inputs: { circuit: bytesOf('whole'), witness: cut() } }), /cut short/);
    t.same(await jobs.usage('cut'), { openJobs: 0, inputBytes: 0 });
  });

  t.test('stopping finishes what it can, and requeues the rest at no cost', async (t) => {
    const [proving, loaded] = [await api.submit('term', { hold: 'wires' }), await api.submit('term', { hold: 'wait' })];
    await until('both are held', () => worker.held.size === 2);
    const stopped = worker.stop(60_000);
    await until('the loaded job is back', async () => (await jobs.get('term', loaded.id)).state === 'queued');
    worker.release(proving.id);
    await stopped;
    t.match(await jobs.get('term', proving.id), { state: 'succeeded' });

    const slow = await api.submit('term', { hold: 'wires' });
    for (let stops = 0; stops < 3; stops++) {
      worker = hand.work(1);
      await until('both are held', () => worker.held.size === 2);
      await worker.stop(10);
      t.match(await jobs.depth(), { queued: 2, running: 0 });
    }
    worker = hand.work(1);
    await until('both are held', () => worker.held.size === 2);
    for (const job of [slow, loaded]) worker.release(job.id);
    t.match(await api.ended('term', slow), { state: 'succeeded', attempts: 4 });
    t.match(await api.ended('term', loaded), { state: 'succeeded', attempts: 5 });
  });

  t.test('no input outlives its job, and none was logged', async (t) => {
    await worker.stop(1000);
    t.same([...(await keysUnder(store, 'jobs/inputs/')), ...(await keysUnder(store, 'jobs/open/'))], []);
    t.match(hand.logs.at(-1), { message: 'job ended', jobId: String });
    t.notMatch(JSON.stringify([api.logs, hand.logs]), /secret/);
  });
}

t.test("expiry jumps over each tenant's newer jobs, and misses no old one", async (t) => {
  const dataDir = temporaryDirectory();
  const store = await openStore({ dataDir });
  t.teardown(() => store.close());
  const old = [];
  for (const [tenant, newer, older] of [
    ['a', 1000, 250],
    ['b', 0, 1],
    ['c', 199, 3],
    ['d', 201, 0],
  ]) {
    mkdirSync(join(dataDir, 'blobs/jobs/ended', tenant), { recursive: true });
    for (let index = 0; index < newer + older; index++) {
      const time = Date.now() - (index < newer ? 0 : 7_200_000);
      const key = `jobs/ended/${tenant}/${idBoundary(time)}${index.toString(16).padStart(18, '0')}`;
      writeFileSync(join(dataDir, 'blobs', key), '');
      utimesSync(join(dataDir, 'blobs', key), time / 1000, time / 1000);
      if (index >= newer) old.push(key);
    }
  }
  const pages = t.capture(store, 'list', store.list);
  const found = [];
  for await (const { key } of new Ledger(store, 3_600_000).scanOld('ended')) found.push(key);
  t.same(found, old.sort());
  t.equal(pages().length, 5, 'where reading all would take 9 pages');
});

t.test('embedded', { timeout: 300_000 }, async (t) => {
  const options = { dataDir: temporaryDirectory(), attempts: 3 };
  const database = join(options.dataDir, 'queue/database');
  const first = await openNode(t, options);
  await first.jobs.ready;
  t.same(await first.jobs.depth(), { queued: 0, running: 0, oldestQueuedSeconds: 0 });
  t.notOk(existsSync(database), 'the database waits for the first job');
  contract(t, first, first);

  t.test('a second server keeps off the directory', async (t) => {
    const second = await openNode(t, options);
    const refused = t.rejects(second.submit('two'), { code: 'queue-unavailable', message: /Another server/ });
    await second.close();
    await refused;
  });

  t.test('a ruined database is made anew, and loses no job', async (t) => {
    const job = await first.submit('ruin');
    const orphan = `jobs/inputs/ruin/${'0'.repeat(32)}.witness`;
    await first.store.put(orphan, Buffer.from('secret'));
    await first.close();
    writeFileSync(join(database, 'global/pg_control'), 'ruined');
    const node = await openNode(t, options);
    node.work();
    t.match(await node.ended('ruin', job), { state: 'succeeded' });
    t.equal(await node.store.stat(orphan), undefined, "a crash's orphan is deleted");
    t.equal(statSync(join(options.dataDir, 'queue')).mode & 0o77, 0);
  });
});

t.test('on Valkey', { ...needs('valkey-server'), timeout: 300_000 }, async (t) => {
  const valkey = await startValkey(t);
  const options = { dataDir: temporaryDirectory(), redisUrl: valkey.url, attempts: 3 };
  const [api, hand] = [await openNode(t, options), await openNode(t, options)];
  contract(t, api, hand);

  t.test('no witness reaches the queue', async (t) => {
    const directory = join(valkey.directory(), 'appendonlydir');
    const written = readdirSync(directory).map((name) => readFileSync(join(directory, name), 'latin1'));
    t.match(written.join(), /tenant/);
    t.notMatch(written.join(), /secret|c2VjcmV0/);
  });

  t.test('an outage is a clear error, and even the loss of all data loses no job', async (t) => {
    const [kept, dropped] = [await api.submit('outage'), await api.submit('outage')];
    const waiting = api.ended('outage', kept);
    await valkey.kill();
    const unavailable = { kind: 'unavailable', code: 'queue-unavailable', message: /PLONKD_REDIS_URL/ };
    const late = await openNode(t, options);
    await Promise.all([
      t.rejects(late.submit('outage'), { ...unavailable, message: /ECONNREFUSED/ }),
      t.rejects(api.jobs.depth(), unavailable),
      t.rejects(api.jobs.get('outage', kept.id), unavailable),
      t.resolveMatch(api.jobs.cancel('outage', dropped.id), { state: 'cancelled' }),
    ]);
    t.same(await api.jobs.usage('outage'), { openJobs: 1, inputBytes: 6 });

    const worker = hand.work();
    valkey.wipe();
    await valkey.start();
    t.match(await waiting, { state: 'succeeded' });
    await worker.stop(1000);
    t.same(worker.started, [kept.id]);
  });

  t.test('a full disk costs a job nothing, and cancelling still frees it', async (t) => {
    const node = await openNode(t, { ...options, attempts: 1 });
    const [doomed, patient] = [await node.submit('full'), await node.submit('full')];
    const create = node.store.create.bind(node.store);
    node.store.create = async (...args) => {
      if ((await node.jobs.usage('full')).inputBytes > 6) throw full();
      return create(...args);
    };
    const worker = node.work();
    await until('both are postponed', () => node.logs.filter(({ message }) => /postponed/.test(message)).length >= 2);
    t.match(await node.jobs.cancel('full', doomed.id), { state: 'cancelled' });
    t.match(await node.ended('full', patient), { state: 'succeeded' });
    await worker.stop(1000);
    t.same(await keysUnder(node.store, 'jobs/outputs/full/'), [`jobs/outputs/full/${patient.id}`]);
  });

  t.test('a job that kills its workers fails, and its neighbour does not', async (t) => {
    const [poison, neighbour] = [await api.submit('crash', { poison: true }), await api.submit('crash')];
    const script = `const dist = ${JSON.stringify(new URL('../../dist/', import.meta.url))};
      const options = JSON.parse(process.argv[1]);
      const store = await (await import(dist + 'storage/index.js')).openStore(options);
      (await import(dist + 'jobs/index.js')).openJobs({ store, ...options }).work(async ({ params }) => {
        await new Promise((resolve) => setTimeout(resolve, params.poison ? 100 : 300));
        if (params.poison) process.kill(process.pid, 'SIGKILL');
        return { timings: {} };
      }, { devices: 1 });`;
    const args = ['--input-type=module', '-e', script, JSON.stringify({ ...options, attempts: 4, leaseMs: 500 })];
    const ended = Promise.all([poison, neighbour].map((job) => api.ended('crash', job)));
    let outcomes;
    while (!outcomes) {
      const worker = launch(process.execPath, args);
      outcomes = await Promise.race([ended, worker.exited.then(() => undefined)]);
      await worker.kill();
    }
    t.match(outcomes, [{ state: 'failed', error: { code: 'worker-lost' } }, { state: 'succeeded' }]);
  });

  t.test('old jobs and old orphans are forgotten', async (t) => {
    const [stale, arriving] = ['1', '2'].map((digit) => `jobs/inputs/old/${digit.repeat(32)}.witness`);
    for (const key of [stale, arriving]) await api.store.put(key, Buffer.from('secret'));
    utimesSync(join(options.dataDir, 'blobs', stale), 1, 1);
    const open = await api.submit('old');
    const [ended] = (await api.jobs.list('same', { limit: 1 })).jobs;
    const node = await openNode(t, { ...options, retentionMs: 200 });
    await t.rejects(node.jobs.get('same', ended.id), notFound);
    await until('they are swept', async () => (await keysUnder(node.store, 'jobs/')).length <= 3);
    const kept = [arriving, `jobs/inputs/old/${open.id}.witness`, `jobs/open/old/${open.id}`];
    t.same(await keysUnder(node.store, 'jobs/'), kept.sort());

    const waiting = node.jobs.wait('old', open.id, {});
    await node.close();
    t.match(await waiting, { state: 'queued' }, 'closing ends a wait');
  });
});
