/**
 * Each tenant's waiting jobs, as the members of a sorted set: strings that sort by tenant, and then in running order.
 * A change is atomic with its result, which is the first two members of that tenant's queue.
 */
export interface TenantQueues {
  add(tenant: string, member: string): Promise<string[]>;
  remove(tenant: string, member: string): Promise<string[]>;
  first(tenant: string): Promise<string | undefined>;
  /** In order within each tenant's queue. */
  all(): Promise<string[]>;
}

/** Where `member` is in a sorted queue, or would go. */
function indexIn(queue: readonly string[], member: string): number {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (queue[middle] < member) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For the embedded queue, which one process has to itself. */
export class MemoryTenantQueues implements TenantQueues {
  readonly #queues = new Map<string, string[]>();

  async add(tenant: string, member: string): Promise<string[]> {
    const queue = this.#queues.get(tenant) ?? [];
    this.#queues.set(tenant, queue);
    const index = indexIn(queue, member);
    if (queue[index] !== member) queue.splice(index, 0, member);
    return queue.slice(0, 2);
  }

  async remove(tenant: string, member: string): Promise<string[]> {
    const queue = this.#queues.get(tenant) ?? [];
    const index = indexIn(queue, member);
    if (queue[index] === member) queue.splice(index, 1);
    if (queue.length === 0) this.#queues.delete(tenant);
    return queue.slice(0, 2);
  }

  async first(tenant: string): Promise<string | undefined> {
    return this.#queues.get(tenant)?.[0];
  }

  async all(): Promise<string[]> {
    return [...this.#queues.values()].flat();
  }
}
