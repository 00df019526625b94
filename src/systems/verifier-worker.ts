// What each thread of the verifier's pool runs.
import { toReply, type ThreadReply } from '../util/thread-reply.js';
import { verifyFiles, verifyProof, type AnyKey, type AnyProof, type Verdict } from './any.js';

export type VerifyTask =
  { readonly key: AnyKey; readonly proof: AnyProof } | { readonly keyFile: Uint8Array; readonly proofFile: Uint8Array };

export default function verify(task: VerifyTask): Promise<ThreadReply<Verdict>> {
  return toReply(() => ('key' in task ? verifyProof(task.key, task.proof) : verifyFiles(task.keyFile, task.proofFile)));
}
