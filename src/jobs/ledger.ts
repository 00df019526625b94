import { listAll } from '../storage/index.js';
import type { BlobInfo, BlobStore } from '../storage/types.js';
import { decode, encode, hasEnded, idBoundary, isJobId, isTenant } from './records.js';
import type { EndedRecord, JobRecord, JobRef, Outcome } from './records.js';
import type { InputName } from './types.js';

const EXPIRY_PAGE = 200;
const INPUT_NAMES: readonly InputName[] = ['circuit', 'witness'];

export const inputKey = ({ tenant, id }: JobRef, name: InputName): string => `jobs/inputs/${tenant}/${id}.${name}`;
const openKey = ({ tenant, id }: JobRef): string => `jobs/open/${tenant}/${id}`;
const endedKey = ({ tenant, id }: JobRef): string => `jobs/ended/${tenant}/${id}`;
const outputKey = ({ tenant, id }: JobRef): string => `jobs/outputs/${tenant}/${id}`;
const idempotencyKey = (tenant: string, hash: string): string => `jobs/keys/${tenant}/${hash}`;

export type Listed = JobRef & BlobInfo;

/** Nothing, for a stray file. */
function jobOf(blob: BlobInfo): Listed[] {
  const [, , tenant, name = ''] = blob.key.split('/');
  const id = name.split('.')[0];
  return isTenant(tenant) && isJobId(id) ? [{ ...blob, tenant, id }] : [];
}

/**
 * Jobs as the store holds them, which is the truth; the queue only decides who runs what, and when. A job is open
 * once its record exists. It has ended once its ended record exists, and that can be written only once.
 */
export class Ledger {
  constructor(
    readonly store: BlobStore,
    readonly retentionMs: number,
  ) {}

  async open(record: JobRecord): Promise<void> {
    await this.store.put(openKey(record), encode(record));
  }

  async isOpen(job: JobRef): Promise<boolean> {
    return (await this.store.stat(openKey(job))) !== undefined;
  }

  async findEnded(job: JobRef): Promise<EndedRecord | undefined> {
    return this.#read(endedKey(job));
  }

  /** In this order, a job that ends between the two reads is still found. */
  async find(job: JobRef): Promise<JobRecord | EndedRecord | undefined> {
    if (!isTenant(job.tenant) || !isJobId(job.id)) return undefined;
    const open = await this.#read<JobRecord>(openKey(job));
    return (await this.findEnded(job)) ?? open;
  }

  hasExpired(record: JobRecord): boolean {
    return hasEnded(record) && record.outcome.endedAt + this.retentionMs <= Date.now();
  }

  /** Gives the outcome that counts, which is the first; nothing if the job has been removed. */
  async end(record: JobRecord, outcome: Outcome, output?: Uint8Array): Promise<EndedRecord | undefined> {
    let ended: EndedRecord | undefined;
    if (await this.isOpen(record)) {
      if (output) await this.store.put(outputKey(record), output);
      const mine = { ...record, outcome };
      if (await this.store.create(endedKey(record), encode(mine))) ended = mine;
    }
    ended ??= await this.findEnded(record);
    if (ended?.outcome.state !== 'succeeded') await this.store.delete(outputKey(record));
    await this.release(record);
    return ended;
  }

  /** The open record goes last: while it stays, the sweeper knows that there is something to finish. */
  async release(job: JobRef): Promise<void> {
    await this.deleteInputs(job);
    await this.store.delete(openKey(job));
  }

  async deleteInputs(job: JobRef): Promise<void> {
    await Promise.all(INPUT_NAMES.map((name) => this.store.delete(inputKey(job, name))));
  }

  async forget(job: JobRef & Pick<JobRecord, 'idempotency'>): Promise<void> {
    if (job.idempotency) await this.freeKey(job, job.idempotency.key);
    await this.release(job);
    await this.store.delete(outputKey(job));
    await this.store.delete(endedKey(job));
  }

  output(job: JobRef): Promise<Buffer | undefined> {
    return this.store.readAll(outputKey(job));
  }

  /** Gives the id of the job that holds the key after the call. */
  async takeKey(job: JobRef, hash: string): Promise<string | undefined> {
    const taken = await this.store.create(idempotencyKey(job.tenant, hash), encode({ id: job.id }));
    return taken ? job.id : this.keyHolder(job.tenant, hash);
  }

  async freeKey(job: JobRef, hash: string): Promise<void> {
    if ((await this.keyHolder(job.tenant, hash)) === job.id) await this.store.delete(idempotencyKey(job.tenant, hash));
  }

  /** The tenant's first `limit` ids after `after`, and whether there are more. */
  async ids(tenant: string, limit: number, after?: string): Promise<{ ids: string[]; more: boolean }> {
    const ids = new Set<string>();
    let more = false;
    // Open ones first, for the same reason as in `find`.
    for (const keyOf of [openKey, endedKey]) {
      const prefix = keyOf({ tenant, id: '' });
      const page = await this.store.list(prefix, { limit, after: after && prefix + after });
      for (const { key } of page.blobs) ids.add(key.slice(prefix.length));
      more ||= page.next !== undefined;
    }
    return { ids: [...ids].sort().slice(0, limit), more: more || ids.size > limit };
  }

  async *scan(area: 'open' | 'inputs', tenant?: string): AsyncGenerator<Listed> {
    for await (const blob of listAll(this.store, `jobs/${area}/${tenant === undefined ? '' : `${tenant}/`}`)) {
      yield* jobOf(blob);
    }
  }

  /** What is old enough to expire. Each tenant's newer jobs list first, and are jumped over. */
  async *scanOld(area: 'ended' | 'outputs'): AsyncGenerator<Listed> {
    const cutoff = Date.now() - this.retentionMs;
    const boundary = idBoundary(cutoff);
    let after: string | undefined;
    do {
      const { blobs, next } = await this.store.list(`jobs/${area}/`, { after, limit: EXPIRY_PAGE });
      const jobs = blobs.flatMap(jobOf);
      yield* jobs.filter(({ modifiedAt }) => modifiedAt <= cutoff);
      const last = jobs.at(-1);
      after = next && last?.key === next && last.id < boundary ? `jobs/${area}/${last.tenant}/${boundary}` : next;
    } while (after !== undefined);
  }

  async total(area: 'open' | 'inputs', tenant?: string): Promise<{ count: number; bytes: number; oldest: number }> {
    const total = { count: 0, bytes: 0, oldest: Infinity };
    for await (const { size, modifiedAt } of this.scan(area, tenant)) {
      total.count++;
      total.bytes += size;
      total.oldest = Math.min(total.oldest, modifiedAt);
    }
    return total;
  }

  async keyHolder(tenant: string, hash: string): Promise<string | undefined> {
    return (await this.#read<{ id: string }>(idempotencyKey(tenant, hash)))?.id;
  }

  async #read<Stored>(key: string): Promise<Stored | undefined> {
    const bytes = await this.store.readAll(key);
    return bytes && decode<Stored>(bytes);
  }
}
