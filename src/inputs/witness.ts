// Parses an uploaded witness in any of its formats, and checks it against its circuit.
import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { isInputJson } from '../formats/circom/generator/input.js';
import { readWires } from '../formats/circom/wires.js';
import { GIVEN_BYTES, SCALAR_BYTES } from '../formats/plka/layout.js';
import { readPlka } from '../formats/plka/reader.js';
import { describeBytes, sniff, SNIFF_BYTES, type FileKind } from '../formats/sniff.js';
import type { SectionTag } from '../formats/types.js';
import { witnessShapeOf } from '../systems/registry.js';
import type { CircuitManifest, WitnessShape } from '../systems/types.js';
import { recycling } from '../util/chunk-pool.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { readChunks, writeChunks } from '../util/files.js';
import type { ReceivedWitness, Scratch, StagedWasm, ValueSink, WitnessMemory } from './types.js';
import { assertSectionFits, inSection, peek, type Upload } from './upload.js';
import { ValueBatch } from './value-batch.js';

export const discardValues: WitnessMemory<ValueSink> = { open: () => ({ async append() {}, free() {} }) };

function mixedKinds(witness: '.plka' | '.wtns', circuit: '.r1cs or .zkey' | '.plka'): PlonkdError {
  const message =
    `The witness is a ${witness} file, but the circuit came as ${circuit}. ` +
    'Send circom\'s circuits with a .wtns or JSON witness, or turn an .r1cs file and its witness into .plka with "plonkd convert".';
  return new PlonkdError('unprocessable', 'witness-mismatch', message);
}

function assertValueCount(byteLength: number, { inputs, variables: expected, padded, wires }: WitnessShape): void {
  if (wires !== undefined) throw mixedKinds('.plka', '.r1cs or .zkey');
  const actual = byteLength / SCALAR_BYTES;
  if (actual === expected || actual === padded) return;
  throw new PlonkdError(
    'unprocessable',
    'witness-mismatch',
    `The witness has ${actual} values, but the circuit has ${expected} variables (${inputs} public and ` +
      `${expected - inputs} aux). Send a witness that was made for this circuit.`,
    { expected, actual },
  );
}

/** The solver checks each entry. This spares reading more of them than there are variables. */
function assertGivenCount(byteLength: number, { variables }: WitnessShape): void {
  const entries = byteLength / GIVEN_BYTES;
  if (entries <= variables) return;
  const message = `Section GIVN has ${entries} entries, but the circuit has only ${variables} variables. Give each once.`;
  throw malformed(message, { section: 'GIVN' });
}

/** The payload of a `.plka` file's `VALS` section, or of `GIVN` if it is partial. */
export class PlkaWitness<Sink extends ValueSink> implements ReceivedWitness<Sink> {
  readonly #batch: ValueBatch;
  #received = 0;

  constructor(
    private readonly byteLength: number,
    private readonly sink: Sink,
    private readonly partial = false,
  ) {
    this.#batch = new ValueBatch(sink);
  }

  append(bytes: Uint8Array): Promise<void> | undefined {
    this.#received += bytes.length;
    return this.#batch.add(bytes, this.#received === this.byteLength);
  }

  async match(circuit: CircuitManifest): Promise<Sink> {
    (this.partial ? assertGivenCount : assertValueCount)(this.byteLength, witnessShapeOf(circuit));
    return this.sink;
  }

  free(): void {
    this.sink.free();
  }
}

/** Another circuit's witness is refused before its values arrive. */
export async function readWitness<Sink extends ValueSink>(
  unread: Upload,
  witnesses: WitnessMemory<Sink>,
  circuit: CircuitManifest,
  wasm?: StagedWasm,
): Promise<ReceivedWitness<Sink>> {
  const [{ kind, head, upload }, shape] = [await identify(unread), witnessShapeOf(circuit)];
  if (kind === 'input' && shape.wires !== undefined && witnesses.fromInput)
    return witnesses
      .fromInput(upload, circuit, wasm)
      .catch((error: unknown) => Promise.reject(withLikeness(error, head)));
  if (kind !== 'plka' && shape.wires !== undefined) return readCircomWitness(upload, witnesses, shape);
  if (kind === 'wtns') throw mixedKinds('.wtns', '.plka');
  return readPlkaWitness(upload, witnesses, shape);
}

/** A key, a proof and a server's error are JSON objects too, and may have been sent by mistake. */
function withLikeness(error: unknown, head: Uint8Array): unknown {
  if (!(error instanceof PlonkdError) || error.code !== 'no-generator' || sniff(head) === 'json') return error;
  return new PlonkdError(error.kind, error.code, `The witness seems to be ${describeBytes(head)}. ${error.message}`);
}

/** A form's other parts, so far as they have been read. */
export interface OtherParts {
  readonly circuit?: CircuitManifest;
  readonly wasm?: StagedWasm;
}

/** Reads a witness that may come before its circuit or, if it is an input, before its generator. */
export async function readWitnessPart<Sink extends ValueSink>(
  unread: Upload,
  witnesses: WitnessMemory<Sink>,
  scratch: Scratch,
  others: OtherParts,
): Promise<ReceivedWitness<Sink>> {
  const { kind, upload } = await identify(unread);
  if (others.circuit && (kind !== 'input' || others.wasm))
    return readWitness(upload, witnesses, others.circuit, others.wasm);
  return kind === 'wtns' || kind === 'json' || kind === 'input'
    ? deferWitness(upload, witnesses, scratch, others)
    : readPlkaWitness(upload, witnesses);
}

/** A `.plka` file is told by four bytes, so that `readPlka` can refuse a bad one without waiting for more. */
async function identify(unread: Upload): Promise<{ kind: FileKind | 'input'; head: Uint8Array; upload: Upload }> {
  const start = await peek(unread, 4);
  if (sniff(start.head.subarray(0, 4)) === 'plka') return { kind: 'plka', ...start };
  const { head, upload } = await peek(start.upload, SNIFF_BYTES);
  return { kind: isInputJson(head) ? 'input' : sniff(head), head, upload };
}

async function readPlkaWitness<Sink extends ValueSink>(
  upload: Upload,
  witnesses: WitnessMemory<Sink>,
  shape?: WitnessShape,
): Promise<ReceivedWitness<Sink>> {
  let witness: PlkaWitness<Sink> | undefined;
  let section: SectionTag | undefined;
  try {
    for await (const event of readPlka(recycling(upload.bytes), { expect: ['witness'], totalBytes: upload.size })) {
      if (event.type === 'data') {
        await witness!.append(event.bytes);
      } else if (event.type === 'section') {
        const { tag, length } = event;
        const partial = tag === 'GIVN';
        assertSectionFits(upload, tag, length);
        if (shape) (partial ? assertGivenCount : assertValueCount)(length, shape);
        const solvedBytes = partial && shape ? SCALAR_BYTES * shape.variables : 0;
        witness = new PlkaWitness(length, witnesses.open(length + solvedBytes, partial), partial);
        section = tag;
      }
    }
    return witness!;
  } catch (error) {
    witness?.free();
    throw inSection(error, section);
  }
}

async function readCircomWitness<Sink extends ValueSink>(
  unread: Upload,
  witnesses: WitnessMemory<Sink>,
  { variables, wires }: WitnessShape,
): Promise<ReceivedWitness<Sink>> {
  const { head, upload } = await peek(unread, SNIFF_BYTES);
  const pieces = readWires(head, upload.bytes, wires!);
  const sink = witnesses.open(SCALAR_BYTES * variables);
  try {
    const batch = new ValueBatch(sink);
    for await (const bytes of pieces) await batch.add(bytes);
    await batch.flush();
  } catch (error) {
    sink.free();
    throw error;
  }
  // `readWires` has already checked the witness against the circuit's number of wires.
  return { match: async () => sink, free: () => sink.free() };
}

/** Keeps a circom witness in a file until the form's other parts have come, since they tell how much memory it needs. */
async function deferWitness<Sink extends ValueSink>(
  upload: Upload,
  witnesses: WitnessMemory<Sink>,
  scratch: Scratch,
  others: OtherParts,
): Promise<ReceivedWitness<Sink>> {
  const path = scratch.tempPath();
  let witness: ReceivedWitness<Sink> | undefined;
  const free = (): void => {
    witness?.free();
    rmSync(path, { force: true });
  };
  try {
    await writeChunks(path, scratch.metered(upload.bytes));
  } catch (error) {
    free();
    throw error;
  }
  return {
    async match(circuit) {
      const bytes = readChunks(path);
      witness = await readWitness({ bytes }, witnesses, circuit, others.wasm).finally(() => bytes.return(undefined));
      // Now, so that a secret does not lie on disk while its proof waits for a device.
      await rm(path, { force: true });
      return witness.match(circuit);
    },
    free,
  };
}
