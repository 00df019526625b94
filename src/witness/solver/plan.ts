import { WORD_BYTES } from '../../bn254/bytes.js';
import { COEFFICIENT_COLUMNS, GIVEN_BYTES, widthOf } from '../../formats/plka/layout.js';
import type { HostBuffer } from '../../gpu/host-buffer.js';
import { DeviceError, Status } from '../../gpu/library.js';
import { malformed, PlonkdError } from '../../util/errors.js';
import { scheduleOnHost, type TaskOwner } from '../../util/host-scheduler.js';
import type { ByteSource } from '../../util/types.js';
import { throwIfFault } from './faults.js';
import { native } from '../native.js';
import { describeBuffers, NativeProgram } from '../program.js';
import type { CircuitHeader } from '../../formats/types.js';

/** The stored plan's version. Raise it when a plan's bytes change their meaning, or when a circuit would get another plan. */
export const SOLVER_VERSION = 4;

/** How many variables a circuit may declare beyond one for each cell. Such variables are in no row, and each costs memory. */
const SPARE_VARIABLES = 2 ** 20;

/** What planning takes. The time is for rows that need searches: most circuits take far less. */
const PER_ROW = { ms: 0.02, bytes: 150 };
const PER_VARIABLE = { ms: 1e-4, bytes: 32 };
/** Checking a partial witness reads each of its bytes. */
const GIVEN_BYTES_PER_MS = 1e6;

/** A `.plka` circuit in host memory. TABL is the rows of all the tables, without their ids. */
export interface Gates {
  readonly header: CircuitHeader;
  readonly sections: Readonly<Record<'COEF' | 'QIDX' | 'WIRE' | 'GATE' | 'LOOK' | 'TABL', HostBuffer>>;
  readonly variables: number;
  readonly tables: number;
  readonly tableRows: number;
  /** Each table's first row, then the total. */
  readonly tableStarts: readonly number[];
}

/** Computes a circuit's whole witness from its given variables. A finished plan does not need the circuit. */
export class SolverPlan {
  private constructor(
    private readonly program: NativeProgram,
    private readonly inputs: number,
    /** The rows that the planner's searches read, or 0 for a stored plan. */
    readonly effort = 0,
  ) {}

  /** The circuit must have been validated, and must stay until this settles. */
  static async make(circuit: Gates, owner: TaskOwner = {}): Promise<SolverPlan> {
    assertSolvable(circuit);
    const { rows, inputs, mainGate } = circuit.header;
    const { COEF, QIDX, WIRE, GATE, LOOK, TABL } = circuit.sections;
    const { library } = COEF.pool;
    const present: readonly string[] = COEFFICIENT_COLUMNS[mainGate];
    const columns = Int32Array.from(COEFFICIENT_COLUMNS['selector-optimized'], (term) => present.indexOf(term));
    const sizes = [rows, inputs, circuit.variables, widthOf(mainGate)] as const;
    const tables = [Uint32Array.from(circuit.tableStarts), circuit.tables] as const;
    const sections = describeBuffers(COEF, QIDX, WIRE, GATE, LOOK, TABL);
    const total = (unit: 'ms' | 'bytes'): number =>
      (rows + circuit.tableRows) * PER_ROW[unit] + circuit.variables * PER_VARIABLE[unit];
    const effort = new BigUint64Array(1);
    const program = await NativeProgram.make(library, (handle) =>
      scheduleOnHost(owner, { ms: total('ms'), bytes: total('bytes') }, () =>
        native.plan(library, owner.signal, handle, ...sizes, columns, ...tables, sections, effort),
      ),
    );
    return new SolverPlan(program, inputs, Number(effort[0]));
  }

  /** From what `chunks` gave. Nothing is looked at before the payload has ended. */
  static async read(circuit: Gates, payload: ByteSource, expectedBytes = 0): Promise<SolverPlan> {
    const { library } = circuit.sections.COEF.pool;
    const program = await NativeProgram.read(library, payload, expectedBytes, rethrowAsDamage);
    if (program.variables !== circuit.variables) {
      program.free();
      throw damaged();
    }
    return new SolverPlan(program, circuit.header.inputs);
  }

  /** The variables that a partial witness must hold, ascending. */
  get given(): Uint32Array {
    return this.program.given;
  }

  get footprint(): number {
    return this.program.footprint;
  }

  get byteLength(): number {
    return this.program.byteLength;
  }

  chunks(): ByteSource {
    return this.program.chunks();
  }

  /**
   * Makes `whole`, which is empty, the `VALS` payload for the `GIVN` payload `partial`. Given values that admit no
   * witness are not noticed here: some row then fails its check.
   */
  async solve(partial: HostBuffer, whole: HostBuffer, owner: TaskOwner = {}): Promise<void> {
    if (partial.byteLength % GIVEN_BYTES) {
      throw malformed(`Section GIVN has ${partial.byteLength} bytes, which is no multiple of ${GIVEN_BYTES}.`);
    }
    const { library, variables, given } = this.program;
    const solving = { variables, given: given.length };
    const [entries, fault] = [describeBuffers(partial), new Uint32Array(3)];
    const ms = this.program.runMs + partial.byteLength / GIVEN_BYTES_PER_MS;
    await this.program.use((handle) =>
      scheduleOnHost(owner, { ms }, async () => {
        await native.check(library, owner.signal, handle, entries, fault);
        throwIfFault(fault, solving);
        await whole.grow(variables * WORD_BYTES);
        await native
          .solve(library, owner.signal, handle, entries, describeBuffers(whole), this.inputs, fault)
          .catch(rethrowAsDamage);
        throwIfFault(fault, solving);
      }),
    );
  }

  /** Calls that are under way finish first. */
  free(): void {
    this.program.free();
  }
}

function assertSolvable({ header, variables }: Gates): void {
  const cells = widthOf(header.mainGate) * header.rows;
  const limit = cells + SPARE_VARIABLES;
  if (variables <= limit) return;
  const message =
    `The circuit declares ${variables} variables, and its ${header.rows} rows have only ${cells} cells. A witness is ` +
    `solved for at most ${limit} variables. Leave the unused ones out of the circuit, or send a whole witness.`;
  throw new PlonkdError('unprocessable', 'circuit-too-large', message, { limit });
}

const damaged = (): PlonkdError =>
  new PlonkdError('internal', 'internal', "The circuit's stored solver plan is damaged, or is another circuit's.");

function rethrowAsDamage(error: unknown): never {
  throw error instanceof DeviceError && error.status === Status.invalid ? damaged() : error;
}
