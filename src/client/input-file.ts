import { readPlka } from '../formats/plka/reader.js';
import { fileHeader, sectionHeader } from '../formats/plka/writer.js';
import { malformed } from '../util/errors.js';
import type { ByteSource } from '../util/types.js';
import { blobOf, chunksOf } from './blobs.js';
import { platform } from './platform.js';
import type { CallOptions, FileContent, FileRole, Input } from './types.js';

/** A file to send. */
export interface InputFile extends FileContent {
  readonly role: FileRole;
}

async function open(input: Input, what: string): Promise<FileContent> {
  if (input instanceof Uint8Array) return { size: input.length, read: () => chunksOf(input) };
  if (input instanceof Blob) return { size: input.size, read: () => chunksOf(input) };
  if (typeof input === 'string' || input instanceof URL) return platform.open(input, what);
  throw new TypeError(`Expected the ${what} as a path, a Uint8Array or a Blob, got ${typeof input}`);
}

export async function openInputFile(input: Input, role: FileRole): Promise<InputFile> {
  return { ...(await open(input, role)), role };
}

/** The whole of a file, inflated. */
export async function readWhole(input: Input, what: string): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await platform.inflate((await open(input, what)).read());
  return new Uint8Array(await (await blobOf(bytes)).arrayBuffer());
}

/** The file's bytes, with progress. */
export async function* reported(file: InputFile, type: 'hash' | 'upload', call: CallOptions): ByteSource {
  let bytes = 0;
  for await (const chunk of file.read()) {
    call.signal?.throwIfAborted();
    bytes += chunk.length;
    call.onProgress?.({ type, file: file.role, bytes, total: file.size });
    yield chunk;
  }
}

/** An assembly's values, as a witness file. */
export function witnessIn(assembly: InputFile): InputFile {
  if (assembly.readsOnce) throw malformed('An assembly is read twice for this, so give it as a file and not a pipe.');
  async function* read(): ByteSource {
    for await (const event of readPlka(await platform.inflate(assembly.read()), { expect: ['assembly'] })) {
      if (event.type === 'header' || event.tag !== 'VALS') continue;
      yield* event.type === 'data' ? [event.bytes] : [fileHeader(1), sectionHeader('VALS', event.length)];
    }
  }
  return { role: 'witness', read };
}
