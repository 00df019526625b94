import { setImmediate as settle } from 'node:timers/promises';
import t from 'tap';
import { Semaphore } from '#dist/util/semaphore.js';

t.test('a light request does not pass a heavy one that came first', async (t) => {
  const semaphore = new Semaphore(4);
  const admitted = [];
  const ask = (name, weight) => semaphore.acquire({ weight }).then((release) => (admitted.push(name), release));
  const release = await ask('first', 2);
  const [heavy, light] = [ask('heavy', 4), ask('light', 1)];
  await settle();
  t.same(admitted, ['first']);
  release();
  await settle();
  t.same(admitted, ['first', 'heavy']);
  (await heavy)();
  await light;
  t.equal(semaphore.used, 1);
});

t.test('a second release gives nothing back', async (t) => {
  const semaphore = new Semaphore();
  const release = await semaphore.acquire();
  release();
  await semaphore.acquire();
  release();
  t.equal(semaphore.used, 1);
});

t.test('an abort ends the waits on its signal, and admits what they held up', async (t) => {
  const semaphore = new Semaphore(3);
  const controller = new AbortController();
  const { signal } = controller;
  await semaphore.acquire({ signal });
  const aborted = [3, 1].map((weight) => semaphore.acquire({ weight, signal }).catch((error) => error));
  const behind = semaphore.acquire();
  const reason = new Error('gone');
  controller.abort(reason);
  t.strictSame(await Promise.all(aborted), [reason, reason]);
  await behind;
  t.equal(semaphore.used, 2, 'the holder keeps its share');
  await t.rejects(semaphore.acquire({ signal }), reason);
});

t.test('a weight that can never be admitted is refused', async (t) => {
  for (const weight of [3, -1, NaN]) await t.rejects(new Semaphore(2).acquire({ weight }), RangeError);
});

t.test('run releases after a result and after a failure', async (t) => {
  const semaphore = new Semaphore();
  t.equal(await semaphore.run(async () => semaphore.used), 1);
  await t.rejects(
    semaphore.run(() => Promise.reject(new Error('failed'))),
    /failed/,
  );
  t.equal(semaphore.used, 0);
});
