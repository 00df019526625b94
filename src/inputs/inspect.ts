// Reads uploads to refuse bad ones and to learn which circuit they hold. Nothing is kept, compiled or allocated.
import { SCALAR_BYTES, valueCounts } from '../formats/plka/layout.js';
import { inspectCircuitFile } from './circuit.js';
import { Parts } from './parts.js';
import type { CircuitManifest, InspectOptions } from './types.js';
import { missingPart, namedUploads, type Upload, type Uploads } from './upload.js';
import { discardValues, type OpenSink, type ValueSink } from './witness.js';

/** A circuit or an assembly. */
export async function inspectCircuit(uploads: Uploads, options: InspectOptions): Promise<CircuitManifest> {
  let circuit: CircuitManifest | undefined;
  for await (const [, upload] of namedUploads(uploads, ['circuit']))
    ({ circuit } = await inspectCircuitFile(upload, options));
  if (!circuit) throw missingPart('circuit');
  return circuit;
}

/** What is learnt of a proof's or a check's uploads. */
export interface Inspected {
  readonly circuit: CircuitManifest;
  /** Whether the witness is one that only a solver or padding completes: partial, or longer than the variables. */
  readonly isIrregular: boolean;
}

/** An assembly, or a circuit and a witness in either order. With `known`, only a witness of that circuit. */
export async function inspectInputs(
  uploads: Uploads,
  options: InspectOptions,
  known?: CircuitManifest,
): Promise<Inspected> {
  let witnessBytes: number | undefined;
  const allocate: OpenSink<ValueSink> = (byteLength, kind) => {
    witnessBytes = kind?.partial ? undefined : byteLength;
    return discardValues(byteLength);
  };
  const parts = new Parts(uploads, { ...options, allocate });
  try {
    if (known) await parts.witnessOf(known);
    const readCircuit = (upload: Upload, wantsValues: boolean) =>
      inspectCircuitFile(upload, options, wantsValues ? allocate : discardValues);
    const circuit = known ?? (await parts.circuitAndWitness(readCircuit)).manifest;
    return { circuit, isIrregular: witnessBytes !== SCALAR_BYTES * valueCounts(circuit.header)[0] };
  } finally {
    parts.free();
  }
}
