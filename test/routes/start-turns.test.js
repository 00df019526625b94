import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { StartTurns } from '../../dist/routes/start-turns.js';

t.test("a tenant's requests start in order, one in a turn, and hold up no other tenant's", async (t) => {
  const turns = new StartTurns();
  const started = [];
  let turn = 0;
  const start = (tenant, name) => turns.take(tenant).then(() => started.push([name, turn]));
  const ticking = (async () => {
    for (; started.length < 4; turn++) await nextTurn();
  })();
  await Promise.all([start('a', 'a1'), start('a', 'a2'), start('a', 'a3'), start('b', 'b1'), ticking]);
  t.same(started, [
    ['a1', 0],
    ['b1', 0],
    ['a2', 1],
    ['a3', 2],
  ]);
});
