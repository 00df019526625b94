import { randomBytes } from 'node:crypto';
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
    [1, 1, 1, 2, 3, 4, 6, 9, 14, 21, 31, 32, 32, 32, 11],
    'a batch is at most about half of what the sink has counted',
  );
  t.ok(Buffer.concat(calls).equals(Buffer.concat(pieces)));
});

t.test("a part of a pool's chunk is copied before the chunk can be used again", async (t) => {
  const [chunk, { calls, witness }] = [takeChunk(CHUNK_BYTES), witnessOf(2 ** 18)];
  for (const value of [1, 2]) await witness.append(chunk.fill(value).subarray(0, 2 ** 17));
  t.ok(Buffer.concat(calls).equals(Buffer.alloc(2 ** 18, 1).fill(2, 2 ** 17)));
});
