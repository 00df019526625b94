// From uploaded bytes to a staged circuit.
import { open, rm } from 'node:fs/promises';
import { malformed } from '../util/errors.js';
import { readPlka } from '../formats/plka/reader.js';
import { fileHeader } from '../formats/plka/writer.js';
import { describeBytes, sniff } from '../formats/sniff.js';
import type { CircuitHeader, SectionTag } from '../formats/types.js';
import { failOnDisk, writeChunks } from '../util/files.js';
import { CanonicalCircuit } from './circuit-id.js';
import { stageR1cs } from './circom-circuit.js';
import { stagedCircuit } from './staged.js';
import { CIRCUIT_FILE, type InputOptions, type StagedCircuit } from './types.js';
import { assertSectionFits, inSection, peek, type Upload } from './upload.js';
import { PlkaWitness } from './witness.js';

export interface CircuitUpload {
  readonly circuit: StagedCircuit;
  /** An assembly's values, if they were asked for. */
  readonly witness?: PlkaWitness;
}

async function writeFileHeader(path: string, sections: number): Promise<void> {
  const file = await open(path, 'r+');
  try {
    await file.writeFile(fileHeader(sections));
  } finally {
    await file.close();
  }
}

/** Reads a circuit, an assembly or an `.r1cs` file into a plain circuit file. On failure nothing is left behind. */
export async function stageCircuit(
  unread: Upload,
  options: InputOptions,
  { withValues = false } = {},
): Promise<CircuitUpload> {
  const { head, upload } = await peek(unread, 4);
  const kind = sniff(head);
  if (kind === 'r1cs') return { circuit: await stageR1cs(upload, options) };
  if (kind === 'wtns' || kind === 'zkey' || kind === 'wasm') {
    throw malformed(`Expected a circuit, but this seems to be ${describeBytes(head)}. Send circom's .r1cs file.`);
  }
  return stagePlka(upload, options, withValues);
}

async function stagePlka(upload: Upload, options: InputOptions, withValues: boolean): Promise<CircuitUpload> {
  const path = options.tempPath();
  const canonical = new CanonicalCircuit();
  let header: CircuitHeader | undefined;
  let witness: PlkaWitness | undefined;
  let section: SectionTag | undefined;
  let size = 0;

  async function* circuitFile(): AsyncGenerator<Uint8Array> {
    // The number of sections is filled in at the end.
    const placeholder = fileHeader(0);
    size += placeholder.length;
    yield placeholder;
    for await (const event of readPlka(upload.bytes, { expect: ['circuit', 'assembly'], totalBytes: upload.size })) {
      if (event.type === 'header') {
        header = event.header;
        options.checkHeader?.(header);
      } else if (event.type === 'section') {
        section = event.tag;
        assertSectionFits(upload, event.tag, event.length);
        if (event.tag === 'VALS' && withValues) witness = await PlkaWitness.start(event.length, options);
      } else if (event.tag === 'VALS') {
        await witness?.append(event.bytes);
      }
      for (const piece of canonical.add(event)) {
        size += piece.length;
        yield piece;
      }
    }
  }

  try {
    if (options.allocate) {
      await writeChunks(path, circuitFile());
      await writeFileHeader(path, canonical.sections).catch(failOnDisk);
    } else {
      for await (const _piece of circuitFile());
    }
  } catch (error) {
    witness?.free();
    await rm(path, { force: true });
    throw inSection(error, section);
  }
  const manifest = { id: canonical.id(), header: header!, files: { [CIRCUIT_FILE]: size } };
  return { circuit: stagedCircuit(manifest, { [CIRCUIT_FILE]: path }), witness };
}
