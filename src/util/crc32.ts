// CRC-32 of large data on other threads. The event loop has a request's bytes to parse, and would take as long again.
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Piscina } from 'piscina';
import { mapAhead } from './ahead.js';
import { replaceChunk } from './chunk-pool.js';
import type { ByteSource } from './types.js';

/** Below this, the trip to a thread costs more than the sum. */
export const THREAD_BYTES = 1 << 20;
const THREADS = 8;
/** A reader takes a chunk in a fraction of the time that summing the chunk takes. */
const CHUNKS_AT_ONCE = 6;
const IDLE_MS = 60_000;
/** Polynomials are reflected, so the highest bit is 1 and the next is x. */
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8 = 1 << 23;

export interface Summed {
  readonly chunk: Uint8Array;
  readonly checksum: number;
}

function multiply(a: number, b: number): number {
  let product = 0;
  for (; a !== 0; a <<= 1) {
    if (a & (1 << 31)) product ^= b;
    b = (b >>> 1) ^ (b & 1 ? POLYNOMIAL : 0);
  }
  return product;
}

/** The CRC of two pieces joined, from that of each: the first is shifted past the second. */
export function combine(first: number, second: number, secondLength: number): number {
  for (let power = X_TO_THE_8, rest = secondLength; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2) first = multiply(first, power);
    power = multiply(power, power);
  }
  return (first ^ second) >>> 0;
}

let opening: Promise<Piscina> | undefined;

export function sumThreads(): Promise<Piscina> {
  const filename = new URL('./sum-thread.js', import.meta.url).href;
  return (opening ??= import('piscina').then(
    ({ Piscina }) => new Piscina({ filename, minThreads: 0, maxThreads: THREADS, idleTimeout: IDLE_MS, execArgv: [] }),
  ));
}

/** A large chunk that has its memory to itself is moved to a thread and back. Only the one returned can be used. */
async function sumChunk(chunk: Uint8Array): Promise<Summed> {
  const { buffer, length } = chunk;
  if (length < THREAD_BYTES || length !== buffer.byteLength) return { chunk, checksum: crc32(chunk) };
  // The reader first starts on the chunk that it has, so that sending this one does not hold it up.
  await setImmediate();
  const options = { name: 'sumBuffer', transferList: [buffer as ArrayBuffer] };
  const summed = (await (await sumThreads()).run(buffer, options)) as { buffer: ArrayBuffer; checksum: number };
  return { chunk: replaceChunk(chunk, summed.buffer), checksum: summed.checksum };
}

/** Each chunk, with the checksum of all the bytes up to its end. The source's chunks are taken over. */
export async function* withChecksums(source: ByteSource): AsyncGenerator<Summed> {
  let checksum = 0;
  for await (const { chunk, checksum: ofChunk } of mapAhead(source, CHUNKS_AT_ONCE, sumChunk)) {
    checksum = combine(checksum, ofChunk, chunk.length);
    yield { chunk, checksum };
  }
}

/** Starts as many threads as one reader uses. The threads end by themselves if no reader comes. */
export async function startSumThreads(): Promise<void> {
  await Promise.all(Array.from({ length: CHUNKS_AT_ONCE }, () => sumChunk(new Uint8Array(THREAD_BYTES))));
}
