// From an uploaded .wtns file or JSON witness to the values of a compiled circuit's variables.
import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { readProgram, type Program } from '../circom/program.js';
import { readWires } from '../circom/witness.js';
import { SCALAR_BYTES } from '../formats/plka/layout.js';
import { SNIFF_BYTES } from '../formats/sniff.js';
import { readChunks, writeChunks } from '../util/files.js';
import { PROGRAM_FILE, type Circuit, type CircuitManifest, type InputOptions, type ReceivedWitness } from './types.js';
import { peek, type Upload } from './upload.js';

export const programOf = (circuit: Circuit): Promise<Program> => circuit.open(PROGRAM_FILE).then(readProgram);

export async function readCircomWitness(
  unread: Upload,
  options: InputOptions,
  { header }: CircuitManifest,
  wires: number,
): Promise<ReceivedWitness> {
  const { head, upload } = await peek(unread, SNIFF_BYTES);
  const pieces = readWires(head, upload.bytes, wires);
  const lease = await options.allocate?.(SCALAR_BYTES * (header.inputs + header.auxVariables));
  try {
    for await (const bytes of pieces) await lease?.witness.append(bytes);
  } catch (error) {
    lease?.free();
    throw error;
  }
  return {
    // It was read against its circuit.
    assertMatches() {},
    async valuesFor(circuit) {
      if (!lease) throw new Error('This witness was only checked, and its values were not kept.');
      await lease.witness.derive((await (options.programOf ?? programOf)(circuit)).derivation);
      return lease.witness;
    },
    free: () => lease?.free(),
  };
}

/** Keeps a witness that came before its circuit in a file, since the circuit tells how much memory it needs. */
export async function deferWitness(
  upload: Upload,
  options: InputOptions,
  read: (upload: Upload, circuit: CircuitManifest) => Promise<ReceivedWitness>,
): Promise<ReceivedWitness> {
  const path = options.tempPath();
  let witness: ReceivedWitness | undefined;
  const free = (): void => {
    witness?.free();
    rmSync(path, { force: true });
  };
  try {
    await writeChunks(path, upload.bytes);
  } catch (error) {
    free();
    throw error;
  }
  return {
    async assertMatches(circuit) {
      const bytes = readChunks(path);
      witness = await read({ bytes }, circuit).finally(() => bytes.return(undefined));
      // Now, so that a secret does not lie on disk while its proof waits for a device.
      await rm(path, { force: true });
    },
    valuesFor: (circuit) => witness!.valuesFor(circuit),
    free,
  };
}
