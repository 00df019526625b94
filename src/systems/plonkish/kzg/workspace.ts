import type { MemoryManager } from '../../../gpu/memory-manager.js';
import type { MsmShape } from '../../../msm/msm.js';
import type { Domain } from '../../../poly/domain.js';
import { Workspace, type Column } from '../../../poly/workspace.js';

/** How a proof uses the memory of each of its devices. */
export interface MemoryPlan {
  readonly shards: number;
  readonly msm: MsmShape;
  /** How many columns one kernel may read beside the wires: enough to fuse the gates, or few. */
  readonly columnsPerPass: number;
  /** No device's pool holds more than this for the circuit at any moment. */
  readonly peak: number;
  /** Whether there is room for two MSMs at once, and to find the wires on the cosets while the host is busy. */
  readonly overlaps: boolean;
  /** Whether the early rounds share one MSM scratch. In a full pool, a new one would have columns moved to make room. */
  readonly keepsScratch?: boolean;
  /** Whether PLONK finds the main gate's linear terms on one coset, and extends them to the others. */
  readonly extendsLinearTerms?: boolean;
  /** If there is room for Lagrange bases, the shapes of the MSMs over them. */
  readonly lagrange?: { readonly byRow: MsmShape; readonly byStep: MsmShape };
}

/** A workspace whose plan says how to commit. */
export class KzgWorkspace extends Workspace {
  /** Each shape is an owner, so that bases which only another circuit's plan uses go before this one's caches. */
  readonly lagrangeOwner: string;
  /** While set, the scratch of every MSM. */
  msmScratch: Column | undefined;

  constructor(
    domain: Domain,
    readonly plan: MemoryPlan,
    managers: readonly MemoryManager[],
    readonly circuitId: string,
  ) {
    super(domain, plan.columnsPerPass, managers);
    this.lagrangeOwner = `${this.sharedOwner}, ${basesName(plan.lagrange?.byRow)}`;
    for (const memory of managers) memory.workFor([circuitId, this.sharedOwner, this.lagrangeOwner]);
  }

  /** A plan that takes the whole pool has to evict, and would drop what is made ahead before the proof reads it. */
  get roomy(): boolean {
    return this.shards.every(({ memory }) => this.plan.peak < memory.context.poolBytes);
  }
}

/** The same for all shapes that can share their bases. */
export const basesName = ({ copies = 0, windowBits }: Partial<MsmShape> = {}): string =>
  `${copies} copies${copies > 1 ? ` for ${windowBits} bits` : ''}`;
