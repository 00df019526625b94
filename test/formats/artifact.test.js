import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import t from 'tap';
import { loadArtifact, saveArtifact } from '#dist/formats/artifact.js';
import { CHUNK_BYTES } from '#dist/util/chunk-pool.js';
import { readChunks } from '#dist/util/files.js';

const ID = { name: 'large', version: 1, origin: 'test' };
const HEADER_BYTES = 40;

async function stored(t, payload) {
  const path = join(t.testdir(), 'artifact');
  const store = { read: async () => readChunks(path), write: (_name, bytes) => writeFile(path, bytes) };
  await saveArtifact(store, ID, { byteLength: payload.length, chunks: () => Readable.from([payload]) });
  const load = () =>
    loadArtifact(store, ID, async (pieces) => {
      const copies = [];
      for await (const piece of pieces) copies.push(Buffer.from(piece));
      return Buffer.concat(copies);
    });
  return { path, load };
}

// The checksum lies inside the last chunk, across two chunks, and in a chunk of its own.
for (const spare of [100, 2, 0]) {
  t.test(`a payload that ends ${spare} bytes before a chunk does is read whole, or found damaged`, async (t) => {
    const payload = randomBytes(3 * CHUNK_BYTES - HEADER_BYTES - spare);
    const { path, load } = await stored(t, payload);
    t.ok(payload.equals(await load()));
    const whole = await readFile(path);
    const places = { length: 32, 'top of the length': 39, first: HEADER_BYTES, middle: CHUNK_BYTES + 7 };
    for (const [name, at] of Object.entries({ ...places, last: whole.length - 5, checksum: whole.length - 1 })) {
      await writeFile(path, Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1));
      await t.rejects(load(), /stored large is damaged/, name);
    }
    await writeFile(path, whole.subarray(0, -1));
    await t.rejects(load(), /stored large is damaged/, 'cut short');
  });
}
