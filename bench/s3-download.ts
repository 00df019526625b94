// node dist/bench/s3-download.js [MB]: a worker's read of a job's input, from a store that gives each connection 90 MB/s.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { crc32 } from 'node:zlib';
import { drain, verified } from '#dist/storage/checksum.js';
import { openStore } from '#dist/storage/index.js';

const BYTES_PER_MS = 90_000;
const PIECE = Buffer.alloc(256 << 10, 7);
const RUNS = 3;

function* piecesOf(length: number): Generator<Buffer> {
  for (let sent = 0; sent < length; sent += PIECE.length) yield PIECE.subarray(0, length - sent);
}

/** No piece leaves before its last byte is due. */
async function sendSlowly(response: ServerResponse, length: number): Promise<void> {
  let due = performance.now();
  for (const piece of piecesOf(length)) {
    due += piece.length / BYTES_PER_MS;
    while (performance.now() < due) await sleep(due - performance.now());
    response.write(piece);
  }
  response.end();
}

async function serve(size: number): Promise<void> {
  const server = createServer(({ method, headers }, response) => {
    const [from = 0, to = size - 1] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
    response.writeHead(headers.range ? 206 : 200, { 'content-length': to - from + 1, etag: '"1"' });
    if (method === 'HEAD') response.end();
    else void sendSlowly(response, to - from + 1);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  parentPort!.postMessage((server.address() as AddressInfo).port);
}

async function measure(size: number): Promise<void> {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  const server = new Worker(new URL(import.meta.url), { workerData: size });
  const [port] = (await once(server, 'message')) as [number];
  const dataDir = mkdtempSync(join(tmpdir(), 'plonkd-bench-'));
  const store = await openStore({ dataDir, s3Url: `http://bench:bench@127.0.0.1:${port}/bucket?region=us-east-1` });
  let checksum = 0;
  for (const piece of piecesOf(size)) checksum = crc32(piece, checksum);
  const time = async (name: string, read: () => Promise<void>): Promise<number> => {
    const started = performance.now();
    await read();
    const ms = performance.now() - started;
    console.log(`${name}: ${ms.toFixed(0)} ms, ${(size / ms / 1000).toFixed(0)} MB/s`);
    return ms;
  };
  const inOne = async (): Promise<void> => drain((await fetch(`http://127.0.0.1:${port}/bucket/witness`)).body!);
  const inRanges = async (): Promise<void> =>
    drain(verified(await store.read('witness'), { size, checksum }, () => new Error('wrong bytes')));
  try {
    const one = await time('one connection', inOne);
    const runs: number[] = [];
    while (runs.length < RUNS) runs.push(await time('the store, with the checksum', inRanges));
    console.log(`${(one / runs.sort((a, b) => a - b)[RUNS >> 1]).toFixed(1)} times as fast, by the median`);
  } finally {
    await Promise.all([store.close(), server.terminate()]);
    rmSync(dataDir, { recursive: true });
  }
}

await (isMainThread ? measure(1e6 * Number(process.argv[2] ?? 900)) : serve(workerData as number));
