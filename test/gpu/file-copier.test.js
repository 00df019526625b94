import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { FileCopier } from '../../dist/gpu/file-copier.js';
import { HostBuffer } from '../../dist/gpu/host-buffer.js';
import { NativeLibrary } from '../../dist/gpu/library.js';
import { PAGE_BYTES, PagePool } from '../../dist/gpu/page-pool.js';
import { CHUNK_BYTES, takeChunk } from '../../dist/util/chunk-pool.js';

const CHUNKS = 12;

async function* numberedChunks() {
  for (let i = 0; i < CHUNKS; i++) yield takeChunk(CHUNK_BYTES).fill(i);
}

t.test('a buffer gets every piece in order, also while it moves to larger pages', async (t) => {
  const pool = new PagePool(await NativeLibrary.load('cpu'), 0);
  t.teardown(() => pool.close());
  const [buffer, copier, expected] = [new HostBuffer(pool), new FileCopier(), createHash('sha256')];
  for await (const chunk of copier.chunksOf(numberedChunks())) {
    expected.update(chunk);
    const cuts = [0, 1, 5000, 100_000, CHUNK_BYTES];
    for (let i = 1; i < cuts.length; i++)
      await copier.append(buffer, chunk.subarray(cuts[i - 1], cuts[i]), CHUNKS * CHUNK_BYTES);
  }
  await copier.finish();
  const actual = createHash('sha256').update(await buffer.toBytes());
  t.equal(actual.digest('hex'), expected.digest('hex'));
  buffer.free();
});

t.test('slow copies overlap, and their chunks are not used again meanwhile', async (t) => {
  const [copier, seen] = [new FileCopier(), []];
  let [underWay, most] = [0, 0];
  const slow = {
    footprint: PAGE_BYTES,
    async append(piece) {
      most = Math.max(most, ++underWay);
      await sleep(5);
      seen.push(piece[0]);
      underWay--;
    },
  };
  for await (const chunk of copier.chunksOf(numberedChunks())) await copier.append(slow, chunk, 0);
  await copier.finish();
  t.same(seen, [...Array(CHUNKS).keys()]);
  t.equal(most, 4);
});

t.test("a copy's failure is reported, and disposal waits for the others", async (t) => {
  const [copier, piece] = [new FileCopier(), new Uint8Array(1)];
  let ended = false;
  await copier.append({ footprint: PAGE_BYTES, append: () => Promise.reject(new Error('no memory')) }, piece, 0);
  await copier.append({ footprint: PAGE_BYTES, append: () => sleep(5).then(() => (ended = true)) }, piece, 0);
  await t.rejects(copier.finish(), /no memory/);
  await copier[Symbol.asyncDispose]();
  t.ok(ended);
});
