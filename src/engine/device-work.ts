import { DeviceError, Status } from '../gpu/library.js';
import { Scope } from '../util/scope.js';
import { domainOf } from '../poly/domain.js';
import { KzgWorkspace } from '../kzg/workspace.js';
import type { Device } from './device.js';
import type { Placement, Scheduler } from './scheduler.js';
import type { Run } from './run.js';

export interface DeviceTask {
  readonly circuitId: string;
  readonly logN: number;
  readonly placements: readonly Placement[];
}

/** Runs work on leased devices, and leaves them idle and sound however it ends. */
export class DeviceWork {
  #broken: DeviceError | undefined;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly onBroken?: (error: Error) => void,
  ) {}

  async run<T>(task: DeviceTask, run: Run, work: (space: KzgWorkspace, scope: Scope) => Promise<T>): Promise<T> {
    run.enter('wait');
    const { devices, plan, release } = await this.scheduler.lease(task.placements, task.circuitId, run.options);
    try {
      if (this.#broken) throw this.#broken;
      using scope = new Scope();
      const managers = devices.map((device) => device.memory);
      return await work(new KzgWorkspace(domainOf(task.logN), plan, managers, task.circuitId), scope);
    } finally {
      await this.#settle(devices).finally(release);
    }
  }

  /** For short work on cached slots. If it fails, they are dropped, as one may be half made. */
  async runBetweenRequests(device: Device, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const release = await device.borrow(signal);
    try {
      if (this.#broken) throw this.#broken;
      await work();
    } catch (error) {
      device.memory.dropCached();
      await this.#settle([device]);
      throw error;
    } finally {
      release();
    }
  }

  /** Empties each device in its turn. */
  async dropCached(): Promise<void> {
    for (const device of this.scheduler.devices) {
      const release = await device.acquire();
      device.memory.dropCached();
      release();
    }
  }

  /** After a failure, slots that were cached since may hold garbage. They are not told apart: all go. */
  async #settle(devices: readonly Device[]): Promise<void> {
    const outcomes = await Promise.allSettled(devices.map(({ context }) => context.synchronize()));
    if (outcomes.every(({ status }) => status === 'fulfilled')) return;
    for (const { memory } of devices) memory.dropCached();
    for (const outcome of await Promise.allSettled(devices.map(({ context }) => context.recover()))) {
      const error: unknown = outcome.status === 'rejected' ? outcome.reason : undefined;
      if (!(error instanceof DeviceError) || error.status !== Status.broken || this.#broken) continue;
      this.#broken = error;
      this.onBroken?.(error);
    }
  }
}
