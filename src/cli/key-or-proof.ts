import { malformed } from '../util/errors.js';
import { parseKey } from '../systems/plonk/keys.js';
import { parseProof } from '../systems/plonk/proofs.js';
import { describeBytes, sniff } from '../formats/sniff.js';
import type { Proof, VerificationKey } from '../systems/plonk/types.js';

export type KeyOrProof = { readonly key: VerificationKey } | { readonly proof: Proof };

/** Both are tried, since JSON with reordered fields may not show its kind in its first bytes. */
export function parseKeyOrProof(path: string, bytes: Buffer, expected: string): KeyOrProof {
  const errors: unknown[] = [];
  for (const parse of [() => ({ key: parseKey(bytes) }), () => ({ proof: parseProof(bytes) })]) {
    try {
      return parse();
    } catch (error) {
      errors.push(error);
    }
  }
  const kind = sniff(bytes);
  if (kind.includes('proof') || bytes.includes('"state_polys_commitments"')) throw errors[1];
  if (kind.includes('key') && kind !== 'zkey') throw errors[0];
  if (bytes.includes('"gate_setup_commitments"')) throw errors[0];
  throw malformed(`${path} seems to be ${describeBytes(bytes)}. Expected ${expected}.`);
}
