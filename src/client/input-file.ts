import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { r1csId } from '../circom/id.js';
import { malformed } from '../util/errors.js';
import { readPlka } from '../formats/plka/reader.js';
import { fileHeader, sectionHeader } from '../formats/plka/writer.js';
import { sniff } from '../formats/sniff.js';
import type { ByteSource } from '../util/types.js';
import { circuitId } from '../inputs/circuit-id.js';
import { inflate } from '../inputs/inflate.js';
import { peek } from '../inputs/upload.js';
import type { CallOptions, FileRole, Input } from './types.js';

const CHUNK_BYTES = 1 << 20;

/** A file to send, which is read afresh for each attempt. */
export interface InputFile {
  readonly role: FileRole;
  readonly size?: number;
  /** True of a pipe. */
  readonly readsOnce?: boolean;
  read(): ByteSource;
}

export async function openInputFile(input: Input, role: FileRole): Promise<InputFile> {
  if (input instanceof Uint8Array) return { role, size: input.length, read: () => slices(input) };
  if (typeof input !== 'string' && !(input instanceof URL)) {
    throw new TypeError(`Expected the ${role} as a path or a Uint8Array, got ${typeof input}`);
  }
  const stats = await stat(input);
  if (stats.isDirectory()) throw malformed(`${input.toString()} is a directory. Give the ${role}'s file.`);
  const size = stats.isFile() ? stats.size : undefined;
  return { role, size, readsOnce: size === undefined, read: () => fileChunks(input, size) };
}

async function* slices(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

async function* fileChunks(path: string | URL, size: number | undefined): AsyncGenerator<Uint8Array> {
  let read = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as ByteSource) {
    read += chunk.length;
    if (size !== undefined && read > size) break;
    yield chunk;
  }
  if (size !== undefined && read !== size) {
    throw malformed(`${path.toString()} changed while it was being read. Send it once it is whole.`);
  }
}

/** The source's bytes, with progress. */
export async function* reported(
  source: InputFile,
  type: 'hash' | 'upload',
  call: CallOptions,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of source.read()) {
    call.signal?.throwIfAborted();
    bytes += chunk.length;
    call.onProgress?.({ type, file: source.role, bytes, total: source.size });
    yield chunk;
  }
}

/** The id that every server gives the circuit. */
export async function idOf(circuit: InputFile, call: CallOptions): Promise<string> {
  const { head, upload } = await peek(await inflate({ bytes: reported(circuit, 'hash', call) }), 4);
  return sniff(head) === 'r1cs' ? r1csId(upload.bytes) : circuitId(upload.bytes);
}

/** An assembly's values, as a witness file. */
export function witnessIn(assembly: InputFile): InputFile {
  if (assembly.readsOnce) throw malformed('An assembly is read twice for this, so give it as a file and not a pipe.');
  async function* read(): AsyncGenerator<Uint8Array> {
    const { bytes } = await inflate({ bytes: assembly.read() });
    for await (const event of readPlka(bytes, { expect: ['assembly'] })) {
      if (event.type === 'header' || event.tag !== 'VALS') continue;
      yield event.type === 'data' ? event.bytes : Buffer.concat([fileHeader(1), sectionHeader('VALS', event.length)]);
    }
  }
  return { role: 'witness', read };
}
