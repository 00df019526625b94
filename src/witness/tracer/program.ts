import { WORD_BYTES } from '../../bn254/bytes.js';
import { HostBuffer } from '../../gpu/host-buffer.js';
import { DeviceError, type NativeLibrary, Status } from '../../gpu/library.js';
import { PlonkdError } from '../../util/errors.js';
import { scheduleOnHost, type TaskOwner } from '../../util/host-scheduler.js';
import type { ByteSource } from '../../util/types.js';
import { native } from '../native.js';
import { describeBuffers, NativeProgram } from '../program.js';
import { TRACER_LIMITS, type TracerLimits } from './limits.js';

/** The stored program's version. Raise it when a program's bytes change their meaning, or when a fault of the tracer is fixed. */
export const PROGRAM_VERSION = 1;

export interface TraceOptions {
  /** The functions to interpret on each run instead of guarding their loops: an earlier program's `calls`, and a failed guard's `function`. */
  readonly calls?: readonly number[];
  readonly limits?: Partial<TracerLimits>;
}

/** The reason is a clause, such as "a template has a loop whose length depends on a signal". It holds none of the module's text. */
export type Traced = { readonly program: WitnessProgram } | { readonly reason: string };

export type Outcome =
  | { readonly kind: 'ok' }
  /**
   * The program does not cover this input, so the module must run. With a `function`, a program that calls that function
   * would get further. Without one, the input divides by zero, or a call failed or met a limit.
   */
  | { readonly kind: 'guard'; readonly function?: number }
  /** The first assertion that the module would fail. The name is the module's own text, such as `Num2Bits_3`. */
  | { readonly kind: 'assertion'; readonly template: string; readonly line: number };

/** As in witness.h. */
const [ASSERTION, GUARD, UNCOVERED] = [1, 2, 3];

/** What is left of circom's witness generator after it has run once on unknown inputs. */
export class WitnessProgram {
  /** With wire 0, as the module's `getWitnessSize` counts. */
  readonly wires: number;
  readonly inputCount: number;
  /** The functions that this program interprets on each run. */
  readonly calls: readonly number[];
  readonly #temporaries: number;
  readonly #templates: readonly string[];

  private constructor(private readonly program: NativeProgram) {
    const facts = new BigUint64Array(7);
    program.inspect((handle) => native.describeTrace(program.library, handle, facts));
    [this.wires, this.#temporaries, this.inputCount] = Array.from(facts, Number);
    const [calls, names] = [3, 5].map((i) =>
      Buffer.from(facts[i + 1] ? program.library.view(facts[i], Number(facts[i + 1])) : []),
    );
    this.calls = Array.from({ length: calls.length / 4 }, (_, i) => calls.readUInt32LE(4 * i));
    this.#templates = names.toString().split('\0');
  }

  /** The module is untrusted, and must stay unchanged until this settles. */
  static async trace(
    library: NativeLibrary,
    module: Uint8Array,
    owner: TaskOwner = {},
    options: TraceOptions = {},
  ): Promise<Traced> {
    const calls = Uint32Array.from(options.calls ?? []);
    const limits = BigUint64Array.from(Object.values({ ...TRACER_LIMITS, ...options.limits }), BigInt);
    try {
      // A short module can run for long, so no size tells the cost.
      const program = await NativeProgram.make(library, (handle) =>
        scheduleOnHost(owner, { ms: Infinity }, () =>
          native.trace(library, owner.signal, handle, module, module.length, calls, calls.length, limits),
        ),
      );
      return { program: new WitnessProgram(program) };
    } catch (error) {
      if (isInvalid(error)) return { reason: error.reason };
      throw error;
    }
  }

  /** From what `chunks` gave. Nothing is looked at before the payload has ended. */
  static async read(library: NativeLibrary, payload: ByteSource, expectedBytes = 0): Promise<WitnessProgram> {
    const stored = await NativeProgram.read(library, payload, expectedBytes, rethrowAsDamage);
    const program = new WitnessProgram(stored);
    if (program.wires) return program;
    program.free();
    throw damaged();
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
   * Makes `wires`, which is empty, the canonical little-endian values of wires 1 and up. They mean nothing unless the
   * outcome is `ok`. `values` is `inputCount` canonical little-endian scalars, in the order of their signals' numbers.
   */
  async run(values: Uint8Array, wires: HostBuffer, owner: TaskOwner = {}): Promise<Outcome> {
    if (values.length !== this.inputCount * WORD_BYTES) {
      throw new RangeError(`The program takes ${this.inputCount} scalars, and not ${values.length} bytes`);
    }
    const { library, runMs } = this.program;
    const outcome = new Uint32Array(3);
    // A call takes as long as its arguments make it.
    const ms = this.calls.length ? Infinity : runMs;
    await this.program.use((handle) =>
      scheduleOnHost(owner, { ms }, async () => {
        using temporaries = new HostBuffer(wires.pool, this.#temporaries * WORD_BYTES);
        await wires.grow((this.wires - 1) * WORD_BYTES);
        const buffers = [describeBuffers(wires), describeBuffers(temporaries)] as const;
        await native
          .generate(library, owner.signal, handle, values, this.inputCount, ...buffers, outcome)
          .catch(rethrowAsDamage);
      }),
    );
    const [kind, subject, line] = outcome;
    if (kind === ASSERTION) return { kind: 'assertion', template: this.#templates[subject], line };
    if (kind === GUARD) return { kind: 'guard', function: subject };
    return { kind: kind === UNCOVERED ? 'guard' : 'ok' };
  }

  /** Runs that are under way finish first. */
  free(): void {
    this.program.free();
  }
}

const isInvalid = (error: unknown): error is DeviceError =>
  error instanceof DeviceError && error.status === Status.invalid;

const damaged = (): PlonkdError =>
  new PlonkdError('internal', 'internal', "The circuit's stored witness program is damaged.");

function rethrowAsDamage(error: unknown): never {
  throw isInvalid(error) ? damaged() : error;
}
