// Decides how a proof uses a device's memory. A slot is one device's share of a column of scalars.
import { COEFFICIENT_COLUMNS, TABLE_ROW_BYTES } from '../../formats/plka/layout.js';
import { Bytes } from '../../gpu/device-buffer.js';
import type { NativeLibrary } from '../../gpu/library.js';
import { footprint } from '../../gpu/memory-manager.js';
import { generatorTableBytes, pointScratch } from '../../msm/msm.js';
import { msmOptions, type MsmOption } from '../../msm/plans.js';
import { rootTableLength } from '../../poly/kernels.js';
import { nttTableBytes } from '../../poly/ntt.js';
import type { Extras } from '../plonkish/kzg/index.js';
import type { MemoryPlan } from '../plonkish/kzg/workspace.js';
import { witnessPiece } from '../plonkish/rows/assignment.js';
import type { CircuitSize } from '../plonkish/rows/host-circuit.js';
import { permutationScratchBytes } from '../plonkish/rows/kernels.js';
import type { MemoryPlanner } from '../types.js';
import { wiresAhead } from './rounds/cosets.js';

const NARROW = 4;
const WIDE = 10;

/** The witness's own columns: wire values and coefficients, s, t, Z, Y, PI, and the quotient's parts. */
const LIVE_SLOTS = 15;
/** The witness's columns on one coset, the sum being made there, and a column that is being interpolated. */
const COSET_SLOTS = 10;
/** Beside a pass's own columns: the wires, S_main, the sum, and two slots to remake a fixed column. */
const PASS_SLOTS = 8;
/** What extending the gate's linear terms holds, and the transforms that it takes. A coset that is not cached takes one. */
const [LINEAR_SLOTS, LINEAR_TRANSFORMS] = [2, 4];
/** Copies of the other device's shares. */
const EXCHANGE_SLOTS = 4;
/** The plain domain's inverse, and each coset's two. */
const NTT_TABLES = 9;
/** Flags, carries, selector tables and the rounding of every small buffer. */
const SMALL_BUFFER_BYTES = 32 << 10;

export class Planner implements MemoryPlanner<MemoryPlan> {
  readonly least: number;
  readonly best: number;

  readonly #slot: number;
  readonly #options: readonly MsmOption[];
  /** The MSMs over the wires' values, of which about half the digits are zero. */
  readonly #byRow: readonly MsmOption[];
  /** The MSMs over the sorted column's steps, one for each table row. Empty without Lagrange bases. */
  readonly #byStep: readonly MsmOption[];
  readonly #frugal: MsmOption;
  readonly #always: number;
  /** The most memory that a step holds, other than a pass or an MSM. */
  readonly #otherSteps: number;
  readonly #keptWithoutCosets: number;
  readonly #cosets: number;
  readonly #ahead: number;

  constructor(
    library: NativeLibrary,
    circuit: CircuitSize,
    private readonly shards: number,
    { precompute, lagrange }: Extras,
  ) {
    const { logN, rows, mainGate, rescue } = circuit.header;
    const length = 2 ** logN / shards;
    const slot = (this.#slot = footprint(length * Bytes.scalar));
    const indexColumn = footprint(length * Bytes.u32);
    const nttTable = footprint(nttTableBytes(library, Math.log2(length)));

    this.#options = msmOptions(library, length, precompute);
    this.#byRow = msmOptions(library, length, precompute, length / 2);
    this.#byStep = lagrange && shards === 1 ? msmOptions(library, length, false, circuit.tableRows + 1) : [];
    const circuitTables =
      footprint(circuit.coefficients * Bytes.scalar) +
      footprint(circuit.tableRows * (TABLE_ROW_BYTES + 2 * Bytes.u32)) +
      footprint(circuit.tables * (2 * Bytes.scalar + 4 * Bytes.u32));
    const roots = footprint(rootTableLength(2 ** logN) * Bytes.scalar);
    this.#always = circuitTables + roots + 2 * nttTable + indexColumn + SMALL_BUFFER_BYTES;
    this.#otherSteps = Math.max(
      4 * slot + 4 * indexColumn + footprint(witnessPiece(circuit.header, length) * Bytes.scalar),
      footprint(4 * rows * Bytes.u32) + footprint(permutationScratchBytes(library, 4 * rows)),
      footprint(pointScratch(library, length) * Bytes.scalar) + generatorTableBytes(library),
    );

    const gateColumns = COEFFICIENT_COLUMNS[mainGate].length + (rescue ? 2 : 0) + (circuit.tables ? 2 : 0) + 1;
    this.#keptWithoutCosets = (gateColumns + 4) * slot + 17 * indexColumn + (NTT_TABLES - 2) * nttTable;
    this.#cosets = (gateColumns * (rescue || circuit.tables ? 3 : 2) + 4 * 4) * slot;
    this.#ahead = wiresAhead(length) * slot;

    const withinPasses = ({ shape, scratch }: MsmOption): boolean =>
      shape.copies === 1 && slot + scratch <= this.#pass(NARROW);
    this.#frugal =
      this.#options.find(withinPasses) ??
      this.#options.reduce((one, other) => (other.scratch < one.scratch ? other : one));
    this.least = this.#held(this.#frugal, NARROW);
    this.best = this.plan(Infinity).peak;
  }

  // By what they gain for each byte: Lagrange bases, cached coefficients, cached cosets, then multiples of the bases.
  plan(pool: number): MemoryPlan {
    const spare = pool - 2 * (this.#byStep.at(0)?.bases ?? 0);
    for (const option of this.#options) {
      const plan = this.#everything(option) <= spare && this.#roomyPlan(option, pool, spare);
      if (plan && (plan.lagrange || this.#byStep.length === 0)) return plan;
    }
    return this.#tightPlan(pool);
  }

  #roomyPlan(option: MsmOption, pool: number, spare: number): MemoryPlan {
    const overlapping = this.#everything(option) + this.#ahead + option.scratch;
    const overlaps = overlapping <= spare;
    const peak = overlaps ? overlapping : this.#everything(option);
    const plan = { shards: this.shards, msm: option.shape, columnsPerPass: WIDE, overlaps, peak };
    // The steps' MSM runs alone, and so has the room of all that run at once.
    const atOnce = overlaps ? 2 : 1;
    const room = atOnce * option.scratch;
    const byStep = this.#stepsWithin(room);
    if (!byStep) return plan;
    const peakWith = ({ bases, scratch }: MsmOption): number =>
      peak + bases + byStep.bases + Math.max(atOnce * scratch, byStep.scratch, room) - room;
    const byRow = this.#byRow.find((other) => peakWith(other) <= pool);
    return byRow ? { ...plan, peak: peakWith(byRow), lagrange: { byRow: byRow.shape, byStep: byStep.shape } } : plan;
  }

  #tightPlan(pool: number): MemoryPlan {
    const { shape: msm, bases, scratch } = this.#frugal;
    const unspilled = (columnsPerPass: number): number =>
      this.#held(this.#frugal, columnsPerPass) + LIVE_SLOTS * this.#slot;
    // A wide pass would push cached coefficients out, which costs more than fusing the gates saves.
    const columnsPerPass = unspilled(WIDE) + this.#keptWithoutCosets <= pool ? WIDE : NARROW;
    const extendsLinearTerms =
      this.shards === 1 &&
      unspilled(columnsPerPass) + LINEAR_SLOTS * this.#slot <= pool &&
      this.#everything(this.#frugal) - LINEAR_TRANSFORMS * this.#slot > pool;
    const plan = { shards: this.shards, msm, columnsPerPass, extendsLinearTerms, overlaps: false, peak: pool };
    // Lagrange bases wait on the host while the quotient needs their room.
    const byStep = this.#stepsWithin(scratch);
    const fit =
      byStep && unspilled(columnsPerPass) + bases + byStep.bases + Math.max(0, byStep.scratch - scratch) <= pool;
    return fit ? { ...plan, keepsScratch: true, lagrange: { byRow: msm, byStep: byStep.shape } } : plan;
  }

  /** The fastest way to commit to steps within the other MSMs' scratch, or else the fastest of all. */
  #stepsWithin(scratch: number): MsmOption | undefined {
    return this.#byStep.find((option) => option.scratch <= scratch) ?? this.#byStep.at(0);
  }

  #pass(columnsPerPass: number): number {
    return (PASS_SLOTS + columnsPerPass + (this.shards > 1 ? EXCHANGE_SLOTS : 0)) * this.#slot;
  }

  /** The most that is held at once, and so cannot be dropped or spilled. */
  #held({ bases, scratch }: MsmOption, columnsPerPass: number): number {
    return this.#always + bases + Math.max(this.#pass(columnsPerPass), this.#slot + scratch, this.#otherSteps);
  }

  /** The peak when nothing is ever dropped or spilled. */
  #everything(option: MsmOption): number {
    const passing = (COSET_SLOTS + (this.shards > 1 ? EXCHANGE_SLOTS : 0)) * this.#slot;
    const lasting = this.#always + option.bases + this.#keptWithoutCosets + this.#cosets + LIVE_SLOTS * this.#slot;
    return lasting + Math.max(passing, option.scratch, this.#otherSteps);
  }
}
