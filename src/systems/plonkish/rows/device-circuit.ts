import { COEFFICIENT_COLUMNS, TABLE_ROW_BYTES, type CoefficientName } from '../../../formats/plka/layout.js';
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import type { HostBuffer } from '../../../gpu/host-buffer.js';
import { toDeviceForm, toMontgomery } from '../../../poly/kernels.js';
import type { Shard } from '../../../poly/workspace.js';
import { Scope } from '../../../util/scope.js';
import type { KzgWorkspace } from '../kzg/workspace.js';
import type { HostCircuit } from './host-circuit.js';
import type { RowIndexes, TableBuffers } from './kernels.js';

/** A circuit's compact columns on the devices: cached there while there is room, else streamed from the host. */
export class DeviceCircuit {
  constructor(
    readonly space: KzgWorkspace,
    readonly host: HostCircuit,
  ) {}

  wire(scope: Scope, shard: Shard, column: number): DeviceBuffer {
    return this.#rows(scope, shard, 'wire', this.host.sections.WIRE, Bytes.u32, column);
  }

  /** The cells that a column's cells point to. */
  targets(scope: Scope, shard: Shard, column: number): DeviceBuffer {
    return this.#rows(scope, shard, 'target', this.host.permutation, Bytes.u32, column);
  }

  coefficientIndexes(scope: Scope, shard: Shard, column: number): DeviceBuffer {
    return this.#rows(scope, shard, 'q', this.host.sections.QIDX, Bytes.u32, column);
  }

  gates(scope: Scope, shard: Shard): DeviceBuffer {
    return this.#rows(scope, shard, 'gate', this.host.sections.GATE, Bytes.u8);
  }

  lookups(scope: Scope, shard: Shard): DeviceBuffer {
    return this.#rows(scope, shard, 'lookup', this.host.sections.LOOK, Bytes.u16);
  }

  rowIndexes(scope: Scope, shard: Shard): RowIndexes {
    return {
      gates: this.gates(scope, shard),
      lookups: this.host.tables ? this.lookups(scope, shard) : undefined,
      coefficients: this.byTerm((column) => this.coefficientIndexes(scope, shard, column)),
    };
  }

  /** Brings the compact columns to the devices ahead of their use. */
  uploadRows(): void {
    for (const shard of this.space.shards) {
      using scope = new Scope();
      for (const column of this.host.wires) {
        this.wire(scope, shard, column);
        this.targets(scope, shard, column);
      }
      this.rowIndexes(scope, shard);
      if (this.host.tables) this.tables(scope, shard);
      this.coefficients(scope, shard);
    }
  }

  /** Spreads the circuit's coefficient columns over the eight terms that kernels know. */
  byTerm<T>(ofColumn: (column: number, term: CoefficientName) => T): (T | undefined)[] {
    const own: readonly string[] = COEFFICIENT_COLUMNS[this.host.header.mainGate];
    return COEFFICIENT_COLUMNS['selector-optimized'].map((term) =>
      own.includes(term) ? ofColumn(own.indexOf(term), term) : undefined,
    );
  }

  coefficients(scope: Scope, shard: Shard): DeviceBuffer {
    return this.#cached(scope, shard, 'coefficients', this.host.coefficients, Bytes.scalar, (into) => {
      using inner = new Scope();
      toMontgomery(into.uploadFrom(this.host.sections.COEF), shard.memory.temporary(inner, 1, Bytes.u32).fill(0));
    });
  }

  tableIds(scope: Scope, shard: Shard): DeviceBuffer {
    const { tableIds } = this.host;
    return this.#cached(scope, shard, 'table ids', tableIds.length, Bytes.scalar, (into) =>
      into.write(toDeviceForm(tableIds)),
    );
  }

  tables(scope: Scope, shard: Shard): TableBuffers {
    const { tableRows, tableStarts, sections } = this.host;
    return {
      rows: this.#cached(scope, shard, 'table rows', tableRows, TABLE_ROW_BYTES, (into) =>
        into.uploadFrom(sections.TABL),
      ),
      starts: this.#cached(scope, shard, 'table starts', tableStarts.length, Bytes.u32, (into) =>
        into.write(Uint32Array.from(tableStarts)),
      ),
      ids: this.tableIds(scope, shard),
    };
  }

  #rows(scope: Scope, shard: Shard, name: string, source: HostBuffer, elementBytes: number, column = 0): DeviceBuffer {
    const { rows } = this.host.header;
    const first = Math.min(rows, shard.firstRow);
    const length = Math.min(rows - first, this.space.length);
    const upload = (into: DeviceBuffer): unknown => into.uploadFrom(source, (column * rows + first) * elementBytes);
    return this.#cached(scope, shard, `${name} ${column}`, length, elementBytes, upload);
  }

  #cached(
    scope: Scope,
    shard: Shard,
    name: string,
    length: number,
    elementBytes: number,
    fill: (into: DeviceBuffer) => unknown,
  ): DeviceBuffer {
    return this.space.cachedOn(
      scope,
      shard,
      { owner: this.host.id, name, form: 'compact' },
      length,
      elementBytes,
      fill,
    );
  }
}
