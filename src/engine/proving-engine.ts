import { setMaxListeners } from 'node:events';
import { PlonkdError } from '../util/errors.js';
import { SCALAR_BYTES } from '../formats/plka/layout.js';
import { MIN_LOG_N } from '../formats/plka/limits.js';
import type { CircuitHeader } from '../formats/types.js';
import type { HostBuffer } from '../gpu/host-buffer.js';
import { hostMemory, type PagePool } from '../gpu/page-pool.js';
import { Scope } from '../util/scope.js';
import { assign } from '../circuit/assignment.js';
import { DeviceCircuit } from '../circuit/device-circuit.js';
import { HostCircuit, type CircuitSize } from '../circuit/host-circuit.js';
import { prepare } from '../circuit/prepare.js';
import { systemOf, warmUpAssembly } from '../systems/index.js';
import type { Srs } from '../kzg/srs.js';
import { VerifierPool } from '../systems/verifier-pool.js';
import { CircuitCache, type WarmCircuit } from './circuit-cache.js';
import { DeviceWork, type DeviceTask } from './device-work.js';
import type { Device } from './device.js';
import { circuitFromBytes, witnessFromBytes } from './from-bytes.js';
import { LagrangeMaker } from './lagrange-maker.js';
import { Scheduler, type Placement } from './scheduler.js';
import { Run } from './run.js';
import type * as Api from './types.js';
import { PinnedWitness } from './witness.js';

/** The largest size whose bases are loaded before they are asked for. */
const PRELOADED_LOG_N = 24;

/** Idle threads cost nothing and warm ones are several times faster, so all engines of a process share them. */
const verifiers = new VerifierPool();

const taskOf = ({ host, placements }: Omit<WarmCircuit, 'key'>): DeviceTask => ({
  circuitId: host.id,
  logN: host.header.logN,
  placements,
});

/** The smallest circuit that the header allows. */
const leastSize = (header: CircuitHeader): CircuitSize => ({ header, coefficients: 1, tables: 0, tableRows: 0 });

export class ProvingEngine implements Api.Engine {
  readonly scheduler: Scheduler;
  readonly lagrange: LagrangeMaker;
  readonly #pages: PagePool;
  readonly #work: DeviceWork;
  readonly #cache: CircuitCache;
  readonly #cacheHits = { device: 0, host: 0, disk: 0 };
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;

  constructor(
    private readonly srs: Srs,
    readonly devices: readonly Device[],
    options: Api.EngineOptions,
  ) {
    setMaxListeners(0, this.#closing.signal);
    this.#pages = devices[0].context.pages;
    this.scheduler = new Scheduler(devices, options);
    this.#work = new DeviceWork(this.scheduler, options.onBroken);
    this.lagrange = new LagrangeMaker(devices, this.#work, this.#closing.signal, (text) => options.log?.warn(text));
    this.#cache = new CircuitCache(options.hostCache ?? hostMemory() / 4, (id) => {
      for (const { memory } of devices) memory.dropCached(id);
    });
  }

  status(): Api.EngineStatus {
    const { points, fingerprint, insecure } = this.srs;
    return {
      backend: this.#pages.library.backend,
      devices: this.devices.map((device) => device.status()),
      srs: { points, fingerprint, insecure },
      waiting: this.scheduler.waiting,
      lagrangeStepsLeft: this.lagrange.stepsLeft,
      cacheHits: { ...this.#cacheHits },
    };
  }

  assertFits(header: CircuitHeader): void {
    const [needed, available] = [systemOf(header).srsPoints(header), this.srs.points];
    if (needed > available) {
      const message =
        `The circuit has 2^${header.logN} rows and so needs ${needed} SRS points, but the SRS has ${available}. ` +
        'Set PLONKD_SRS to a larger one.';
      throw new PlonkdError('unprocessable', 'srs-too-small', message, { needed, available });
    }
    this.scheduler.placements(leastSize(header));
  }

  createWitness(): Api.Witness {
    return new PinnedWitness(this.#pages);
  }

  setup(source: Api.CircuitSource, options: Api.RunOptions = {}): Promise<Api.SetupResult> {
    return this.#withCircuit(source, options, async ({ host, key }, run) => {
      const { lookupRows, tables, tableRows } = host;
      return { key, lookupRows, tables, tableRows, memory: this.scheduler.memoryNeeds(host), timings: run.stop() };
    });
  }

  async prove(source: Api.CircuitSource, witness: Api.Witness, options: Api.RunOptions = {}): Promise<Api.ProveResult> {
    const values = valuesFor(source.header, witness);
    return this.#withCircuit(source, options, (warm, run) => this.#prove(warm, values, run));
  }

  async check(source: Api.CircuitSource, witness: Api.Witness, options: Api.RunOptions = {}): Promise<Api.CheckResult> {
    const values = valuesFor(source.header, witness);
    return this.#withCircuit(source, options, (warm, run) =>
      this.#work.run(taskOf(warm), run, async (space, scope) => {
        run.enter('witness');
        const { failures, failingRows } = await assign(scope, new DeviceCircuit(space, warm.host), values);
        return { satisfied: failingRows === 0, failures, failingRows };
      }),
    );
  }

  forget(id: string): void {
    this.#cache.forget(id);
  }

  async warmUp(): Promise<void> {
    const assembly = warmUpAssembly();
    const [source, witness] = [await circuitFromBytes(assembly), await witnessFromBytes(this, assembly)];
    try {
      await this.#withCircuit(source, {}, async (warm, run) => {
        for (const placement of warm.placements) {
          await this.#prove({ ...warm, placements: [placement] }, valuesFor(source.header, witness), run);
        }
        if (this.srs.file && this.#pages.library.backend === 'cuda') await this.#preloadBases(source.header, run);
      });
    } finally {
      witness.free();
      this.forget(source.id);
    }
  }

  /** Cancels what is running, and frees everything. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#closing.abort(new PlonkdError('unavailable', 'shutting-down', 'The prover is shutting down. Try again.'));
    await Promise.allSettled(this.#running);
    await this.lagrange.settled();
    this.#cache.forgetAll();
    await Promise.all(this.devices.map(({ context }) => context.close()));
    await Promise.all([this.#pages.close(), this.srs.close()]);
  }

  async #withCircuit<T>(
    source: Api.CircuitSource,
    options: Api.RunOptions,
    use: (warm: WarmCircuit, run: Run) => Promise<T>,
  ): Promise<T> {
    const start = async (): Promise<T> => {
      using scope = new Scope();
      const run = new Run({ ...options, signal: either(scope, options.signal, this.#closing.signal) });
      const entry = this.#cache.use(scope, source.id);
      const release = await entry.loading.acquire({ signal: run.signal });
      try {
        const onDevice = this.devices.some(({ memory }) => memory.cachedBytes(source.id) > 0);
        if (entry.warm || source.key) this.#cacheHits[!entry.warm ? 'disk' : onDevice ? 'device' : 'host']++;
        entry.warm ??= await this.#load(source, run);
      } finally {
        release();
      }
      return await use(entry.warm, run);
    };
    const running = start();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  async #load(source: Api.CircuitSource, run: Run): Promise<WarmCircuit> {
    this.assertFits(source.header);
    run.enter('load');
    const host = await HostCircuit.read(source.id, await source.open(), this.#pages, run.signal);
    try {
      const placements = this.scheduler.placements(host);
      return await this.#work.run(taskOf({ host, placements }), run, async (space, scope) => {
        run.enter('setup');
        const circuit = new DeviceCircuit(space, host);
        await prepare(circuit);
        const key =
          source.key ?? (await systemOf(host.header).setup(circuit, await this.srs.hold(scope, space), this.srs.g2));
        return { host, key, placements };
      });
    } catch (error) {
      host.free();
      throw error;
    }
  }

  async #prove(warm: WarmCircuit, values: HostBuffer, run: Run): Promise<Api.ProveResult> {
    const proof = await this.#work.run(taskOf(warm), run, async (space, scope) => {
      run.enter('setup');
      const bases = await this.srs.hold(scope, space);
      const made = await systemOf(warm.host.header).prove(new DeviceCircuit(space, warm.host), bases, values, run);
      this.lagrange.afterProof(space, bases);
      return made;
    });
    run.enter('verify');
    const verdict = await verifiers.verify(warm.key, proof);
    if (!verdict.valid) {
      // Anything that was cached may be the cause.
      this.forget(warm.host.id);
      await this.#work.dropCached();
      const message = `The proof failed its own verification and was withheld: ${verdict.reason} Try again.`;
      throw new PlonkdError('internal', 'proof-invalid', message);
    }
    return { proof, key: warm.key, timings: run.stop() };
  }

  /** A file is most likely as large as the circuits that it is for, so that size's bases are made resident. */
  async #preloadBases(small: CircuitHeader, run: Run): Promise<void> {
    const logN = Math.max(MIN_LOG_N, Math.min(PRELOADED_LOG_N, Math.floor(Math.log2(this.srs.points))));
    let placements: Placement[];
    try {
      placements = this.scheduler.placements({ ...leastSize({ ...small, logN }), tables: 1 });
    } catch {
      return;
    }
    const load = (placement: Placement): Promise<unknown> =>
      this.#work.run({ circuitId: '', logN, placements: [placement] }, run, (space, scope) =>
        this.srs.hold(scope, space),
      );
    await Promise.all(placements.map(load));
  }
}

function valuesFor({ inputs, auxVariables }: CircuitHeader, witness: Api.Witness): HostBuffer {
  if (!(witness instanceof PinnedWitness)) throw new TypeError("Expected a witness from the engine's createWitness");
  const [expected, actual] = [inputs + auxVariables, witness.byteLength / SCALAR_BYTES];
  if (expected === actual) return witness.values;
  const message = `The witness has ${actual} values and the circuit ${expected} variables, so it is another circuit's.`;
  throw new PlonkdError('unprocessable', 'witness-mismatch', message, { expected, actual });
}

/** AbortSignal.any would do, but on Node.js 20 it leaks an entry into the longer-lived signal at each call. */
function either(scope: Scope, ...signals: (AbortSignal | undefined)[]): AbortSignal {
  const merged = new AbortController();
  for (const signal of signals) {
    const forward = (): void => merged.abort(signal?.reason);
    if (signal?.aborted) forward();
    signal?.addEventListener('abort', forward);
    scope.defer(() => signal?.removeEventListener('abort', forward));
  }
  return merged.signal;
}
