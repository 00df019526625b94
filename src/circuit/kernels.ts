// Operations that know the protocol. cuda/include/plonkd.h says what each computes, and in what order it takes lists.
import { pow } from '../bn254/fr.js';
import { powers } from '../poly/kernels.js';
import type { DeviceBuffer } from '../gpu/device-buffer.js';
import { launch, scalars, written, type Optional } from '../gpu/launch.js';
import type { NativeLibrary } from '../gpu/library.js';

type Buffers = readonly DeviceBuffer[];

export interface RowIndexes {
  readonly gates: DeviceBuffer;
  readonly lookups: Optional;
  /** For a, b, c, d, ab, ac, const and dnext. The plain gate has none for ac. */
  readonly coefficients: readonly Optional[];
}

export interface TableBuffers {
  readonly rows: DeviceBuffer;
  readonly starts: DeviceBuffer;
  readonly ids: DeviceBuffer;
}

/** The words of a validation report, in order. A count of lookup rows follows them. */
export const FAULTS = [
  'coefficientIndex',
  'variable',
  'gateBits',
  'tableIndex',
  'inputRow',
  'idleCoefficient',
  'tableValue',
  'tableOrder',
] as const;

/** A failing row's status is its gate's place here, plus 1. */
export const GATES = ['main', 'rescue', 'lookup'] as const;

export const mostInputWeights = (library: NativeLibrary): number => library.number('most_input_weights');

const LOW_ROOTS = 4096;

const rowList = ({ gates, lookups, coefficients }: RowIndexes): Optional[] => [gates, lookups, ...coefficients];
const tableList = (tables?: TableBuffers): Optional[] => [tables?.rows, tables?.starts, tables?.ids];

export const rootTableLength = (size: number): number => LOW_ROOTS + Math.ceil(size / LOW_ROOTS);

export function makeRootTable(table: DeviceBuffer, root: bigint): void {
  powers(table.range(0, LOW_ROOTS), root);
  powers(table.range(LOW_ROOTS), pow(root, LOW_ROOTS));
}

export function validateRows(
  report: DeviceBuffer,
  rows: RowIndexes,
  wires: Buffers,
  coefficients: DeviceBuffer,
  facts: { firstRow: number; inputs: number; variables: number; tables: number; rescue: boolean },
): void {
  const { firstRow, inputs, variables, tables, rescue } = facts;
  launch(
    'validate_rows',
    rowList(rows),
    wires,
    coefficients,
    firstRow,
    inputs,
    variables,
    tables,
    rescue,
    written(report),
  );
}

export function validateTables(report: DeviceBuffer, tables: TableBuffers): void {
  launch('validate_tables', tableList(tables), written(report));
}

export const permutationScratchBytes = (library: NativeLibrary, cells: number): number =>
  library.number('permutation_scratch_bytes', cells);

export function buildPermutation(cells: DeviceBuffer, variables: number, scratch: DeviceBuffer): void {
  launch('build_permutation', written(cells), variables, written(scratch));
}

export function permutationValues(
  out: DeviceBuffer,
  targets: DeviceBuffer,
  column: number,
  firstRow: number,
  roots: DeviceBuffer,
): void {
  launch('permutation_values', written(out), targets, column, firstRow, roots);
}

export function checkRows(
  out: { statuses: DeviceBuffer; counts: DeviceBuffer; failing: DeviceBuffer },
  witness: { wires: Buffers; dAfter: Optional },
  circuit: { rows: RowIndexes; coefficients: DeviceBuffer; tables?: TableBuffers; firstRow: number; inputs: number },
): void {
  const { rows, coefficients, tables, firstRow, inputs } = circuit;
  const known = [rowList(rows), witness.wires, witness.dAfter, coefficients, tableList(tables), firstRow, inputs];
  launch('check_rows', written(out.statuses), ...known, written(out.counts), written(out.failing));
}

export function sortedStarts(counts: DeviceBuffer, scratch: DeviceBuffer): void {
  launch('sorted_starts', written(counts), written(scratch));
}

export function tableColumn(
  out: DeviceBuffer,
  tables: TableBuffers,
  weights: readonly bigint[],
  place: { firstRow: number; from: number; to: number; runStarts?: DeviceBuffer },
): void {
  const { firstRow, from, to, runStarts } = place;
  launch('table_column', written(out), tableList(tables), runStarts, scalars(...weights), firstRow, from, to);
}

export interface Factors {
  readonly numerators: DeviceBuffer;
  readonly denominators: DeviceBuffer;
}

export function copyFactors(
  { numerators, denominators }: Factors,
  columns: { wires: Buffers; targets: Buffers; firstRow: number; roots: DeviceBuffer },
  challenges: readonly [beta: bigint, gamma: bigint],
): void {
  const { wires, targets, firstRow, roots } = columns;
  launch(
    'copy_factors',
    written(numerators),
    written(denominators),
    wires,
    targets,
    firstRow,
    roots,
    scalars(...challenges),
  );
}

export function lookupFactors(
  { numerators, denominators }: Factors,
  columns: readonly Optional[],
  circuit: { lookups: DeviceBuffer; tableIds: DeviceBuffer },
  challenges: readonly [eta: bigint, beta: bigint, gamma: bigint],
): void {
  const { lookups, tableIds } = circuit;
  launch(
    'lookup_factors',
    written(numerators),
    written(denominators),
    columns,
    lookups,
    tableIds,
    scalars(...challenges),
  );
}

/** The points shift·ω^(stride·i), of which point i + next holds what a ′ column has for point i. */
export interface CosetPoints {
  readonly shift: bigint;
  readonly stride: number;
  readonly next: number;
  readonly roots: DeviceBuffer;
}

export function quotientGates(
  out: DeviceBuffer,
  columns: readonly Optional[],
  { next }: CosetPoints,
  { alpha, inputWeights, keep }: { alpha: bigint; inputWeights: readonly bigint[]; keep: boolean },
): void {
  launch(
    'quotient_gates',
    written(out),
    columns,
    next,
    scalars(alpha),
    scalars(...inputWeights),
    inputWeights.length,
    keep,
  );
}

export function quotientLookup(
  out: DeviceBuffer,
  columns: Buffers,
  { next, roots, stride, shift }: CosetPoints,
  constants: { eta: bigint; beta: bigint; gamma: bigint; weight: bigint; lastRoot: bigint },
): void {
  const { eta, beta, gamma, weight, lastRoot } = constants;
  launch(
    'quotient_lookup',
    written(out),
    columns,
    next,
    roots,
    stride,
    scalars(eta, beta, gamma, weight, shift, lastRoot),
  );
}

export function quotientCopy(
  out: DeviceBuffer,
  columns: Buffers,
  { next, roots, stride, shift }: CosetPoints,
  { beta, gamma }: { beta: bigint; gamma: bigint },
): void {
  launch('quotient_copy', written(out), columns, next, roots, stride, scalars(beta, gamma, shift));
}
