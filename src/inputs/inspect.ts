// Reads uploads to refuse bad ones and to learn which circuit they hold. Nothing is kept, compiled or allocated.
import { inspectCircuitFile } from './circuit.js';
import { Parts } from './parts.js';
import type { CircuitManifest, InspectOptions } from './types.js';
import { missingPart, namedUploads, type Uploads } from './upload.js';
import { discardValues } from './witness.js';

/** A circuit or an assembly. */
export async function inspectCircuit(uploads: Uploads, options: InspectOptions): Promise<CircuitManifest> {
  let circuit: CircuitManifest | undefined;
  for await (const [, upload] of namedUploads(uploads, ['circuit']))
    ({ circuit } = await inspectCircuitFile(upload, options));
  if (!circuit) throw missingPart('circuit');
  return circuit;
}

/** A witness of a circuit that is already known. */
export async function inspectWitness(
  uploads: Uploads,
  { tempPath }: InspectOptions,
  circuit: CircuitManifest,
): Promise<void> {
  const parts = new Parts(uploads, { tempPath, allocate: discardValues });
  await parts.witnessOf(circuit).finally(() => parts.free());
}

/** An assembly, or a circuit and a witness in either order. */
export async function inspectCircuitAndWitness(uploads: Uploads, options: InspectOptions): Promise<CircuitManifest> {
  const parts = new Parts(uploads, { tempPath: options.tempPath, allocate: discardValues });
  try {
    return (await parts.circuitAndWitness((upload) => inspectCircuitFile(upload, options))).manifest;
  } finally {
    parts.free();
  }
}
