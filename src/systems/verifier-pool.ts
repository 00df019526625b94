import { PlonkdError } from '../util/errors.js';
import { scheduleOnHost, type TaskOwner } from '../util/host-scheduler.js';
import { ThreadCrash, ThreadPool } from '../util/thread-pool.js';
import type { Verdict, verdictOn } from './any.js';

export type VerifyTask = Parameters<typeof verdictOn>;

/** Verifying takes a pairing, and then time in proportion to the public inputs or to the files' bytes. */
const [PAIRING_MS, INPUTS_PER_MS, BYTES_PER_MS] = [5, 20, 2000];

function sizeMs(part: VerifyTask[number]): number {
  if (part instanceof Uint8Array) return part.length / BYTES_PER_MS;
  return ((part as { inputs?: unknown[] } | undefined)?.inputs?.length ?? 0) / INPUTS_PER_MS;
}

/** Verifies on worker threads, since a pairing would hold the event loop for tens of milliseconds. */
export class VerifierPool<Result = Verdict> {
  readonly #threads: ThreadPool<VerifyTask, Result>;

  constructor(module = new URL('verifier-worker.js', import.meta.url), workerData?: unknown) {
    this.#threads = new ThreadPool(module, { workerData });
  }

  /** Starts a thread ahead of the first call. */
  prepare(): void {
    this.#threads.prepare();
  }

  /** Runs in the owner's turn. A call outlives one crash, and a second is taken to be the call's own doing. */
  verify(owner: TaskOwner, ...task: VerifyTask): Promise<Result> {
    const attempt = (mayRetry: boolean): Promise<Result> =>
      this.#threads.run(task, owner.signal).catch((cause: unknown) => {
        if (!(cause instanceof ThreadCrash)) throw cause;
        if (mayRetry) return attempt(false);
        const message = "The verifier's thread crashed twice on this proof. Check that the host has memory to spare.";
        throw new PlonkdError('internal', 'internal', message, {}, { cause });
      });
    return scheduleOnHost(owner, { ms: task.map(sizeMs).reduce((a, b) => a + b, PAIRING_MS) }, () => attempt(true));
  }
}

/** For keys and proofs that users send. It needs no native library. */
export const verifiers = new VerifierPool();
