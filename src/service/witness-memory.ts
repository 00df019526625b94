import type { RunOptions, Witness } from '../engine/types.js';
import { PlonkdError } from '../util/errors.js';
import type { WitnessLease } from '../inputs/types.js';

/** Shares out the host memory for witnesses, first come first served. An upload that waits here is not read. */
export class WitnessMemory {
  reserved = 0;
  readonly #waiters: { readonly bytes: number; readonly admit: () => void }[] = [];

  constructor(
    private readonly capacity: number,
    private readonly createWitness: () => Witness,
  ) {}

  async allocate(bytes: number, options: RunOptions): Promise<WitnessLease> {
    if (bytes > this.capacity) {
      const message =
        `The witness takes ${bytes} bytes, and this server has ${this.capacity} for witnesses. ` +
        'Raise PLONKD_WITNESS_MEMORY, or use a host with more memory.';
      throw new PlonkdError('too-large', 'too-large', message, { limit: this.capacity });
    }
    await this.#reserve(bytes, options);
    let witness: Witness | undefined;
    let held = true;
    const free = (): void => {
      if (!held) return;
      held = false;
      this.reserved -= bytes;
      this.#admitWaiters();
      witness?.free();
    };
    try {
      witness = this.createWitness();
      return { witness, free };
    } catch (error) {
      free();
      throw error;
    }
  }

  #reserve(bytes: number, { signal, waitMs }: RunOptions): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const stopWaiting = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        this.#waiters.splice(this.#waiters.indexOf(waiter), 1);
      };
      const giveUp = (reason: unknown): void => {
        stopWaiting();
        reject(reason);
        this.#admitWaiters();
      };
      const onAbort = (): void => giveUp(signal?.reason);
      const onTimeout = (): void =>
        giveUp(new PlonkdError('unavailable', 'busy', 'Other witnesses fill the memory for them. Try again shortly.'));
      const timer = waitMs === undefined ? undefined : setTimeout(onTimeout, waitMs);
      const admit = (): void => {
        stopWaiting();
        this.reserved += bytes;
        resolve();
      };
      const waiter = { bytes, admit };
      signal?.addEventListener('abort', onAbort);
      this.#waiters.push(waiter);
      this.#admitWaiters();
    });
  }

  #admitWaiters(): void {
    while (this.#waiters.length > 0 && this.reserved + this.#waiters[0].bytes <= this.capacity)
      this.#waiters[0].admit();
  }
}
