import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { invert } from '@noble/curves/abstract/modular.js';
import t from 'tap';
import { Q } from '../../dist/bn254/curve.js';
import { R } from '../../dist/bn254/fr.js';
import { root } from '../support/fixtures.js';

t.test("the device's carry chains, emulated, and the host's portable limbs agree with bigint", async (t) => {
  const program = join(t.testdir(), 'limbs');
  execFileSync(process.env.CXX ?? 'g++', ['-std=c++17', '-I.', 'test/limbs.cpp', '-o', program], {
    cwd: join(root, 'cuda'),
  });
  const lines = String(execFileSync(program, { maxBuffer: 2 ** 26 })).split('\n');

  for (const [field, p] of Object.entries({ r: R, q: Q })) {
    const unit = invert(2n ** 256n % p, p);
    const isRight = (line) => {
      const words = line.split(' ').slice(2).map(BigInt);
      const [a, b] = [words.slice(0, 4), words.slice(4, 8)];
      const dot = (terms) => a.slice(0, terms).reduce((sum, x, j) => sum + x * b[j] * unit, 0n);
      const expected = [
        a[0] + b[0],
        a[0] - b[0] + p,
        dot(1),
        a[0] ** 2n * unit,
        dot(1),
        a[0] * unit,
        dot(2),
        dot(3),
        dot(4),
        (a[0] ** 2n + a[1] * b[1]) * unit,
      ];
      return expected.every((value, i) => value % p === words[8 + i]);
    };
    for (const bits of [32, 64]) {
      const cases = lines.filter((line) => line.startsWith(`${field} ${bits} `));
      t.equal(cases.filter(isRight).length, 3000, `modulo ${field}, on ${bits}-bit limbs`);
    }
  }
});
