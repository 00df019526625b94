import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Lets each tenant start one request in each turn of the event loop. A proof needs dozens of turns, so it would
 * otherwise wait that many times behind all that another tenant has sent, refusals too.
 */
export class StartTurns {
  /** By tenant: the end of the turn that its latest request has. */
  readonly #ends = new Map<string, Promise<void>>();

  async take(tenant: string): Promise<void> {
    const previous = this.#ends.get(tenant);
    const end = Promise.resolve(previous)
      .then(() => nextTurn())
      .then(() => void (this.#ends.get(tenant) === end && this.#ends.delete(tenant)));
    this.#ends.set(tenant, end);
    await previous;
  }
}
