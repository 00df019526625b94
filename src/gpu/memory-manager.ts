import { BackgroundUploads } from './background-uploads.js';
import type { GpuContext } from './context.js';
import type { DeviceBuffer } from './device-buffer.js';
import { HostBuffer } from './host-buffer.js';
import { DeviceError, Status } from './library.js';
import type { Scope } from '../util/scope.js';

const ALIGNMENT = 256;

/** What an allocation takes of the pool. */
export const footprint = (bytes: number): number => Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;

/** What a cached slot holds. When memory is short, slots are evicted in this order, the cheapest to make again first. */
const FORMS = ['coset', 'coefficients', 'compact', 'table', 'bases'] as const;

export interface SlotId {
  /** A circuit's id, or a name for what circuits share. */
  readonly owner: string;
  readonly name: string;
  readonly form: (typeof FORMS)[number];
  /** Among the working owners' slots of one form, those that are worth least are evicted first. 0 by default. */
  readonly worth?: number;
}

export interface Slot {
  readonly length: number;
  readonly elementBytes: number;
  buffer?: DeviceBuffer;
  holds: number;
  lastUse: number;
  /** Set on a cached slot. */
  id?: SlotId;
  /** The manager's `clock` when the slot was cached, or last copied to or from the host. */
  keptAt?: number;
  /** The content, while the device's copy is gone or unchanged. */
  spill?: HostBuffer;
  /** Not needed for long, so the first to be spilled. */
  parked?: boolean;
  /** Cached, but too slow to make again: while the slot's owner works, eviction spills the slot and does not drop it. */
  costly?: boolean;
  /** Cached, and `spill` is a copy that outlasts evictions and releases of the pool. */
  saved?: boolean;
}

const bytesOf = ({ length, elementBytes }: Slot): number => length * elementBytes;

const keyOf = ({ owner, name, form }: SlotId): string => `${form} ${name} ${owner}`;

/**
 * Keeps a context's buffers within its pool. A slot is held by the scopes that use it. A slot that nothing holds may be
 * evicted to make room: a cached slot is dropped, to be made again, and any other is spilled to pinned memory.
 */
export class MemoryManager {
  readonly #resident = new Set<Slot>();
  readonly #cached = new Map<string, Slot>();
  readonly #uploads: BackgroundUploads;
  #used = 0;
  #clock = 0;
  #owners: readonly string[] = [];

  constructor(readonly context: GpuContext) {
    this.#uploads = new BackgroundUploads(context.upload);
  }

  get used(): number {
    return this.#used;
  }

  /** Host memory that saved slots take. */
  get savedBytes(): number {
    return this.#cachedSlots().reduce((sum, { saved, spill }) => sum + (saved ? spill!.footprint : 0), 0);
  }

  /** Counts uses of slots. */
  get clock(): number {
    return this.#clock;
  }

  /** Names the owners whose slots the coming work needs. Other owners' slots are evicted first. */
  workFor(owners: readonly string[]): void {
    this.#owners = owners;
    for (const slot of this.#cachedSlots()) {
      if (!slot.buffer && !slot.saved && !this.#isNeeded(slot)) this.discard(slot);
    }
  }

  /** A slot that gets its memory when first held, and lives until the scope ends. */
  create(scope: Scope, length: number, elementBytes: number): Slot {
    const slot: Slot = { length, elementBytes, holds: 0, lastUse: 0 };
    scope.defer(() => {
      if (!slot.id) this.discard(slot);
    });
    return slot;
  }

  /** Keeps the slot on the device until the scope ends. */
  hold(scope: Scope, slot: Slot, access: 'read' | 'write'): DeviceBuffer {
    if (!slot.buffer) {
      this.#makeRoom(footprint(bytesOf(slot)));
      slot.buffer = this.context.allocate(slot.length, slot.elementBytes);
      this.#used += footprint(slot.buffer.byteLength);
      this.#resident.add(slot);
      if (slot.saved) {
        this.#uploads.start(slot.buffer, slot.spill!);
      } else if (slot.spill) {
        slot.buffer.uploadFrom(slot.spill);
        slot.keptAt = ++this.#clock;
      }
    }
    if (access === 'write') {
      this.#uploads.finish(slot.buffer);
      this.#forgetSpill(slot);
    }
    slot.holds++;
    slot.lastUse = ++this.#clock;
    scope.defer(() => slot.holds--);
    return slot.buffer;
  }

  temporary(scope: Scope, length: number, elementBytes: number): DeviceBuffer {
    return this.hold(scope, this.create(scope, length, elementBytes), 'write');
  }

  find(id: SlotId): Slot | undefined {
    return this.#cached.get(keyOf(id));
  }

  /** Lets a filled slot outlive its scope, for as long as there is room. */
  keep(slot: Slot, id: SlotId): void {
    const stale = this.find(id);
    if (stale) this.discard(stale);
    slot.id = id;
    slot.keptAt = ++this.#clock;
    this.#cached.set(keyOf(id), slot);
  }

  /** Holds a cached slot, filling it first if it is not there. */
  cached(
    scope: Scope,
    id: SlotId,
    length: number,
    elementBytes: number,
    fill: (into: DeviceBuffer) => void,
  ): DeviceBuffer {
    const found = this.find(id);
    if (found) return this.hold(scope, found, 'read');
    const slot = this.create(scope, length, elementBytes);
    const buffer = this.hold(scope, slot, 'write');
    fill(buffer);
    this.keep(slot, id);
    return buffer;
  }

  /** The cached slots of the owners that `workFor` named. */
  neededSlots(): Slot[] {
    return this.#cachedSlots().filter((slot) => this.#isNeeded(slot));
  }

  cachedBytes(owner: string): number {
    return this.#cachedSlots(owner).reduce((sum, slot) => sum + (slot.buffer?.byteLength ?? 0), 0);
  }

  /** Drops the cached slots of one owner, or of all. */
  dropCached(owner?: string): void {
    for (const slot of this.#cachedSlots(owner)) this.discard(slot);
  }

  /** After a failure. A saved slot's upload may have been under way at any time, but its copy on the host is sound. */
  dropCachedAfter(clock: number): void {
    for (const slot of this.#cachedSlots()) {
      if (slot.saved) this.#release(slot);
      else if (slot.keptAt! > clock) this.discard(slot);
    }
  }

  /**
   * Copies bases and costly slots to the host, each once, so that `empty` does not lose them. The slots of the latest
   * work come first within `limitBytes`. Returns the bytes that found no room. The caller must have the device's turn.
   */
  async save(limitBytes: number): Promise<number> {
    const worth = (slot: Slot): number => (this.#isNeeded(slot) ? (slot.costly ? 2 : 1) : 0);
    const slots = this.#cachedSlots()
      .filter(({ id, costly }) => costly || id!.form === 'bases')
      .sort((one, other) => worth(other) - worth(one) || other.lastUse - one.lastUse);
    const toCopy: Slot[] = [];
    let [room, unsaved] = [limitBytes, 0];
    for (const slot of slots) {
      const bytes = HostBuffer.footprintOf(bytesOf(slot));
      if (bytes <= room) {
        room -= bytes;
        if (slot.spill) slot.saved = true;
        else toCopy.push(slot);
      } else {
        unsaved += bytes;
        if (slot.saved) this.discard(slot);
      }
    }
    for (const slot of toCopy) await this.#copyOut(slot);
    return unsaved;
  }

  /** Leaves nothing on the device. No slot may be held. */
  empty(): void {
    for (const slot of this.#cachedSlots()) {
      if (slot.saved) this.#release(slot);
      else this.discard(slot);
    }
  }

  discard(slot: Slot): void {
    if (slot.id) this.#cached.delete(keyOf(slot.id));
    this.#release(slot);
    this.#forgetSpill(slot);
  }

  #cachedSlots(owner?: string): Slot[] {
    return [...this.#cached.values()].filter((slot) => owner === undefined || slot.id?.owner === owner);
  }

  async #copyOut(slot: Slot): Promise<void> {
    const copy = new HostBuffer(this.context.pages, bytesOf(slot));
    try {
      await copy.pin();
      slot.buffer?.downloadTo(copy);
      await this.context.synchronize();
      // The slot's owner may have been forgotten meanwhile.
      if (slot.buffer) Object.assign(slot, { spill: copy, saved: true });
    } finally {
      if (slot.spill !== copy) copy.free();
    }
  }

  #makeRoom(bytes: number): void {
    while (this.#used + bytes > this.context.poolBytes) {
      const idle = [...this.#resident].filter((slot) => slot.holds === 0);
      if (idle.length === 0) {
        const reason = `${bytes} bytes do not fit beside the ${this.#used} that are held of ${this.context.poolBytes}`;
        throw new DeviceError(Status.outOfMemory, reason);
      }
      this.#evict(idle.reduce((best, slot) => (this.#goesBefore(slot, best) ? slot : best)));
    }
  }

  #goesBefore(one: Slot, other: Slot): boolean {
    const [rank, otherRank] = [this.#rank(one), this.#rank(other)];
    if (rank !== otherRank) return rank < otherRank;
    // Among other circuits' slots, the least recent goes. A proof visits its own in cycles, where the most recent is
    // the one needed last.
    if (rank < FORMS.length) return one.lastUse < other.lastUse;
    const [worth, otherWorth] = [one.id?.worth ?? 0, other.id?.worth ?? 0];
    return worth === otherWorth ? one.lastUse > other.lastUse : worth < otherWorth;
  }

  #isNeeded({ id }: Slot): boolean {
    return !id || this.#owners.includes(id.owner);
  }

  /** The lowest rank is evicted first: other owners' cached slots, then the working owners', then live data. */
  #rank(slot: Slot): number {
    const { id, parked, spill, costly } = slot;
    if (!id) return 2 * FORMS.length + (parked ? 0 : spill ? 1 : 2);
    if (!this.#isNeeded(slot)) return FORMS.indexOf(id.form);
    // A spilled slot is uploaded beside the kernels, so a costly slot is cheaper to evict than anything but a coset.
    return FORMS.length + (costly ? FORMS.indexOf('coset') + 0.5 : FORMS.indexOf(id.form));
  }

  #evict(slot: Slot): void {
    if (slot.id && !slot.saved && !(slot.costly && this.#isNeeded(slot))) return this.discard(slot);
    if (!slot.spill) {
      slot.spill = new HostBuffer(this.context.pages, bytesOf(slot));
      slot.buffer?.downloadTo(slot.spill);
      slot.keptAt = ++this.#clock;
    }
    this.#release(slot);
  }

  #release(slot: Slot): void {
    if (!slot.buffer) return;
    this.#uploads.cancel(slot.buffer);
    slot.buffer.free();
    this.#used -= footprint(slot.buffer.byteLength);
    this.#resident.delete(slot);
    slot.buffer = undefined;
  }

  #forgetSpill(slot: Slot): void {
    slot.spill?.free();
    slot.spill = undefined;
    slot.saved = false;
  }
}
