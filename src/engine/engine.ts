import { setMaxListeners } from 'node:events';
import { setArithmetic } from '../bn254/curve.js';
import { callThreads } from '../gpu/library.js';
import { Provers } from '../systems/provers.js';
import { Run, type RunOptions } from '../systems/run.js';
import type { Timings } from '../systems/stages.js';
import type * as Seam from '../systems/types.js';
import type { Circuit, CircuitManifest, LoadedCircuit, Proved, Purpose } from '../systems/types.js';
import { anySignal } from '../util/any-signal.js';
import { errorCode } from '../util/disk-errors.js';
import { PlonkdError } from '../util/errors.js';
import { formatBytes } from '../util/format-bytes.js';
import { hostMemory } from '../util/host-memory.js';
import { LANES } from '../util/host-scheduler.js';
import { Scope } from '../util/scope.js';
import { Witness, type WitnessOptions } from '../witness/witness.js';
import { CircuitCache } from './cache/circuit-cache.js';
import type { Device } from './devices/device.js';
import { IdleRelease } from './devices/idle-release.js';
import { openDevices } from './devices/open.js';
import { DevicePool } from './devices/pool.js';
import { nativeArithmetic } from './native-arithmetic.js';
import type { EngineOptions, EngineStatus } from './types.js';
import { verifiersOf, warmVerifiers } from './verifiers.js';

export type Timed<T> = T & { readonly timings: Timings };
export type SetupResult = Timed<Seam.Setup & { readonly memory: Seam.MemoryNeed }>;

function noSolver({ manifest }: Circuit): PlonkdError {
  const message = `A ${manifest.system} circuit takes only whole witnesses. Send one.`;
  return new PlonkdError('unprocessable', 'solver-unsupported', message);
}

/** The devices and their warm circuits. What a circuit is, only its proof system knows: see `LoadedCircuit`. */
export class Engine implements AsyncDisposable {
  readonly machine: Seam.Machine & { readonly devices: DevicePool };
  /** Set by `open`. */
  provers!: Provers;
  readonly #cache: CircuitCache;
  readonly #cacheHits = { device: 0, host: 0, disk: 0 };
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;
  /** Only where the devices are shared with other programs. */
  #idleRelease: IdleRelease | undefined;
  #warnedOfHostCache = false;

  private constructor(
    readonly devices: readonly Device[],
    options: EngineOptions,
  ) {
    const pool = new DevicePool(devices, options, (device) => this.#save(device));
    const [{ pages }, closing] = [devices[0].context, this.#closing.signal];
    setMaxListeners(0, closing);
    // For the sums that blind a proof, and the pairings that check an SRS.
    setArithmetic(nativeArithmetic(pages.library));
    this.machine = { devices: pool, pages, closing, warn: (message) => options.log?.warn(message) };
    this.#cache = new CircuitCache(options.hostCache ?? hostMemory() / 4, pool.memories);
  }

  /** The engine closes the devices, also if it fails to open. */
  static async open(options: EngineOptions, devices: Promise<Device[]> = openDevices(options)): Promise<Engine> {
    const engine = new Engine(await devices, options);
    const { library } = engine.machine.pages;
    // A thread takes longer to start than a card takes to reach a first request's solving or verifying.
    if (library.backend === 'cuda') for (const threads of [callThreads, verifiersOf(library)]) threads.prepare();
    try {
      engine.provers = await Provers.open(engine.machine, options);
      if (options.idleReleaseMs !== undefined) engine.#releaseWhenIdle(options.idleReleaseMs);
      return engine;
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  status(): EngineStatus {
    return {
      ...this.provers.status(),
      backend: this.machine.pages.library.backend,
      devices: this.devices.map((device) => device.status()),
      waiting: this.machine.devices.waiting,
      cacheHits: { ...this.#cacheHits },
    };
  }

  assertFits({ system, header }: Pick<CircuitManifest, 'system' | 'header'>, { zk = false }: RunOptions = {}): void {
    this.provers.of(system).assertFits(header, zk);
  }

  createWitness(options?: WitnessOptions): Witness {
    return new Witness(this.machine.pages, options);
  }

  describe(circuit: Circuit, options: RunOptions = {}): Promise<Seam.CircuitFacts> {
    return this.#withCircuit(circuit, 'check', options, (loaded, run) => loaded.describe(circuit, run));
  }

  async setup(circuit: Circuit, options: RunOptions = {}): Promise<SetupResult> {
    this.assertFits(circuit.manifest);
    return this.#withCircuit(circuit, 'prove', options, async (loaded, run) => {
      const setup = await this.#setUp(loaded, circuit, run);
      return { ...setup, memory: loaded.memory, timings: run.stop() };
    });
  }

  /** Makes a circuit warm for a proof that is yet to be asked for. The caller must `expect` that proof meanwhile. */
  async loadAhead(circuit: Circuit, options: RunOptions = {}): Promise<void> {
    this.assertFits(circuit.manifest);
    await this.#withCircuit(circuit, 'prove', { ...options, ahead: true }, (loaded, run) =>
      this.#setUp(loaded, circuit, run),
    );
  }

  /** Shared devices keep their memory until `expect` is given the same name, or for a minute. */
  announce(name: string): void {
    this.#idleRelease?.announce(name);
  }

  /** Keeps shared devices' memory between the calls that make up one request. Dispose of it before answering. */
  expect(name?: string): AsyncDisposable | undefined {
    return this.#idleRelease?.expect(name);
  }

  given(circuit: Circuit, options: RunOptions = {}): Promise<Uint32Array> {
    return this.#withCircuit(circuit, 'check', options, (loaded, run) => {
      if (!loaded.given) throw noSolver(circuit);
      return loaded.given(circuit, run);
    });
  }

  solve(circuit: Circuit, witness: Witness, options: RunOptions = {}): Promise<Timings> {
    return this.#withCircuit(circuit, 'check', { ...options, witness }, async (loaded, run) => {
      await loaded.solve?.(circuit, witness, run);
      return run.stop();
    });
  }

  check(circuit: Circuit, witness: Witness, options: RunOptions = {}): Promise<Seam.CheckResult> {
    return this.#withCircuit(circuit, 'check', { ...options, witness }, async (loaded, run, owner) => {
      if (loaded.check) return loaded.check(circuit, witness, run);
      const outcome = await this.#proveAndVerify(loaded, circuit, witness, run, owner);
      return { satisfied: !(outcome instanceof PlonkdError), failures: [], failingRows: 0 };
    });
  }

  /** The proof has been verified against its key. */
  async prove(circuit: Circuit, witness: Witness, options: RunOptions = {}): Promise<Timed<Proved>> {
    this.assertFits(circuit.manifest, options);
    return this.#withCircuit(circuit, 'prove', { ...options, witness }, async (loaded, run, owner) => {
      const outcome = await this.#proveAndVerify(loaded, circuit, witness, run, owner);
      if (outcome instanceof PlonkdError) throw outcome;
      return { ...outcome, timings: run.stop() };
    });
  }

  /** From now on, all tenants use one warm copy of this circuit. */
  share(id: string): void {
    this.#cache.shared.add(id);
  }

  /** Drops a tenant's copy of a circuit from device and host memory, once no run uses it. */
  forget(id: string, tenant = ''): void {
    this.#cache.forget(`${tenant}/${id}/`);
  }

  /** Proves and verifies a small circuit on each device. */
  async warmUp(): Promise<void> {
    await this.#run({}, async (run) => {
      const { library } = this.machine.pages;
      const proofs = (await Promise.all(this.provers.all.map(async (prover) => prover.warmUp?.(run) ?? []))).flat();
      for (const proved of proofs) {
        const fault = await this.#verify(proved, run);
        if (fault) throw fault;
      }
      if (library.backend !== 'cuda') return;
      // That makes one more than a tenant's long tasks can take, so that another's solve finds a thread that has started.
      for (let i = 0; i < LANES.long.perTenant; i++) callThreads.grow();
      warmVerifiers(verifiersOf(library), proofs[0]).catch(() => {});
    }).catch((error: Error) => {
      if (errorCode(error) !== 'device-memory-held') throw error;
      this.machine.warn(`The devices were not warmed up. ${error.message}`);
    });
  }

  /** Cancels what is running, and frees everything. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #close(): Promise<void> {
    this.#closing.abort(new PlonkdError('unavailable', 'shutting-down', 'The prover is shutting down. Try again.'));
    await Promise.allSettled(this.#running);
    await this.#idleRelease?.close();
    await this.provers?.close();
    this.#cache.forget();
    for (const { memory } of this.devices) memory.dropCached();
    await Promise.all(this.devices.map(({ context }) => context.close()));
    await this.machine.pages.close();
  }

  #releaseWhenIdle(idleMs: number): void {
    const { devices, machine, provers: background } = this;
    this.#idleRelease = new IdleRelease({ devices, machine, idleMs, background, save: (device) => this.#save(device) });
  }

  /** Saved bases get what the warm circuits leave of the host's cache. */
  async #save({ memory }: Device): Promise<void> {
    const unsaved = await memory.save(this.#cache.room / this.devices.length);
    if (unsaved === 0 || this.#warnedOfHostCache) return;
    this.#warnedOfHostCache = true;
    const cause = `${formatBytes(unsaved)} of bases have no room in host memory, so they are made again after a release.`;
    this.machine.warn(`${cause} Raise PLONKD_HOST_CACHE.`);
  }

  async #setUp(loaded: LoadedCircuit, circuit: Circuit, run: Run): Promise<Seam.Setup> {
    const setup = await loaded.setup(circuit, run);
    if (this.#idleRelease) await loaded.prefetch?.(run);
    return setup;
  }

  /** Resolves to an error where the witness is the cause of a failed proof, and rejects for any other cause. */
  async #proveAndVerify(
    loaded: LoadedCircuit,
    circuit: Circuit,
    witness: Witness,
    run: Run,
    owner: string,
  ): Promise<Proved | PlonkdError> {
    const proved = await loaded.prove(circuit, witness, run);
    const fault = await this.#verify(proved, run);
    if (!fault) return proved;
    const unsatisfied = await loaded.blameWitness?.(proved, witness, run);
    if (unsatisfied) return unsatisfied;
    // Anything that was cached may be the cause.
    loaded.distrust?.();
    this.#cache.forget(owner);
    await this.machine.devices.dropCached();
    throw fault;
  }

  async #verify({ key, proof }: Proved, run: Run): Promise<PlonkdError | undefined> {
    run.enter('verify');
    const verdict = await verifiersOf(this.machine.pages.library).verify(run, key, proof);
    if (verdict.valid) return undefined;
    const message = `The proof failed its own verification and was withheld: ${verdict.reason} Try again.`;
    return new PlonkdError('internal', 'proof-invalid', message);
  }

  /** Closing the engine cancels the work, and waits for it. */
  #run<T>(options: RunOptions, work: (run: Run, scope: Scope) => Promise<T>, ahead = false): Promise<T> {
    const start = async (): Promise<T> => {
      // No answer waits for work that is done ahead, so such work must not put off the release.
      await using _request = ahead ? undefined : this.expect();
      using scope = new Scope();
      const run = new Run({ ...options, signal: anySignal(scope, options.signal, this.#closing.signal) });
      return await work(run, scope).finally(() => run.settled());
    };
    const running = start();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  #withCircuit<T>(
    circuit: Circuit,
    purpose: Purpose,
    { ahead = false, witness, ...options }: RunOptions & { readonly ahead?: boolean; readonly witness?: Witness },
    use: (loaded: LoadedCircuit, run: Run, owner: string) => Promise<T>,
  ): Promise<T> {
    const work = async (run: Run, scope: Scope): Promise<T> => {
      const entry = this.#cache.use(scope, circuit.manifest, options.tenant);
      if (!entry.loaded) run.enter('load');
      const loaded = await entry.loading.run(async () => {
        const wasCold = !entry.loaded || entry.loadedAhead;
        if (!ahead && (entry.loaded || circuit.key)) this.#cacheHits[wasCold ? 'disk' : this.#tierOf(entry.owner)]++;
        entry.loadedAhead = ahead && wasCold;
        return (entry.loaded ??= await this.provers
          .of(circuit.manifest.system)
          .load(circuit, entry.owner, purpose, run));
      }, run);
      if (witness?.partial && !loaded.solve) throw noSolver(circuit);
      return use(loaded, run, entry.owner);
    };
    return this.#run(options, work, ahead);
  }

  #tierOf(owner: string): 'device' | 'host' {
    return this.devices.some(({ memory }) => memory.cachedBytes(owner) > 0) ? 'device' : 'host';
  }
}
