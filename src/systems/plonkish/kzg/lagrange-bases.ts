// The points L_i(τ)·G, over which a column is committed to by its values: small values make a short MSM there.
// These bases cost a few hundred MSMs to make, so they are made in short steps. Until the last, proofs use the powers of τ.
import { pow } from '../../../bn254/fr.js';
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import { pointButterflies, reversePoints, runningSums, runningSumsScratchBytes } from './lagrange-kernels.js';
import type { Slot, SlotId } from '../../../gpu/memory-manager.js';
import { nextCopy, type MsmShape } from '../../../msm/msm.js';
import { Scope } from '../../../util/scope.js';
import type { Bases } from './commitments.js';
import { pointScratchOn } from './multiples.js';
import type { KzgWorkspace } from './workspace.js';
import { HostBuffer } from '../../../gpu/host-buffer.js';

export interface LagrangeBases {
  readonly byRow: Bases;
  /** The running sums S_i = Σ_(j≤i) L_j. Summation by parts gives Σ v_i·L_i = Σ (v_i − v_(i+1))·S_i, with v_n = 0. */
  readonly byStep: Bases;
}

/** `queue` does `count` of its elements from `first` on. */
interface Phase {
  readonly elements: number;
  readonly perStep: number;
  readonly queue: (scope: Scope, first: number, count: number) => void;
}

/** A few milliseconds of work: on a GPU, one wave of threads. */
const BUTTERFLIES_PER_STEP = { cuda: 2 ** 16, cpu: 2 ** 8 };
/** How many points are copied or summed in the time of a butterfly. */
const POINTS_PER_BUTTERFLY = 16;

const idOf = (space: KzgWorkspace): SlotId => ({ owner: space.lagrangeOwner, name: 'Lagrange', form: 'bases' });

const slotOf = (space: KzgWorkspace): Slot | undefined => space.slotsOf(idOf(space))?.[0];

/** Holds the Lagrange bases, if they are planned and finished. */
export function holdLagrangeBases(scope: Scope, space: KzgWorkspace): LagrangeBases | undefined {
  const shapes = space.plan.lagrange;
  // A draft marks its slot costly only with its last step.
  if (!shapes || !slotOf(space)?.costly) return undefined;
  const [all] = space.find(scope, idOf(space))!;
  const sumsStart = all.length - space.length;
  return {
    byRow: { points: [all.range(0, sumsStart)], shape: shapes.byRow },
    byStep: { points: [all.range(sumsStart)], shape: shapes.byStep },
  };
}

/** Whether Lagrange bases are planned, and not yet begun. */
export function lacksLagrangeBases(space: KzgWorkspace): boolean {
  return space.plan.lagrange !== undefined && !slotOf(space);
}

/** Lagrange bases in the making. The slot holds the points, their multiples, then their running sums. */
export class LagrangeDraft {
  readonly subject = 'The Lagrange bases';
  readonly #phases: Phase[];
  readonly #shape: MsmShape;
  readonly #slot: Slot;
  /** The slot's buffer, while it is held. */
  #all: DeviceBuffer;
  #first = 0;
  readonly #laterPhases: number;

  /** For a workspace that lacks Lagrange bases. The caller must hold the workspace's device. */
  constructor(
    readonly space: KzgWorkspace,
    powersOfTau: Bases,
  ) {
    using scope = new Scope();
    const shape = (this.#shape = space.plan.lagrange!.byRow);
    const { column, keep } = space.reserve(scope, idOf(space), (shape.copies + 1) * space.length, Bytes.point);
    [this.#all] = column;
    reversePoints(this.#copy(0), powersOfTau.points[0]);
    keep();
    this.#slot = slotOf(space)!;
    const levels = Array.from({ length: space.domain.logN }, (_, level) => this.#level(level));
    const copies = Array.from({ length: shape.copies - 1 }, (_, copy) => this.#copyAfter(copy));
    this.#phases = [...levels, ...copies, this.#sums()];
    this.#laterPhases = copies.length + 1;
  }

  /** Takes the points that an earlier draft's `points` gave, and skips the transform that makes them. */
  restore(points: HostBuffer): void {
    using scope = new Scope();
    if (!this.#hold(scope)) return;
    this.#copy(0).uploadFrom(points);
    this.#phases.splice(0, this.#phases.length - this.#laterPhases);
    this.#first = 0;
  }

  /** A copy that the caller frees. Undefined if the slot has been dropped. */
  points(): HostBuffer | undefined {
    using scope = new Scope();
    if (!this.#hold(scope)) return undefined;
    const points = new HostBuffer(this.#all.context.pages, this.#copy(0).byteLength);
    this.#copy(0).downloadTo(points);
    return points;
  }

  get stepsLeft(): number {
    return this.#phases.reduce(
      (sum, { elements, perStep }, i) => sum + (elements - (i ? 0 : this.#first)) / perStep,
      0,
    );
  }

  /** Queues the next step. If the slot has been dropped meanwhile, the draft ends. */
  step(): void {
    using scope = new Scope();
    if (!this.#hold(scope)) return;
    const [{ elements, perStep, queue }] = this.#phases;
    queue(scope, this.#first, perStep);
    this.#first = (this.#first + perStep) % elements;
    if (this.#first === 0) this.#phases.shift();
    if (this.#phases.length === 0) this.#slot.costly = true;
  }

  #hold(scope: Scope): boolean {
    const held = slotOf(this.space) === this.#slot;
    if (held) this.#all = this.space.shards[0].memory.hold(scope, this.#slot, 'write');
    else this.#phases.length = 0;
    return held;
  }

  /** L_i(τ) = Σ ω^(−ij)·τ^j / n, so the bases are the inverse Fourier transform of the powers. This is one level of it. */
  #level(level: number): Phase {
    const { size, logN, lastRoot, sizeInverse } = this.space.domain;
    const factors = { root: pow(lastRoot, size / 2 ** (level + 1)), scale: level === logN - 1 ? sizeInverse : 1n };
    return this.#phase(size / 2, 1, (scope, first, count) =>
      pointButterflies(this.#copy(0), { level, first, count }, factors, this.#pointScratch(scope, 2 * count)),
    );
  }

  #copyAfter(copy: number): Phase {
    return this.#phase(this.space.length, POINTS_PER_BUTTERFLY, (scope, first, count) => {
      const [source, out] = [copy, copy + 1].map((which) => this.#copy(which).range(first, count));
      nextCopy(out, source, this.#shape, this.#pointScratch(scope, count));
    });
  }

  #sums(): Phase {
    const { space } = this;
    return this.#phase(space.length, POINTS_PER_BUTTERFLY, (scope, first, count) => {
      const [scratch] = space.temporary(scope, runningSumsScratchBytes(space.library, count), Bytes.u8);
      const sums = this.#copy(this.#shape.copies);
      const before = first ? sums.range(first - 1, 1) : undefined;
      runningSums(sums.range(first, count), this.#copy(0).range(first, count), before, scratch);
    });
  }

  /** A step takes half of the elements at most, which keeps its scratch within a proof's. */
  #phase(elements: number, perButterfly: number, queue: Phase['queue']): Phase {
    const perStep = Math.min(elements / 2, perButterfly * BUTTERFLIES_PER_STEP[this.space.library.backend]);
    return { elements, perStep, queue };
  }

  #copy(index: number): DeviceBuffer {
    return this.#all.range(index * this.space.length, this.space.length);
  }

  #pointScratch(scope: Scope, count: number): DeviceBuffer {
    return pointScratchOn(scope, this.space.shards[0].memory, count);
  }
}
