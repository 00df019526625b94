// From uploaded bytes to the values of a circuit's variables.
import type { Witness } from '../../engine/types.js';
import { PlonkdError } from '../../errors.js';
import { SCALAR_BYTES } from '../../formats/plka/layout.js';
import { readPlka } from '../../formats/plka/reader.js';
import type { Circuit, CircuitManifest, Intake, ReceivedWitness, WitnessLease } from './types.js';
import { assertSectionFits, inSection, type Upload } from './upload.js';

function assertValueCount(byteLength: number, { header }: CircuitManifest): void {
  const actual = byteLength / SCALAR_BYTES;
  const expected = header.inputs + header.auxVariables;
  if (actual === expected) return;
  throw new PlonkdError(
    'unprocessable',
    'witness-mismatch',
    `The witness has ${actual} values, but the circuit has ${expected} variables (${header.inputs} public and ` +
      `${header.auxVariables} aux). Send a witness that was made for this circuit.`,
    { expected, actual },
  );
}

/** The payload of a `VALS` section. */
export class PlkaWitness implements ReceivedWitness {
  private constructor(
    private readonly byteLength: number,
    private readonly lease: WitnessLease | undefined,
  ) {}

  static async start(byteLength: number, intake: Intake): Promise<PlkaWitness> {
    return new PlkaWitness(byteLength, await intake.allocate?.(byteLength));
  }

  append(bytes: Uint8Array): Promise<void> | undefined {
    return this.lease?.witness.append(bytes);
  }

  assertMatches(circuit: CircuitManifest): void {
    assertValueCount(this.byteLength, circuit);
  }

  async valuesFor(_circuit: Circuit): Promise<Witness> {
    if (!this.lease) throw new Error('This witness was only checked, and its values were not kept.');
    return this.lease.witness;
  }

  free(): void {
    this.lease?.free();
  }
}

/** Reads a witness. If its circuit is known, another circuit's witness is refused before its values arrive. */
export async function readWitness(upload: Upload, intake: Intake, circuit?: CircuitManifest): Promise<ReceivedWitness> {
  let witness: PlkaWitness | undefined;
  try {
    for await (const event of readPlka(upload.bytes, { expect: ['witness'], totalBytes: upload.size })) {
      if (event.type === 'data') {
        await witness!.append(event.bytes);
      } else if (event.type === 'section') {
        assertSectionFits(upload, event.tag, event.length);
        if (circuit) assertValueCount(event.length, circuit);
        witness = await PlkaWitness.start(event.length, intake);
      }
    }
    return witness!;
  } catch (error) {
    witness?.free();
    throw inSection(error, witness && 'VALS');
  }
}
