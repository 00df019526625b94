export type Release = () => void;

/** Admits one holder at a time, in the order that they asked. */
export class Mutex {
  #held = false;
  readonly #waiters = new Set<() => void>();

  /** Resolves to the release, which may be called twice. If the signal aborts first, rejects with its reason. */
  async acquire(signal?: AbortSignal): Promise<Release> {
    signal?.throwIfAborted();
    if (this.#held) await this.#waitInLine(signal);
    this.#held = true;
    let released = false;
    return () => {
      if (released) return;
      released = true;
      // It stays held while it is handed on, so a newcomer cannot jump the line.
      const [next] = this.#waiters;
      if (next) next();
      else this.#held = false;
    };
  }

  #waitInLine(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const admit = (): void => {
        this.#waiters.delete(admit);
        signal?.removeEventListener('abort', giveUp);
        resolve();
      };
      const giveUp = (): void => {
        this.#waiters.delete(admit);
        reject(signal?.reason as Error);
      };
      this.#waiters.add(admit);
      signal?.addEventListener('abort', giveUp, { once: true });
    });
  }
}
