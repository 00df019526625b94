import { Mutex } from '../gpu/mutex.js';
import type { LagrangeDraft } from '../plonk/lagrange-bases.js';
import type { DeviceWork } from './device-work.js';
import type { Device } from './device.js';

/** What a draft may take of a busy device, beside the proofs: about what its bases will save them. */
const BUSY_SHARE = 0.1;

/** Finishes drafts between requests: in all of a device's idle time, and in a small share of the rest. */
export class LagrangeMaker {
  readonly #drafts = new Map<LagrangeDraft, Promise<void>>();
  /** One draft at a time, so that a device gives its share once. */
  readonly #lines: Map<Device, Mutex>;

  constructor(
    private readonly devices: readonly Device[],
    private readonly work: DeviceWork,
    private readonly closing: AbortSignal,
    private readonly warn?: (message: string) => void,
  ) {
    this.#lines = new Map(devices.map((device) => [device, new Mutex()]));
  }

  get stepsLeft(): number {
    return [...this.#drafts.keys()].reduce((sum, draft) => sum + draft.stepsLeft, 0);
  }

  add(draft: LagrangeDraft): void {
    const report = (error: Error): void => {
      if (!this.closing.aborted)
        this.warn?.(`Lagrange bases were not made. The next proof tries again. ${error.message}`);
    };
    const ended = this.#finish(draft).catch(report);
    this.#drafts.set(
      draft,
      ended.finally(() => this.#drafts.delete(draft)),
    );
  }

  /** Resolves once the drafts added so far are finished or given up. */
  async settled(): Promise<void> {
    await Promise.all(this.#drafts.values());
  }

  async #finish(draft: LagrangeDraft): Promise<void> {
    const device = this.devices.find(({ memory }) => memory === draft.space.shards[0].memory)!;
    const leave = await this.#lines.get(device)!.acquire(this.closing);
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
