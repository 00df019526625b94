import { KeyedMutex } from '../../util/keyed-mutex.js';
import type { Entry, EntryQueue } from './backend.js';
import type { TenantQueues } from './tenant-queues.js';

/** BullMQ's priorities: a tenant's next job has the first, and its others wait behind every tenant's next. */
const FRONT = 1;
export const waitingPriority = (priority: number): number => 10 + priority;

/** Ids count down, so their complement sorts the oldest first. The complement is its own inverse. */
const complement = (id: string): string => id.replace(/[0-9a-f]/g, (digit) => (15 - parseInt(digit, 16)).toString(16));

function memberOf({ id = '', data, opts }: Entry): string {
  const priority = data.priority ?? opts.priority ?? 0;
  return `${data.tenant}/${String(priority).padStart(2, '0')}/${complement(id)}`;
}

function partsOf(member: string): { tenant: string; priority: number; id: string } {
  const [tenant, priority, order] = member.split('/');
  return { tenant, priority: Number(priority), id: complement(order) };
}

/**
 * Makes tenants take turns. Only each tenant's next job has BullMQ's first priority, within which jobs run in order of
 * arrival. When that job starts, the tenant's next is promoted, and so joins behind the other tenants'. Every job stays
 * in BullMQ: one that a crash leaves unpromoted runs late, but runs.
 */
export class RoundRobin {
  /** By tenant, so that the jobs which one process adds never race each other for the front. */
  readonly #joining = new KeyedMutex();

  constructor(
    private readonly queue: EntryQueue,
    private readonly tenantQueues: TenantQueues,
  ) {}

  join(entry: Entry): Promise<void> {
    return this.#joining.run(entry.data.tenant, () => this.#join(entry));
  }

  async #join(entry: Entry): Promise<void> {
    const member = memberOf(entry);
    const [first, second] = await this.tenantQueues.add(entry.data.tenant, member);
    if (first !== member) {
      if (entry.priority !== waitingPriority(partsOf(member).priority)) await this.#place(member, false);
      return;
    }
    // Demote first, or a worker could start `second` ahead of the job that has overtaken it.
    if (second) await this.#place(second, false);
    await this.#promote(first);
  }

  /** For a job that has started or is withdrawn. */
  async leave(entry: Entry): Promise<void> {
    await this.#promote((await this.tenantQueues.remove(entry.data.tenant, memberOf(entry)))[0]);
  }

  /** Makes the tenants' queues match BullMQ's, which a restart or a retry changes without updating them. */
  async reconcile(): Promise<void> {
    const members = await this.tenantQueues.all();
    const unlisted = new Set(await this.queue.getRanges(['prioritized'], 0, -1));
    const tenants = new Set<string>();
    for (const member of members) {
      const { tenant, id } = partsOf(member);
      tenants.add(tenant);
      if (!unlisted.delete(id)) await this.tenantQueues.remove(tenant, member);
    }
    for (const tenant of tenants) await this.#promote(await this.tenantQueues.first(tenant));
    for (const id of [...unlisted].sort().reverse()) {
      const entry = await this.queue.getJob(id);
      if (entry) await this.join(entry);
    }
  }

  /** Promotes a tenant's first job, passing over any that no longer wait. */
  async #promote(first: string | undefined): Promise<void> {
    while (first !== undefined && !(await this.#place(first, true))) {
      [first] = await this.tenantQueues.remove(partsOf(first).tenant, first);
    }
  }

  /** Gives a job the priority of its place in its tenant's queue. False if it no longer waits. */
  async #place(member: string, isFirst: boolean): Promise<boolean> {
    const { tenant, priority: own, id } = partsOf(member);
    const [state, entry] = await Promise.all([this.queue.getJobState(id), this.queue.getJob(id)]);
    if (!entry || state !== 'prioritized') return false;
    const priority = isFirst ? FRONT : waitingPriority(own);
    // BullMQ sends a changed entry to the back of its priority, so an entry that has the priority is left alone.
    if (entry.priority === priority) return true;
    await entry.changePriority({ priority }).catch(async (error: unknown) => {
      // The job may have just been withdrawn, and then `leave` promotes its tenant's next.
      if (await this.queue.getJob(id)) throw error;
    });
    // Another process may have moved the job meanwhile, and this change may have landed after that one's.
    const hasMoved = ((await this.tenantQueues.first(tenant)) === member) !== isFirst;
    return hasMoved ? this.#place(member, !isFirst) : true;
  }
}
