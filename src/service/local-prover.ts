import { LRUCache } from 'lru-cache';
import { COMPILER_VERSION } from '../circom/compile.js';
import type { CheckResult, Engine } from '../engine/types.js';
import { withCircuit } from '../inputs/load.js';
import { check, prove, setup, sourceOf, type KeyedCircuit, type OperationContext } from '../inputs/operations.js';
import type { Circuit, StagedCircuit } from '../inputs/types.js';
import type { Uploads } from '../inputs/upload.js';
import { encodeProof, parseAnyKey, type AnyKey } from '../systems/any.js';
import { assertSameSrs, type CircuitStore } from './circuits.js';
import { Programs } from './programs.js';
import type { Quota } from './quota.js';
import type {
  Caller,
  CircuitOrder,
  ProofOrder,
  ProofResponse,
  Prover,
  Registered,
  RequestTimings,
  SrsIdentity,
} from './types.js';
import type { WitnessMemory } from './witness-memory.js';

const DECODED_KEYS = 256;

export interface LocalProverParts {
  readonly engine: Engine;
  readonly circuits: CircuitStore;
  readonly witnessMemory: WitnessMemory;
  readonly quota: Quota;
  /** Whether every proof is blinded, whatever its order says. */
  readonly alwaysZk: boolean;
  readonly tempPath: () => string;
  /** Told of each setup and each proof that ends well. */
  readonly onTimings: (timings: RequestTimings) => void;
}

export interface Registration extends CircuitOrder {
  /** What already counts toward the tenant's quota. */
  readonly paidBytes?: number;
  /** Whether all tenants use one warm copy. */
  readonly shared?: boolean;
}

/** The id of an `.r1cs` file says nothing of the compiler, and each version may make other rows of it. */
const versioned = (id: string, compiler?: number): string => (compiler ? `${id}.${compiler}` : id);

/** Does requests and jobs on this process's devices. */
export class LocalProver implements Prover {
  readonly #srs: SrsIdentity;
  /** Circuits that every tenant was given, and so may share the warm copy of. */
  readonly #shared = new Set<string>();
  /** By their base64. Decoding checks every point, which would cost a small proof a good part of its time. */
  readonly #keys = new LRUCache<string, AnyKey>({
    max: DECODED_KEYS,
    memoMethod: (encoded) => parseAnyKey(Buffer.from(encoded, 'base64')),
  });
  readonly #programs = new Programs();

  constructor(private readonly parts: LocalProverParts) {
    const { fingerprint, insecure } = parts.engine.status().srs;
    this.#srs = { fingerprint, insecure };
  }

  register(caller: Caller, uploads: Uploads, { system, paidBytes = 0, shared }: Registration): Promise<Registered> {
    const started = performance.now();
    return withCircuit(uploads, this.#context(caller, { system }).load, async (staged) => {
      const upload = performance.now() - started;
      const { id, files } = staged.manifest;
      if (shared) this.#shared.add(id);
      const known = await this.parts.circuits.findUsable(caller.tenant, id, this.#srs);
      if (known) return { circuit: known, created: false, timings: { upload } };

      // An `.r1cs` file may compile to more than was paid for.
      const bytes = Object.values(files).reduce((sum, size) => sum + size) - paidBytes;
      const setUp = (): Promise<Registered> => this.#setUp(caller, staged);
      const registered = await (bytes > 0
        ? this.parts.quota.within(caller.tenant, { jobs: 0, bytes, replaces: id }, setUp)
        : setUp());
      return { ...registered, timings: { upload, ...registered.timings } };
    });
  }

  async prove(caller: Caller, uploads: Uploads, { circuitId, system, ...order }: ProofOrder): Promise<ProofResponse> {
    const zk = order.zk || this.parts.alwaysZk;
    const started = performance.now();
    const stored = circuitId === undefined ? undefined : await this.#stored(caller.tenant, circuitId);
    if (stored) this.parts.engine.assertFits(stored.manifest.header, { zk });
    const lookupMs = performance.now() - started;
    const proved = await prove(this.#context(caller, { system, zk }), uploads, stored);
    const timings = { upload: lookupMs + proved.loadMs, ...proved.timings };
    this.parts.onTimings(timings);
    return { proof: encodeProof(proved.proof), circuitId: proved.circuitId, zk, srs: this.#srs, timings };
  }

  async check(caller: Caller, uploads: Uploads, circuitId: string): Promise<CheckResult> {
    return check(this.#context(caller), uploads, await this.#stored(caller.tenant, circuitId));
  }

  async given(caller: Caller, circuitId: string): Promise<Uint32Array> {
    const context = this.#context(caller);
    // @ts-ignore PENDING: its other half is on its way
    return context.engine.given(sourceOf(context, await this.#stored(caller.tenant, circuitId)), context.run);
  }

  /** Brings a stored circuit onto a device. */
  async warm(caller: Caller, circuitId: string): Promise<void> {
    await setup(this.#context(caller), await this.#stored(caller.tenant, circuitId));
  }

  /** Frees the memory of a circuit that the tenant has deleted. */
  forget(tenant: string, circuitId: string): void {
    for (let compiler = 0; compiler <= COMPILER_VERSION; compiler++) {
      const id = versioned(`${tenant}/${circuitId}`, compiler);
      this.parts.engine.forget(id);
      this.#programs.forget(id);
    }
  }

  async #setUp(caller: Caller, staged: StagedCircuit): Promise<Registered> {
    const settingUp = setup(this.#context(caller), staged);
    // The files are flushed to the store while the device works.
    const preparing = this.parts.circuits.prepare(staged);
    await Promise.allSettled([settingUp, ...preparing]);
    const [result] = await Promise.all([settingUp, ...preparing]);
    this.parts.onTimings(result.timings);
    return { ...(await this.parts.circuits.save(caller.tenant, staged, result, this.#srs)), timings: result.timings };
  }

  async #stored(tenant: string, circuitId: string): Promise<KeyedCircuit> {
    const record = await this.parts.circuits.get(tenant, circuitId);
    assertSameSrs(record, this.#srs);
    return { ...this.parts.circuits.circuit(tenant, record), key: this.#keys.memo(record.key) };
  }

  #context(caller: Caller, { system, zk }: ProofOrder = {}): OperationContext {
    const { engine, circuits, witnessMemory, tempPath } = this.parts;
    const { tenant, signal, waitMs, onStage } = caller;
    // Each tenant has its own warm copy. Otherwise a quick setup would tell one what another has uploaded.
    const cacheId = ({ manifest: { id, circom } }: Circuit): string =>
      versioned(this.#shared.has(id) ? id : `${tenant}/${id}`, circom?.compiler);
    return {
      engine,
      cacheId,
      run: { signal, waitMs, onStage, tenant, zk },
      load: {
        tempPath,
        signal,
        system,
        checkHeader: (header) => engine.assertFits(header, { zk }),
        allocate: (bytes, kind) => witnessMemory.allocate(bytes, caller, kind),
        findStored: async (id) => {
          const record = await circuits.findUsable(tenant, id, this.#srs);
          return record && circuits.circuit(tenant, record);
        },
        programOf: (circuit) => this.#programs.get(cacheId(circuit), circuit),
      },
    };
  }
}
