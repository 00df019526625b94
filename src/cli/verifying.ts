import { hexWord } from '../bn254/bytes.js';
import { parseKey } from '../systems/plonk/keys.js';
import { parseProof } from '../systems/plonk/proofs.js';
import { verifyFiles } from '../systems/plonk/verify.js';
import { generateVerifier, isOnDevelopmentSrs } from '../systems/plonk/solidity/index.js';
import { assertWritable, readKeyOrProof, writeOutput } from './files.js';
import type { Action } from './run.js';
import { inputRows, INSECURE, table } from './text.js';

export const verify: Action<object> = async ([keyPath, proofPath], _flags, session) => {
  const [key, proof] = [await readKeyOrProof(keyPath, session), await readKeyOrProof(proofPath, session)];
  const verdict = verifyFiles(key, proof);
  if (!verdict.valid) return { json: verdict, text: `Not valid. ${verdict.reason}`, failed: true };

  const { inputs } = parseProof(proof);
  const insecure = isOnDevelopmentSrs(parseKey(key));
  if (insecure) session.terminal.note(INSECURE);
  return {
    json: { ...verdict, inputs: inputs.map(hexWord), insecure },
    text: `The proof is valid.\n${table(inputRows(inputs))}`.trimEnd(),
  };
};

export const verifier: Action<{ output?: string }> = async ([keyPath], { output = 'Verifier.sol' }, session) => {
  await assertWritable(output, [keyPath]);
  const key = parseKey(await readKeyOrProof(keyPath, session));
  await writeOutput(output, generateVerifier(key), session);
  const insecure = isOnDevelopmentSrs(key);
  if (insecure) session.terminal.note(INSECURE);
  return { json: { output, insecure }, text: `Wrote the contract PlonkVerifier to ${output}.` };
};
