// Each parser of users' files, with valid files to begin from. A target is made with a folder for scratch files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Q } from '../../dist/bn254/curve.js';
import { compile } from '../../dist/circom/compile.js';
import { readWires } from '../../dist/circom/witness.js';
import { circuitFromBytes, witnessFromBytes } from '../../dist/engine/from-bytes.js';
import { openEngine } from '../../dist/engine/index.js';
import { readR1cs } from '../../dist/formats/circom/r1cs.js';
import { readPlka } from '../../dist/formats/plka/reader.js';
import { openSrsFile } from '../../dist/formats/srs.js';
import * as any from '../../dist/systems/any.js';
import { toBatchProof } from '../support/bincode.js';
import { root, vectorFile } from '../support/fixtures.js';
import { ownSrs } from '../support/own-srs.js';
import { container, inMemory, jsonFile, littleEndian, R, u32, wtnsFile } from '../support/r1cs.js';

const files = (...paths) => paths.map((path) => vectorFile(...path.split(' ')));

async function* inChunks(bytes, random) {
  for (let at = 0, size; at < bytes.length; at += size) yield bytes.subarray(at, at + (size = 1 + random.below(2000)));
}

async function drain(source) {
  for await (const _piece of source);
}

const VALUES = [1n, 0n, 5n, R - 1n, 2n ** 200n];
const circomWitness = (...seeds) => ({
  seeds,
  parse: (bytes, random) => drain(readWires(bytes.subarray(0, 512), inChunks(bytes, random), VALUES.length)),
});

function srsFiles() {
  const { bytes, g2 } = ownSrs(3);
  const montgomery = (coordinates) => Buffer.concat(coordinates.map((c) => littleEndian((c << 256n) % Q, 32)));
  const g1 = montgomery(
    Array.from({ length: 6 }, (_, i) => BigInt(`0x${bytes.toString('hex', 8 + 32 * i, 40 + 32 * i)}`)),
  );
  const tail = montgomery(g2.flatMap(({ x, y }) => [x.c0, x.c1, y.c0, y.c1]));
  const header = Buffer.concat([u32(32), littleEndian(Q, 32), u32(1), u32(1)]);
  return [
    bytes,
    Buffer.concat([u32(3).reverse(), g1, tail]),
    container('ptau', 1, [
      [1, header],
      [2, g1],
      [3, tail],
    ]),
  ];
}

export const TARGETS = {
  plka: () => ({
    seeds: files('full assembly.plka', 'lookup circuit.plka', 'plain-main-only assembly.plka', 'full witness.plka'),
    parse: (bytes, random) =>
      drain(readPlka(inChunks(bytes, random), { totalBytes: random.pick([bytes.length, undefined]) })),
  }),

  /** The native code that validates a circuit's rows, and then trusts them. */
  async rows() {
    const engine = await openEngine({ backend: 'cpu', srs: 'dev', deviceMemory: 2 ** 24, hostCache: 0 });
    return {
      seeds: files(
        'full assembly.plka',
        'lookup assembly.plka',
        'plain-main-only assembly.plka',
        'rescue assembly.plka',
      ),
      async parse(bytes) {
        const [circuit, witness] = [await circuitFromBytes(bytes), await witnessFromBytes(engine, bytes)];
        await engine.check(circuit, witness).finally(() => witness.free());
      },
      close: () => engine.close(),
    };
  },

  r1cs: () => ({
    seeds: [readFileSync(join(root, 'test/fixtures/release-0.1.0/circuit.r1cs'))],
    parse: async (bytes) => compile(await readR1cs(inMemory(bytes))),
  }),

  wtns: () => circomWitness(wtnsFile(VALUES)),

  'witness-json': () => circomWitness(jsonFile(VALUES), Buffer.from(`\ufeff${jsonFile(VALUES).toString()}`, 'utf16le')),

  key: () => ({
    seeds: files('full vk.bin', 'main-only vk.bin', 'full vk.json'),
    parse: (bytes) => any.encodeKey(any.parseAnyKey(bytes)),
  }),

  proof() {
    const key = any.parseAnyKey(vectorFile('full', 'vk.bin'));
    const seeds = files('full proof.bin', 'main-only proof.bin', 'full proof.json');
    return {
      seeds: [...seeds, toBatchProof(String(seeds[2]))],
      parse: (bytes) => any.encodeProof(any.parseAnyProof(bytes, key)),
    };
  },

  srs: (folder) => ({
    seeds: srsFiles(),
    async parse(bytes) {
      writeFileSync(join(folder, 'srs'), bytes);
      const file = await openSrsFile(join(folder, 'srs'));
      await file.readPoints(file.points - 1, new Uint8Array(64)).finally(() => file.close());
    },
  }),
};
