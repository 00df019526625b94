import type { RunOptions, Witness, WitnessOptions } from '../engine/types.js';
import type { WitnessLease } from '../inputs/types.js';
import { PlonkdError } from '../util/errors.js';
import { Semaphore, type Release } from '../util/semaphore.js';

const busy = (): PlonkdError =>
  new PlonkdError('unavailable', 'busy', 'Other witnesses fill the memory for them. Try again shortly.');

/** Shares out the host memory for witnesses, first come first served. An upload that waits here is not read. */
export class WitnessMemory {
  readonly #bytes: Semaphore;

  constructor(
    capacity: number,
    private readonly createWitness: (options?: WitnessOptions) => Witness,
  ) {
    this.#bytes = new Semaphore(capacity);
  }

  get reserved(): number {
    return this.#bytes.used;
  }

  async allocate(bytes: number, options: RunOptions, kind?: WitnessOptions): Promise<WitnessLease> {
    const { capacity } = this.#bytes;
    if (bytes > capacity) {
      const message =
        `The witness takes ${bytes} bytes, and this server has ${capacity} for witnesses. ` +
        'Raise PLONKD_WITNESS_MEMORY, or use a host with more memory.';
      throw new PlonkdError('too-large', 'too-large', message, { limit: capacity });
    }
    const release = await this.#reserve(bytes, options);
    let witness: Witness | undefined;
    const free = (): void => {
      const held = witness;
      witness = undefined;
      release();
      held?.free();
    };
    try {
      witness = this.createWitness(kind);
      return { witness, free };
    } catch (error) {
      free();
      throw error;
    }
  }

  async #reserve(weight: number, { signal, waitMs }: RunOptions): Promise<Release> {
    if (waitMs === undefined) return this.#bytes.acquire({ weight, signal });
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(busy()), waitMs);
    try {
      return await this.#bytes.acquire({
        weight,
        signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]),
      });
    } finally {
      clearTimeout(timer);
    }
  }
}
