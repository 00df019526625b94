// Reads an uploaded .r1cs file: its header alone, or all of it into a compiled circuit.
import { rm, stat } from 'node:fs/promises';
import { compileFile } from '../circom/compile-file.js';
import { COMPILER_VERSION, headerFor } from '../circom/compile.js';
import { R1csId } from '../circom/id.js';
import { PlonkdError } from '../util/errors.js';
import { openRandomAccess } from '../formats/circom/container.js';
import { readR1csHeader } from '../formats/circom/r1cs.js';
import { failOnDisk, writeChunks } from '../util/files.js';
import { stagedCircuit } from './staged.js';
import {
  CIRCUIT_FILE,
  PROGRAM_FILE,
  type Circuit,
  type CircuitManifest,
  type InspectOptions,
  type LoadOptions,
  type StagedCircuit,
} from './types.js';
import type { Upload } from './upload.js';

/** The manifest has no files, and its header is the least that the file can compile to. */
export function inspectR1cs(upload: Upload, options: InspectOptions): Promise<CircuitManifest> {
  return withR1csFile(upload, options, readManifest);
}

export function stageR1cs(upload: Upload, options: LoadOptions): Promise<StagedCircuit> {
  return withR1csFile(upload, options, async (id, path) => {
    const stored = await options.findStored(id);
    if (stored) return alreadyStored(stored);
    // A bad header is refused without waiting for a compiler's thread.
    await readManifest(id, path);
    return compiled(id, path, options);
  });
}

/** circom writes the header after the constraints, so the upload goes to disk before anything is made of it. */
async function withR1csFile<T>(
  upload: Upload,
  { tempPath }: InspectOptions,
  use: (id: string, path: string) => Promise<T>,
): Promise<T> {
  const path = tempPath();
  try {
    const hash = new R1csId();
    await writeChunks(path, hash.passing(upload.bytes));
    return await use(hash.id(), path);
  } finally {
    await rm(path, { force: true });
  }
}

async function readManifest(id: string, path: string): Promise<CircuitManifest> {
  const file = await openRandomAccess(path);
  const r1cs = await readR1csHeader(file).finally(() => file.close());
  const header = headerFor(r1cs, r1cs.outputs + r1cs.publicInputs, 0);
  return { id, header, files: {}, circom: { ...r1cs, compiler: COMPILER_VERSION } };
}

async function compiled(id: string, r1cs: string, options: LoadOptions): Promise<StagedCircuit> {
  const [circuit, program] = [options.tempPath(), options.tempPath()];
  try {
    const { header, source } = await compileFile({ r1cs, circuit, program, mode: 0o600 }, options.signal).catch(
      (error: unknown) => (error instanceof Error && 'syscall' in error ? failOnDisk(error) : Promise.reject(error)),
    );
    options.checkHeader(header);
    const files = { [CIRCUIT_FILE]: (await stat(circuit)).size, [PROGRAM_FILE]: (await stat(program)).size };
    return stagedCircuit({ id, header, files, circom: source }, { [CIRCUIT_FILE]: circuit, [PROGRAM_FILE]: program });
  } catch (error) {
    await Promise.all([circuit, program].map((path) => rm(path, { force: true })));
    throw error;
  }
}

/** The stored rows are used whichever compiler made them: a verifier may be deployed with their key. */
function alreadyStored(circuit: Circuit): StagedCircuit {
  return {
    ...circuit,
    // Paths are asked for only to store the circuit, which means that the stored one has gone meanwhile.
    path() {
      throw new PlonkdError(
        'unavailable',
        'busy',
        'The circuit was deleted while it was being uploaded. Send it again.',
      );
    },
    discard: async () => {},
  };
}
