// Requests whose few bytes stand for much work or memory. Each takes its size, which may be past the server's limit.
import { gzipSync } from 'node:zlib';
import { R } from '#dist/bn254/fr.js';
import { CircuitBuilder } from '#dist/formats/plka/builder.js';
import { BLOCK_BYTES } from '#dist/formats/plka/layout.js';
import { encodeHead, fileHeader, padding, sectionHeader } from '#dist/formats/plka/writer.js';

export interface Post {
  readonly path: string;
  readonly body: Uint8Array;
  readonly headers?: Record<string, string>;
}

const MEMBER_BYTES = 4 << 20;

export function form(parts: Record<string, Uint8Array>, end = '--b--\r\n'): Omit<Post, 'path'> {
  const pieces = Object.entries(parts).flatMap(([name, bytes]) => [
    Buffer.from(`--b\r\ncontent-disposition: form-data; name="${name}"\r\n\r\n`),
    bytes,
    Buffer.from('\r\n'),
  ]);
  return {
    body: Buffer.concat([...pieces, Buffer.from(end)]),
    headers: { 'content-type': 'multipart/form-data; boundary=b' },
  };
}

const registration = (...pieces: Uint8Array[]): Post => ({ path: '/v1/circuits', body: Buffer.concat(pieces) });

/** `bytes` is a multiple of 4 MiB. */
const gzippedZeros = (bytes: number): Buffer =>
  Buffer.concat(Array<Buffer>(bytes / MEMBER_BYTES).fill(gzipSync(Buffer.alloc(MEMBER_BYTES))));

function startOfCircuit(logN: number): Buffer {
  const head = encodeHead({ logN, rows: 1, inputs: 0, auxVariables: 1, mainGate: 'plain', rescue: false });
  return Buffer.concat([fileHeader(6), sectionHeader('HEAD', head.length), head, padding(head.length)]);
}

function circuitOf(logN: number, inputs: number): CircuitBuilder {
  const builder = new CircuitBuilder({ logN });
  for (let i = 0; i < inputs; i++) builder.input(i);
  return builder;
}

/** A small assembly with `count` more sections, to be put after it. */
function assemblyBefore(count: number): Buffer {
  const file = Buffer.from(circuitOf(3, 1).assembly());
  return Buffer.concat([fileHeader(file.readUInt32LE(8) + count), file.subarray(BLOCK_BYTES)]);
}

export const emptyCircuit = (logN: number): Post => registration(circuitOf(logN, 0).circuit());

export const publicInputs = (count: number): Post => ({
  path: '/v1/prove',
  body: circuitOf(Math.ceil(Math.log2(count + 1)), count).assembly(),
});

export const coefficients = (bytes: number): Post =>
  registration(gzipSync(Buffer.concat([startOfCircuit(3), sectionHeader('COEF', bytes)])), gzippedZeros(bytes));

export const emptySections = (count: number): Post => ({
  path: '/v1/prove',
  body: Buffer.concat([assemblyBefore(count), ...Array<Uint8Array>(count).fill(sectionHeader('skip', 0))]),
});

/** A section that readers skip. */
export const gzippedFiller = (bytes: number): Post => ({
  path: '/v1/prove',
  body: Buffer.concat([
    gzipSync(Buffer.concat([assemblyBefore(1), sectionHeader('skip', bytes)])),
    gzippedZeros(bytes),
  ]),
});

/** Zeros that begin like an `.r1cs` file, which is kept on disk until it is whole. `bytes` is a multiple of 400 MiB. */
export function gzippedTwice(bytes: number): Post {
  const part = 100 * MEMBER_BYTES;
  return registration(gzipSync(gzipSync('r1cs')), ...Array<Buffer>(bytes / part).fill(gzipSync(gzippedZeros(part))));
}

export const valuesClaim = (bytes: number): Buffer =>
  Buffer.concat([fileHeader(1), sectionHeader('VALS', bytes), Buffer.alloc(64)]);

/** A header that declares them, no constraints, and a byte of filler for each. `count` is a multiple of 2^22. */
export function r1csOutputs(count: number): Post {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const prime = Buffer.from(R.toString(16), 'hex').reverse();
  const header = Buffer.concat([words(32), prime, words(count + 1, count, 0, 0, 0, 0, 0)]);
  const start = [Buffer.from('r1cs'), words(1, 3, 1, header.length, 0), header, words(2, 0, 0), words(9, count, 0)];
  return registration(gzipSync(Buffer.concat(start)), gzippedZeros(count));
}

/** As both the key and the proof. */
export function toVerify(json: string): Post {
  const file = gzipSync(json);
  return { path: '/v1/verify', ...form({ vk: file, proof: file }) };
}
