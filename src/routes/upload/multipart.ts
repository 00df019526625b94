// multipart/form-data, pulled by its reader: a part's bytes are views of the socket's chunks, and none is read ahead.
import { malformed } from '../../errors.js';
import type { ByteSource } from '../../formats/types.js';
import { CutShort } from '../../service/intake/upload.js';

const CR = 13;
const EMPTY = Buffer.alloc(0);
const HEADERS_END = Buffer.from('\r\n\r\n');
/** For the preamble, and for the headers of one part. */
const TEXT_BYTES = 16_384;

/** Where a marker may be starting in the last bytes, to end in the next chunk; else the length. */
function partialMatch(bytes: Buffer, marker: Buffer): number {
  for (let at = Math.max(0, bytes.length - marker.length + 1); at < bytes.length; at++) {
    if (bytes[at] === CR && marker.compare(bytes, at, bytes.length, 0, bytes.length - at) === 0) return at;
  }
  return bytes.length;
}

class Scanner {
  /** The first delimiter may lack the line break that the others start with. */
  #unread: Buffer = Buffer.from('\r\n');

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  /** The bytes up to `marker`, which starts with CR and is passed over. */
  async *until(marker: Buffer): AsyncGenerator<Buffer> {
    for (;;) {
      const bytes = this.#unread;
      const found = bytes.indexOf(marker);
      const end = found < 0 ? partialMatch(bytes, marker) : found;
      this.#unread = found < 0 ? bytes.subarray(end) : bytes.subarray(end + marker.length);
      if (end > 0) yield bytes.subarray(0, end);
      if (found >= 0) return;
      await this.#fill();
    }
  }

  /** The same as text, or undefined if the marker is not near. */
  async textUntil(marker: Buffer): Promise<string | undefined> {
    let text = '';
    for await (const bytes of this.until(marker)) {
      if (text.length + bytes.length > TEXT_BYTES) return undefined;
      text += bytes.toString('latin1');
    }
    return text;
  }

  async startsWith(text: string): Promise<boolean> {
    while (this.#unread.length < text.length) await this.#fill();
    return this.#unread.toString('latin1', 0, text.length) === text;
  }

  async drain(): Promise<void> {
    this.#unread = EMPTY;
    while (!(await this.chunks.next()).done);
  }

  async #fill(): Promise<void> {
    const next = await this.chunks.next();
    if (next.done) throw new CutShort('The multipart form');
    const { buffer, byteOffset, length } = next.value;
    const chunk = Buffer.from(buffer, byteOffset, length);
    this.#unread = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
  }
}

/** The value of `name=` in a header, quoted or not. */
function parameter(header: string, name: string): string | undefined {
  for (const [, key, quoted, bare] of header.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g)) {
    if (key.toLowerCase() === name) return quoted ?? bare;
  }
  return undefined;
}

export const isMultipart = (contentType = ''): boolean => /^\s*multipart\/form-data/i.test(contentType);

async function skipPreamble(scanner: Scanner, delimiter: Buffer): Promise<void> {
  const preamble = await scanner.textUntil(delimiter).catch((error: unknown) => {
    if (!(error instanceof CutShort)) throw error;
  });
  if (preamble !== undefined) return;
  throw malformed(
    'The body does not start with the boundary that its multipart Content-Type names. ' +
      'Let the HTTP library set that header, or send one file as application/octet-stream.',
  );
}

/** The parts in order. Each must be read to its end before the next is asked for. */
export async function* readParts(
  source: ByteSource,
  contentType: string,
): AsyncGenerator<{ name: string; bytes: ByteSource }> {
  const boundary = parameter(contentType, 'boundary');
  if (!boundary) {
    throw malformed('The multipart Content-Type names no boundary. Let the HTTP library set that header itself.');
  }
  const delimiter = Buffer.from(`\r\n--${boundary}`, 'latin1');
  const chunks = source[Symbol.asyncIterator]();
  const scanner = new Scanner(chunks);
  try {
    await skipPreamble(scanner, delimiter);
    while (!(await scanner.startsWith('--'))) {
      const disposition = /\r\ncontent-disposition:(.*)/i.exec((await scanner.textUntil(HEADERS_END)) ?? '');
      const name = parameter(disposition?.[1] ?? '', 'name');
      if (name === undefined)
        throw malformed('A part of the form has no name. Give each a Content-Disposition with one.');
      yield { name, bytes: scanner.until(delimiter) };
    }
    await scanner.drain();
  } finally {
    await chunks.return?.();
  }
}
