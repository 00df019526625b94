// What a request costs the server: past a limit, and at two sizes below one.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeSyntheticCircuit } from './circom-circuit.js';
import { mebibytes } from './measure.js';
import * as large from './oversized.js';
import { BenchServer } from './server.js';
import { BENCH_FILES } from './workloads.js';

const MIB = 2 ** 20;

async function r1csOf(constraints: number): Promise<large.Post> {
  await mkdir(BENCH_FILES, { recursive: true });
  const [r1cs, wtns] = ['r1cs', 'wtns'].map((kind) => join(BENCH_FILES, `limits.${kind}`));
  writeSyntheticCircuit(constraints, { r1cs, wtns });
  return { path: '/v1/circuits', body: await readFile(r1cs) };
}

const PAST_A_LIMIT: Record<string, () => large.Post> = {
  'a COEF of 1 GiB': () => large.coefficients(1024 * MIB),
  'a VALS of 16 GiB': () => ({ path: '/v1/prove', ...large.form({ witness: gzipSync(large.valuesClaim(2 ** 34)) }) }),
  '2^26 rows': () => large.emptyCircuit(26),
  '2^17 sections and more': () => large.emptySections(2 ** 17),
  'an .r1cs of 2^24 outputs': () => large.r1csOutputs(2 ** 24),
  'JSON nested 16 million deep': () => large.toVerify('['.repeat(16e6)),
  'JSON of 8 million values': () => large.toVerify(`[${'0,'.repeat(8e6)}0]`),
  '40 GiB gzipped twice': () => large.gzippedTwice(100 * 400 * MIB),
};

/** With the smaller of the two sizes. */
const BELOW_THE_LIMITS: Record<string, readonly [number, (size: number) => large.Post | Promise<large.Post>]> = {
  'empty sections': [13_000, large.emptySections],
  'public inputs': [3200, large.publicInputs],
  'bytes gzipped': [400 * MIB, large.gzippedFiller],
  constraints: [5000, r1csOf],
};

/** On a new server, so that no memory is left from an earlier request. */
async function costOf(post: large.Post, settings: Record<string, string>): Promise<string> {
  await using server = await BenchServer.start({ PLONKD_DEVICE_MEMORY: '1GiB', PLONKD_QUEUE: 'off', ...settings });
  const send = ({ path, ...init }: large.Post): Promise<Response> =>
    fetch(server.url + path, { method: 'POST', ...init });
  // A first call starts the verifier's thread, whatever it is sent.
  await (await send(large.toVerify('[]'))).text();
  const [before, started] = [server.hostMemory('VmHWM'), performance.now()];
  const response = await send(post);
  const text = await response.text();
  const [ms, growth] = [performance.now() - started, server.hostMemory('VmHWM') - before];
  const code = response.ok ? '' : ` ${(JSON.parse(text) as { code: string }).code}`;
  return `${response.status}${code} in ${ms.toFixed(0)} ms, ${mebibytes(growth)} more`;
}

export async function benchLimits(): Promise<void> {
  console.log('Past a limit, with 1 GiB for the device and for witnesses, and 32 MiB to store');
  const tight = { PLONKD_WITNESS_MEMORY: '1GiB', PLONKD_KEY_MAX_STORED: '32MiB' };
  for (const [name, make] of Object.entries(PAST_A_LIMIT)) console.log(`  ${name}: ${await costOf(make(), tight)}`);
  console.log('Below the limits');
  for (const [name, [least, make]] of Object.entries(BELOW_THE_LIMITS)) {
    for (const size of [least, 10 * least]) console.log(`  ${size} ${name}: ${await costOf(await make(size), {})}`);
  }
}
