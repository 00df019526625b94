import t from 'tap';
import { seeded } from '../support/seeded.js';
import { fuzz } from './fuzzer.js';
import { TARGETS } from './targets.js';

for (const [name, open] of Object.entries(TARGETS)) {
  t.test(`${name}: a mutated file is read, or refused by its cause`, async (t) => {
    const target = await open(t.testdir());
    t.teardown(() => target.close?.());
    for (const seed of target.seeds) await target.parse(seed, seeded(name));
    const { answers, findings } = await fuzz(target, name, (runs) => runs < 150);
    t.strictSame(findings, []);
    t.ok(answers > 3, `${answers} kinds of answer`);
  });
}
