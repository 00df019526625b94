import { writeFileSync } from 'node:fs';
import { appendFile, constants } from 'node:fs/promises';
import { BLOCK_BYTES } from '../../formats/plka/layout.js';
import { fileHeader, sectionHeader } from '../../formats/plka/writer.js';
import { unlimitedScratch, type ValueSink, type WitnessIntake } from '../../inputs/types.js';
import { peek } from '../../inputs/upload.js';
import { CIRCUIT_FILE } from '../../systems/plonkish/files.js';
import type { Circuit } from '../../systems/types.js';
import { readChunks } from '../../util/files.js';
import type { ByteSource } from '../../util/types.js';
import type { Session } from '../run.js';

const SECTION_COUNT_AT = 8;

/** A witness in memory or in a file. */
export interface Values extends ValueSink {
  readonly partial: boolean;
  readonly byteLength: number;
  chunks(): ByteSource;
}

/** An assembly, or without the circuit a witness. */
export async function* withValues(circuit: Circuit | undefined, values: Values): ByteSource {
  if (circuit) {
    const { head, upload } = await peek({ bytes: await circuit.open(CIRCUIT_FILE) }, BLOCK_BYTES);
    yield fileHeader(head.readUInt32LE(SECTION_COUNT_AT) + 1);
    let skipped = 0;
    for await (const chunk of upload.bytes) {
      yield chunk.subarray(Math.max(0, BLOCK_BYTES - skipped));
      skipped += chunk.length;
    }
  } else {
    yield fileHeader(1);
  }
  yield sectionHeader('VALS', values.byteLength);
  yield* values.chunks();
}

/** Keeps values in a temporary file, so that `.plka` files convert with no native library. */
export function diskIntake({ tempPath, signal, system }: Session): WitnessIntake<Values> {
  function open(byteLength: number, partial = false): Values {
    const path = tempPath();
    writeFileSync(path, '');
    return {
      partial,
      byteLength,
      // A write may outlast a refused file, and must not create the file again once that is deleted.
      append: (...pieces) => appendFile(path, Buffer.concat(pieces), { flag: constants.O_WRONLY | constants.O_APPEND }),
      chunks: () => readChunks(path),
      free() {},
    };
  }
  return { scratch: unlimitedScratch(tempPath), system, witnesses: { open }, run: { signal } };
}
