import type { Calldata } from './calldata.js';
import type { Fault } from './faults.js';

export interface Verified {
  readonly valid: true;
  /** Decimal strings, as in snarkjs's `public.json`. */
  readonly inputs: string[];
  /** Anyone can forge proofs for the key. */
  readonly insecure: boolean;
}

export type Verdict = Verified | { readonly valid: false; readonly reason: string };

export type Validity = Pick<Verified, 'valid'> | Exclude<Verdict, Verified>;

export const NOT_PARSED =
  'The key or the proof lacks a field: pass their bytes, or the results of parseKey and parseProof.';

export interface Insecurity {
  /** Follows "The key is insecure:". */
  readonly cause: string;
  /** A whole sentence. */
  readonly cure: string;
}

/** The half of a proof system that loads no native code. */
export interface Verifier<Key, Proof> {
  // The checks, in the order that they run. Each may rely on those before it.
  keyFault(key: Key): Fault;
  proofFault(proof: Proof): Fault;
  shapeMismatch(key: Key, proof: Proof): Fault;
  /** This fault is a whole sentence. */
  equationFault(key: Key, proof: Proof): Fault;
  /** Whether anyone can forge proofs for the key. */
  isInsecure(key: Key): boolean;
  /** Why that can be, unless it is for the key's SRS. */
  readonly insecurity?: Insecurity;

  /** Set if its reference provers have no plain proof, and so neither has plonkd. */
  readonly alwaysBlinded?: boolean;

  /** Whether a file seems to be one of this system's keys or proofs. */
  recognizes(bytes: Uint8Array): boolean;
  parseKey(bytes: Uint8Array): Key;
  parseProof(bytes: Uint8Array): Proof;
  encodeKey(key: Key): Buffer;
  encodeProof(proof: Proof): Buffer;
  keyToJson(key: Key): string;
  proofToJson(proof: Proof): string;
  /** The numbers of words that a proof can have as calldata. */
  readonly calldataWords: readonly number[];
  proofToCalldata(proof: Proof): Calldata;
  proofFromCalldata(key: Key, inputs: readonly bigint[], words: readonly bigint[]): Proof;
  generateVerifier(key: Key, name?: string): string;
}

/** Whatever values the key and the proof hold, the answer is a verdict and never an exception. */
export function judge<Key, Proof extends { readonly inputs: readonly bigint[] }>(
  checks: Verifier<Key, Proof>,
  key: Key,
  proof: Proof,
  expected?: readonly bigint[],
): Verdict {
  const reason = faultOf(checks, key, proof) ?? (expected && unexpectedInputs(proof.inputs, expected));
  if (reason !== undefined) return { valid: false, reason };
  return { valid: true, inputs: proof.inputs.map(String), insecure: checks.isInsecure(key) };
}

export function faultOf<Key, Proof>(checks: Verifier<Key, Proof>, key: Key, proof: Proof): Fault {
  return formFault(checks, key, proof) ?? checks.equationFault(key, proof);
}

function formFault<Key, Proof>(checks: Verifier<Key, Proof>, key: Key, proof: Proof): Fault {
  try {
    const inKey = checks.keyFault(key);
    if (inKey) return `In the key, ${inKey}.`;
    const inProof = checks.proofFault(proof);
    if (inProof) return `In the proof, ${inProof}.`;
    const mismatch = checks.shapeMismatch(key, proof);
    return mismatch && `The proof is of another circuit than the key: ${mismatch}.`;
  } catch {
    return NOT_PARSED;
  }
}

function unexpectedInputs(inputs: readonly bigint[], expected: readonly bigint[]): Fault {
  const holds = 'The proof holds, but for other public inputs than those expected';
  if (inputs.length !== expected.length) return `${holds}: it has ${inputs.length}, and ${expected.length} were given.`;
  const i = inputs.findIndex((input, place) => input !== expected[place]);
  return i < 0 ? undefined : `${holds}: input ${i} is ${inputs[i]}, and ${expected[i]} was given.`;
}
