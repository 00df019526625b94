import { COMPILER_VERSION } from '../circom/compile.js';
import type { Program } from '../circom/program.js';
import { inR1csTerms, withConstraints } from '../circom/witness.js';
import type { CheckResult, CircuitSource, Engine, RunOptions } from '../engine/types.js';
import { decodeKey } from '../systems/plonk/keys.js';
import { encodeProof } from '../systems/plonk/proofs.js';
import type { VerificationKey } from '../systems/plonk/types.js';
import { assertSameSrs, type CircuitRecord, type CircuitStore } from './circuits.js';
import { withCircuit, withCircuitAndWitness, withWitness } from '../inputs/index.js';
import {
  CIRCUIT_FILE,
  type Circuit,
  type InputOptions,
  type ReceivedWitness,
  type StagedCircuit,
} from '../inputs/types.js';
import type { Uploads } from '../inputs/upload.js';
import { Programs } from './programs.js';
import type { Quota } from './quota.js';
import type { Caller, ProofResponse, Prover, Registered, RequestTimings, SrsIdentity } from './types.js';
import type { WitnessMemory } from './witness-memory.js';

const DECODED_KEYS = 256;

export interface LocalProverParts {
  readonly engine: Engine;
  readonly circuits: CircuitStore;
  readonly witnessMemory: WitnessMemory;
  readonly quota: Quota;
  readonly tempPath: () => string;
  /** Told of each setup and each proof that ends well. */
  readonly onTimings: (timings: RequestTimings) => void;
}

const runOptions = ({ signal, waitMs, onStage }: Caller): RunOptions => ({ signal, waitMs, onStage });

/** The id of an `.r1cs` file says nothing of the compiler, and each version may make other rows of it. */
const versioned = (id: string, compiler?: number): string => (compiler ? `${id}.${compiler}` : id);

/** Does requests and jobs on this process's devices. */
export class LocalProver implements Prover {
  readonly #srs: SrsIdentity;
  /** Circuits that every tenant was given, and so may share the warm copy of. */
  readonly #shared = new Set<string>();
  readonly #keys = new Map<string, VerificationKey>();
  readonly #programs = new Programs();

  constructor(private readonly parts: LocalProverParts) {
    const { fingerprint, insecure } = parts.engine.status().srs;
    this.#srs = { fingerprint, insecure };
  }

  /** `paidBytes` are on the tenant's quota already, as a job's input is. `shared` is for preloading. */
  register(caller: Caller, uploads: Uploads, { paidBytes = 0, shared = false } = {}): Promise<Registered> {
    const started = performance.now();
    return withCircuit(uploads, this.#inputOptions(caller), async (staged) => {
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

  async prove(caller: Caller, uploads: Uploads, circuitId?: string): Promise<ProofResponse> {
    const started = performance.now();
    const run = async (circuit: Circuit, witness: ReceivedWitness, key?: VerificationKey): Promise<ProofResponse> => {
      const values = await witness.valuesFor(circuit);
      const upload = performance.now() - started;
      const source = this.#source(caller.tenant, circuit, key);
      const { proof, timings } = await this.parts.engine
        .prove(source, values, runOptions(caller))
        .catch(async (error: unknown) => {
          throw circuit.manifest.circom ? inR1csTerms(error, await this.#program(caller.tenant, circuit)) : error;
        });
      this.parts.onTimings({ upload, ...timings });
      return {
        proof: encodeProof(proof),
        circuitId: circuit.manifest.id,
        srs: this.#srs,
        timings: { upload, ...timings },
      };
    };
    if (circuitId === undefined) return withCircuitAndWitness(uploads, this.#inputOptions(caller), run);
    const { circuit, key } = await this.#stored(caller.tenant, circuitId);
    return withWitness(uploads, this.#inputOptions(caller), circuit.manifest, (witness) => run(circuit, witness, key));
  }

  async check(caller: Caller, uploads: Uploads, circuitId: string): Promise<CheckResult> {
    const { circuit, key } = await this.#stored(caller.tenant, circuitId);
    return withWitness(uploads, this.#inputOptions(caller), circuit.manifest, async (witness) => {
      const values = await witness.valuesFor(circuit);
      const result = await this.parts.engine.check(
        this.#source(caller.tenant, circuit, key),
        values,
        runOptions(caller),
      );
      return circuit.manifest.circom ? withConstraints(result, await this.#program(caller.tenant, circuit)) : result;
    });
  }

  /** Brings a stored circuit onto a device. */
  async warm(caller: Caller, circuitId: string): Promise<void> {
    const { circuit, key } = await this.#stored(caller.tenant, circuitId);
    await this.parts.engine.setup(this.#source(caller.tenant, circuit, key), runOptions(caller));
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
    const settingUp = this.parts.engine.setup(this.#source(caller.tenant, staged), runOptions(caller));
    // The store does its share while the device works.
    const preparing = this.parts.circuits.prepare(staged);
    await Promise.allSettled([settingUp, ...preparing]);
    const [setup] = await Promise.all([settingUp, ...preparing]);
    this.parts.onTimings(setup.timings);
    return { ...(await this.parts.circuits.save(caller.tenant, staged, setup, this.#srs)), timings: setup.timings };
  }

  async #stored(tenant: string, circuitId: string): Promise<{ circuit: Circuit; key: VerificationKey }> {
    const record = await this.parts.circuits.get(tenant, circuitId);
    assertSameSrs(record, this.#srs);
    this.parts.engine.assertFits(record.header);
    return { circuit: this.parts.circuits.circuit(tenant, record), key: this.#key(record) };
  }

  /** Decoding checks every point, which would cost a small proof a good part of its time. */
  #key(record: CircuitRecord): VerificationKey {
    const key = this.#keys.get(record.key) ?? decodeKey(Buffer.from(record.key, 'base64'));
    if (this.#keys.size >= DECODED_KEYS) this.#keys.clear();
    this.#keys.set(record.key, key);
    return key;
  }

  /** Each tenant has its own warm copy. Otherwise a quick setup would tell one what another has uploaded. */
  #source(tenant: string, circuit: Circuit, key?: VerificationKey): CircuitSource {
    const { id, header, circom } = circuit.manifest;
    const warmId = versioned(this.#shared.has(id) ? id : `${tenant}/${id}`, circom?.compiler);
    return { id: warmId, header, key, open: () => circuit.open(CIRCUIT_FILE) };
  }

  #program(tenant: string, circuit: Circuit): Promise<Program> {
    return this.#programs.get(this.#source(tenant, circuit).id, circuit);
  }

  #inputOptions(caller: Caller): InputOptions {
    const { engine, circuits, witnessMemory, tempPath } = this.parts;
    return {
      tempPath,
      checkHeader: (header) => engine.assertFits(header),
      allocate: (bytes) => witnessMemory.allocate(bytes, caller),
      findStored: async (id) => {
        const record = await circuits.findUsable(caller.tenant, id, this.#srs);
        return record && circuits.circuit(caller.tenant, record);
      },
      programOf: (circuit) => this.#program(caller.tenant, circuit),
      signal: caller.signal,
    };
  }
}
