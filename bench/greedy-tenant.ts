// A thread that asks the benchmark's own server for too much, in many ways at once, and counts the answers.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import { R } from '#dist/bn254/fr.js';
import { CircuitBuilder } from '#dist/formats/plka/builder.js';
import { encodeHead, fileHeader, padding, sectionHeader } from '#dist/formats/plka/writer.js';

export interface GreedyOptions {
  readonly url: string;
  readonly key: string;
  /** The route that proves its stored circuit, and the path of a witness. */
  readonly route: string;
  readonly witness: string;
}

/** By what was tried, how many times it got each status, or `left` if the client went first. */
export type Tally = Record<string, Record<string, number>>;

interface Attempt {
  readonly path: string;
  readonly method?: string;
  readonly body?: Uint8Array;
  readonly headers?: Record<string, string>;
  /** Bytes that are declared, and then sent one a second. */
  readonly trickled?: number;
  readonly pipelined?: number;
  readonly leaveAfterMs?: number;
}

const PAUSE_MS = 200;
const { url, key, route, witness: witnessPath } = workerData as GreedyOptions;
const witness = readFileSync(witnessPath);
const tally: Tally = {};

/** Gives the status. A stream is held until the server ends it. */
function attempt({
  path,
  method = 'POST',
  body = new Uint8Array(),
  headers,
  trickled = 0,
  pipelined = 1,
  leaveAfterMs,
}: Attempt): Promise<string> {
  const fields = { host: 'bench', 'x-api-key': key, 'content-length': body.length + trickled, ...headers };
  const head = `${method} ${path} HTTP/1.1\r\n${Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('')}\r\n`;
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  for (let i = 0; i < pipelined; i++) for (const piece of [head, body]) socket.write(piece);
  const drip = trickled ? setInterval(() => socket.write('\0'), 1000) : undefined;
  if (leaveAfterMs) setTimeout(() => socket.destroy(), leaveAfterMs);
  let status = 'left';
  socket.once('data', (chunk: Buffer) => {
    status = chunk.toString('latin1', 9, 12);
    if (!chunk.includes('text/event-stream')) socket.destroy();
  });
  return new Promise((resolve) =>
    socket.on('error', () => {}).on('close', () => resolve((clearInterval(drip), status))),
  );
}

function repeat(name: string, lanes: number, what: Attempt, pauseMs = PAUSE_MS): void {
  const counts: Tally[string] = (tally[name] = {});
  const lane = async (): Promise<never> => {
    for (;;) {
      const status = await attempt(what);
      counts[status] = (counts[status] ?? 0) + 1;
      await sleep(pauseMs * (0.5 + Math.random()));
    }
  };
  for (let i = 0; i < lanes; i++) void lane();
}

function form(parts: Record<string, Uint8Array>, end = '--b--\r\n'): Pick<Attempt, 'body' | 'headers'> {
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

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

/** A header that declares 2^24 outputs, and no constraints. */
function wideR1cs(): Buffer {
  const prime = Buffer.from(R.toString(16), 'hex').reverse();
  const header = Buffer.concat([words(32), prime, words(2 ** 24 + 1, 2 ** 24, 0, 0, 0, 0, 0)]);
  return Buffer.concat([Buffer.from('r1cs'), words(1, 2, 1, header.length, 0), header, words(2, 0, 0)]);
}

function circuitOf(logN: number, inputs: number): CircuitBuilder {
  const builder = new CircuitBuilder({ logN });
  for (let i = 0; i < inputs; i++) builder.input(i);
  return builder;
}

async function call<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url + path, { ...init, headers: { 'x-api-key': key, prefer: 'respond-async' } });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as T;
}

const { limits } = await call<{ limits: { witnessBytes: number } }>('/v1/info');
const allMemory = 32 * Math.floor(Math.min(limits.witnessBytes, 2 ** 34) / 32);
const zeros = gzipSync(Buffer.alloc(4 << 20));
const members = gzipSync(Buffer.concat(Array<Buffer>(100).fill(zeros)));
const head = encodeHead({ logN: 3, rows: 1, inputs: 0, auxVariables: 1, mainGate: 'plain', rescue: false });
const start = [fileHeader(6), sectionHeader('HEAD', head.length), head, padding(head.length)];
const nested = gzipSync('['.repeat(16_000_000));
const emptySections = Buffer.concat([
  fileHeader(131_000),
  ...Array<Uint8Array>(131_000).fill(sectionHeader('skip', 0)),
]);
const [largeDomain, manyInputs, r1cs] = [circuitOf(21, 0).circuit(), circuitOf(15, 32_000).assembly(), wideR1cs()];

// With the last priority, the job stays queued for as long as the others keep coming.
const jobs = { path: `${route}?priority=1`, body: witness, headers: { prefer: 'respond-async' } };
await Promise.all(Array.from({ length: 20 }, () => attempt(jobs)));
const watched = await call<{ id: string }>(`${route}?priority=10`, { method: 'POST', body: witness });

repeat('jobs at priority 1', 1, jobs);
repeat('proofs', 2, { path: route, body: witness });
repeat('8 pipelined proofs, then leaving', 1, { path: route, body: witness, pipelined: 8, leaveAfterMs: 300 });
repeat('32,000 public inputs', 1, { path: '/v1/prove', body: manyInputs });
repeat('a setup of 2^21 rows, then leaving', 1, { path: '/v1/circuits', body: largeDomain, leaveAfterMs: 100 });
repeat('a COEF of 1 GiB', 1, {
  path: '/v1/circuits',
  body: Buffer.concat([
    gzipSync(Buffer.concat([...start, sectionHeader('COEF', 2 ** 30)])),
    ...Array<Buffer>(256).fill(zeros),
  ]),
});
repeat('an .r1cs of 2^24 outputs', 1, { path: '/v1/circuits', body: r1cs });
repeat('nested JSON', 2, { path: '/v1/verify', ...form({ vk: nested, proof: nested }) });
repeat('40 GiB gzipped twice, then leaving', 1, {
  path: '/v1/circuits',
  body: Buffer.concat([gzipSync(gzipSync('r1cs')), ...Array<Buffer>(100).fill(members)]),
  leaveAfterMs: 1000,
});
repeat('131,000 empty sections', 16, { path: '/v1/prove', body: emptySections });
repeat('a claim of all witness memory', 1, {
  path: '/v1/prove',
  ...form({ witness: Buffer.concat([fileHeader(1), sectionHeader('VALS', allMemory), Buffer.alloc(64)]) }, ''),
  trickled: allMemory + 100,
  leaveAfterMs: 5000,
});
// They leave now and then, or they would hold every slot, and nothing else would be tried.
repeat('trickling uploads', 64, { path: '/v1/prove', body: fileHeader(6), trickled: 1000, leaveAfterMs: 2000 }, 1000);
repeat('event streams', 3000, { path: `/v1/jobs/${watched.id}/events`, method: 'GET' }, 5000);

parentPort!.on('message', () => parentPort!.postMessage(tally)).postMessage('started');
