// Gathers what each kind of request uploads, and frees it once `use` has settled or an upload has failed.
import { malformed } from '../util/errors.js';
import { stageCircuit } from './circuit.js';
import type { CircuitManifest, InputOptions, ReceivedWitness, StagedCircuit } from './types.js';
import { missingPart, namedUploads, type Uploads } from './upload.js';
import { readWitness } from './witness.js';

/** A circuit, or an assembly whose values are passed over. */
export async function withCircuit<T>(
  uploads: Uploads,
  options: InputOptions,
  use: (circuit: StagedCircuit) => Promise<T>,
): Promise<T> {
  let circuit: StagedCircuit | undefined;
  try {
    for await (const [, upload] of namedUploads(uploads, ['circuit']))
      ({ circuit } = await stageCircuit(upload, options));
    if (!circuit) throw missingPart('circuit');
    return await use(circuit);
  } finally {
    await circuit?.discard();
  }
}

/** A witness of a circuit that is already known. */
export async function withWitness<T>(
  uploads: Uploads,
  options: InputOptions,
  circuit: CircuitManifest,
  use: (witness: ReceivedWitness) => Promise<T>,
): Promise<T> {
  let witness: ReceivedWitness | undefined;
  try {
    for await (const [, upload] of namedUploads(uploads, ['witness']))
      witness = await readWitness(upload, options, circuit);
    if (!witness) throw missingPart('witness');
    return await use(witness);
  } finally {
    witness?.free();
  }
}

/** An assembly, or a circuit and a witness in either order. A witness file replaces an assembly's own values. */
export async function withCircuitAndWitness<T>(
  uploads: Uploads,
  options: InputOptions,
  use: (circuit: StagedCircuit, witness: ReceivedWitness) => Promise<T>,
): Promise<T> {
  let circuit: StagedCircuit | undefined;
  let witness: ReceivedWitness | undefined;
  try {
    for await (const [name, upload] of namedUploads(uploads, ['circuit', 'witness'])) {
      if (name === 'circuit') {
        const staged = await stageCircuit(upload, options, { withValues: !witness });
        circuit = staged.circuit;
        witness ??= staged.witness;
      } else {
        witness?.free();
        witness = undefined;
        witness = await readWitness(upload, options, circuit?.manifest);
      }
    }
    if (!circuit) throw missingPart('circuit');
    if (!witness) {
      throw malformed(
        'This is a circuit with no witness. Give an assembly, or the witness too ' +
          '(over HTTP, in a form with the parts "circuit" and "witness").',
      );
    }
    await witness.assertMatches(circuit.manifest);
    return await use(circuit, witness);
  } finally {
    witness?.free();
    await circuit?.discard();
  }
}
