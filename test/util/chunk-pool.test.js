import { createHash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import t from 'tap';
import { drain, verified } from '../../dist/storage/checksum.js';
import { CHUNK_BYTES, recycling } from '../../dist/util/chunk-pool.js';
import { readChunks } from '../../dist/util/files.js';

const bytes = randomBytes(16 * CHUNK_BYTES + 5);
const path = join(t.testdir({ file: bytes }), 'file');
const checked = () => verified(readChunks(path), { size: bytes.length, checksum: crc32(bytes) }, () => new Error());
const sha256 = () => createHash('sha256');

t.test('chunks that are used again have the right bytes, and those that a reader keeps stay so', async (t) => {
  const kept = [];
  const digest = async (source) => {
    const hash = sha256();
    for await (const chunk of recycling(source)) hash.update(chunk);
    return hash.digest('hex');
  };
  const keep = async () => {
    for await (const chunk of checked()) kept.push(chunk);
  };
  const [plain, summed] = await Promise.all([digest(readChunks(path)), digest(checked()), keep()]);
  t.same([plain, summed], Array(2).fill(sha256().update(bytes).digest('hex')));
  t.ok(Buffer.concat(kept).equals(bytes));
});

t.test('a file takes fewer buffers than it has chunks', async (t) => {
  const buffers = new Set();
  for await (const chunk of recycling(readChunks(path))) buffers.add(chunk);
  t.ok(buffers.size < 8);
});

t.test("a caller's own buffer is never used again", async (t) => {
  const own = Buffer.alloc(CHUNK_BYTES);
  await drain(recycling([own]));
  await drain(readChunks(path));
  t.ok(own.equals(Buffer.alloc(CHUNK_BYTES)));
});
