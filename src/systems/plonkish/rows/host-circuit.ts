import { readLE } from '../../../bn254/bytes.js';
import { isScalar } from '../../../bn254/fr.js';
import { SCALAR_BYTES, TABLE_ROW_BYTES, widthOf } from '../../../formats/plka/layout.js';
import { readPlka } from '../../../formats/plka/reader.js';
import type { CircuitHeader } from '../../../formats/types.js';
import { FileCopier } from '../../../gpu/file-copier.js';
import { HostBuffer } from '../../../gpu/host-buffer.js';
import type { PagePool } from '../../../gpu/page-pool.js';
import { malformed } from '../../../util/errors.js';
import type { ByteSource } from '../../../util/types.js';
import type { CircuitWarning } from '../../types.js';

type Section = 'COEF' | 'QIDX' | 'WIRE' | 'GATE' | 'LOOK' | 'TABL';

/** What decides a circuit's memory. */
export interface CircuitSize {
  readonly header: CircuitHeader;
  readonly coefficients: number;
  readonly tables: number;
  readonly tableRows: number;
}

/** A circuit in pinned memory, as compact as its file. */
export class HostCircuit implements CircuitSize {
  /** The payloads. TABL is the rows of all the tables, without their ids. */
  readonly sections: Readonly<Record<Section, HostBuffer>>;
  readonly tableIds: bigint[] = [];
  /** Each table's first row, then the total. */
  readonly tableStarts: number[] = [0];
  /** Set by `makePermutation`: for each wire column, the cell that each cell points to. */
  permutation: HostBuffer;
  /** Set by `validate`. With none, the circuit is proved as if it had no tables. */
  lookupRows = 0;
  /** Set by `validate`. */
  warnings: readonly CircuitWarning[] = [];

  private constructor(
    readonly id: string,
    readonly header: CircuitHeader,
    pages: PagePool,
  ) {
    const empty = (): HostBuffer => new HostBuffer(pages);
    this.sections = { COEF: empty(), QIDX: empty(), WIRE: empty(), GATE: empty(), LOOK: empty(), TABL: empty() };
    this.permutation = empty();
  }

  /** `onHeader` gets the circuit while its sections are still empty. */
  static async read(
    id: string,
    source: ByteSource,
    pages: PagePool,
    signal?: AbortSignal,
    onHeader?: (circuit: HostCircuit) => void,
  ): Promise<HostCircuit> {
    let circuit: HostCircuit | undefined;
    const tableId = new Uint8Array(SCALAR_BYTES);
    let [tableIdBytes, sectionBytes] = [0, 0];
    try {
      await using copier = new FileCopier();
      for await (const event of readPlka(copier.chunksOf(source), { expect: ['circuit', 'assembly'] })) {
        signal?.throwIfAborted();
        if (event.type === 'header') {
          circuit = new HostCircuit(id, event.header, pages);
          onHeader?.(circuit);
        } else if (!circuit || event.tag === 'HEAD' || event.tag === 'VALS' || event.tag === 'GIVN') continue;
        else if (event.tag !== 'TABL') {
          if (event.type === 'section') sectionBytes = event.length;
          else await copier.append(circuit.sections[event.tag], event.bytes, sectionBytes);
        } else if (event.type === 'section') {
          tableIdBytes = 0;
          circuit.tableStarts.push(circuit.tableRows + (event.length - SCALAR_BYTES) / TABLE_ROW_BYTES);
        } else {
          const ofId = event.bytes.subarray(0, SCALAR_BYTES - tableIdBytes);
          tableId.set(ofId, tableIdBytes);
          tableIdBytes += ofId.length;
          if (ofId.length && tableIdBytes === SCALAR_BYTES) circuit.tableIds.push(readLE(tableId));
          await circuit.sections.TABL.append(event.bytes.subarray(ofId.length));
        }
      }
      await copier.finish();
      if (!circuit) throw malformed('The file has no HEAD section.');
      await circuit.#checkConstants();
      return circuit;
    } catch (error) {
      circuit?.free();
      throw error;
    }
  }

  get size(): number {
    return 2 ** this.header.logN;
  }

  /** The numbers of the wire columns, from 0. */
  get wires(): readonly number[] {
    return Array.from({ length: widthOf(this.header.mainGate) }, (_, column) => column);
  }

  get variables(): number {
    return this.header.inputs + this.header.auxVariables;
  }

  get coefficients(): number {
    return this.sections.COEF.byteLength / SCALAR_BYTES;
  }

  get tables(): number {
    return this.tableStarts.length - 1;
  }

  get tableRows(): number {
    return this.tableStarts[this.tables];
  }

  get footprint(): number {
    return this.#buffers().reduce((sum, buffer) => sum + buffer.footprint, 0);
  }

  /** Pinning takes long enough to be begun while the sections are read. */
  reservePermutation(): Promise<void> {
    const bytes = this.wires.length * this.header.rows * Uint32Array.BYTES_PER_ELEMENT;
    if (this.permutation.byteLength !== bytes) this.permutation = new HostBuffer(this.permutation.pool, bytes);
    return this.permutation.pin();
  }

  free(): void {
    for (const buffer of this.#buffers()) buffer.free();
  }

  #buffers(): HostBuffer[] {
    return [...Object.values(this.sections), this.permutation];
  }

  async #checkConstants(): Promise<void> {
    if (this.coefficients === 0 || readLE(await this.sections.COEF.toBytes(0, SCALAR_BYTES)) !== 0n) {
      throw malformed('Section COEF must begin with the scalar 0.');
    }
    const positions = new Map<bigint, number>();
    for (const [i, id] of this.tableIds.entries()) {
      if (!isScalar(id)) throw malformed(`Section TABL: the id of table ${i + 1} is not below the field's modulus r.`);
      if (positions.has(id)) {
        throw malformed(
          `Section TABL: tables ${positions.get(id)} and ${i + 1} have the same id, so a verifier would accept ` +
            "either's rows for both. Give each table its own id.",
        );
      }
      positions.set(id, i + 1);
    }
  }
}
