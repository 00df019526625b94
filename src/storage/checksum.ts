// Finds damage to what is stored. A checksum is a CRC-32, which is no defence against someone who can write the store.
import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { mapAhead, spans, type Span } from '../util/ahead.js';
import { combine, sumThreads, THREAD_BYTES, withChecksums } from '../util/crc32.js';
import { PlonkdError } from '../util/errors.js';
import { failOnDisk } from '../util/files.js';
import type { ByteSource } from '../util/types.js';

const CODE = 'stored-damaged';
/** Few, so that a file or two leave threads for a reader. */
const SPANS_AT_ONCE = 3;
/** Short, so that a reader's chunks do not wait long behind a span. */
const SPAN_BYTES = 16 << 20;
const SEAL = /^,"crc32":"([0-9a-f]{8})"\}$/;
const SEAL_BYTES = ',"crc32":"00000000"}'.length;

/** `what` starts a sentence, as in "The job's stored witness", and `advice` is a whole sentence. */
export function damaged(what: string, advice: string): PlonkdError {
  return new PlonkdError('conflict', CODE, `${what} is damaged: the store no longer has what was written. ${advice}`);
}

export const isDamaged = (error: unknown): error is PlonkdError => error instanceof PlonkdError && error.code === CODE;

export async function checksumOfFile(path: string): Promise<number> {
  const { size } = await stat(path).catch(failOnDisk);
  if (size < THREAD_BYTES) return crc32(await readFile(path).catch(failOnDisk));
  const threads = await sumThreads();
  const sum = async (span: Span): Promise<[number, number]> => [
    (await threads.run({ path, ...span }, { name: 'sumSpan' }).catch(failOnDisk)) as number,
    span.length,
  ];
  let checksum = 0;
  for await (const [part, length] of mapAhead(spans(size, SPAN_BYTES), SPANS_AT_ONCE, sum)) {
    checksum = combine(checksum, part, length);
  }
  return checksum;
}

/** In hex. Like `checksumOfFile`, it leaves the event loop free. */
export async function sha256OfFile(path: string): Promise<string> {
  const { size: length } = await stat(path).catch(failOnDisk);
  if (length < THREAD_BYTES) return hash('sha256', await readFile(path).catch(failOnDisk));
  const threads = await sumThreads();
  return (await threads.run({ path, start: 0, length }, { name: 'sha256Span' }).catch(failOnDisk)) as string;
}

/**
 * A blob's bytes, or `onDamage()` in place of its last chunk. Earlier chunks may be damaged too, so a reader that
 * fails on them must `drain` the blob before it blames the content. The source's chunks are taken over.
 */
export async function* verified(
  source: ByteSource,
  expected: { readonly size: number; readonly checksum?: number },
  onDamage: () => Error,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  let checksum = 0;
  let last: Uint8Array | undefined;
  for await (const summed of withChecksums(source)) {
    size += summed.chunk.length;
    checksum = summed.checksum;
    if (size > expected.size) throw onDamage();
    if (size < expected.size) yield summed.chunk;
    else last ??= summed.chunk;
  }
  if (size !== expected.size || checksum !== (expected.checksum ?? checksum)) throw onDamage();
  if (last) yield last;
}

export async function drain(source: ByteSource): Promise<void> {
  for await (const _chunk of source);
}

/** The JSON of a record that is not empty, with a last member that holds the checksum of all before it. */
export function sealJson(record: object): Buffer {
  const body = JSON.stringify(record).slice(0, -1);
  return Buffer.from(`${body},"crc32":"${crc32(body).toString(16).padStart(8, '0')}"}`);
}

/** Undefined if the record is damaged. A stored record need not end in a seal, and then opens unchecked. */
export function unsealJson(bytes: Buffer): object | undefined {
  const seal = SEAL.exec(bytes.subarray(-SEAL_BYTES).toString('latin1'));
  if (seal && crc32(bytes.subarray(0, -SEAL_BYTES)) !== parseInt(seal[1], 16)) return undefined;
  let parsed: unknown;
  try {
    parsed = JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
  if (typeof parsed !== 'object' || parsed === null) return undefined;
  const { crc32: _seal, ...record } = parsed as { crc32?: string };
  return record;
}
