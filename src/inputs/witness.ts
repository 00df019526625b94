// From uploaded bytes to the values of a circuit's variables.
import type { Witness } from '../engine/types.js';
import { PlonkdError } from '../util/errors.js';
import { SCALAR_BYTES } from '../formats/plka/layout.js';
import { readPlka } from '../formats/plka/reader.js';
import { sniff, SNIFF_BYTES, type FileKind } from '../formats/sniff.js';
import { deferWitness, readCircomWitness } from './circom-witness.js';
import type { Circuit, CircuitManifest, InputOptions, ReceivedWitness, WitnessLease } from './types.js';
import { assertSectionFits, inSection, peek, type Upload } from './upload.js';

function mixedKinds(witness: '.plka' | '.wtns', circuit: '.r1cs' | '.plka'): PlonkdError {
  const message =
    `The witness is a ${witness} file, but the circuit came as ${circuit}. ` +
    'Send an .r1cs circuit with a .wtns or JSON witness, or turn both into .plka with "plonkd convert".';
  return new PlonkdError('unprocessable', 'witness-mismatch', message);
}

function assertValueCount(byteLength: number, { header, circom }: CircuitManifest): void {
  if (circom) throw mixedKinds('.plka', '.r1cs');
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

  static async start(byteLength: number, options: InputOptions): Promise<PlkaWitness> {
    return new PlkaWitness(byteLength, await options.allocate?.(byteLength));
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
export async function readWitness(
  unread: Upload,
  options: InputOptions,
  circuit?: CircuitManifest,
): Promise<ReceivedWitness> {
  const { kind, upload } = await identify(unread);
  if (kind !== 'plka' && circuit?.circom) return readCircomWitness(upload, options, circuit, circuit.circom.wires);
  if (kind === 'wtns' && circuit) throw mixedKinds('.wtns', '.plka');
  if ((kind === 'wtns' || kind === 'json') && !circuit) {
    return deferWitness(upload, options, (again, known) => readWitness(again, options, known));
  }
  return readPlkaWitness(upload, options, circuit);
}

/** A `.plka` file is told by four bytes, so that its reader can refuse it as early as it is able to. */
async function identify(unread: Upload): Promise<{ kind: FileKind; upload: Upload }> {
  const start = await peek(unread, 4);
  if (sniff(start.head.subarray(0, 4)) === 'plka') return { kind: 'plka', upload: start.upload };
  const { head, upload } = await peek(start.upload, SNIFF_BYTES);
  return { kind: sniff(head), upload };
}

async function readPlkaWitness(
  upload: Upload,
  options: InputOptions,
  circuit?: CircuitManifest,
): Promise<ReceivedWitness> {
  let witness: PlkaWitness | undefined;
  try {
    for await (const event of readPlka(upload.bytes, { expect: ['witness'], totalBytes: upload.size })) {
      if (event.type === 'data') {
        await witness!.append(event.bytes);
      } else if (event.type === 'section') {
        assertSectionFits(upload, event.tag, event.length);
        if (circuit) assertValueCount(event.length, circuit);
        witness = await PlkaWitness.start(event.length, options);
      }
    }
    return witness!;
  } catch (error) {
    witness?.free();
    throw inSection(error, witness && 'VALS');
  }
}
