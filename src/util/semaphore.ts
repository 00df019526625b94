/** Gives back what was acquired. Calls after the first do nothing. */
export type Release = () => void;

export interface AcquireOptions {
  /** How much of the capacity to take; 1 by default. */
  readonly weight?: number;
  /** Ends the wait, which then rejects with the signal's reason. It has no effect on a holder. */
  readonly signal?: AbortSignal;
}

interface Waiter {
  readonly weight: number;
  readonly signal?: AbortSignal;
  readonly admit: () => void;
}

/** Shares out a capacity in strict order of arrival, so that light requests cannot starve a heavy one. */
export class Semaphore {
  #used = 0;
  readonly #waiters = new Set<Waiter>();

  constructor(readonly capacity = 1) {}

  /** The total weight of the holders. */
  get used(): number {
    return this.#used;
  }

  acquire({ weight = 1, signal }: AcquireOptions = {}): Promise<Release> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // It would wait for ever, and so would everything behind it.
      if (!(weight >= 0 && weight <= this.capacity)) {
        throw new RangeError(`A weight must be from 0 to ${this.capacity}, and this one is ${weight}.`);
      }
      const onAbort = (): void => {
        this.#waiters.delete(waiter);
        reject(signal?.reason as Error);
        this.#admitWaiters();
      };
      const waiter: Waiter = {
        weight,
        signal,
        admit: () => {
          signal?.removeEventListener('abort', onAbort);
          resolve(this.#take(weight));
        },
      };
      signal?.addEventListener('abort', onAbort, { once: true });
      this.#waiters.add(waiter);
      this.#admitWaiters();
    });
  }

  /** Holds the weight until `task` has settled. */
  async run<T>(task: () => Promise<T>, options?: AcquireOptions): Promise<T> {
    const release = await this.acquire(options);
    try {
      return await task();
    } finally {
      release();
    }
  }

  #take(weight: number): Release {
    this.#used += weight;
    let released = false;
    return () => {
      if (released) return;
      released = true;
      this.#used -= weight;
      this.#admitWaiters();
    };
  }

  #admitWaiters(): void {
    for (const waiter of this.#waiters) {
      // One signal may end several waits, and this one's listener is yet to run.
      if (waiter.signal?.aborted) continue;
      if (this.#used + waiter.weight > this.capacity) return;
      this.#waiters.delete(waiter);
      waiter.admit();
    }
  }
}
