import { DeviceCircuit } from '../circuit/device-circuit.js';
import { HostCircuit } from '../circuit/host-circuit.js';
import { makePermutation } from '../circuit/permutation.js';
import { validate } from '../circuit/validate.js';
import type { PagePool } from '../gpu/page-pool.js';
import type { Srs } from '../kzg/srs.js';
import { systemOf } from '../systems/index.js';
import type { AnyKey } from '../systems/types.js';
import type { Scope } from '../util/scope.js';
import { Semaphore } from '../util/semaphore.js';
import type { DeviceWork } from './device-work.js';
import type { Run } from './run.js';
import { leastSize, type Placement, type Purpose, type Scheduler } from './scheduler.js';
import type { CircuitSource } from './types.js';
import type { SolverPlan } from '../solver/index.js';
import { loadOrMakePlan } from './stored-plan.js';
import type { PinnedWitness } from './witness.js';

export interface Facilities {
  readonly pages: PagePool;
  readonly scheduler: Scheduler;
  readonly work: DeviceWork;
  readonly srs: Srs;
  readonly warn: (message: string) => void;
}

/** A validated circuit in host memory. What only a proof needs of it is made when first asked for. */
export class WarmCircuit {
  readonly #placements: Partial<Record<Purpose, readonly Placement[]>> = {};
  /** So that runs that arrive together make the key once. */
  readonly #settingUp = new Semaphore();
  readonly #planning = new Semaphore();
  #key: AnyKey | undefined;
  #plan: SolverPlan | undefined;

  private constructor(
    readonly host: HostCircuit,
    private readonly facilities: Facilities,
  ) {}

  static async load(source: CircuitSource, purpose: Purpose, facilities: Facilities, run: Run): Promise<WarmCircuit> {
    facilities.scheduler.placements(leastSize(source.header), purpose);
    const host = await HostCircuit.read(source.id, await source.open(), facilities.pages, run.signal);
    const circuit = new WarmCircuit(host, facilities);
    try {
      await circuit.onDevice(circuit.placements(purpose), run, async (onDevice) => {
        run.enter('setup');
        await validate(onDevice);
        if (purpose === 'prove') await circuit.#setUp(onDevice, source);
      });
      return circuit;
    } catch (error) {
      circuit.free();
      throw error;
    }
  }

  get footprint(): number {
    return this.host.footprint + (this.#plan?.footprint ?? 0);
  }

  /** Throws if the circuit fits nowhere. */
  placements(purpose: Purpose): readonly Placement[] {
    return (this.#placements[purpose] ??= this.facilities.scheduler.placements(this.host, purpose));
  }

  onDevice<T>(
    placements: readonly Placement[],
    run: Run,
    work: (circuit: DeviceCircuit, scope: Scope) => Promise<T>,
  ): Promise<T> {
    const task = { circuitId: this.host.id, logN: this.host.header.logN, placements };
    return this.facilities.work.run(task, run, (space, scope) => work(new DeviceCircuit(space, this.host), scope));
  }

  /** Once this has resolved, the circuit can be proved. */
  key(source: CircuitSource, run: Run): Promise<AnyKey> {
    const setUp = (onDevice: DeviceCircuit): Promise<AnyKey> => {
      run.enter('setup');
      return this.#setUp(onDevice, source);
    };
    return this.#settingUp.run(async () => this.#key ?? this.onDevice(this.placements('prove'), run, setUp), run);
  }

  plan({ artifacts }: CircuitSource, { signal }: Run): Promise<SolverPlan> {
    const find = async (): Promise<SolverPlan> =>
      (this.#plan ??= await loadOrMakePlan(this.host, artifacts, signal, this.facilities.warn));
    return this.#planning.run(find, { signal });
  }

  /** Makes a partial witness whole. It needs no device. */
  async solve(source: CircuitSource, witness: PinnedWitness, run: Run): Promise<void> {
    if (!witness.partial) return;
    if (!this.#plan) run.enter('setup');
    const plan = await this.plan(source, run);
    run.enter('solve');
    await witness.complete(this.host.variables, (given, whole) => plan.solve(given, whole, run.signal));
  }

  free(): void {
    this.#plan?.free();
    this.host.free();
  }

  async #setUp(onDevice: DeviceCircuit, source: CircuitSource): Promise<AnyKey> {
    await makePermutation(onDevice);
    return (this.#key = source.key ?? (await systemOf(source.header).setup(onDevice, this.facilities.srs)));
  }
}
