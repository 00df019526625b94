// Keys and proofs of either system. Nothing here loads native code, and all of it runs in a browser.
import type { SystemName } from '../formats/types.js';
import * as plonkKeys from './plonk/keys.js';
import * as plonkProofs from './plonk/proofs.js';
import * as plonkSolidity from './plonk/solidity/index.js';
import type { Proof, VerificationKey } from './plonk/types.js';
import * as plonkVerify from './plonk/verify.js';

export type { Calldata } from './plonk/calldata.js';
export { isOnDevelopmentSrs } from './plonk/solidity/index.js';
export type { Verdict } from './plonk/verify.js';

export type AnyKey = VerificationKey;
export type AnyProof = Proof;

export const systemName = (_item: AnyKey | AnyProof): SystemName => 'plonk';

const keyFrom = (key: AnyKey | Uint8Array): AnyKey => (key instanceof Uint8Array ? parseAnyKey(key) : key);
const proofFrom = (proof: AnyProof | Uint8Array): AnyProof =>
  proof instanceof Uint8Array ? parseAnyProof(proof) : proof;

export const parseAnyKey = (bytes: Uint8Array): AnyKey => plonkKeys.parseKey(bytes);
export const parseAnyProof = (bytes: Uint8Array): AnyProof => plonkProofs.parseProof(bytes);
export const encodeKey = (key: AnyKey): Buffer => plonkKeys.encodeKey(key);
export const encodeProof = (proof: AnyProof): Buffer => plonkProofs.encodeProof(proof);
export const keyToJson = (key: AnyKey): string => plonkKeys.keyToJson(key);
export const proofToJson = (proof: AnyProof): string => plonkProofs.proofToJson(proof);
export const proofToCalldata = (proof: AnyProof | Uint8Array): plonkProofs.Calldata =>
  plonkProofs.proofToCalldata(proofFrom(proof));
export const generateVerifier = (key: AnyKey | Uint8Array): string => plonkSolidity.generateVerifier(keyFrom(key));
export const verifyProof = (key: AnyKey | Uint8Array, proof: AnyProof | Uint8Array): plonkVerify.Verdict =>
  plonkVerify.verifyProof(keyFrom(key), proofFrom(proof));
export const verifyFiles = (keyFile: Uint8Array, proofFile: Uint8Array): plonkVerify.Verdict =>
  plonkVerify.verifyFiles(keyFile, proofFile);
