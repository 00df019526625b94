import { setTimeout as sleep } from 'node:timers/promises';
import { SCALAR_BYTES, valueCounts } from '../../formats/plka/layout.js';
import type { CircuitHeader } from '../../formats/types.js';
import { PlonkdError } from '../../util/errors.js';
import type { Scope } from '../../util/scope.js';
import { Semaphore } from '../../util/semaphore.js';
import { deriveVariables } from '../../witness/derive.js';
import { SolverPlan } from '../../witness/solver/plan.js';
import type { Witness } from '../../witness/witness.js';
import type { AnyKey, AnyProof } from '../any.js';
import type { Run } from '../run.js';
import type * as Seam from '../types.js';
import { CIRCUIT_FILE, PROGRAM_FILE } from './files.js';
import { holdLagrangeBases } from './kzg/lagrange-bases.js';
import type { Placements, PlonkishProver } from './prover.js';
import { constraintOfRow, programBytes, readProgram, type Program } from './r1cs/program.js';
import { inR1csTerms } from './r1cs/unsatisfied.js';
import { assign } from './rows/assignment.js';
import { DeviceCircuit } from './rows/device-circuit.js';
import { HostCircuit } from './rows/host-circuit.js';
import { makePermutation } from './rows/permutation.js';
import { absorbInputs } from './rows/public-inputs.js';
import { validate } from './rows/validate.js';
import { loadPlan, storePlan } from './stored-plan.js';

/** Time for a setup to queue its kernels. The solver pins memory as it starts, which holds up every launch. */
const SETUP_HEAD_START_MS = 30;

type Source = Seam.Circuit<CircuitHeader>;

export interface PlonkishFacts extends Seam.CircuitFacts {
  readonly lookupRows: number;
  readonly tables: number;
  readonly tableRows: number;
}

/** A circuit of rows in host memory. Validation, setup and planning each happen once, when first needed. */
export class PlonkishCircuit implements Seam.LoadedCircuit<CircuitHeader> {
  /** Once set, native code may trust the circuit's indexes. */
  valid = false;
  readonly #placements: Partial<Record<Seam.Purpose, Placements>> = {};
  readonly #settingUp = new Semaphore();
  readonly #planning = new Semaphore();
  #key: AnyKey | undefined;

  private constructor(
    private readonly prover: PlonkishProver,
    private readonly host: HostCircuit,
    /** Only for a circom circuit. */
    private readonly program: Program | undefined,
    private plan: SolverPlan | undefined,
  ) {}

  static async read(prover: PlonkishProver, source: Source, owner: string, run: Run): Promise<PlonkishCircuit> {
    const program = source.manifest.circom && (await readProgram(await source.open(PROGRAM_FILE)));
    // A circuit has a stored plan only if it has been solved for, and then likely will be again. `#plan` reports a fault.
    let stored: Promise<SolverPlan | undefined> | undefined;
    const onHeader = (host: HostCircuit): void => {
      if (!source.key) return;
      if (source.artifacts) stored = loadPlan(source.artifacts, host, () => {});
      // The setup meets a failure again.
      host.reservePermutation().catch(() => {});
    };
    try {
      const file = await source.open(CIRCUIT_FILE);
      const host = await HostCircuit.read(owner, file, prover.machine.pages, run.signal, onHeader);
      return new PlonkishCircuit(prover, host, program, await stored);
    } catch (error) {
      (await stored)?.free();
      throw error;
    }
  }

  get footprint(): number {
    return this.host.footprint + (this.plan?.footprint ?? 0) + (this.program ? programBytes(this.program) : 0);
  }

  get memory(): Seam.MemoryNeed {
    return this.prover.machine.devices.memoryNeed(this.prover.demand(this.host));
  }

  /** Throws if the circuit fits nowhere. */
  placements(purpose: Seam.Purpose): Placements {
    return (this.#placements[purpose] ??= this.prover.placements(this.host, purpose));
  }

  async describe(_source: Source, run: Run): Promise<PlonkishFacts> {
    await this.#validate(run);
    return this.#facts();
  }

  async setup(source: Source, run: Run): Promise<Seam.Setup> {
    const { prover } = this;
    const makeKey = (): Promise<AnyKey> => this.#setUp(source, run);
    const need = prover.srsNeed(this.host.header);
    return this.#setupOf(await (source.key ? makeKey() : prover.kzg.srs.withPoints(need, run, makeKey)));
  }

  /** The kernels remake the circuit's polynomials while the bus brings the bases, of which the wires' are used first. */
  prefetch(run: Run): Promise<void> {
    const { protocol, kzg } = this.prover;
    const prefetch = async (circuit: DeviceCircuit, scope: Scope): Promise<void> => {
      const { space } = circuit;
      // An upload that is queued after a kernel waits for that kernel, and would keep the bases waiting too.
      if (space.roomy) circuit.uploadRows();
      holdLagrangeBases(scope, space);
      await protocol.loadBases(scope, space, kzg.srs);
      if (space.roomy) protocol.cacheFixed(circuit);
      await kzg.maker.begin(space, kzg.srs);
    };
    const need = this.prover.srsNeed(this.host.header);
    return kzg.srs.withPoints(need, run, () => this.#onDevice(this.placements('prove'), run, prefetch));
  }

  async given(source: Source, run: Run): Promise<Uint32Array> {
    await this.#validate(run);
    return (await this.#plan(source, run)).given.slice();
  }

  /** With a stored plan, solving needs no device. */
  async solve(source: Source, witness: Witness, run: Run): Promise<void> {
    const { host, program } = this;
    if (witness.partial) {
      const plan = await this.#plan(source, run);
      run.enter('solve');
      return witness.complete(host.variables, (given, whole) => plan.solve(given, whole, run));
    }
    const [counts, actual] = [valueCounts(host.header), witness.byteLength / SCALAR_BYTES];
    if (counts.includes(actual)) return;
    // A circom witness lacks the variables that the compiler added.
    if (program && actual === program.source.wires - 1) {
      run.enter('solve');
      return witness.extend(host.variables - actual, (values) => deriveVariables(values, program.derivation, run));
    }
    const message = `The witness has ${actual} values and the circuit ${counts[0]} variables, so it is another circuit's.`;
    throw new PlonkdError('unprocessable', 'witness-mismatch', message, { expected: counts[0], actual });
  }

  async check(source: Source, witness: Witness, run: Run): Promise<Seam.CheckResult> {
    await this.#validate(run);
    await this.solve(source, witness, run);
    const { failures, failingRows } = await this.#onDevice(this.placements('check'), run, (circuit, scope) => {
      run.enter('witness');
      return assign(scope, circuit, witness.values);
    });
    // An R1CS constraint that fails does so in exactly one row, so the count holds for constraints too.
    const { program } = this;
    const named = failures.map((each) =>
      program ? { ...each, constraint: constraintOfRow(program, each.row) } : each,
    );
    return { satisfied: failingRows === 0, failures: named, failingRows };
  }

  async prove(source: Source, witness: Witness, run: Run, placements = this.placements('prove')): Promise<Seam.Proved> {
    const { prover, program } = this;
    try {
      return await prover.kzg.srs.withPoints(prover.srsNeed(this.host.header, run.options.zk), run, async () => {
        const key = await this.#solveAndSetUp(source, witness, run);
        return { ...this.#setupOf(key), proof: await this.#prove(key, witness, placements, run) };
      });
    } catch (error) {
      throw program ? inR1csTerms(error, (row) => constraintOfRow(program, row)) : error;
    }
  }

  distrust(): void {
    this.prover.kzg.maker.store?.distrust(this.host.header.logN);
  }

  free(): void {
    this.plan?.free();
    this.host.free();
  }

  #facts(): PlonkishFacts {
    const { lookupRows, tables, tableRows, warnings } = this.host;
    return { lookupRows, tables, tableRows, warnings };
  }

  #setupOf(key: AnyKey): Seam.Setup {
    const { fingerprint, insecure } = this.prover.kzg.srs;
    return { key, facts: this.#facts(), srs: { fingerprint, insecure } };
  }

  #onDevice<T>(
    placements: Placements,
    run: Run,
    work: (circuit: DeviceCircuit, scope: Scope) => Promise<T>,
  ): Promise<T> {
    const task = { owner: this.host.id, logN: this.host.header.logN, placements };
    return this.prover.onDevice(task, run, (space, scope) => work(new DeviceCircuit(space, this.host), scope));
  }

  async #validate(run: Run): Promise<void> {
    if (this.valid) return;
    await this.#settingUp.run(async () => {
      if (this.valid) return;
      await this.#onDevice(this.placements('check'), run, (circuit) => {
        run.enter('setup');
        return validate(circuit);
      });
      this.valid = true;
    }, run);
  }

  #setUp(source: Source, run: Run): Promise<AnyKey> {
    const setUp = async (circuit: DeviceCircuit): Promise<AnyKey> => {
      const { protocol, kzg } = this.prover;
      run.enter('setup');
      if (!this.valid) await validate(circuit);
      if (source.key) {
        // A stored circuit is set up for a proof, whose witness is likely still arriving or being solved.
        await makePermutation(circuit, () => circuit.space.roomy && protocol.cacheFixed(circuit));
        this.#key = source.key;
      } else {
        await makePermutation(circuit);
        this.#key = await protocol.setup(circuit, kzg.srs);
        kzg.maker.beginMultiples(circuit.space);
      }
      this.valid = true;
      return this.#key;
    };
    return this.#settingUp.run(async () => this.#key ?? this.#onDevice(this.placements('prove'), run, setUp), run);
  }

  #plan({ artifacts }: Source, run: Run): Promise<SolverPlan> {
    const [{ host }, { warn }] = [this, this.prover.machine];
    const make = async (): Promise<SolverPlan> => {
      await this.#validate(run);
      run.enter('solve');
      const plan = await SolverPlan.make(host, run);
      if (artifacts) await storePlan(artifacts, host, plan, warn);
      return plan;
    };
    const find = async (): Promise<SolverPlan> =>
      (this.plan ??= (artifacts && (await loadPlan(artifacts, host, warn))) ?? (await make()));
    if (!this.plan) run.enter('solve');
    return this.#planning.run(find, run);
  }

  /** A stored circuit is set up on a device while the host solves. */
  async #solveAndSetUp(source: Source, witness: Witness, run: Run): Promise<AnyKey> {
    // Making a key is long, and should not begin for a witness that is then refused.
    const early = witness.partial && source.key && run.alongside((beside) => this.#setUp(source, beside));
    if (early && !this.#key) {
      run.enter('solve');
      await Promise.race([early.catch(() => {}), sleep(SETUP_HEAD_START_MS)]);
    }
    await this.solve(source, witness, run);
    if (early && !this.#key) run.enter('setup');
    return early || this.#setUp(source, run);
  }

  async #prove(key: AnyKey, { values }: Witness, placements: Placements, run: Run): Promise<AnyProof> {
    const { protocol, kzg } = this.prover;
    const inputs = await absorbInputs(values, this.host.header.inputs, run.signal);
    const request = { ...inputs, key, witness: values, drawMask: run.options.zk ? kzg.drawMask : undefined };
    return this.#onDevice(placements, run, async (circuit) => {
      run.enter('setup');
      const proof = await protocol.prove(circuit, kzg.srs, request, run);
      await kzg.maker.begin(circuit.space, kzg.srs);
      return proof;
    });
  }
}
