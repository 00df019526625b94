// Keys and proofs of any system. Nothing here loads native code, and all of it runs in a browser.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { parsePublicInputs, type ExpectedInputs } from '../formats/public-inputs.js';
import { readCalldata } from '../formats/serde/calldata.js';
import { malformed, PlonkdError } from '../util/errors.js';
import type { Calldata } from './calldata.js';
import { InvalidProofError } from './faults.js';
import type { FflonkKey, FflonkProof } from './fflonk/types.js';
import { verifier as fflonk } from './fflonk/verifier.js';
import type { Groth16Key, Groth16Proof } from './groth16/types.js';
import { verifier as groth16 } from './groth16/verifier.js';
import type { Proof, VerificationKey } from './plonk/types.js';
import { verifier as plonk } from './plonk/verifier.js';
import {
  faultOf,
  judge,
  NOT_PARSED,
  type Insecurity,
  type Validity,
  type Verdict,
  type Verified,
  type Verifier,
} from './verdict.js';

export type { Calldata, ExpectedInputs, FflonkKey, FflonkProof, Groth16Key, Groth16Proof, Verdict, Verified };

export type AnyKey = VerificationKey | FflonkKey | Groth16Key;
export type AnyProof = Proof | FflonkProof | Groth16Proof;

type AnyVerifier = Verifier<AnyKey, AnyProof>;

const VERIFIERS = new Map<string, AnyVerifier>(Object.entries({ plonk, fflonk, groth16 }));

export const registerVerifier = (system: string, verifier: AnyVerifier): void => void VERIFIERS.set(system, verifier);

function verifierOf(item: AnyKey | AnyProof): AnyVerifier {
  const verifier = VERIFIERS.get(item?.system);
  if (!verifier) throw malformed(NOT_PARSED);
  return verifier;
}

/** Later systems are asked first. A file that none knows goes to `otherwise`, whose error says what it seems to be. */
const readerOf = (bytes: Uint8Array, otherwise: AnyVerifier = plonk): AnyVerifier =>
  [...VERIFIERS.values()].findLast((each) => each.recognizes(bytes)) ?? otherwise;
const keyFrom = (key: AnyKey | Uint8Array): AnyKey => (key instanceof Uint8Array ? parseAnyKey(key) : key);

/** Reads a key in any of its system's forms, and checks its shape and points. */
export const parseAnyKey = (bytes: Uint8Array): AnyKey => readerOf(bytes).parseKey(bytes);

/** Reads a proof in any of its system's forms. Calldata leaves out what the key says, and so needs the key. */
export function parseAnyProof(bytes: Uint8Array, key?: AnyKey): AnyProof {
  const calldata = readCalldata(bytes);
  if (!calldata) return readerOf(bytes, key?.system === 'groth16' ? groth16 : plonk).parseProof(bytes);
  const { inputs, words } = calldata;
  const what = inputs ? 'Ethereum calldata' : 'an Airbender batch proof';
  if (!key) throw malformed(`The proof is ${what}, which can only be read with its verification key.`);
  const [seems] = [...VERIFIERS].find(([, { calldataWords }]) => calldataWords.includes(words.length)) ?? [];
  assertSameSystem(key, inputs ? (seems ?? key.system) : 'plonk');
  const proof = verifierOf(key).proofFromCalldata(key, inputs ?? [], words);
  return inputs || key.inputs === 0 ? proof : { ...(proof as Proof), detached: true };
}

/** Gives public inputs to a proof from snarkjs's `proof.json` or an Airbender batch proof. Any other has its own. */
export function withInputs(proof: AnyProof, inputs: readonly bigint[] | undefined): AnyProof {
  return inputs && isDetached(proof) ? { ...proof, inputs, detached: undefined } : proof;
}

export const isDetached = (proof: AnyProof): proof is (Proof | Groth16Proof) & { detached: true } =>
  proof?.system !== 'fflonk' && proof?.detached === true;

/** Written out as it is, a proof from an Airbender batch proof would claim to have no public inputs. */
export function attached(proof: AnyProof): AnyProof {
  if (proof?.system !== 'plonk' || !proof.detached) return proof;
  throw malformed(
    'The proof is an Airbender batch proof, which lacks its public inputs. Give them too, as a list in JSON ' +
      '(in "plonkd verify", between the key and the proof; in "plonkd convert", after the proof; in the API, as the part "inputs").',
  );
}

/** The binary form, which for a Groth16 key is its JSON. */
export const encodeKey = (key: AnyKey): Buffer => verifierOf(key).encodeKey(key);
export const encodeProof = (proof: AnyProof): Buffer => verifierOf(proof).encodeProof(attached(proof));

/** For a proof that was just made. A verdict would also search for the key's trapdoor, which takes longer. */
export function validityOf(key: AnyKey, proof: AnyProof): Validity {
  const reason = faultOf(verifierOf(key), key, proof);
  return reason === undefined ? { valid: true } : { valid: false, reason };
}

export const isInsecure = (key: AnyKey): boolean => verifierOf(key).isInsecure(key);

/** Whether a system's proofs are blinded whatever is asked for. */
export const isAlwaysBlinded = (system = 'plonk'): boolean => VERIFIERS.get(system)?.alwaysBlinded ?? false;

const KNOWN_SRS: Insecurity = { cause: "its SRS's secret is known", cure: "Set the circuit up on a ceremony's SRS." };

/** Why a key of the system can be insecure. */
export const insecurityOf = (system: string): Insecurity => VERIFIERS.get(system)?.insecurity ?? KNOWN_SRS;

/** The SHA-256 of the binary form, in hex. */
export const keyHashOf = (key: AnyKey): string => bytesToHex(sha256(encodeKey(key)));

/** As text, since the numbers in serde's JSON are too large for JavaScript's. Groth16 has snarkjs's JSON. */
export const keyToJson = (key: AnyKey): string => verifierOf(key).keyToJson(key);
export const proofToJson = (proof: AnyProof): string => verifierOf(proof).proofToJson(attached(proof));

/** The arguments of the generated contract's `verify`. */
export function proofToCalldata(given: AnyProof | Uint8Array): Calldata {
  const proof = given instanceof Uint8Array ? parseAnyProof(given) : given;
  return verifierOf(proof).proofToCalldata(attached(proof));
}

export interface ContractOptions {
  readonly name?: string;
  /** Allows a key that anyone can forge proofs for. */
  readonly insecure?: boolean;
}

/** The source of a contract that accepts the proofs of one key: `PlonkVerifier`, `Groth16Verifier` and so on, unless named. */
export function generateVerifier(given: AnyKey | Uint8Array, options: ContractOptions = {}): string {
  if (typeof options !== 'object' || options === null) {
    throw malformed("The options of generateVerifier are an object, such as {name: 'Verifier'}.");
  }
  const { name, insecure = false, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    const message = `generateVerifier has no option ${JSON.stringify(unknown)}. Its options are name and insecure.`;
    throw new PlonkdError('malformed', 'unknown-parameter', message);
  }
  if (typeof insecure !== 'boolean') throw malformed('The option insecure is true or false.');
  const key = keyFrom(given);
  const source = verifierOf(key).generateVerifier(key, name);
  if (insecure || !isInsecure(key)) return source;
  const { cause, cure } = insecurityOf(key.system);
  const message =
    `The key is insecure: ${cause}, so anyone could forge proofs that its contract accepts. ` +
    `${cure} For a test, ask for the contract with the option insecure ` +
    '(--insecure, or ?insecure=true).';
  throw new PlonkdError('conflict', 'insecure-key', message);
}

/**
 * Checks a proof against a key, and against the public inputs that are expected, if any. Throws `malformed` only for
 * bytes that cannot be read, and for a key and a proof of different systems. Not in the package's interface, since
 * `if (verdictOn(…))` holds for a false proof too.
 */
export function verdictOn(
  givenKey: AnyKey | Uint8Array,
  givenProof: AnyProof | Uint8Array,
  expected?: ExpectedInputs,
): Verdict {
  const key = keyFrom(givenKey);
  const inputs = expected === undefined ? undefined : parsePublicInputs(expected);
  try {
    const proof = withInputs(givenProof instanceof Uint8Array ? parseAnyProof(givenProof, key) : givenProof, inputs);
    if (!VERIFIERS.has(key?.system) || !VERIFIERS.has(proof?.system)) return { valid: false, reason: NOT_PARSED };
    assertSameSystem(key, proof.system);
    if (isDetached(attached(proof)) && key.inputs > 0) {
      throw malformed(
        "The proof is snarkjs's proof.json, which lacks its public inputs. Give public.json too " +
          '(in "plonkd verify", between the key and the proof; in the API, as the part "inputs").',
      );
    }
    return judge(verifierOf(key), key, proof, inputs);
  } catch (error) {
    if (error instanceof InvalidProofError) return { valid: false, reason: `In the proof, ${error.reason}.` };
    throw error;
  }
}

/** Returns only for a valid proof. For any other it throws a `PlonkdError` with the code `invalid-proof` and a `reason`. */
export function verifyProof(
  key: AnyKey | Uint8Array,
  proof: AnyProof | Uint8Array,
  expected?: ExpectedInputs,
): Verified {
  const verdict = verdictOn(key, proof, expected);
  if (verdict.valid) return verdict;
  const { reason } = verdict;
  const error = new PlonkdError('unprocessable', 'invalid-proof', `The proof is not valid. ${reason}`, { reason });
  throw Object.assign(error, { reason });
}

/** `verifyProof` for two files, each in any form. */
export const verifyFiles = (keyFile: Uint8Array, proofFile: Uint8Array, expected?: ExpectedInputs): Verified =>
  verifyProof(keyFile, proofFile, expected);

/** As prose writes it. */
export const systemTitle = (name: string): string => (name === 'groth16' ? 'Groth16' : name.toUpperCase());

function assertSameSystem(key: AnyKey, ofProof: string): void {
  if (key.system === ofProof) return;
  const [keyName, proofName] = [key.system, ofProof].map(systemTitle);
  throw malformed(
    `The key is for ${keyName} and the proof is in ${proofName}, which are different proof systems. ` +
      'Use the key of the circuit that the proof was made for.',
  );
}
