import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { PlkaWitness } from '../../dist/inputs/witness.js';
import { CHUNK_BYTES, takeChunk } from '../../dist/util/chunk-pool.js';

function witnessOf(byteLength) {
  const calls = [];
  const sink = { append: async (...pieces) => void calls.push(Buffer.concat(pieces)), free() {} };
  return { calls, witness: new PlkaWitness(byteLength, sink) };
}

t.test("a fast upload's pieces reach the sink in batches, and all by the section's end", async (t) => {
  const pieces = Array.from({ length: 200 }, () => randomBytes(2 ** 16));
  const { calls, witness } = witnessOf(200 * 2 ** 16);
  for (const piece of pieces) await witness.append(piece);
  t.same(
    calls.map(({ length }) => length / 2 ** 16),
    [1, 1, 1, 2, 3, 4, 6, 9, 14, 21, 31, 47, 60],
    'a batch is at most about half of what the sink has counted',
  );
  t.ok(Buffer.concat(calls).equals(Buffer.concat(pieces)));
});

t.test("a part of a pool's chunk is copied before the chunk can be used again", async (t) => {
  const [chunk, { calls, witness }] = [takeChunk(CHUNK_BYTES), witnessOf(2 ** 18)];
  for (const value of [1, 2]) await witness.append(chunk.fill(value).subarray(0, 2 ** 17));
  t.ok(Buffer.concat(calls).equals(Buffer.alloc(2 ** 18, 1).fill(2, 2 ** 17)));
});

t.test('a batch gathers while the sink takes the one before, up to 4 MiB', async (t) => {
  const writes = [];
  const append = (...pieces) =>
    new Promise((resolve, reject) => writes.push({ count: pieces.length, resolve, reject }));
  const [witness, piece] = [new PlkaWitness(67 * 2 ** 16, { append, free() {} }), randomBytes(2 ** 16)];
  const waits = Array.from({ length: 65 }, () => witness.append(piece));
  t.equal(waits.findIndex(Boolean), 64, 'only a full batch holds the upload up');
  t.equal(writes.length, 1, 'the sink has one batch at a time');
  writes[0].resolve();
  await waits[64];
  t.equal(writes[1].count, 64, 'the next is handed over though no more arrives');
  await witness.append(piece);
  const last = witness.append(piece);
  writes[1].resolve();
  await setImmediate();
  writes[2].reject(new Error('no room'));
  await t.rejects(last, /no room/, "the section's last piece waits for every copy");
});

t.test("a batch's failure ends the upload at the next piece", async (t) => {
  const witness = new PlkaWitness(2 ** 20, { append: () => Promise.reject(new Error('no room')), free() {} });
  await witness.append(randomBytes(2 ** 16));
  await setImmediate();
  await t.rejects(witness.append(randomBytes(2 ** 16)), /no room/);
});
