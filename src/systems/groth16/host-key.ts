// A proving key in pinned memory.
import { COEFFICIENT_BYTES, G1_BYTES, G2_BYTES, type ZkeyHeader, type ZkeySection } from '../../formats/circom/zkey.js';
import { FileCopier } from '../../gpu/file-copier.js';
import { HostBuffer } from '../../gpu/host-buffer.js';
import type { PagePool } from '../../gpu/page-pool.js';
import { countFinite, keepFinite } from '../../msm/finite-points.js';
import type { ByteSource } from '../../util/types.js';

/** The sections of points that a proof sums. */
export type TableName = 'a' | 'c' | 'b2' | 'h';

export interface Table {
  readonly name: TableName;
  readonly points: HostBuffer;
  readonly elementBytes: number;
}

/** Tables whose points have the same scalars, and so share one sort. */
export interface TableGroup {
  readonly count: number;
  /** With G2's last. */
  readonly tables: readonly Table[];
  /** The wire of each point, if the points at infinity were left out. */
  readonly wires?: HostBuffer;
}

/** A table gets a sort of its own when more of its points are at infinity than that sort's share of the MSM's time. */
const WIRE_TABLES = [
  { name: 'a', elementBytes: G1_BYTES, mostAtInfinity: 1 / 8 },
  { name: 'c', elementBytes: G1_BYTES, mostAtInfinity: 1 / 8 },
  { name: 'b2', elementBytes: G2_BYTES, mostAtInfinity: 1 / 32 },
] as const;

/** Sorting so many records takes a thread some tens of milliseconds. */
export const SORTED_RUN = 2 ** 18;

export class HostKey {
  /** As in the file, but `c` starts with a point at infinity for each wire that it lacks. */
  readonly sections: Record<ZkeySection, HostBuffer>;
  /** Set by `groupTables`. The last group is `h`, whose scalars are the quotient's, and the others' are the witness. */
  groups: readonly TableGroup[] = [];
  /** The records are in order within each run of this many. */
  recordsInOrder = Infinity;
  readonly #wireLists: HostBuffer[] = [];

  constructor(
    readonly header: ZkeyHeader,
    private readonly pages: PagePool,
  ) {
    const names = Object.keys(header.sections) as ZkeySection[];
    this.sections = Object.fromEntries(names.map((name) => [name, new HostBuffer(pages)])) as typeof this.sections;
  }

  get footprint(): number {
    return this.#buffers().reduce((sum, buffer) => sum + buffer.footprint, 0);
  }

  /** Reads the file to its end, where a stored one's checksum is compared. */
  async read(file: ByteSource, skipped: readonly ZkeySection[], signal?: AbortSignal): Promise<void> {
    const { sections, inputs } = this.header;
    await this.sections.c.append(new Uint8Array((inputs + 1) * G1_BYTES));
    const wanted = (Object.keys(sections) as ZkeySection[]).filter((name) => !skipped.includes(name));
    let position = 0;
    await using copier = new FileCopier();
    for await (const chunk of copier.chunksOf(file)) {
      signal?.throwIfAborted();
      for (const name of wanted) {
        const { offset, length } = sections[name];
        const [start, end] = [Math.max(offset - position, 0), Math.min(offset + length - position, chunk.length)];
        if (start < end) await copier.append(this.sections[name], chunk.subarray(start, end), length);
      }
      position += chunk.length;
    }
    await copier.finish();
    if (wanted.some((name) => sections[name].offset + sections[name].length > position)) {
      throw new Error(`The .zkey file has only ${position} bytes, and had more when its header was read`);
    }
  }

  /** `sort` orders a copy of one run's records. */
  async sortRecords(sort: (records: Uint8Array) => Promise<unknown>): Promise<void> {
    const [{ coefficients }, runBytes] = [this.sections, SORTED_RUN * COEFFICIENT_BYTES];
    const run = new Uint8Array(Math.min(runBytes, coefficients.byteLength));
    for (let start = 0; start < coefficients.byteLength; start += runBytes) {
      const records = run.subarray(0, coefficients.byteLength - start);
      await coefficients.visit('read', start, records.length, (piece, at) => records.set(piece, at));
      await sort(records);
      await coefficients.write(start, records);
    }
    this.recordsInOrder = SORTED_RUN;
  }

  /** Leaves out what no proof needs: B in G1, and the points at infinity where those are many. */
  async groupTables(signal?: AbortSignal): Promise<void> {
    const { sections, header } = this;
    sections.b1.free();
    const [shared, groups]: [Table[], TableGroup[]] = [[], []];
    for (const { name, elementBytes, mostAtInfinity } of WIRE_TABLES) {
      const count = await countFinite(sections[name], elementBytes, signal);
      if (count >= header.wires * (1 - mostAtInfinity)) {
        shared.push({ name, points: sections[name], elementBytes });
        continue;
      }
      using all = sections[name];
      const kept = { points: new HostBuffer(this.pages), indexes: new HostBuffer(this.pages), count };
      sections[name] = kept.points;
      this.#wireLists.push(kept.indexes);
      await keepFinite(kept, all, elementBytes, signal);
      if (count) groups.unshift({ count, tables: [{ name, points: kept.points, elementBytes }], wires: kept.indexes });
    }
    if (shared.length) groups.push({ count: header.wires, tables: shared });
    const h = { name: 'h', points: sections.h, elementBytes: G1_BYTES } as const;
    this.groups = [...groups, { count: 2 ** header.logN, tables: [h] }];
  }

  free(): void {
    for (const buffer of this.#buffers()) buffer.free();
  }

  #buffers(): HostBuffer[] {
    return [...Object.values(this.sections), ...this.#wireLists];
  }
}
