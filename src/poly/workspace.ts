import { Bytes, type DeviceBuffer } from '../gpu/device-buffer.js';
import type { NativeLibrary } from '../gpu/library.js';
import type { MemoryManager, Slot, SlotId } from '../gpu/memory-manager.js';
import type { Scope } from '../util/scope.js';
import type { Domain } from './domain.js';
import { makeRootTable, rootTableLength } from './kernels.js';

/**
 * A polynomial in one form, as a buffer on each of the proof's devices. With two, values by row and coefficients are
 * cut into halves, and values on a coset into its even and its odd points.
 */
export type Column = readonly DeviceBuffer[];

/** Brings a column to the devices, making it if need be, and holds it there until the scope ends. */
export type LazyColumn = (scope: Scope) => Column;

/** One device's part in a proof. */
export interface Shard {
  readonly index: number;
  readonly firstRow: number;
  readonly memory: MemoryManager;
}

/** A column that depends on the witness. A column that no scope holds may be spilled to the host. */
export class LiveColumn {
  constructor(private readonly slots: readonly (readonly [MemoryManager, Slot])[]) {}

  readonly read: LazyColumn = (scope) => this.slots.map(([memory, slot]) => memory.hold(scope, slot, 'read'));
  readonly write: LazyColumn = (scope) => this.slots.map(([memory, slot]) => memory.hold(scope, slot, 'write'));

  /** Tells the memory manager whether the column will stay unused for long. */
  park(parked = true): void {
    for (const [, slot] of this.slots) slot.parked = parked;
  }

  /** Frees the column before its scope ends. */
  free(): void {
    for (const [memory, slot] of this.slots) memory.discard(slot);
  }
}

/** The devices of one proof, and its columns on them. */
export class Workspace {
  readonly shards: readonly Shard[];
  /** Elements of a column on each device. */
  readonly length: number;
  readonly library: NativeLibrary;
  /** The memory manager's owner of what all circuits of this size share. */
  readonly sharedOwner: string;

  constructor(
    readonly domain: Domain,
    /** How many columns one kernel may read beside the wires. */
    readonly columnsPerPass: number,
    managers: readonly MemoryManager[],
  ) {
    this.length = domain.size / managers.length;
    this.shards = managers.map((memory, index) => ({ index, firstRow: index * this.length, memory }));
    this.library = managers[0].context.library;
    this.sharedOwner = `2^${domain.logN} rows on ${managers.length}`;
  }

  temporary(scope: Scope, length: number = this.length, elementBytes: number = Bytes.scalar): Column {
    return this.shards.map(({ memory }) => memory.temporary(scope, length, elementBytes));
  }

  live(scope: Scope): LiveColumn {
    return new LiveColumn(this.shards.map(({ memory }) => [memory, memory.create(scope, this.length, Bytes.scalar)]));
  }

  /** A buffer of one device that is the same for every proof. */
  cachedOn(
    scope: Scope,
    shard: Shard,
    id: SlotId,
    length: number,
    elementBytes: number,
    fill: (into: DeviceBuffer) => void,
  ): DeviceBuffer {
    return shard.memory.cached(scope, this.#idOn(shard, id), length, elementBytes, fill);
  }

  /** A column that is the same for every proof. Its shares are made together, as each may need the other. */
  cached(scope: Scope, id: SlotId, fill: (into: Column) => void): Column {
    const found = this.find(scope, id);
    if (found) return found;
    const { column, keep } = this.reserve(scope, id, this.length, Bytes.scalar);
    fill(column);
    keep();
    return column;
  }

  find(scope: Scope, id: SlotId): Column | undefined {
    return this.slotsOf(id)?.map((slot, index) => this.shards[index].memory.hold(scope, slot, 'read'));
  }

  /** A cached column's slots, without holding them. */
  slotsOf(id: SlotId): Slot[] | undefined {
    const slots = this.shards.map((shard) => shard.memory.find(this.#idOn(shard, id)));
    return slots.every((slot) => slot !== undefined) ? slots : undefined;
  }

  /** Room for a cached column, which ends with the scope unless `keep` is called. */
  reserve(scope: Scope, id: SlotId, length: number, elementBytes: number): { column: Column; keep: () => void } {
    const slots = this.shards.map((shard) => {
      const halfOfOld = shard.memory.find(this.#idOn(shard, id));
      if (halfOfOld) shard.memory.discard(halfOfOld);
      return shard.memory.create(scope, length, elementBytes);
    });
    return {
      column: this.shards.map(({ memory, index }) => memory.hold(scope, slots[index], 'write')),
      keep: () => this.shards.forEach((shard) => shard.memory.keep(slots[shard.index], this.#idOn(shard, id))),
    };
  }

  /** The powers of ω, as kernels look them up. */
  roots(scope: Scope, shard: Shard): DeviceBuffer {
    const id = { owner: this.sharedOwner, name: 'roots', form: 'table' } as const;
    const fill = (table: DeviceBuffer): void => makeRootTable(table, this.domain.root);
    return this.cachedOn(scope, shard, id, rootTableLength(this.domain.size), Bytes.scalar, fill);
  }

  /** The buffer itself if it is on the shard's device, else a copy there. */
  bring(scope: Scope, shard: Shard, buffer: DeviceBuffer): DeviceBuffer {
    if (buffer.context === shard.memory.context) return buffer;
    return shard.memory.temporary(scope, buffer.length, buffer.elementBytes).copyFrom(buffer);
  }

  /** For each device, the next one's share; for the last, the first's. */
  rotated(scope: Scope, column: Column): Column {
    return this.shards.map((shard) => this.bring(scope, shard, column[(shard.index + 1) % column.length]));
  }

  /** The value in the row after a shard's last, if there is one. */
  rowAfter(scope: Scope, shard: Shard, column: Column): DeviceBuffer | undefined {
    const next = column.at(shard.index + 1);
    return next && this.bring(scope, shard, next.range(0, 1));
  }

  #idOn({ index }: Shard, id: SlotId): SlotId {
    return { ...id, name: `${id.name} ${index}/${this.shards.length}` };
  }
}

/** One device's shares of several columns. */
export const sharesOf = (columns: readonly Column[], { index }: Shard): DeviceBuffer[] =>
  columns.map((column) => column[index]);
