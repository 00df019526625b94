import type { MemoryManager } from '../../../gpu/memory-manager.js';
import { Scope } from '../../../util/scope.js';
import { Semaphore } from '../../../util/semaphore.js';
import type { Machine } from '../../types.js';
import { lacksLagrangeBases, LagrangeDraft } from './lagrange-bases.js';
import type { LagrangeStore } from './lagrange-store.js';
import { MultiplesDraft } from './multiples.js';
import type { Srs } from './srs.js';
import type { KzgWorkspace } from './workspace.js';

/** What a draft may take of a busy device, beside the proofs: about what its bases will save them. */
const BUSY_SHARE = 0.1;
/** In proofs. Lagrange bases that other circuits keep pushing out are begun after pauses that double, up to this. */
const LONGEST_PAUSE = 1024;

interface Draft {
  /** Begins a sentence about the bases. */
  readonly subject: string;
  readonly stepsLeft: number;
  step(): void;
}

interface DeviceQueue {
  readonly memory: MemoryManager;
  /** One draft at a time, so that a device gives its share once. */
  readonly drafting: Semaphore;
  /** By log n, how many proofs have found the Lagrange bases lacking. */
  readonly misses: number[];
}

/** Makes bases that speed proofs up between requests: in all of a device's idle time, and in a small share of the rest. */
export class BasesMaker {
  readonly #drafts = new Map<Draft, Promise<unknown>>();
  readonly #queues: readonly DeviceQueue[];

  constructor(
    private readonly machine: Machine,
    readonly store?: LagrangeStore,
  ) {
    this.#queues = machine.devices.memories.map((memory) => ({ memory, drafting: new Semaphore(), misses: [] }));
  }

  get stepsLeft(): number {
    return [...this.#drafts.keys()].reduce((sum, draft) => sum + draft.stepsLeft, 0);
  }

  get working(): boolean {
    return this.#drafts.size > 0;
  }

  /** Begins the multiples that the SRS's points lack for a workspace. The caller must hold the workspace's devices. */
  beginMultiples(space: KzgWorkspace): void {
    for (const { memory } of space.shards) {
      for (const draft of memory.neededSlots().map((slot) => MultiplesDraft.of(slot))) {
        if (draft && !this.#drafts.has(draft)) this.#queue(memory, draft, () => this.#finish(memory, draft));
      }
    }
  }

  /** Begins all the bases that a workspace lacks. The caller must hold the workspace's devices. */
  async begin(space: KzgWorkspace, srs: Srs): Promise<void> {
    this.beginMultiples(space);
    if (!lacksLagrangeBases(space)) return;
    const [{ memory }] = space.shards;
    const [{ misses }, { logN }] = [this.#queueOf(memory), space.domain];
    misses[logN] = (misses[logN] ?? 0) + 1;
    if (!Number.isInteger(Math.log2(misses[logN])) && misses[logN] % LONGEST_PAUSE !== 0) return;

    using scope = new Scope();
    const draft = new LagrangeDraft(space, await srs.hold(scope, space));
    this.#queue(memory, draft, async () => {
      const restored = await this.#restore(memory, draft);
      await this.#finish(memory, draft);
      if (!restored) await this.#save(memory, draft);
    });
  }

  /** Resolves once the drafts begun so far are finished or given up. */
  async settled(): Promise<void> {
    await Promise.all(this.#drafts.values());
  }

  #queueOf(memory: MemoryManager): DeviceQueue {
    return this.#queues.find((queue) => queue.memory === memory)!;
  }

  #queue(memory: MemoryManager, draft: Draft, work: () => Promise<void>): void {
    const { closing, warn } = this.machine;
    const ended = this.#queueOf(memory)
      .drafting.run(work, { signal: closing })
      .catch((error: Error) => {
        if (!closing.aborted) warn(`${draft.subject} were not made. A later proof tries again. ${error.message}`);
      })
      .finally(() => this.#drafts.delete(draft));
    this.#drafts.set(draft, ended);
  }

  async #restore(memory: MemoryManager, draft: LagrangeDraft): Promise<boolean> {
    using points = await this.store?.load(draft.space.domain.logN, this.machine.closing);
    if (!points) return false;
    await this.machine.devices.runBetweenRequests(memory, this.machine.closing, () => {
      draft.restore(points);
      return memory.context.synchronize();
    });
    return true;
  }

  async #save(memory: MemoryManager, draft: LagrangeDraft): Promise<void> {
    if (!this.store) return;
    using scope = new Scope();
    const points = await this.machine.devices.runBetweenRequests(memory, this.machine.closing, async () => {
      const copy = draft.points();
      scope.defer(() => copy?.free());
      await memory.context.synchronize();
      return copy;
    });
    if (points) await this.store.save(draft.space.domain.logN, points);
  }

  async #finish(memory: MemoryManager, draft: Draft): Promise<void> {
    while (draft.stepsLeft) {
      const asked = performance.now();
      await this.machine.devices.runBetweenRequests(memory, this.machine.closing, async () => {
        const end = performance.now() + BUSY_SHARE * (performance.now() - asked);
        do {
          draft.step();
          await memory.context.synchronize();
        } while (draft.stepsLeft && performance.now() < end && !this.machine.closing.aborted);
      });
    }
  }
}
