// Checks of blinded proofs on any back end. They need no test runner, and throw on a failure.
import assert from 'node:assert/strict';
import { circuitFromBytes, witnessFromBytes } from './in-memory.js';
import { Engine } from '../../dist/engine/engine.js';
import { CircuitBuilder } from '../../dist/formats/plka/builder.js';
import { parseKey } from '../../dist/systems/plonk/keys.js';
import { encodeProof } from '../../dist/systems/plonk/proofs.js';
import { verdictOn } from '../../dist/systems/any.js';
import { vectorFile } from './fixtures.js';

/** In the order that they are made. */
export const commitmentsOf = ({ wires, lookup, copyProduct, quotient, opening, openingNext }) => [
  ...wires,
  ...(lookup ? [lookup.sorted, copyProduct, lookup.product] : [copyProduct]),
  ...quotient,
  opening,
  openingNext,
];

/** An assembly of 8 rows, fewer than the coefficients that blinding adds to the quotient. */
export function smallestAssembly({ rescue, lookup }) {
  const builder = new CircuitBuilder();
  const [x, square, fourth] = [2, 4, 16].map((value) => builder.variable(value));
  const fifth = builder.input(32);
  builder.gate({ a: x, b: fourth, c: fifth }, { ab: 1, c: -1 });
  builder.gate({ a: x, b: fifth, c: fourth }, { ac: 1, b: -1 });
  if (rescue) builder.rescue({ a: x, b: square, c: fourth, d: fifth });
  if (lookup) builder.lookup(builder.table(1, [[2, 4, 16]]), { a: x, b: square, c: fourth });
  return builder.assembly();
}

export async function proveFiles(engine, circuit, witnessFile, options) {
  const witness = await witnessFromBytes(engine, witnessFile);
  try {
    return await engine.prove(await circuitFromBytes(circuit), witness, options);
  } finally {
    witness.free();
  }
}

async function proveBlinded(engine, name) {
  const files = ['circuit.plka', 'witness.plka'].map((file) => vectorFile(name, file));
  const { proof } = await proveFiles(engine, ...files, { zk: true });
  // So the next proof is over Lagrange bases, if the engine makes them.
  await engine.provers.kzg.maker.settled();
  return proof;
}

export async function onEngine(options, work) {
  const engine = await Engine.open({ srs: 'dev', ...options });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

/**
 * For each vector, on an engine with these options: two blinded proofs pass under the reference key and differ in every
 * commitment, and masks of zero give the reference proof.
 */
export async function checkBlinding(names, options) {
  const pairs = new Map();
  await onEngine(options, async (engine) => {
    for (const name of names) pairs.set(name, [await proveBlinded(engine, name), await proveBlinded(engine, name)]);
  });
  for (const [name, pair] of pairs) {
    const key = parseKey(vectorFile(name, 'vk.bin'));
    for (const proof of pair) assert.ok(verdictOn(key, proof).valid, `${name}: a blinded proof is refused`);
    const [one, other] = pair.map(commitmentsOf);
    one.forEach((point, i) => assert.notDeepEqual(point, other[i], `${name}: commitment ${i} is the same twice`));
  }
  await onEngine({ ...options, drawMask: () => 0n }, async (engine) => {
    for (const name of names) {
      const bytes = encodeProof(await proveBlinded(engine, name));
      assert.ok(vectorFile(name, 'proof.bin').equals(bytes), `${name}: masks of zero do not give the reference`);
    }
  });
}
