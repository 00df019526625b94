import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { fromReply, toReply, type ThreadReply } from './thread-reply.js';

/** A cancelled task may take this long to end by itself, which spares its warm thread. */
const CANCEL_GRACE_MS = 100;

export class ThreadCrash extends Error {}

interface Thread<Output> {
  readonly worker: Worker;
  /** Gets the thread's next message, or the cause of its exit. */
  settle?: (outcome: ThreadReply<Output> | ThreadCrash) => void;
}

/**
 * Worker threads whose module calls `serveTasks`. The host's scheduler bounds the tasks, and the pool starts a thread
 * for each that finds none idle. Piscina would add a queue of its own, and cannot tell when an aborted task has stopped.
 */
export class ThreadPool<Input, Output> {
  readonly #idle: Thread<Output>[] = [];
  readonly #waiting: ((thread: Thread<Output> | ThreadCrash) => void)[] = [];
  #starting = 0;

  /** With `singleUse` a thread ends with its task, which returns all of the task's memory. */
  constructor(
    private readonly module: URL,
    private readonly options: WorkerOptions & { readonly singleUse?: boolean } = {},
  ) {}

  /** Aborting terminates the thread, so native code must be stopped in another way. Settles once the task has stopped. */
  async run(input: Input, signal?: AbortSignal): Promise<Output> {
    const thread = this.#idle.pop() ?? (await this.#nextThread());
    if (thread instanceof ThreadCrash) throw thread;
    let [reusable, timer]: [boolean, NodeJS.Timeout?] = [!this.options.singleUse];
    const terminate = (): void => void ((reusable = false), thread.worker.terminate());
    const cancel = (): void => void (timer = setTimeout(terminate, CANCEL_GRACE_MS));
    signal?.addEventListener('abort', cancel);
    thread.worker.ref();
    try {
      signal?.throwIfAborted();
      thread.worker.postMessage(input);
      const outcome = await new Promise<ThreadReply<Output> | ThreadCrash>((settle) => (thread.settle = settle));
      if (outcome instanceof ThreadCrash) reusable = false;
      signal?.throwIfAborted();
      if (outcome instanceof ThreadCrash) throw outcome;
      return fromReply(outcome);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      if (reusable) this.#offer(thread);
      else await thread.worker.terminate();
    }
  }

  /** Starts a thread, unless one is idle or starting. */
  prepare(): void {
    if (this.#idle.length + this.#starting === 0) this.grow();
  }

  /** Starts a thread, ahead of the task that will need it. */
  grow(): void {
    // Some of the process's own flags, such as --input-type, stop a thread from loading its file.
    const thread: Thread<Output> = { worker: new Worker(this.module, { ...this.options, execArgv: [] }) };
    this.#starting++;
    thread.settle = (outcome) => {
      this.#starting--;
      if (!(outcome instanceof ThreadCrash)) this.#offer(thread);
      else if (this.#waiting.length > this.#starting) this.#waiting.shift()!(outcome);
    };
    let cause: unknown;
    thread.worker.on('message', (reply: ThreadReply<Output>) => thread.settle?.(reply));
    thread.worker.on('error', (error) => (cause = error));
    thread.worker.on('exit', () => {
      if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
      thread.settle?.(new ThreadCrash('A worker thread ended before its task did', { cause }));
    });
  }

  /** The new thread or one that finishes its task, whichever comes first. */
  #nextThread(): Promise<Thread<Output> | ThreadCrash> {
    if (this.#starting <= this.#waiting.length) this.grow();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #offer(thread: Thread<Output>): void {
    thread.settle = undefined;
    if (this.#waiting.length) return this.#waiting.shift()!(thread);
    thread.worker.unref();
    this.#idle.push(thread);
  }
}

/** For a pool's module, once it has loaded what `task` needs. */
export function serveTasks(task: (input: never) => unknown): void {
  const reply = async (input: never): Promise<void> => parentPort!.postMessage(await toReply(() => task(input)));
  parentPort!.on('message', (input) => void reply(input as never)).postMessage({ result: 'ready' });
}
