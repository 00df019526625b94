import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import t from 'tap';
import { root } from '../support/fixtures.js';

t.test('running sums of 1 to 12 points equal the usual formulas, in G1 and G2', async (t) => {
  const program = join(t.testdir(), 'running-sum');
  execFileSync(process.env.CXX ?? 'g++', ['-std=c++17', '-I.', 'test/running_sum.cpp', '-o', program], {
    cwd: join(root, 'cuda'),
  });
  t.equal(String(execFileSync(program)), '12 12\n');
});
