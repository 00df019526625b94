import { parseArgs } from 'node:util';
import { benchColdStart } from './cold-start.js';
import { openInputWorkload, timeToday } from './groth16/inputs.js';
import { benchGroth16 } from './groth16/proofs.js';
import { isGroth16, openGroth16Workload } from './groth16/workloads.js';
import { benchConnections } from './connections.js';
import { benchKernels } from './kernels.js';
import { benchLimits } from './limits.js';
import { benchProofs, soak } from './proofs.js';
import { benchRelease } from './release.js';
import { benchReload } from './reload.js';
import { benchTenants } from './tenants.js';
import { openWorkload } from './workloads.js';
import { withWorkspace } from './workspace.js';

const USAGE = `Usage: npm run bench -- [WORKLOAD...] [options]

Times each stage of a workload's blinded proofs through a real server, and compares its plain proofs with the reference.
The server takes the PLONKD_ settings of the environment, and the insecure development SRS unless PLONKD_SRS names
another. A workload is one of these:

  18 to 26     the log_n of PLONK's benchmark circuit (18 is the default)
  fflonk-K     FFLONK's benchmark circuit, with a log_n of K, up to 23
  wrapper      ZKsync OS's SNARK wrapper, from ../shared/real/wrapper, with a partial witness
  era          ZKsync Era's FFLONK wrapper, from ../shared/real/era-wrapper, with a partial witness
  FOLDER       with circuit.plka and witness.plka or partial.plka, and perhaps vk.bin and proof.bin

  --runs N     proofs for each median (8)
  --clients N  also time N clients at once
  --jobs N     also time N clients that send whole witnesses as jobs
  --plain      also time plain proofs
  --partial    send partial witnesses
  --whole      send whole witnesses
  --cold       do not wait, after the first proof, until the server has made its Lagrange bases
  --restart    also time a new process's first proof
  --json FILE  also add each workload's medians, card and memory cap to this file, for chart.js
  --save DIR   also write the key and a blinded proof there, as vk.bin and proof.bin
  --data DIR   keep the server's data here, so that a later run need not register, plan or make Lagrange bases
  --release N  instead, make N proofs with PLONKD_IDLE_RELEASE=0s, and have a second process take the card
  --kernels    instead, time one MSM and one NTT of each size
  --start      instead, time a start with a .key file of each size
  --reload     instead, time a stored circuit's load with and without its checksum
  --soak N     instead, make N proofs of all the workloads in turn, and print the server's memory
  --tenants    instead, time one tenant's small proofs while another proves the workload and asks for too much
  --limits     instead, print the time and memory that oversized requests take
  --connections  instead, print what floods of connections cost the server and its other clients
  --generate   only write the benchmark's files

Groth16's workloads share one server, and take --runs, --clients, --json, --data, --generate and the options below.

  groth16-K       Groth16's benchmark circuit, with 2^K rows, up to 26, and a random witness
  groth16-bits-K  the same key, with a witness of mostly bits
  semaphore       Semaphore's published key for depth 20, which .ci/install.d/groth16.sh fetches
  FOLDER          with circuit.zkey and witness.wtns

  --cap SIZE      then time them all again, with this as PLONKD_DEVICE_MEMORY
  --inputs        start from input.json, and then time the .wasm and snarkjs. A workload is semaphore, or a FOLDER with
                  a .wasm, input.json, and a .zkey or an .r1cs file
  --alone         with --inputs, leave out the .wasm and snarkjs`;

const GROTH16_OPTIONS = ['runs', 'clients', 'json', 'generate', 'cap', 'data', 'inputs', 'alone', 'help'];

const [flag, count] = [{ type: 'boolean' }, { type: 'string' }] as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: count,
    clients: count,
    jobs: count,
    plain: flag,
    partial: flag,
    whole: flag,
    soak: count,
    release: count,
    save: { type: 'string' },
    restart: flag,
    json: { type: 'string' },
    cap: { type: 'string' },
    data: { type: 'string' },
    inputs: flag,
    alone: flag,
    cold: flag,
    kernels: flag,
    start: flag,
    reload: flag,
    tenants: flag,
    limits: flag,
    connections: flag,
    generate: flag,
    help: flag,
  },
});

function countOf(name: 'runs' | 'clients' | 'jobs' | 'soak' | 'release'): number | undefined {
  if (values[name] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[name]))
    throw new Error(`--${name} takes a whole number above 0, not "${values[name]}"`);
  return Number(values[name]);
}

const names = positionals.length ? positionals : ['18'];
const [runs = 8, clients, soakProofs, cycles] = (['runs', 'clients', 'soak', 'release'] as const).map(countOf);

const notForGroth16 = Object.keys(values).find((name) => !GROTH16_OPTIONS.includes(name));
if (notForGroth16 && (values.inputs || names.some(isGroth16)))
  throw new Error(`Groth16's workloads do not take --${notForGroth16}`);
if (values.cap && !values.inputs && !names.every(isGroth16)) throw new Error("--cap is for Groth16's workloads");

if (values.help) {
  console.log(USAGE);
} else if (values.inputs) {
  const workloads = [];
  for (const name of positionals.length ? positionals : ['semaphore']) workloads.push(await openInputWorkload(name));
  if (!values.generate)
    await benchGroth16(workloads, { runs, clients, json: values.json, cap: values.cap, data: values.data });
  if (!values.generate && !values.alone) for (const workload of workloads) await timeToday(workload);
} else if (values.kernels) {
  for (const name of names) await withWorkspace(Number(name), (space) => benchKernels(space, runs));
} else if (values.connections) {
  await benchConnections();
} else if (values.limits) {
  await benchLimits();
} else if (values.start) {
  for (const name of names) await benchColdStart(Number(name), runs);
} else {
  const started = performance.now();
  const workloads = await Promise.all(names.filter((name) => !isGroth16(name)).map(openWorkload));
  const groth16 = [];
  // One at a time, since making a key takes the whole device.
  for (const name of names.filter(isGroth16)) groth16.push(await openGroth16Workload(name));
  console.log(`The files took ${((performance.now() - started) / 1000).toFixed(1)} s.`);
  const { restart, cold, plain, json, save, cap, data } = values;
  const options = {
    runs,
    clients,
    jobs: countOf('jobs'),
    plain,
    restart,
    cold,
    json,
    save,
    data,
    partial: values.whole ? false : values.partial,
  };
  if (soakProofs) await soak(workloads, soakProofs, clients ?? 8);
  else if (cycles) for (const workload of workloads) await benchRelease(workload, cycles);
  else if (values.reload) for (const workload of workloads) await benchReload(workload, runs);
  else if (values.tenants) for (const workload of workloads) await benchTenants(workload, runs);
  else if (!values.generate) {
    for (const workload of workloads) await benchProofs(workload, options);
    if (groth16.length) await benchGroth16(groth16, { runs, clients, cap, data, json });
  }
}
