import { PlonkdError } from '../util/errors.js';
import type { Limits } from '../config.js';

/** Bounds the requests that hold an upload. One too many is refused at once, before its body is read. */
export class Admission {
  readonly #running = new Set<Promise<unknown>>();
  readonly #byTenant = new Map<string, number>();

  constructor(private readonly limits: Pick<Limits, 'requests' | 'keyRequests'>) {}

  get inFlight(): number {
    return this.#running.size;
  }

  async run<T>(tenant: string, work: () => Promise<T>): Promise<T> {
    const { requests, keyRequests } = this.limits;
    const own = this.#byTenant.get(tenant) ?? 0;
    if (own >= keyRequests && keyRequests < requests) {
      const message = `This key has ${own} requests in progress, which is its limit. Try again when one has ended.`;
      throw new PlonkdError('rate-limited', 'too-many-requests', message, { limit: keyRequests });
    }
    if (this.#running.size >= requests) {
      const message = `The server has ${requests} requests in progress, which is its limit. Try again shortly.`;
      throw new PlonkdError('unavailable', 'busy', message, { limit: requests });
    }
    const running = work();
    this.#running.add(running);
    this.#byTenant.set(tenant, own + 1);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
      this.#byTenant.set(tenant, this.#byTenant.get(tenant)! - 1);
    }
  }

  /** Resolves once the work now running has settled, and so has freed what it held. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#running);
  }
}
