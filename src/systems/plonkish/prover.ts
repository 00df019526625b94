import type { CircuitHeader } from '../../formats/types.js';
import { domainOf } from '../../poly/domain.js';
import type { Scope } from '../../util/scope.js';
import type { Run } from '../run.js';
import type { Circuit, Machine, MemoryDemand, Placement, Prover, Purpose } from '../types.js';
import { PlonkishCircuit, type PlonkishFacts } from './circuit.js';
import type { Kzg } from './kzg/index.js';
import type { SrsNeed } from './kzg/srs.js';
import { KzgWorkspace, type MemoryPlan } from './kzg/workspace.js';
import { checkBytes } from './rows/assignment.js';
import type { CircuitSize } from './rows/host-circuit.js';
import type { Protocol } from './types.js';

export type Placements = readonly Placement<MemoryPlan>[];

/** The smallest circuit that the header allows. */
export const leastSize = (header: CircuitHeader): CircuitSize => ({ header, coefficients: 1, tables: 0, tableRows: 0 });

/** Runs one protocol on a machine's devices. */
export class PlonkishProver implements Prover<CircuitHeader> {
  constructor(
    readonly protocol: Protocol,
    readonly machine: Machine,
    readonly kzg: Kzg,
  ) {}

  srsNeed(header: CircuitHeader, blinded = false): SrsNeed {
    return { points: this.protocol.srsPoints(header, blinded), plainPoints: this.protocol.srsPoints(header, false) };
  }

  demand(size: CircuitSize): MemoryDemand<MemoryPlan> {
    return {
      subject: `A circuit of 2^${size.header.logN} rows like this one`,
      planner: (shards) => this.protocol.planner(this.machine.pages.library, size, shards, this.kzg.extras),
    };
  }

  /** Throws if the circuit fits nowhere. A check may run on one device that is too small for a proof. */
  placements(size: CircuitSize, purpose: Purpose = 'prove'): Placements {
    const demand = this.demand(size);
    const checking: typeof demand.planner = (shards) => {
      const [planner, least] = [demand.planner(1), shards === 1 ? checkBytes(size) : Infinity];
      return { least, best: least, plan: () => planner.plan(planner.least) };
    };
    return this.machine.devices.placements(demand, purpose === 'check' ? { ...demand, planner: checking } : undefined);
  }

  onDevice<T>(
    { owner = '', logN, placements }: { owner?: string; logN: number; placements: Placements },
    run: Run,
    work: (space: KzgWorkspace, scope: Scope) => Promise<T>,
  ): Promise<T> {
    return this.machine.devices.run(placements, owner, run, ({ memories, plan }, scope) =>
      work(new KzgWorkspace(domainOf(logN), plan, memories, owner), scope),
    );
  }

  /** Makes the bases of one size resident before a proof asks for them. With no proof in sight, their multiples follow. */
  loadBases(logN: number, placements: Placements, run: Run, { idle = false } = {}): Promise<void> {
    return this.onDevice({ logN, placements }, run, async (space, scope) => {
      await this.protocol.loadBases(scope, space, this.kzg.srs);
      if (idle) this.kzg.maker.beginMultiples(space);
    });
  }

  assertFits(header: CircuitHeader, blinded: boolean): void {
    this.kzg.srs.assertEnough(this.srsNeed(header, blinded));
    this.placements(leastSize(header));
  }

  async load(circuit: Circuit<CircuitHeader>, owner: string, purpose: Purpose, run: Run): Promise<PlonkishCircuit> {
    const { header } = circuit.manifest;
    this.placements(leastSize(header), purpose);
    // A stored circuit's facts tell its memory plan, so the bases can load while its file is read. With several
    // devices the proof may well go to another. A failure is left for the proof to meet.
    if (purpose === 'prove' && circuit.facts && this.machine.devices.memories.length === 1) {
      const { tables, tableRows } = circuit.facts as PlonkishFacts;
      const size = { ...leastSize(header), tables, tableRows };
      void run.alongside(async (beside) => this.loadBases(header.logN, this.placements(size), beside));
    }
    return PlonkishCircuit.read(this, circuit, owner, run);
  }
}
