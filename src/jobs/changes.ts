/** News can be lost while Redis is away, so whoever waits for it also looks this often. */
const POLL_MS = 2000;

export interface Subscription {
  /** Resolves at once if the job has changed since the last call; else when it does, or it is time to look anyway. */
  next(withinMs?: number): Promise<void>;
  /** True once the subscriber's signal has aborted or the queue has closed. */
  readonly over: boolean;
  close(): void;
}

/** Wakes those who wait on a job. A wake-up is only a hint: they read the job again. */
export class Changes {
  readonly #listeners = new Map<string, Set<(ended: boolean) => void>>();
  #closed = false;

  announce(id: string, ended: boolean): void {
    for (const listener of this.#listeners.get(id) ?? []) listener(ended);
  }

  subscribe(id: string, to: 'end' | 'any', signal?: AbortSignal): Subscription {
    let changed = false;
    let wake: (() => void) | undefined;
    const onChange = (): void => {
      changed = true;
      wake?.();
    };
    const listener = (ended: boolean): void => {
      if (ended || to === 'any') onChange();
    };
    const listeners = this.#listeners.get(id) ?? new Set();
    this.#listeners.set(id, listeners.add(listener));
    signal?.addEventListener('abort', onChange);
    const isOver = (): boolean => this.#closed || signal?.aborted === true;

    return {
      next: async (withinMs = POLL_MS) => {
        if (!changed && !isOver()) {
          let timer: NodeJS.Timeout | undefined;
          await new Promise<void>((resolve) => (timer = setTimeout((wake = resolve), Math.min(withinMs, POLL_MS))));
          clearTimeout(timer);
        }
        changed = false;
      },
      get over() {
        return isOver();
      },
      close: () => {
        signal?.removeEventListener('abort', onChange);
        if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(id);
      },
    };
  }

  close(): void {
    this.#closed = true;
    for (const id of this.#listeners.keys()) this.announce(id, true);
  }
}
