import { createCipheriv } from 'node:crypto';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import t from 'tap';
import { checksumOfFile, sealJson, unsealJson, verified } from '../../dist/storage/checksum.js';
import { combine } from '../../dist/util/crc32.js';
import { readChunks, writeChunks } from '../../dist/util/files.js';
import { temporaryDirectory } from '../support/services.js';

const bytes = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc((21 << 20) + 5));

t.test('the sums of two pieces give the sum of the whole', async (t) => {
  const wrong = [];
  for (let round = 0; round < 200; round++) {
    const [cut, rest] = [bytes[round] ** 2, round && bytes.readUInt16LE(1000 + round)];
    const [first, second] = [bytes.subarray(0, cut), bytes.subarray(cut, cut + rest)];
    if (combine(crc32(first), crc32(second), rest) !== crc32(bytes.subarray(0, cut + rest))) wrong.push(round);
  }
  t.same(wrong, []);
});

t.test('a damaged blob never reaches its end', async (t) => {
  for (const size of [0, 100, bytes.length]) {
    const path = join(temporaryDirectory(), 'blob');
    const whole = bytes.subarray(0, size);
    await writeChunks(path, whole);
    const checksum = await checksumOfFile(path);
    t.equal(checksum, crc32(whole));
    let chunks;
    const read = async (expected = { size, checksum }) => {
      chunks = [];
      for await (const chunk of verified(readChunks(path), expected, () => new Error('damaged'))) chunks.push(chunk);
      return Buffer.concat(chunks);
    };
    t.ok(whole.equals(await read()));
    t.ok(whole.equals(await read({ size })), 'one with no checksum opens');
    await t.rejects(read({ size: size - 1 }), /damaged/);
    if (size === 0) continue;
    writeFileSync(path, Buffer.from([whole[0] ^ 1]), { flag: 'r+' });
    await t.rejects(read(), /damaged/);
    t.ok(Buffer.concat(chunks).length < size);
    truncateSync(path, size - 1);
    await t.rejects(read({ size }), /damaged/);
  }
});

t.test('a sealed record gives its own values or none, whichever bit flips and wherever it is cut', async (t) => {
  const record = { format: 1, name: 'é', sizes: [10, 20] };
  const sealed = sealJson(record);
  t.strictSame(unsealJson(sealed), record);
  const wrong = [];
  for (let bit = 0; bit < 8 * sealed.length; bit++) {
    const flipped = Buffer.from(sealed);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    const { format, name, sizes } = unsealJson(flipped) ?? record;
    if (JSON.stringify({ format, name, sizes }) !== JSON.stringify(record)) wrong.push(bit);
    if (unsealJson(sealed.subarray(0, bit >> 3))) wrong.push(-bit);
  }
  t.same(wrong, []);
  t.strictSame(unsealJson(Buffer.from(JSON.stringify(record))), record, 'no seal');
  const added = Buffer.from(JSON.stringify({ ...JSON.parse(sealed), more: {} }));
  t.strictSame(unsealJson(added), { ...record, more: {} }, 'a member added by a reader that knows no seals');
});
