import { parseArgs } from 'node:util';
import { benchColdStart } from './cold-start.js';
import { benchKernels } from './kernels.js';
import { benchProofs, soak } from './proofs.js';
import { openWorkload } from './workloads.js';
import { withWorkspace } from './workspace.js';

const USAGE = `Usage: npm run bench -- [WORKLOAD...] [options]

Proves each workload through a real server, compares the bytes with the reference, and prints the time of each stage.
A workload is the log_n of the benchmark circuit (18, the default, to 26), or a folder with circuit.plka and
witness.plka, and perhaps vk.bin and proof.bin. The server takes the PLONKD_ settings of the environment.

  --runs N     proofs for each median (8)
  --clients N  also time N clients at once
  --cold       do not wait, after the first proof, until the server has made its Lagrange bases
  --restart    also time the first proof after a restart
  --kernels    instead, time one MSM and one NTT of each size
  --start      instead, time a start with a .key file of each size
  --soak N     instead, make N proofs of all the workloads in turn, and print the server's memory
  --generate   only write the benchmark's files`;

const [flag, count] = [{ type: 'boolean' }, { type: 'string' }] as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: count,
    clients: count,
    soak: count,
    restart: flag,
    cold: flag,
    kernels: flag,
    start: flag,
    generate: flag,
    help: flag,
  },
});

function countOf(name: 'runs' | 'clients' | 'soak'): number | undefined {
  if (values[name] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[name]))
    throw new Error(`--${name} takes a whole number above 0, not "${values[name]}"`);
  return Number(values[name]);
}

const names = positionals.length ? positionals : ['18'];
const [runs = 8, clients, soakProofs] = [countOf('runs'), countOf('clients'), countOf('soak')];

if (values.help) {
  console.log(USAGE);
} else if (values.kernels) {
  for (const name of names) await withWorkspace(Number(name), (space) => benchKernels(space, runs));
} else if (values.start) {
  for (const name of names) await benchColdStart(Number(name), runs);
} else {
  const started = performance.now();
  const workloads = await Promise.all(names.map(openWorkload));
  console.log(`The files took ${((performance.now() - started) / 1000).toFixed(1)} s.`);
  if (soakProofs) await soak(workloads, soakProofs, clients ?? 8);
  else if (!values.generate)
    for (const workload of workloads)
      await benchProofs(workload, { runs, clients, restart: values.restart, cold: values.cold });
}
