// Lays a witness out in the wire columns and checks every row.
import { setImmediate } from 'node:timers/promises';
import type { CircuitHeader } from '../../../formats/types.js';
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import type { HostBuffer } from '../../../gpu/host-buffer.js';
import { gather, NO_FAULT, readWords, toMontgomery } from '../../../poly/kernels.js';
import { sharesOf, type Column, type LiveColumn, type Shard } from '../../../poly/workspace.js';
import { during } from '../../../util/during.js';
import { malformed, PlonkdError } from '../../../util/errors.js';
import { Scope } from '../../../util/scope.js';
import type { Failure } from '../../types.js';
import type { DeviceCircuit } from './device-circuit.js';
import type { CircuitSize } from './host-circuit.js';
import { checkRows, GATES, wireOfRows } from './kernels.js';

export interface Assignment {
  /** The values of each wire column, by row. */
  readonly wires: readonly LiveColumn[];
  /** How often each table row is looked up. */
  readonly lookupCounts: DeviceBuffer;
  readonly failingRows: number;
  /** The first failures, by row. */
  readonly failures: readonly Failure[];
}

const LISTED_FAILURES = 100;
/** Reports, and the rounding of every buffer. */
const SMALL_BUFFER_BYTES = 16 << 10;
const [INVALID_VALUE, FAILING_ROWS] = [0, 1];

/** How many variables go to a device at once: all that the wires can use, or 2 MiB if there are more. */
export const witnessPiece = ({ inputs, auxVariables }: CircuitHeader, length: number): number =>
  Math.max(4 * length, Math.min(inputs + auxVariables, 1 << 16));

/** The most that `validate` and `assign` hold at once on one device. */
export function checkBytes({ header, coefficients, tables, tableRows }: CircuitSize): number {
  const size = 2 ** header.logN;
  const scalars = 4 * size + witnessPiece(header, size) + 2 * coefficients + 4 * tableRows + 2 * tables;
  return scalars * Bytes.scalar + 14 * size * Bytes.u32 + SMALL_BUFFER_BYTES;
}

/** Work for the devices to do while they would otherwise wait. */
export interface Meanwhile {
  /** While the witness is on the bus. The wires are zero where their variables have yet to arrive. */
  readonly arriving?: (wires: readonly LiveColumn[]) => void;
  /** While the host reads the result of the check. */
  readonly checked?: (wires: readonly LiveColumn[]) => void;
}

/** The share of the witness that `arriving` waits for. */
const EARLY_SHARE = 3 / 8;

/** The result lives as long as `owner`. */
export async function assign(
  owner: Scope,
  circuit: DeviceCircuit,
  witness: HostBuffer,
  { arriving, checked }: Meanwhile = {},
): Promise<Assignment> {
  const { space, host } = circuit;
  using scope = new Scope();
  const wires = circuit.host.wires.map(() => space.live(owner));
  const columns = wires.map((wire) => wire.write(scope));
  const reports = space.temporary(scope, 2, Bytes.u32).map((report) => report.write(Uint32Array.of(NO_FAULT, 0)));
  await gatherWires(circuit, witness, columns, reports, arriving && (() => arriving(wires)));
  if (witness.byteLength > host.variables * Bytes.scalar) fillSpareRows(circuit, witness, columns, reports);

  const statuses = space.temporary(scope, space.length, Bytes.u8);
  let lookupCounts = space.shards[0].memory.temporary(owner, host.tableRows, Bytes.u32).fill(0);
  for (const shard of space.shards) {
    lookupCounts = space.bring(owner, shard, lookupCounts);
    const failing = reports[shard.index].range(FAILING_ROWS);
    check(circuit, shard, columns, { statuses: statuses[shard.index], counts: lookupCounts, failing });
  }

  const words = await during(Promise.all(reports.map(readWords)), () => checked?.(wires));
  const invalid = words[0][INVALID_VALUE];
  if (invalid !== NO_FAULT) {
    throw malformed(
      `The witness's value of variable ${invalid} is not below the field's modulus r. ` +
        'Scalars must be canonical and little-endian, not in Montgomery form.',
    );
  }
  const failingRows = words.reduce((sum, report) => sum + report[FAILING_ROWS], 0);
  const failures = failingRows
    ? listFailures(Buffer.concat(await Promise.all(statuses.map((share) => share.read()))))
    : [];
  return { wires, lookupCounts, failingRows, failures };
}

/** The witness comes in pieces, so that a plan need not hold it whole. */
async function gatherWires(
  circuit: DeviceCircuit,
  witness: HostBuffer,
  wires: readonly Column[],
  reports: Column,
  arriving?: () => void,
): Promise<void> {
  const { space, host } = circuit;
  const most = witnessPiece(host.header, space.length);
  for (let start = 0; start === 0 || start < host.variables; start += most) {
    // A tiny circuit may have thousands of pieces, and must not hold the event loop for them.
    if (start > 0) await setImmediate();
    using scope = new Scope();
    const end = Math.min(start + most, host.variables);
    const cuts = arriving && start === 0 ? [0, Math.ceil(EARLY_SHARE * end), end] : [start, end];
    // A copy waits for the kernels that were queued before its buffer was allocated.
    const parts = cuts.slice(1).map((cut, i) => space.temporary(scope, cut - cuts[i], Bytes.scalar));
    parts.forEach((part, i) => part.forEach((values) => values.uploadFrom(witness, cuts[i] * Bytes.scalar)));
    for (const [i, part] of parts.entries()) {
      if (i > 0) arriving?.();
      for (const shard of space.shards) {
        using indexes = new Scope();
        const [values, first] = [part[shard.index], cuts[i] + 1];
        toMontgomery(values, reports[shard.index].range(INVALID_VALUE, 1), first);
        for (const j of host.wires)
          gather(wires[j][shard.index], circuit.wire(indexes, shard, j), values, first, first > 1);
      }
    }
  }
}

/** bellman's random padding: the values after the variables' go into the spare rows, one row after another. */
function fillSpareRows(
  { space, host }: DeviceCircuit,
  witness: HostBuffer,
  wires: readonly Column[],
  reports: Column,
): void {
  for (const { memory, index, firstRow } of space.shards) {
    const from = Math.max(host.header.rows, firstRow);
    const count = Math.min(host.size - 1, firstRow + space.length) - from;
    if (count <= 0) continue;
    using scope = new Scope();
    const start = host.variables + wires.length * (from - host.header.rows);
    const values = memory
      .temporary(scope, wires.length * count, Bytes.scalar)
      .uploadFrom(witness, start * Bytes.scalar);
    toMontgomery(values, reports[index].range(INVALID_VALUE, 1), start + 1);
    wires.forEach((wire, j) => wireOfRows(wire[index].range(from - firstRow, count), values, wires.length, j));
  }
}

function check(
  circuit: DeviceCircuit,
  shard: Shard,
  wires: readonly Column[],
  out: Parameters<typeof checkRows>[0],
): void {
  using scope = new Scope();
  const d = wires.at(3);
  checkRows(
    out,
    { wires: sharesOf(wires, shard), dAfter: d && circuit.space.rowAfter(scope, shard, d) },
    {
      rows: circuit.rowIndexes(scope, shard),
      coefficients: circuit.coefficients(scope, shard),
      tables: circuit.host.tables ? circuit.tables(scope, shard) : undefined,
      firstRow: shard.firstRow,
      inputs: circuit.host.header.inputs,
    },
  );
}

function listFailures(statuses: Buffer): Failure[] {
  const failures = GATES.flatMap((gate, i) => {
    const rows: Failure[] = [];
    for (let row = -1; rows.length < LISTED_FAILURES && (row = statuses.indexOf(i + 1, row + 1)) >= 0;)
      rows.push({ row, gate });
    return rows;
  });
  return failures.sort((one, other) => one.row - other.row).slice(0, LISTED_FAILURES);
}

/** Throws `unsatisfied`, naming the first row that fails. */
export function assertSatisfied({ failingRows, failures: [first] }: Assignment): void {
  if (failingRows === 0) return;
  const fault =
    first.gate === 'lookup'
      ? 'its (a, b, c) is not in the table that it looks up'
      : `its ${first.gate} gate does not hold`;
  const others = failingRows > 1 ? ` ${failingRows} rows fail in all; a check of the witness lists them.` : '';
  const message = `The witness does not satisfy row ${first.row}: ${fault}.${others}`;
  throw new PlonkdError('unprocessable', 'unsatisfied', message, { ...first });
}
