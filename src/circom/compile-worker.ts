// The thread that `compileFile` starts.
import { writeFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { PlonkdError } from '../util/errors.js';
import { openRandomAccess } from '../formats/circom/container.js';
import { readR1cs } from '../formats/circom/r1cs.js';
import { writeCircuit } from '../formats/plka/writer.js';
import type { CompilePaths, WorkerReply } from './compile-file.js';
import { compile } from './compile.js';
import { writeProgram } from './program.js';

async function run(paths: CompilePaths): Promise<WorkerReply> {
  try {
    const file = await openRandomAccess(paths.r1cs);
    const { circuit, program } = compile(await readR1cs(file).finally(() => file.close()));
    if (paths.circuit) await writeFile(paths.circuit, writeCircuit(circuit), { mode: paths.mode });
    if (paths.program) await writeFile(paths.program, writeProgram(program), { mode: paths.mode });
    return { result: { header: circuit.header, source: program.source } };
  } catch (error) {
    if (!(error instanceof PlonkdError)) throw error;
    // Only plain data crosses between threads.
    return { refusal: [error.kind, error.code, error.message, error.facts] };
  }
}

parentPort!.postMessage(await run(workerData as CompilePaths));
