import { EventEmitter, once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { PlonkdError } from '../util/errors.js';
import type { CircuitHeader } from '../formats/types.js';
import type { CircomOrigin } from './program.js';

export interface CompilePaths {
  readonly r1cs: string;
  /** Where to write the `.plka` circuit and its program. After a failure the caller removes what is there. */
  readonly circuit?: string;
  readonly program?: string;
  /** The permissions of the new files. */
  readonly mode?: number;
}

export interface CompileResult {
  readonly header: CircuitHeader;
  readonly source: CircomOrigin;
}

export type WorkerReply = { result: CompileResult } | { refusal: ConstructorParameters<typeof PlonkdError> };

/** Each thread holds a whole circuit in memory, so further calls wait their turn. */
const MAX_THREADS = Math.min(4, availableParallelism());
const threads = new EventEmitter().setMaxListeners(0);
let running = 0;

/** Compiles an `.r1cs` file on a thread of its own, which has ended by the time the promise settles. */
export async function compileFile(paths: CompilePaths, signal?: AbortSignal): Promise<CompileResult> {
  try {
    while (running === MAX_THREADS) await once(threads, 'ended', { signal });
    running++;
    return await inThread(paths, signal).finally(() => {
      running--;
      threads.emit('ended');
    });
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

async function inThread(paths: CompilePaths, signal?: AbortSignal): Promise<CompileResult> {
  const worker = new Worker(new URL('compile-worker.js', import.meta.url), { workerData: paths, execArgv: [] });
  try {
    const [reply] = (await once(worker, 'message', { signal })) as [WorkerReply];
    if ('refusal' in reply) throw new PlonkdError(...reply.refusal);
    return reply.result;
  } finally {
    await worker.on('error', () => {}).terminate();
  }
}
