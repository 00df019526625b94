import { PlonkdError } from '../util/errors.js';
import type { Jobs } from '../jobs/types.js';
import type { CircuitStore } from './circuits.js';
import type { Limits } from '../config.js';

interface Usage {
  readonly jobs: number;
  readonly bytes: number;
}

/** `replaces` is a stored circuit that the new bytes would take the place of. */
type Need = Usage & { readonly replaces?: string };

const sum = (parts: readonly Usage[]): Usage => ({
  jobs: parts.reduce((total, part) => total + part.jobs, 0),
  bytes: parts.reduce((total, part) => total + part.bytes, 0),
});

/** Each tenant's limits on open jobs and stored bytes. */
export class Quota {
  /** What this process is storing now, and the stores may not show yet. */
  readonly #claims = new Set<Usage & { readonly tenant: string; readonly settled: Promise<void> }>();

  constructor(
    private readonly limits: Pick<Limits, 'keyOpenJobs' | 'keyStoredBytes'>,
    private readonly circuits: CircuitStore,
    private readonly jobs: Jobs | undefined,
  ) {}

  /** Throws if the tenant has no room now. It reserves nothing: it spares an upload that `within` would refuse. */
  async check(tenant: string, need: Need): Promise<void> {
    const refusal = this.#refusal(await this.#usage(tenant, need), need);
    if (refusal) throw refusal;
  }

  /** Runs `store` if the tenant has room for what it adds. */
  async within<T>(tenant: string, need: Need, store: () => Promise<T>): Promise<T> {
    for (;;) {
      const ahead = [...this.#claims].filter((claim) => claim.tenant === tenant);
      let settle!: () => void;
      const claim = { ...need, tenant, settled: new Promise<void>((resolve) => (settle = resolve)) };
      this.#claims.add(claim);
      try {
        const usage = await this.#usage(tenant, need);
        const refusal = this.#refusal(usage, need);
        if (refusal) throw refusal;
        if (!this.#refusal(sum([usage, ...ahead]), need)) return await store();
      } finally {
        this.#claims.delete(claim);
        settle();
      }
      // Writes in progress may fail, or be counted both here and by the store, so wait for them before refusing.
      await Promise.all(ahead.map(({ settled }) => settled));
    }
  }

  async #usage(tenant: string, need: Need): Promise<Usage> {
    const countsBytes = this.limits.keyStoredBytes !== undefined;
    const [open, circuitBytes] = await Promise.all([
      countsBytes || need.jobs > 0 ? this.jobs?.usage(tenant) : undefined,
      countsBytes ? this.circuits.storedBytes(tenant, need.replaces) : 0,
    ]);
    return { jobs: open?.openJobs ?? 0, bytes: circuitBytes + (open?.inputBytes ?? 0) };
  }

  #refusal(usage: Usage, need: Usage): PlonkdError | undefined {
    const { keyOpenJobs, keyStoredBytes = Infinity } = this.limits;
    if (need.jobs > 0 && usage.jobs + need.jobs > keyOpenJobs) {
      const message = `This key may have ${keyOpenJobs} open jobs, and has them. Wait for one to end, or cancel one.`;
      return new PlonkdError('rate-limited', 'too-many-jobs', message, { limit: keyOpenJobs });
    }
    if (usage.bytes + need.bytes > keyStoredBytes) {
      const message =
        `This key stores ${usage.bytes} bytes, and ${need.bytes} more would pass its limit of ${keyStoredBytes}. ` +
        'Delete a circuit, or wait for open jobs to end.';
      return new PlonkdError('too-large', 'quota-exceeded', message, { limit: keyStoredBytes });
    }
    return undefined;
  }
}
