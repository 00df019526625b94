import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { MAX_LOG_N } from '#dist/formats/plka/limits.js';
import { benchmarkCircuit, benchmarkWitness, LEAST_LOG_N } from './benchmark-circuit.js';

/** A circuit, witnesses for it, and the bytes that are expected where a reference exists. */
export interface Workload {
  readonly name: string;
  readonly circuit: string;
  readonly key?: Buffer;
  readonly witnesses: readonly { readonly path: string; readonly proof?: Buffer }[];
}

interface Task {
  readonly path: string;
  readonly logN: number;
  /** Of a witness; without it, the task is the circuit. */
  readonly seed?: bigint;
}

/** Generated files are kept here between runs. */
export const BENCH_FILES = join(tmpdir(), 'plonkd-bench');

const REFERENCES = fileURLToPath(new URL('../../test/fixtures/vectors/bench', import.meta.url));
const WITNESSES = [
  ['witness.plka', 'proof.bin'],
  ['witness-2.plka', 'proof-2.bin'],
] as const;

const readIfThere = async (path: string): Promise<Buffer | undefined> =>
  existsSync(path) ? readFile(path) : undefined;

/** A number is the benchmark circuit of that log_n; anything else is a folder laid out like a test vector. */
export async function openWorkload(name: string): Promise<Workload> {
  if (!/^\d+$/.test(name)) return fromFolder(basename(name), name, name);
  const logN = Number(name);
  if (logN < LEAST_LOG_N || logN > MAX_LOG_N)
    throw new Error(`The benchmark has 2^${LEAST_LOG_N} to 2^${MAX_LOG_N} rows`);
  const folder = join(BENCH_FILES, name);
  await mkdir(folder, { recursive: true });
  const witnesses = WITNESSES.map(([file], i) => ({ path: join(folder, file), logN, seed: BigInt(i + 1) }));
  const tasks: Task[] = [{ path: join(folder, 'circuit.plka'), logN }, ...witnesses];
  const missing = tasks.filter(({ path }) => !existsSync(path));
  await Promise.all(missing.map((task) => once(new Worker(new URL(import.meta.url), { workerData: task }), 'exit')));
  return fromFolder(`2^${logN}`, folder, join(REFERENCES, name));
}

async function fromFolder(name: string, folder: string, references: string): Promise<Workload> {
  const witnesses = [];
  for (const [witness, proof] of WITNESSES) {
    const path = join(folder, witness);
    if (existsSync(path)) witnesses.push({ path, proof: await readIfThere(join(references, proof)) });
  }
  if (witnesses.length === 0) throw new Error(`${folder} has no witness.plka`);
  return { name, circuit: join(folder, 'circuit.plka'), key: await readIfThere(join(references, 'vk.bin')), witnesses };
}

if (!isMainThread) {
  const { path, logN, seed } = workerData as Task;
  const partial = `${path}.${process.pid}.part`;
  await pipeline(
    seed === undefined ? benchmarkCircuit(logN) : benchmarkWitness(logN, seed),
    createWriteStream(partial),
  );
  await rename(partial, path);
}
