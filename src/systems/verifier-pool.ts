import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { PlonkdError } from '../util/errors.js';
import type { Proof, VerificationKey } from './plonk/types.js';
import type { Answer, Task } from './verifier-worker.js';
import type { Verdict } from './plonk/verify.js';

interface Call {
  readonly task: Task;
  readonly resolve: (verdict: Verdict) => void;
  readonly reject: (error: unknown) => void;
  attempts: number;
}

/** A call outlives one crash. A second one is taken to be the call's own doing. */
const ATTEMPTS = 2;

/**
 * Verifies on worker threads, since a pairing would hold the event loop for tens of milliseconds. Threads start as
 * calls need them, and keep the process alive only while they work.
 */
export class VerifierPool {
  readonly #size: number;
  readonly #waiting: Call[] = [];
  /** Each live thread, and the call that it is working on. */
  readonly #threads = new Map<Worker, Call | undefined>();
  #closed = false;

  constructor(size = Math.min(4, availableParallelism())) {
    if (!Number.isInteger(size) || size < 1) throw new RangeError(`Expected 1 or more threads, got ${size}`);
    this.#size = size;
  }

  /** `verifyProof` on a thread. */
  verify(key: VerificationKey, proof: Proof): Promise<Verdict> {
    return this.#run({ key, proof });
  }

  /** `verifyFiles` on a thread, parsing included. */
  verifyFiles(keyFile: Uint8Array, proofFile: Uint8Array): Promise<Verdict> {
    return this.#run({ keyFile, proofFile });
  }

  /** Ends the threads. Calls that have no answer yet are rejected, as are later ones. */
  async close(): Promise<void> {
    this.#closed = true;
    const threads = [...this.#threads.keys()];
    for (const call of [...this.#threads.values(), ...this.#waiting.splice(0)]) call?.reject(closedError());
    this.#threads.clear();
    await Promise.all(threads.map((thread) => thread.terminate()));
  }

  #run(task: Task): Promise<Verdict> {
    if (this.#closed) return Promise.reject(closedError());
    return new Promise((resolve, reject) => {
      this.#waiting.push({ task, resolve, reject, attempts: 0 });
      this.#dispatch();
    });
  }

  #dispatch(): void {
    while (this.#waiting.length > 0) {
      const idle = [...this.#threads].find(([, call]) => !call)?.[0];
      if (!idle && this.#threads.size >= this.#size) return;
      const call = this.#waiting.shift()!;
      try {
        const thread = idle ?? this.#start();
        thread.postMessage(call.task);
        thread.ref();
        call.attempts++;
        this.#threads.set(thread, call);
      } catch (error) {
        call.reject(error);
      }
    }
  }

  #start(): Worker {
    // The process's own flags are not passed on: some, such as --input-type, stop a thread from loading its file.
    const thread = new Worker(new URL('./verifier-worker.js', import.meta.url), { execArgv: [] });
    let cause: unknown;
    thread.on('message', (answer: Answer) => this.#onAnswer(thread, answer));
    thread.on('error', (error) => (cause = error));
    thread.on('exit', () => this.#onExit(thread, cause));
    thread.unref();
    this.#threads.set(thread, undefined);
    return thread;
  }

  #onAnswer(thread: Worker, answer: Answer): void {
    const call = this.#threads.get(thread);
    if (!call) return;
    this.#threads.set(thread, undefined);
    thread.unref();
    if ('verdict' in answer) {
      call.resolve(answer.verdict);
    } else {
      const { kind, code, message, facts } = answer.refusal;
      call.reject(new PlonkdError(kind, code, message, facts));
    }
    this.#dispatch();
  }

  #onExit(thread: Worker, cause: unknown): void {
    const call = this.#threads.get(thread);
    this.#threads.delete(thread);
    if (call && call.attempts < ATTEMPTS) {
      this.#waiting.unshift(call);
    } else {
      const message = "The verifier's thread crashed twice on this proof. Check that the host has memory to spare.";
      call?.reject(new PlonkdError('internal', 'internal', message, {}, { cause }));
    }
    this.#dispatch();
  }
}

function closedError(): PlonkdError {
  return new PlonkdError('unavailable', 'unavailable', 'The verifier has been shut down. Try again on another server.');
}
