import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { benchmarkCircuit, benchmarkWitness } from '../dist/bench/benchmark-circuit.js';
import { root, vectorPath } from './support/fixtures.js';

const sha256 = (chunks) => [...chunks].reduce((hash, chunk) => hash.update(chunk), createHash('sha256')).digest('hex');

t.test('the generator writes the files of the reference benchmark', async (t) => {
  t.equal(sha256(benchmarkCircuit(18)), '801811cab655a0580f324e1d831c60d1b956e976dd2df2a8a85e5e07eff74fe1');
  t.equal(sha256(benchmarkWitness(18, 1n)), 'f55ec81ffe4723b267010c6eba2ae8df65bed479daf23cf6b9a334dacf8960ba');
});

t.test('the benchmark prints each stage, and fails on a proof that differs from its reference', async (t) => {
  const env = { ...process.env, PLONKD_BACKEND: 'cpu', PLONKD_QUEUE: 'off', PLONKD_LAGRANGE: 'on' };
  const folder = t.testdir();
  const results = join(folder, 'results.json');
  const bench = (workload) =>
    String(
      execFileSync(process.execPath, [join(root, 'dist/bench/main.js'), workload, '--runs', '1', '--json', results], {
        env,
        stdio: 'pipe',
      }),
    );
  const other = { conditions: { workload: 'other' }, medians: { prove: 1 } };
  writeFileSync(results, JSON.stringify([other]));
  t.match(
    bench(vectorPath('full')),
    /median of 1: .*wires [\d.]+.*quotient [\d.]+.*prove [\d.]+[^]*2 plain proofs equal the reference/,
  );
  const recorded = JSON.parse(readFileSync(results));
  t.match(recorded, [other, { conditions: { workload: 'full', card: /./, cold: false }, medians: { prove: Number } }]);

  cpSync(vectorPath('full'), folder, { recursive: true });
  cpSync(join(folder, 'proof.bin'), join(folder, 'proof-2.bin'));
  t.throws(() => bench(folder), /has the wrong bytes/);
  t.same(JSON.parse(readFileSync(results)), recorded, 'a run that failed records nothing');
});

const chartOf = (...results) =>
  String(execFileSync(process.execPath, [join(root, 'dist/bench/chart.js'), ...results], { stdio: 'pipe' }));

t.test("the README's chart is what the script draws from the results", async (t) => {
  const path = join(root, 'bench/results/h200.json');
  t.equal(readFileSync(join(root, 'docs/images/proving-times.svg'), 'utf8'), chartOf(path));

  const capped = JSON.parse(readFileSync(path));
  for (const { conditions } of capped) conditions.memoryCap = '22GiB';
  const folder = t.testdir({
    'capped.json': JSON.stringify(capped),
    'h100.json': readFileSync(path, 'utf8').replaceAll('H200', 'H100'),
  });
  t.throws(() => chartOf(join(folder, 'capped.json')), /no run of 2\^20 on a whole H200/);
  t.throws(() => chartOf(join(folder, 'h100.json')), /no run of 2\^20 on a whole H200/);
});
