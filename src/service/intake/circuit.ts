// From uploaded bytes to a staged circuit.
import { open, rm } from 'node:fs/promises';
import { readPlka } from '../../formats/plka/reader.js';
import { fileHeader } from '../../formats/plka/writer.js';
import type { CircuitHeader, SectionTag } from '../../formats/types.js';
import { failOnDisk, readChunks, writeChunks } from '../../storage/files.js';
import { CanonicalCircuit } from '../circuit-id.js';
import { CIRCUIT_FILE, type CircuitManifest, type Intake, type StagedCircuit } from './types.js';
import { assertSectionFits, inSection, type Upload } from './upload.js';
import { PlkaWitness } from './witness.js';

export interface CircuitUpload {
  readonly circuit: StagedCircuit;
  /** An assembly's values, if they were asked for. */
  readonly witness?: PlkaWitness;
}

/** `paths` are the temporary files, by their names in the manifest. */
export function stagedCircuit(manifest: CircuitManifest, paths: Readonly<Record<string, string>>): StagedCircuit {
  return {
    manifest,
    path: (file) => paths[file],
    open: async (file) => readChunks(paths[file]),
    discard: async () => void (await Promise.all(Object.values(paths).map((path) => rm(path, { force: true })))),
  };
}

async function writeFileHeader(path: string, sections: number): Promise<void> {
  const file = await open(path, 'r+');
  try {
    await file.writeFile(fileHeader(sections));
  } finally {
    await file.close();
  }
}

/** Reads a circuit or an assembly into a plain circuit file. On failure nothing is left behind. */
export async function stageCircuit(
  upload: Upload,
  intake: Intake,
  { withValues = false } = {},
): Promise<CircuitUpload> {
  const path = intake.tempPath();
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
        intake.checkHeader?.(header);
      } else if (event.type === 'section') {
        section = event.tag;
        assertSectionFits(upload, event.tag, event.length);
        if (event.tag === 'VALS' && withValues) witness = await PlkaWitness.start(event.length, intake);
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
    if (intake.allocate) {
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
