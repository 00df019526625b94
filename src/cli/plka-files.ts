import { appendFile } from 'node:fs/promises';
import type { Witness } from '../engine/types.js';
import { BLOCK_BYTES } from '../formats/plka/layout.js';
import { fileHeader, sectionHeader } from '../formats/plka/writer.js';
import { standaloneLoadOptions } from '../inputs/load.js';
import { CIRCUIT_FILE, type Circuit, type LoadOptions, type WitnessLease } from '../inputs/types.js';
import { peek } from '../inputs/upload.js';
import { readChunks } from '../util/files.js';
import type { ByteSource } from '../util/types.js';
import type { Session } from './run.js';

const SECTION_COUNT_AT = 8;

/** An assembly, or without the circuit a witness. */
export async function* withValues(circuit: Circuit | undefined, values: Witness): ByteSource {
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
export function diskLoadOptions({ tempPath, signal, system }: Session): LoadOptions {
  async function allocate(byteLength: number, { partial }: { partial?: boolean } = {}): Promise<WitnessLease> {
    const path = tempPath();
    const append = (bytes: Uint8Array): Promise<void> => appendFile(path, bytes);
    await append(new Uint8Array());
    const derive = (): Promise<void> => Promise.reject(new Error('Only the engine derives variables.'));
    const free = (): void => {};
    return { witness: { partial, byteLength, append, derive, chunks: () => readChunks(path), free }, free };
  }
  return { ...standaloneLoadOptions({ tempPath, signal, allocate }), system };
}
