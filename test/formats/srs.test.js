import { open, readdir, readFile, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { G1_GENERATOR, g1Combine, G2_GENERATOR, g2Multiply, Q } from '../../dist/bn254/curve.js';
import { parseKey } from '../../dist/systems/plonk/keys.js';
import { describeBytes, sniff } from '../../dist/formats/sniff.js';
import { openSrsFile, trimSrs } from '../../dist/formats/srs.js';
import { needsRealData, realPath, vectorFile } from '../support/fixtures.js';
import { seeded } from '../support/seeded.js';

const directory = t.testdir();
const random = seeded('srs');

const bigEndian = (value, size = 32) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');
const littleEndian = (value, size) => bigEndian(value, size).reverse();
const g1 = [0n, 1n, 2n, 3n, 4n].map((i) => g1Combine([[7n ** i, G1_GENERATOR]]));
const g2 = [G2_GENERATOR, g2Multiply(G2_GENERATOR, 7n)];
const g1Bytes = (points) => Buffer.concat(points.flatMap(({ x, y }) => [bigEndian(x), bigEndian(y)]));
const g2List = Buffer.concat([
  bigEndian(2, 8),
  ...g2.flatMap(({ x, y }) => [x.c1, x.c0, y.c1, y.c0].map((c) => bigEndian(c))),
]);
const keyFile = (points, count = points.length) => Buffer.concat([bigEndian(count, 8), g1Bytes(points), g2List]);

let files = 0;
async function saved(bytes) {
  const path = join(directory, `${files++}.key`);
  await writeFile(path, bytes);
  return path;
}

async function opened(t, path) {
  const file = await openSrsFile(path);
  t.teardown(() => file.close());
  return file;
}

t.test('a .key file gives its points', async (t) => {
  const file = await opened(t, await saved(keyFile(g1)));
  t.hasStrict(file, { points: 5, encoding: 'big-endian', g2 });
  const target = Buffer.alloc(128);
  await file.readPoints(3, target);
  t.same(target, g1Bytes(g1.slice(3)));
  await t.rejects(file.readPoints(4, target), RangeError);
  await truncate(file.path, 300);
  await t.rejects(file.readPoints(3, target), { code: 'srs-invalid', message: /cut short after it was opened/ });
});

t.test('points past 4 GiB are found', async (t) => {
  const points = 2 ** 26 + 2;
  const path = await saved(keyFile(g1, points));
  const sparse = await open(path, 'r+');
  await sparse.write(Buffer.concat([g1Bytes([g1[4]]), g2List]), { position: 8 + 64 * (points - 1) });
  await sparse.close();
  const target = Buffer.alloc(64);
  await (await opened(t, path)).readPoints(points - 1, target);
  t.same(target, g1Bytes([g1[4]]));
});

t.test('a wrong file is refused with its path and what it seems to be', async (t) => {
  const good = keyFile(g1);
  const cases = [
    [join(directory, 'missing.key'), /does not exist/],
    [directory, /is a directory/],
    [await saved(''), /an empty file/],
    [await saved(vectorFile('full', 'vk.bin')), /seems to be a verification key/],
    [await saved('<!DOCTYPE html><title>404</title>'), /HTML/],
    [await saved(keyFile(g1.slice(1))), /Lagrange form/],
    [await saved(good.subarray(0, -1)), /cut short/],
    [await saved(keyFile(g1, 2n ** 63n)), /cut short: its 9223372036854775808 points/],
    [await saved(keyFile(g1, 4)), /do not add up/],
    [await saved(Buffer.concat([good, Buffer.alloc(1)])), /do not add up/],
    [await saved(Buffer.concat([good.subarray(0, -4), Buffer.alloc(4)])), /G2 point 1/],
  ];
  for (const [path, message] of cases) {
    const error = await t.rejects(openSrsFile(path), { code: 'srs-invalid', message }, message.source);
    t.ok(error.message.includes(path));
  }
});

t.test('trimming writes a whole .key file or nothing', async (t) => {
  const file = await opened(t, await saved(keyFile(g1)));
  const folder = t.testdir();
  const out = join(folder, 'out.key');
  await trimSrs(file, 3, out);
  t.same(await readFile(out), keyFile(g1.slice(0, 3)));

  await t.rejects(trimSrs(file, 6, out), { code: 'srs-too-small', message: /6 points.*has 5/ });
  await t.rejects(trimSrs(file, 0, out), /1 or more/);
  await t.rejects(trimSrs(file, 3, file.path), /in place/);
  await truncate(file.path, 100);
  await t.rejects(trimSrs(file, 5, out), /cut short/);
  t.strictSame(await readdir(folder), ['out.key']);
  t.same(await readFile(out), keyFile(g1.slice(0, 3)), 'the earlier file is kept');
});

t.test('a .ptau file is told by its bytes, and trims to a .key file', async (t) => {
  const u32 = (value) => littleEndian(value, 4);
  const montgomery = (coordinates) => coordinates.map((c) => littleEndian((c << 256n) % Q));
  const section = (type, parts) => [u32(type), littleEndian(Buffer.concat(parts).length, 8), ...parts];
  const ptau = Buffer.concat([
    Buffer.from('ptau'),
    u32(1),
    u32(3),
    ...section(1, [u32(32), littleEndian(Q), u32(1), u32(1)]),
    ...section(2, montgomery(g1.slice(0, 3).flatMap(({ x, y }) => [x, y]))),
    ...section(3, montgomery(g2.flatMap(({ x, y }) => [x.c0, x.c1, y.c0, y.c1]))),
  ]);
  const out = join(directory, 'from-ptau.key');
  await trimSrs(await opened(t, await saved(ptau)), 2, out);
  t.same(await readFile(out), keyFile(g1.slice(0, 2)));
});

t.test('trimming a file to its own size copies it', async (t) => {
  const bytes = keyFile(Array.from({ length: 8 }, (_, i) => g1Combine([[7n ** BigInt(i), G1_GENERATOR]])));
  const out = join(directory, 'whole.key');
  await trimSrs(await opened(t, await saved(bytes)), 8, out);
  t.same(await readFile(out), bytes);
});

t.test("Ignition's points", needsRealData, async (t) => {
  const file = await opened(t, realPath('ignition/ignition-15.key'));
  t.strictSame(file.g2, parseKey(vectorFile('ignition', 'vk.bin')).g2);
  const out = join(directory, 'ignition.key');
  await trimSrs(file, 2 ** 15, out);
  t.ok((await readFile(out)).equals(await readFile(file.path)));
});

t.test('files are told from their first bytes', async (t) => {
  const cases = [
    ['plka-circuit', vectorFile('full', 'assembly.plka')],
    ['plka-witness', vectorFile('full', 'witness.plka')],
    ['key', vectorFile('no-inputs', 'vk.bin')],
    ['proof', vectorFile('no-inputs', 'proof.bin')],
    ['proof', vectorFile('four-tables', 'proof.bin')],
    ['key-json', vectorFile('full', 'vk.json')],
    ['proof-json', vectorFile('full', 'proof.json')],
    ['srs', keyFile(g1.slice(0, 3))],
    ['gzip', gzipSync('')],
    ...['ptau', 'r1cs', 'wtns', 'zkey'].map((magic) => [magic, `${magic}\x01\0\0\0`]),
    ['git-lfs', 'version https://git-lfs.github.com/spec/v1\n'],
    ['html', '\n<?xml version="1.0"?><Error>'],
    ['multipart', '--x\r\nContent-Disposition: form-data'],
    ['json', '\ufeff ["1"]'],
    ['text', 'circuit.plka'],
    ['unknown', Buffer.alloc(600)],
    ['unknown', random.bytes(600)],
  ];
  for (const [kind, content] of cases) {
    const bytes = Buffer.from(content);
    t.equal(sniff(bytes), kind);
    t.ok(Array.from({ length: 200 }, (_, length) => describeBytes(bytes.subarray(0, length))).every(Boolean));
  }
});

const montgomery = (...coordinates) => Buffer.concat(coordinates.map((c) => littleEndian((c << 256n) % Q, 32)));
const compactFile = (points, tail) =>
  Buffer.concat([bigEndian(points.length, 4), ...points.map(({ x, y }) => montgomery(x, y)), tail]);

t.test("ZKsync's compact file gives the points of the .key file", async (t) => {
  const whole = compactFile(g1, Buffer.concat(g2.map(({ x, y }) => montgomery(x.c0, x.c1, y.c0, y.c1))));
  const file = await opened(t, await saved(whole));
  t.hasStrict(file, { format: 'compact', points: 5, g2 });
  const trimmed = join(directory, 'from-compact.key');
  await trimSrs(file, 5, trimmed);
  t.same(await readFile(trimmed), keyFile(g1));
  await t.rejects(openSrsFile(await saved(whole.subarray(0, 300))), { message: /cut short: its 5 points take 324/ });
  await t.rejects(openSrsFile(await saved(compactFile(g1, Buffer.alloc(256)))), { message: /neither its own G2/ });
});

t.test("a compact file of Ignition's points needs no G2 points of its own", needsRealData, async (t) => {
  const key = await opened(t, realPath('ignition/ignition-15.key'));
  const bytes = Buffer.alloc(128);
  await key.readPoints(0, bytes);
  const word = (i) => BigInt(`0x${bytes.toString('hex', 32 * i, 32 * i + 32)}`);
  const points = [0, 2].map((i) => ({ x: word(i), y: word(i + 1) }));
  for (const tail of [Buffer.alloc(0), Buffer.alloc(256, 7)]) {
    t.strictSame((await opened(t, await saved(compactFile(points, tail)))).g2, key.g2);
  }
});
