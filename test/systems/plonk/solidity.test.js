import { readFileSync } from 'node:fs';
import t from 'tap';
import { Q } from '../../../dist/bn254/curve.js';
import { R } from '../../../dist/bn254/fr.js';
import { parseKey } from '../../../dist/systems/plonk/keys.js';
import { parseProof, proofToCalldata } from '../../../dist/systems/plonk/proofs.js';
import { generateVerifier } from '../../../dist/systems/plonk/solidity/index.js';
import { deployVerifier } from '../../support/evm.js';
import { devVectors, needsRealData, realPath, vectorFile } from '../../support/fixtures.js';

const CONTRACT_LIMIT = 24_576;

const keyOf = (name) => parseKey(vectorFile(name, 'vk.bin'));
const calldataOf = (file) => proofToCalldata(parseProof(file));

/** A call in this EVM is slow, so only these get every kind of change to every word. */
const THOROUGH = ['full', 'empty-d-column'];

/** The calldata with one word changed. Each word gets 1 added, which takes a point off the curve. */
function* changedCalldata(file, thorough) {
  const calldata = calldataOf(file);
  const [inputs, proof] = [calldata.inputs.map(BigInt), calldata.proof.map(BigInt)];
  const firstScalar = parseProof(file).lookup ? 22 : 18;
  for (const [i, input] of inputs.entries()) {
    yield [`input ${i} + 1`, { inputs: inputs.with(i, input + 1n), proof }];
    yield [`input ${i} + r`, { inputs: inputs.with(i, input + R), proof }];
  }
  for (const [i, word] of proof.entries()) {
    const isScalar = i >= firstScalar && i < proof.length - 4;
    const changed = (value) => ({ inputs, proof: proof.with(i, value) });
    yield [`word ${i} + 1`, changed(word + 1n)];
    if (thorough || i === firstScalar) yield [`word ${i} + its modulus`, changed(word + (isScalar ? R : Q))];
    // The opposite point is on the curve, so it gets as far as the equations.
    const isY = (i < firstScalar ? i : proof.length - i + 2) % 2 === 1;
    if (thorough && !isScalar && isY && word !== 0n) yield [`word ${i} negated`, changed(Q - word)];
  }
  yield ['an input more', { inputs: [...inputs, 0n], proof }];
  yield ['a word more', { inputs, proof: [...proof, 0n] }];
  yield ['a word less', { inputs, proof: proof.slice(0, -1) }];
  if (thorough) yield ['all zeros', { inputs, proof: proof.map(() => 0n) }];
}

async function checkVerifier(t, key, files) {
  const verifier = await deployVerifier(generateVerifier(key));
  for (const file of files) {
    const { accepted, gas } = await verifier.verify(calldataOf(file));
    t.ok(accepted, `accepted for ${gas} gas, by ${verifier.codeBytes} bytes of code`);
  }
  const accepted = [];
  for (const [change, calldata] of changedCalldata(files[0], THOROUGH.includes(t.name))) {
    if ((await verifier.verify(calldata)).accepted) accepted.push(change);
  }
  t.strictSame(accepted, [], 'no changed proof is accepted');
}

for (const name of [...devVectors, 'ignition']) {
  t.test(name, (t) => checkVerifier(t, keyOf(name), [vectorFile(name, 'proof.bin'), vectorFile(name, 'proof-2.bin')]));
}

t.test("ZKsync Era's key and proof", needsRealData, (t) => {
  const key = parseKey(readFileSync(realPath('era/snark_verification_scheduler_key.json')));
  return checkVerifier(t, key, [readFileSync(realPath('era/l1_batch_proof_1.bin'))]);
});

t.test("the largest circuit's verifier deploys and works under each of solc's pipelines", async (t) => {
  const source = generateVerifier(keyOf('bench/26'));
  for (const settings of [{}, { viaIR: true, optimizer: { enabled: true } }, { evmVersion: 'paris' }]) {
    const verifier = await deployVerifier(source, settings);
    t.ok(verifier.codeBytes <= CONTRACT_LIMIT, `${verifier.codeBytes} bytes under ${JSON.stringify(settings)}`);
    t.ok((await verifier.verify(calldataOf(vectorFile('bench/26', 'proof.bin')))).accepted);
  }
});

t.test('a proof of another circuit of the same shape and size is rejected', async (t) => {
  const key = keyOf('full');
  const other = { ...key, gateCoefficients: key.gateCoefficients.with(0, null) };
  const verifier = await deployVerifier(generateVerifier(other));
  t.notOk((await verifier.verify(calldataOf(vectorFile('full', 'proof.bin')))).accepted);
});

t.test('the source warns of the development SRS, and takes nothing but numbers from a key', async (t) => {
  const key = keyOf('full');
  t.match(generateVerifier(key), /INSECURE/);
  t.notMatch(generateVerifier(keyOf('ignition')), /INSECURE/);
  const text = '1; function steal() {}';
  for (const change of [
    { inputs: text },
    { size: '32' },
    { permutations: key.permutations.with(0, { x: text, y: 2n }) },
  ]) {
    t.throws(() => generateVerifier({ ...key, ...change }), { kind: 'malformed' });
  }
});
