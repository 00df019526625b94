import { Buffer } from 'buffer';
import type { Client as OpenApiClient } from 'openapi-fetch';
import { parseAnyProof } from '../systems/any.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { calculateWitness } from './circom-witness.js';
import { errorOf, ServerError, unexpectedAnswer } from './errors.js';
import { openInputFile, reported, witnessIn, type InputFile } from './input-file.js';
import { platform } from './platform.js';
import type { paths } from './schema.js';
import { Transport, type Bytes } from './transport.js';
import type { CallOptions, CheckResult, Circuit, ClientOptions, Input, Job, Proved, Signals } from './types.js';

const ACCEPTED = 202;
const CANCEL_WAIT_MS = 2000;

/** A circuit that the server has, such as the result of `register`. */
export interface Stored {
  readonly id: string;
}

const isStored = (circuit: Input | Stored): circuit is Stored => typeof (circuit as Stored)?.id === 'string';

/** Whether the server lacks the circuit or has a damaged copy, which uploading it mends. */
const needsUpload = (error: unknown): boolean =>
  error instanceof ServerError && (error.code === 'circuit-not-found' || error.code === 'stored-damaged');

/** Proves files on a plonkd server. Calls may run side by side. */
export class Client {
  /** Every route of openapi.yaml, typed, with this client's URL and key but without its retries and errors. */
  readonly api: OpenApiClient<paths>;
  readonly #transport: Transport;

  constructor(url: string, options: ClientOptions = {}) {
    this.#transport = new Transport(url, options);
    this.api = this.#transport.api;
  }

  /** Uploads a circuit and sets it up, unless the server has it. Given an id, it only fetches the description. */
  async register(circuit: Input | Stored, call: CallOptions = {}): Promise<Circuit> {
    if (isStored(circuit)) return ofSystem(await this.#describe(circuit.id, call), call);
    const file = await openInputFile(circuit, 'circuit');
    const id = file.readsOnce ? undefined : await platform.circuitId(reported(file, 'hash', call), call.system);
    try {
      const known = id === undefined ? undefined : await this.#describe(id, call);
      if (known && !known.stale) return ofSystem(known, call);
    } catch (error) {
      if (!needsUpload(error)) throw error;
    }
    return this.#store(file, call);
  }

  /** Proves a witness of a circuit, which is registered first. An assembly is given alone, and is not stored. */
  async prove(circuit: Input | Stored, witness?: Input, call: CallOptions = {}): Promise<Proved> {
    const zk = call.zk || undefined;
    if (witness === undefined) {
      const route = { path: '/v1/prove', query: { zk, system: call.system } } as const;
      return this.#proofOf(await this.#transport.upload(route, await assemblyOf(circuit), call), call);
    }
    const file = await openInputFile(witness, 'witness');
    return this.#withCircuit(circuit, file, call, async (id) => {
      const route = { path: '/v1/circuits/{id}/proofs', id, query: { zk } } as const;
      return this.#proofOf(await this.#transport.upload(route, file, call), call);
    });
  }

  /** As snarkjs's `fullProve`: runs circom's `.wasm` here on the input, and has the server prove that witness. */
  async fullProve(input: Signals | Input, wasm: Input, circuit: Input | Stored, call?: CallOptions): Promise<Proved> {
    return this.prove(circuit, await calculateWitness(input, wasm), call);
  }

  /** Finds the rows that a witness fails, without proving. An assembly is given alone. */
  async check(circuit: Input | Stored, witness?: Input, call: CallOptions = {}): Promise<CheckResult> {
    const file = witness === undefined ? witnessIn(await assemblyOf(circuit)) : await openInputFile(witness, 'witness');
    return this.#withCircuit(circuit, file, call, async (id) => {
      const answer = await this.#transport.upload({ path: '/v1/circuits/{id}/check', id }, file, call);
      return answer.response.status === ACCEPTED ? (await this.#follow(answer, call)).check! : jsonOf(answer);
    });
  }

  /** In bellman's binary form. */
  verificationKey(circuit: Input | Stored, call: CallOptions = {}): Promise<Uint8Array> {
    return this.#withCircuit(circuit, undefined, call, async (id) => {
      const init = { params: { path: { id } }, parseAs: 'arrayBuffer', signal: call.signal } as const;
      return binaryOf(await this.#transport.retry(() => this.api.GET('/v1/circuits/{id}/vk', init), call));
    });
  }

  /** The variables that a partial witness must hold, ascending. */
  given(circuit: Input | Stored, call: CallOptions = {}): Promise<number[]> {
    return this.#withCircuit(circuit, undefined, call, async (id) => {
      const init = { params: { path: { id } }, signal: call.signal };
      const { data } = await this.#transport.retry(() => this.api.GET('/v1/circuits/{id}/given', init), call);
      if (!Array.isArray(data?.variables)) throw unexpectedAnswer('lists no variables');
      return data.variables;
    });
  }

  /** Calls `use` with the circuit's id, and once more after uploading a circuit that turned out lost or damaged. */
  async #withCircuit<T>(
    circuit: Input | Stored,
    witness: InputFile | undefined,
    call: CallOptions,
    use: (id: string) => Promise<T>,
  ): Promise<T> {
    if (isStored(circuit)) return use(call.system ? (await this.register(circuit, call)).id : circuit.id);
    // These are meant for the proof or the check, and one key cannot name two jobs.
    const setup = { ...call, idempotencyKey: undefined, webhook: undefined, deadline: undefined };
    const { id } = await this.register(circuit, setup);
    try {
      return await use(id);
    } catch (error) {
      if (!needsUpload(error) || witness?.readsOnce) throw error;
      const file = await openInputFile(circuit, 'circuit');
      if (file.readsOnce) throw error;
      return use((await this.#store(file, setup)).id);
    }
  }

  async #store(file: InputFile, call: CallOptions): Promise<Circuit> {
    const answer = await this.#transport.upload({ path: '/v1/circuits', query: { system: call.system } }, file, call);
    const accepted = answer.response.status === ACCEPTED;
    return ofSystem(accepted ? (await this.#follow(answer, call)).circuit! : jsonOf<Circuit>(answer), call);
  }

  async #describe(id: string, call: CallOptions): Promise<Circuit> {
    const init = { params: { path: { id } }, signal: call.signal };
    const { data } = await this.#transport.retry(() => this.api.GET('/v1/circuits/{id}', init), call);
    if (data?.id !== id) throw unexpectedAnswer('does not describe the circuit');
    return data;
  }

  async #proofOf(answer: Bytes, call: CallOptions): Promise<Proved> {
    if (answer.response.status === ACCEPTED) {
      const { id } = await this.#follow(answer, call);
      const init = { params: { path: { id } }, parseAs: 'arrayBuffer', signal: call.signal } as const;
      answer = await this.#transport.retry(() => this.api.GET('/v1/jobs/{id}/proof', init), { ...call, patient: true });
    }
    const proof = binaryOf(answer);
    const { headers } = answer.response;
    const zeroKnowledge = headers.get('plonkd-zero-knowledge') === 'true';
    if (call.zk && !zeroKnowledge) {
      const message =
        'A blinded proof was asked for, and the answer lacks "Plonkd-Zero-Knowledge: true", so it was dropped. ' +
        'Upgrade the server, or let that header through the proxy.';
      throw new PlonkdError('unprocessable', 'not-zero-knowledge', message);
    }
    const timings = (headers.get('server-timing') ?? '').matchAll(/(\w+);dur=([\d.]+)/g);
    return {
      proof,
      publicSignals: parseAnyProof(proof).inputs.map(String),
      zeroKnowledge,
      circuitId: headers.get('plonkd-circuit-id')!,
      timings: Object.fromEntries(Array.from(timings, ([, stage, ms]) => [stage, Number(ms)])),
      insecure: headers.has('plonkd-insecure'),
    };
  }

  /** Waits for the job of a 202 to succeed. */
  async #follow(accepted: Bytes, call: CallOptions): Promise<Job> {
    let job = jsonOf<Job>(accepted);
    const path = { id: job.id };
    // A long poll returns only when the job ends, so progress needs short ones.
    const init = { params: { path, query: { wait: call.onProgress ? 0.5 : 20 } }, signal: call.signal };
    try {
      for (;;) {
        call.onProgress?.({ type: 'job', job });
        if (job.state !== 'queued' && job.state !== 'running') break;
        job = (await this.#transport.retry(() => this.api.GET('/v1/jobs/{id}', init), { ...call, patient: true })).data;
      }
    } catch (error) {
      if (call.signal?.aborted) {
        const signal = AbortSignal.timeout(CANCEL_WAIT_MS);
        await this.api.DELETE('/v1/jobs/{id}', { params: { path }, signal }).catch(() => {});
      }
      throw error;
    }
    if (job.state === 'succeeded') return job;
    const cancelled = { title: 'Conflict', status: 409, code: 'job-cancelled', detail: `Job ${job.id} was cancelled.` };
    throw errorOf(job.error ?? cancelled);
  }
}

/** A server from before FFLONK ignores the choice, and names no system. */
function ofSystem(circuit: Circuit, { system }: CallOptions): Circuit {
  const actual = circuit.system ?? 'plonk';
  if (system === undefined || system === actual) return circuit;
  const cure = circuit.system ? 'Only an .r1cs file can be compiled for either' : 'Upgrade the server';
  const message = `The server has this circuit for ${actual}, and not for ${system}. ${cure}.`;
  throw new PlonkdError('unprocessable', 'system-mismatch', message);
}

function assemblyOf(circuit: Input | Stored): Promise<InputFile> {
  if (isStored(circuit)) throw malformed('A stored circuit has no values. Give a witness too.');
  return openInputFile(circuit, 'circuit');
}

function bodyOf({ data, response }: Bytes, type: string): Buffer {
  const actual = response.headers.get('content-type') ?? 'of no type';
  if (!data || !actual.startsWith(type)) throw unexpectedAnswer(`is ${actual}, and not ${type}`);
  return Buffer.from(data);
}

const binaryOf = (answer: Bytes): Buffer => bodyOf(answer, 'application/octet-stream');

function jsonOf<T>(answer: Bytes): T {
  return JSON.parse(bodyOf(answer, 'application/json').toString()) as T;
}
