// The multiples of the SRS's points save an MSM a sixth of its time, and take as long to make as twenty MSMs. So they
// are made in short steps between requests, and until the last, MSMs use the points alone.
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import type { NativeLibrary } from '../../../gpu/library.js';
import type { MemoryManager, Slot } from '../../../gpu/memory-manager.js';
import { bucketSets, nextCopy, pointScratch, type MsmShape } from '../../../msm/msm.js';
import { msmOptions, scratchOf } from '../../../msm/plans.js';
import { Scope } from '../../../util/scope.js';

/** A few milliseconds of work. */
const DOUBLINGS_PER_STEP = { cuda: 2 ** 25, cpu: 2 ** 16 };

const doublingsOf = (shape: MsmShape): number => bucketSets(shape) * shape.windowBits;

/** Whether making the multiples takes more than one step. */
export const isWorthDrafting = ({ backend }: NativeLibrary, count: number, shape: MsmShape): boolean =>
  count * (shape.copies - 1) * doublingsOf(shape) > DOUBLINGS_PER_STEP[backend];

/** The fastest shape for the first copy of the bases alone, within the scratch that `shape` has. */
export function withoutMultiples(library: NativeLibrary, count: number, shape: MsmShape): MsmShape {
  if (shape.copies === 1) return shape;
  const room = scratchOf(library, count, shape);
  const fitting = msmOptions(library, count, false).find(({ scratch }) => scratch <= room);
  return fitting?.shape ?? { ...shape, copies: 1, setsPerPass: 1 };
}

const drafts = new WeakMap<Slot, MultiplesDraft>();

/** A cached slot of bases, of which only the first copy is sure to be filled. */
export class MultiplesDraft {
  readonly subject = 'The multiples of the SRS points';
  readonly #count: number;
  readonly #perStep: number;
  #filled: number;

  private constructor(
    private readonly memory: MemoryManager,
    private readonly slot: Slot,
    private readonly shape: MsmShape,
  ) {
    this.#filled = this.#count = slot.length / shape.copies;
    const points = Math.ceil(DOUBLINGS_PER_STEP[memory.context.library.backend] / doublingsOf(shape));
    this.#perStep = Math.min(this.#count, points);
  }

  static open(memory: MemoryManager, slot: Slot, shape: MsmShape): void {
    drafts.set(slot, new MultiplesDraft(memory, slot, shape));
  }

  /** Undefined for a slot that is whole. */
  static of(slot: Slot): MultiplesDraft | undefined {
    return drafts.get(slot);
  }

  /** 0 also once the slot has been dropped. */
  get stepsLeft(): number {
    const cached = this.memory.find(this.slot.id!) === this.slot;
    return cached ? Math.ceil((this.slot.length - this.#filled) / this.#perStep) : 0;
  }

  /** Queues the next step. The caller must hold the device. */
  step(): void {
    if (this.stepsLeft === 0) return;
    using scope = new Scope();
    const { memory, slot } = this;
    const all = memory.hold(scope, slot, 'write');
    const count = Math.min(this.#perStep, slot.length - this.#filled);
    const [out, source] = [this.#filled, this.#filled - this.#count].map((first) => all.range(first, count));
    nextCopy(out, source, this.shape, pointScratchOn(scope, memory, count));
    this.#filled += count;
    if (this.#filled === slot.length) drafts.delete(slot);
  }
}

export const pointScratchOn = (scope: Scope, memory: MemoryManager, count: number): DeviceBuffer =>
  memory.temporary(scope, pointScratch(memory.context.library, count), Bytes.scalar);
