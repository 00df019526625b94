// Checks the CUDA build on a host that has only the production dependencies:
//   node test/gpu-host.js [operations] [vectors] [blinding] [groth16] [sanitizer]
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { Registered } from '../dist/bench/registered.js';
import { BenchServer } from '../dist/bench/server.js';
import { openWorkload } from '../dist/bench/workloads.js';
import { Engine } from '../dist/engine/engine.js';
import { encodeProof } from '../dist/systems/plonk/proofs.js';
import { checkBlinding, proveFiles } from './support/blinding.js';
import { devVectors, needsRealData, realPath, vectorFile, vectorPath } from './support/fixtures.js';
import { GROTH16_CASES } from './support/groth16.js';
import { operationCases } from './support/operation-cases.js';
import { openContext, runCase } from './support/operation-kit.js';
import { assembliesOfEachK, checkFflonkBlinding, vectorCase } from './systems/fflonk/blinding-cases.js';
import * as groth16Cases from './systems/groth16/prover-cases.js';

const tally = { passed: 0, failed: 0 };

async function check(name, holds) {
  const outcome = await holds().catch((error) => error);
  tally[outcome === true ? 'passed' : 'failed']++;
  if (outcome !== true) console.log(`FAILED ${name}: ${outcome}`);
}

async function operations() {
  const contexts = [await openContext('cuda'), await openContext('cpu')];
  for (const [name, operationCase] of operationCases) {
    // An NTT has one more pass from 2^9 and another from 2^18. On Hopper it runs on the tensor cores from 2^20.
    for (const size of name.startsWith('NTT') ? [2, 8, 512, 2 ** 13, 2 ** 18, 2 ** 20] : [8, 2 ** 13]) {
      await check(`${name}, ${size} elements`, async () => {
        const [cuda, cpu] = await Promise.all(contexts.map((context) => runCase(context, name, operationCase, size)));
        return isDeepStrictEqual(cuda.actual, cpu.actual);
      });
    }
  }
  for (const context of contexts) await context.close();
}

async function proveOverHttp(names, settings) {
  const server = await BenchServer.start({
    PLONKD_BACKEND: 'cuda',
    PLONKD_DEVICE_MEMORY: '2GiB',
    PLONKD_QUEUE: 'off',
    PLONKD_SRS: 'dev',
    ...settings,
  });
  console.log(`${names.length} vectors on ${await server.describe()}`);
  for (const name of names) {
    await check(name, async () => {
      const workload = await openWorkload(name.startsWith('fflonk-') ? name : vectorPath(name));
      const registered = await Registered.on(server, workload);
      for (const turn of [0, 1, 2]) {
        await registered.prove(turn, { zk: false });
        await server.awaitLagrangeBases();
      }
      await registered.prove(0, { zk: true });
      return Boolean(workload.key) && workload.witnesses.some(({ proof }) => proof);
    });
  }
  await server[Symbol.asyncDispose]();
}

async function vectors() {
  const runs = [
    proveOverHttp(devVectors, { PLONKD_LAGRANGE: 'on' }),
    proveOverHttp(devVectors, { PLONKD_LAGRANGE: 'off' }),
    proveOverHttp(devVectors, { PLONKD_DEVICES: '0,0', PLONKD_SPLIT: 'always' }),
  ];
  runs.push(
    proveOverHttp(
      readdirSync(vectorPath('fflonk')).map((logN) => `fflonk-${logN}`),
      { PLONKD_DEVICE_MEMORY: '16GiB' },
    ),
  );
  if (needsRealData.skip) console.log(`ignition is skipped: it ${needsRealData.skip}`);
  else runs.push(proveOverHttp(['ignition'], { PLONKD_SRS: realPath('ignition/ignition-15.key') }));
  await Promise.all(runs);
}

async function blinding() {
  const runs = [
    { names: devVectors, lagrange: true },
    { names: devVectors, devices: [0, 0], split: 'always' },
  ];
  if (!needsRealData.skip) runs.push({ names: ['ignition'], srs: realPath('ignition/ignition-15.key') });
  for (const { names, ...options } of runs) {
    await check(`blinding with ${JSON.stringify(options)}`, async () => {
      await checkBlinding(names, { backend: 'cuda', deviceMemory: 2 ** 31, ...options });
      return true;
    });
  }
  for (const precompute of [false, true]) {
    await check(`blinding FFLONK with ${JSON.stringify({ precompute })}`, async () => {
      const cases = [...[3, 5, 13].flatMap(assembliesOfEachK), ...[5, 10, 14].map(vectorCase)];
      await checkFflonkBlinding(cases, { backend: 'cuda', deviceMemory: 2 ** 31, precompute });
      return true;
    });
  }
}

async function groth16() {
  const options = { backend: 'cuda', deviceMemory: 2 ** 31 };
  const checks = {
    'against the reference': () => groth16Cases.checkAgainstReference(GROTH16_CASES, options),
    'with no multiples': () => groth16Cases.checkAgainstReference(GROTH16_CASES, { ...options, precompute: false }),
    'with uneven rows': () => groth16Cases.checkUnevenRows(options),
    'under each budget': () => groth16Cases.checkBudgets('chain', 4, options),
    'with damaged keys': () => groth16Cases.checkRefusals(options),
  };
  for (const [name, run] of Object.entries(checks)) await check(`Groth16 ${name}`, async () => (await run(), true));
}

/** What the sanitizer watches: a vector with every feature, and large enough for an NTT's upper pass. */
async function watched() {
  const engine = await Engine.open({ backend: 'cuda', srs: 'dev', deviceMemory: 2 ** 30 });
  for (const when of ['before', 'after']) {
    await check(`a proof under the sanitizer, ${when} the Lagrange bases`, async () => {
      const [circuit, witness] = ['circuit.plka', 'witness.plka'].map((file) => vectorFile('hot-variable', file));
      const { proof } = await proveFiles(engine, circuit, witness, { zk: false });
      await engine.provers.kzg.maker.settled();
      return vectorFile('hot-variable', 'proof.bin').equals(encodeProof(proof));
    });
  }
  await engine.close();
  await check('a blinded FFLONK proof under the sanitizer, with the fewest free cells', async () => {
    await checkFflonkBlinding(assembliesOfEachK(5).slice(0, 1), { backend: 'cuda', deviceMemory: 2 ** 30 });
    return true;
  });
  await check('Groth16 proofs under the sanitizer', async () => {
    await groth16Cases.checkAgainstReference(['chain', 'unused-wires'], { backend: 'cuda', deviceMemory: 2 ** 30 });
    return true;
  });
}

async function sanitizer() {
  for (const tool of ['memcheck', 'racecheck']) {
    await check(tool, async () => {
      const args = [
        '--tool',
        tool,
        '--error-exitcode',
        '1',
        process.execPath,
        fileURLToPath(import.meta.url),
        'watched',
      ];
      const env = { ...process.env, PLONKD_SEPARATE_ALLOCATIONS: '1' };
      const { status, error } = spawnSync('compute-sanitizer', args, { env, stdio: 'inherit' });
      return error ?? status === 0;
    });
  }
}

const parts = { operations, vectors, blinding, groth16, sanitizer, watched };
for (const name of process.argv.length > 2
  ? process.argv.slice(2)
  : ['operations', 'vectors', 'blinding', 'groth16', 'sanitizer']) {
  await check(name, async () => (await parts[name](), true));
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed ? 1 : 0;
