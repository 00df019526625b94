import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { PlonkdError } from '../util/errors.js';

/** Owns everything on a server that has no keys. */
const ANONYMOUS = 'anonymous';

/** Stored paths hold part of this, so it must never change. */
const digestOf = (key: string): Buffer => createHash('sha256').update('plonkd tenant\0').update(key).digest();
const tenantOf = (digest: Buffer): string => digest.toString('hex', 0, 16);

/** Tells whose a request is, and limits each tenant's rate. */
export class Access {
  readonly tenants: readonly string[];
  readonly #digests: readonly Buffer[];
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  constructor(
    keys: readonly string[],
    private readonly requestsPerMinute: number | undefined,
  ) {
    this.#digests = [...new Set(keys)].map(digestOf);
    this.tenants = keys.length > 0 ? this.#digests.map(tenantOf) : [ANONYMOUS];
  }

  /** `X-Api-Key` comes first, since a platform that needs it has put its own token in `Authorization`. */
  authenticate(headers: IncomingHttpHeaders): string {
    if (this.#digests.length === 0) return ANONYMOUS;
    const key = headers['x-api-key']?.toString() || /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    // Digests are all of one length, and every one is compared, so the time says nothing of the keys.
    const digest = digestOf(key ?? '');
    if (this.#digests.filter((known) => timingSafeEqual(known, digest)).length > 0) return tenantOf(digest);
    const cause = key ? 'This API key is not one that the server knows' : 'The request has no API key';
    const message = `${cause}. Send "Authorization: Bearer KEY" or "X-Api-Key: KEY", with a key from PLONKD_API_KEYS or PLONKD_TENANTS.`;
    throw new PlonkdError('unauthorized', 'unauthorized', message);
  }

  /** Takes one request from the tenant's token bucket. */
  charge(tenant: string): void {
    const limit = this.requestsPerMinute;
    if (limit === undefined) return;
    const now = performance.now();
    const last = this.#buckets.get(tenant) ?? { tokens: limit, at: now };
    const tokens = Math.min(limit, last.tokens + ((now - last.at) * limit) / 60_000);
    if (tokens < 1) {
      const retryAfter = Math.ceil(((1 - tokens) * 60) / limit);
      const message = `This key may make ${limit} requests a minute. Try again in ${retryAfter} s.`;
      throw new PlonkdError('rate-limited', 'rate-limited', message, { limit, retryAfter });
    }
    this.#buckets.set(tenant, { tokens: tokens - 1, at: now });
  }
}
