// A thread of `VerifierPool`: one answer for each task.
import { parentPort } from 'node:worker_threads';
import { PlonkdError } from '../util/errors.js';
import type { Proof, VerificationKey } from './plonk/types.js';
import { verifyFiles, verifyProof, type Verdict } from './plonk/verify.js';

export type Task =
  | { readonly key: VerificationKey; readonly proof: Proof }
  | { readonly keyFile: Uint8Array; readonly proofFile: Uint8Array };

/** An error loses its class and fields between threads, so a refusal travels as plain data. */
export type Answer =
  { readonly verdict: Verdict } | { readonly refusal: Pick<PlonkdError, 'kind' | 'code' | 'message' | 'facts'> };

function answer(task: Task): Answer {
  try {
    return { verdict: 'key' in task ? verifyProof(task.key, task.proof) : verifyFiles(task.keyFile, task.proofFile) };
  } catch (error) {
    if (!(error instanceof PlonkdError)) throw error;
    return { refusal: { kind: error.kind, code: error.code, message: error.message, facts: error.facts } };
  }
}

parentPort!.on('message', (task: Task) => parentPort!.postMessage(answer(task)));
