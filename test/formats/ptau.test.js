import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readLE } from '../../dist/bn254/bytes.js';
import { fromMontgomery, G1_GENERATOR, pairingsEqual } from '../../dist/bn254/curve.js';
import { indexSections } from '../../dist/formats/circom/container.js';
import { openSrsFile } from '../../dist/formats/srs.js';
import { makePtau } from '../support/circom.js';
import { container, inMemory, littleEndian, u32 } from '../support/r1cs.js';

t.setTimeout(600_000);
const prepared = await makePtau(5, { prepared: true });
const bytes = readFileSync(prepared);
const index = await indexSections({ magic: 'ptau', latestVersion: 1 }, inMemory(bytes));
const sections = new Map(
  [...index].map(([type, { offset, length }]) => [type, bytes.subarray(offset, offset + length)]),
);
const path = join(t.testdir(), 'file.ptau');

async function open(content) {
  writeFileSync(path, content);
  const srs = await openSrsFile(path);
  t.teardown(() => srs.close());
  return srs;
}

async function pointAt(srs, i) {
  const point = new Uint8Array(64);
  await srs.readPoints(i, point);
  return { x: fromMontgomery(readLE(point)), y: fromMontgomery(readLE(point, 32)) };
}

t.test('the points are the powers of one τ, prepared for phase 2 or not', async (t) => {
  t.ok(sections.has(12), 'snarkjs prepared it');
  const unprepared = [...sections].filter(([type]) => type <= 7);
  for (const list of [[...sections], unprepared, unprepared.toReversed()]) {
    const srs = await open(container('ptau', 1, list));
    t.match(srs, { points: 63, encoding: 'montgomery' });
    t.same(await pointAt(srs, 0), G1_GENERATOR);
    t.ok(pairingsEqual(await pointAt(srs, 62), srs.g2[0], await pointAt(srs, 61), srs.g2[1]));
    await t.rejects(pointAt(srs, 63), RangeError);
  }
});

t.test('a ceremony of power 25 is opened without being read', async (t) => {
  // A sparse file of 8 GiB: the header, the G2 section, then the G1 section, each with only its first points.
  const header = Buffer.concat([sections.get(1).subarray(0, 36), u32(25), u32(28)]);
  const lengths = { 3: 128 * 2 ** 25, 2: 64 * (2 ** 26 - 1) };
  const start = container('ptau', 1, [[1, header]]).fill(3, 8, 9);
  writeFileSync(path, start);
  let size = start.length;
  for (const type of [3, 2]) {
    writeFileSync(path, Buffer.concat([u32(type), littleEndian(lengths[type], 8), sections.get(type)]), { flag: 'a' });
    truncateSync(path, (size += 12 + lengths[type]));
  }
  const srs = await openSrsFile(path);
  t.teardown(() => srs.close());
  t.equal(srs.points, 2 ** 26 - 1);
  t.ok(pairingsEqual(await pointAt(srs, 1), srs.g2[0], G1_GENERATOR, srs.g2[1]));
});

t.test('refusals name the file and the cause', async (t) => {
  const edited = (type, edit) =>
    container('ptau', 1, [...new Map(sections).set(type, edit(Buffer.from(sections.get(type))))]);
  const cases = [
    [bytes.subarray(0, 3000), /ends inside section 2.*cut short/],
    [edited(1, (header) => header.fill(7, 4, 5)), /another curve/],
    [edited(1, (header) => header.fill(255, 36, 40)), /claims power 4294967295/],
    [edited(2, (points) => points.fill(0, 0, 64)), /generators/],
    [edited(3, (points) => points.fill(1, 130, 131).fill(2, 131, 132)), /not in the group/],
    [edited(3, (points) => points.copyWithin(128, 0, 128)), /τ is 1.*powersoftau contribute/],
  ];
  for (const [content, message] of cases) {
    await t.rejects(open(content), { code: 'srs-invalid', facts: { path }, message }, String(message));
  }
});
