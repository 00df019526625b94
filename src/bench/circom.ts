// Registers and proves synthetic circom circuits through the server: node dist/bench/circom.js CONSTRAINTS...
// Each size gets a new server, with Node's default heap and the PLONKD_ settings of the environment.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeSyntheticCircuit } from './circom-circuit.js';
import { median, startServer, type Answer, type BenchServer } from './circom-server.js';

const PROOFS = 5;

const round = (seconds: number): number => Number(seconds.toFixed(3));

function stageSeconds({ headers }: Answer, stage: string): number {
  return Number(new RegExp(`\\b${stage};dur=([\\d.]+)`).exec(String(headers['server-timing']))?.[1]) / 1000;
}

async function measure(server: BenchServer, files: { r1cs: string; wtns: string }): Promise<object> {
  const idleRss = server.peakRssBytes();
  const registered = await server.post('/v1/circuits', files.r1cs);
  const { id, rows, logN } = JSON.parse(registered.body) as { id: string; rows: number; logN: number };
  const proofs: Answer[] = [];
  for (let i = 0; i <= PROOFS; i++) proofs.push(await server.post(`/v1/circuits/${id}/proofs`, files.wtns));
  const [first, ...warm] = proofs;
  console.error(`register: ${String(registered.headers['server-timing'])}`);
  console.error(`last proof: ${String(proofs[PROOFS].headers['server-timing'])}`);
  return {
    rows,
    logN,
    'register s': round(registered.seconds),
    'first request s': round(first.seconds),
    'request s': round(median(warm.map(({ seconds }) => seconds))),
    'proving s': round(median(warm.map((answer) => stageSeconds(answer, 'prove')))),
    'idle RSS MiB': Math.round(idleRss / 2 ** 20),
    'peak RSS MiB': Math.round(server.peakRssBytes() / 2 ** 20),
  };
}

async function run(constraints: number): Promise<object> {
  const folder = await mkdtemp(join(tmpdir(), 'plonkd-circom-'));
  try {
    const files = { r1cs: join(folder, 'circuit.r1cs'), wtns: join(folder, 'witness.wtns') };
    writeSyntheticCircuit(constraints, files);
    const server = await startServer(join(folder, 'data'));
    try {
      const { backend, devices } = (await (await fetch(`${server.url}/v1/info`)).json()) as {
        backend: string;
        devices: { name: string }[];
      };
      console.error(`${constraints} constraints on ${backend}: ${devices.map(({ name }) => name).join(', ')}`);
      return { constraints, ...(await measure(server, files)) };
    } finally {
      await server.stop();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const sizes = process.argv.slice(2).map(Number);
if (sizes.length === 0 || !sizes.every(Number.isInteger)) {
  console.error('Usage: node dist/bench/circom.js CONSTRAINTS...');
  process.exit(2);
}
const results: object[] = [];
for (const size of sizes) results.push(await run(size));
console.table(results);
console.log(
  `"request" and "proving" are medians of ${PROOFS} proofs after the first. Each was verified by the server.`,
);
