// From an uploaded .r1cs file to a staged circuit.
import { rm, stat } from 'node:fs/promises';
import { compileFile } from '../circom/compile-file.js';
import { COMPILER_VERSION, headerFor } from '../circom/compile.js';
import { R1csId } from '../circom/id.js';
import { PlonkdError } from '../util/errors.js';
import { openRandomAccess } from '../formats/circom/container.js';
import { readR1csHeader } from '../formats/circom/r1cs.js';
import { failOnDisk, writeChunks } from '../util/files.js';
import { stagedCircuit } from './staged.js';
import { CIRCUIT_FILE, PROGRAM_FILE, type Circuit, type InputOptions, type StagedCircuit } from './types.js';
import type { Upload } from './upload.js';

/** circom writes the header after the constraints, so the file is spooled before anything is made of it. */
export async function stageR1cs(upload: Upload, options: InputOptions): Promise<StagedCircuit> {
  const path = options.tempPath();
  try {
    const hash = new R1csId();
    await writeChunks(path, hash.passing(upload.bytes));
    const id = hash.id();
    const stored = await options.findStored?.(id);
    if (stored) return alreadyStored(stored);

    const file = await openRandomAccess(path);
    const r1cs = await readR1csHeader(file).finally(() => file.close());
    // The least that it can compile to. An upload that is only checked stops here, and its worker compiles it.
    const header = headerFor(r1cs, r1cs.outputs + r1cs.publicInputs, 0);
    if (options.allocate) return await compiled(id, path, options);
    return stagedCircuit({ id, header, files: {}, circom: { ...r1cs, compiler: COMPILER_VERSION } }, {});
  } finally {
    await rm(path, { force: true });
  }
}

async function compiled(id: string, r1cs: string, options: InputOptions): Promise<StagedCircuit> {
  const [circuit, program] = [options.tempPath(), options.tempPath()];
  try {
    const { header, source } = await compileFile({ r1cs, circuit, program, mode: 0o600 }, options.signal).catch(
      (error: unknown) => (error instanceof Error && 'syscall' in error ? failOnDisk(error) : Promise.reject(error)),
    );
    options.checkHeader?.(header);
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
    // Only asked for by a registration that no longer finds the circuit.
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
