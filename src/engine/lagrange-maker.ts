import { Semaphore } from '../util/semaphore.js';
import type { Bases } from '../kzg/commitments.js';
import { lacksLagrangeBases, LagrangeDraft } from '../kzg/lagrange-bases.js';
import type { KzgWorkspace } from '../kzg/workspace.js';
import type { DeviceWork } from './device-work.js';
import type { Device } from './device.js';

/** What a draft may take of a busy device, beside the proofs: about what its bases will save them. */
const BUSY_SHARE = 0.1;
/** In proofs. Bases that other circuits keep pushing out are begun after pauses that double, up to this. */
const LONGEST_PAUSE = 1024;

interface DeviceQueue {
  readonly device: Device;
  /** One draft at a time, so that a device gives its share once. */
  readonly line: Semaphore;
  /** By log n, how many proofs have found the bases lacking. */
  readonly misses: number[];
}

/** Makes Lagrange bases between requests: in all of a device's idle time, and in a small share of the rest. */
export class LagrangeMaker {
  readonly #drafts = new Map<LagrangeDraft, Promise<unknown>>();
  readonly #queues: readonly DeviceQueue[];

  constructor(
    devices: readonly Device[],
    private readonly work: DeviceWork,
    private readonly closing: AbortSignal,
    private readonly warn: (message: string) => void,
  ) {
    this.#queues = devices.map((device) => ({ device, line: new Semaphore(), misses: [] }));
  }

  get stepsLeft(): number {
    return [...this.#drafts.keys()].reduce((sum, draft) => sum + draft.stepsLeft, 0);
  }

  /** Call it while the proof still has its device and its bases. */
  afterProof(space: KzgWorkspace, powersOfTau: Bases): void {
    if (!lacksLagrangeBases(space)) return;
    const queue = this.#queues.find(({ device }) => device.memory === space.shards[0].memory)!;
    const { logN } = space.domain;
    const misses = (queue.misses[logN] = (queue.misses[logN] ?? 0) + 1);
    if (!Number.isInteger(Math.log2(misses)) && misses % LONGEST_PAUSE !== 0) return;

    const draft = new LagrangeDraft(space, powersOfTau);
    const ended = this.#finish(queue, draft)
      .catch((error: Error) => {
        if (!this.closing.aborted)
          this.warn(`Lagrange bases were not made. A later proof tries again. ${error.message}`);
      })
      .finally(() => this.#drafts.delete(draft));
    this.#drafts.set(draft, ended);
  }

  /** Resolves once the drafts begun so far are finished or given up. */
  async settled(): Promise<void> {
    await Promise.all(this.#drafts.values());
  }

  async #finish({ device, line }: DeviceQueue, draft: LagrangeDraft): Promise<void> {
    const leave = await line.acquire({ signal: this.closing });
    try {
      while (draft.stepsLeft) await this.#takeTurn(device, draft);
    } finally {
      leave();
    }
  }

  #takeTurn(device: Device, draft: LagrangeDraft): Promise<void> {
    const asked = performance.now();
    return this.work.runBetweenRequests(device, this.closing, async () => {
      const end = performance.now() + BUSY_SHARE * (performance.now() - asked);
      do {
        draft.step();
        await device.context.synchronize();
      } while (draft.stepsLeft && performance.now() < end && !this.closing.aborted);
    });
  }
}
