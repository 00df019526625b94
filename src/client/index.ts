import { randomUUID } from 'node:crypto';
import createClient, { type Client as OpenApiClient } from 'openapi-fetch';
import { malformed } from '../util/errors.js';
import { errorOf, ServerError } from './errors.js';
import { httpFetch } from './http-fetch.js';
import { unexpectedAnswer, withRetries, type Answer, type RetryOptions } from './retry.js';
import type { paths } from './schema.js';
import { idOf, openInputFile, reported, witnessIn, type InputFile } from './input-file.js';
import type { CallOptions, CheckResult, Circuit, ClientOptions, Input, Job, Proved } from './types.js';

const ACCEPTED = 202;
const CANCEL_WAIT_MS = 2000;

/** A circuit that the server has, such as the result of `register`. */
export interface Stored {
  readonly id: string;
}

type UploadPath = '/v1/prove' | '/v1/circuits' | '/v1/circuits/{id}/proofs' | '/v1/circuits/{id}/check';

interface Bytes {
  readonly data?: ArrayBuffer;
  readonly response: Response;
}

const isStored = (circuit: Input | Stored): circuit is Stored => typeof (circuit as Stored)?.id === 'string';

/** Proves files on a plonkd server. Calls may run side by side. */
export class Client {
  /** Every route of openapi.yaml, typed, with this client's URL and key but without its retries and errors. */
  readonly api: OpenApiClient<paths>;
  readonly #retryForMs: number;

  constructor(url: string, { apiKey, retryForMs = 600_000, timeoutMs = 3_600_000 }: ClientOptions = {}) {
    const base = URL.parse(url);
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password || base.search) {
      throw malformed("The server's URL must be like http://127.0.0.1:8080, with no user, password or query.");
    }
    const key = apiKey?.trim();
    if (key && !/^[!-~]+$/.test(key)) throw malformed('The API key must be printable ASCII with no space.');
    this.#retryForMs = retryForMs;
    this.api = createClient<paths>({
      baseUrl: base.origin + base.pathname,
      headers: key ? { authorization: `Bearer ${key}` } : {},
      fetch: (request) => httpFetch(request, timeoutMs),
    });
  }

  /** Uploads a circuit and sets it up, unless the server has it. Given an id, it only fetches the description. */
  async register(circuit: Input | Stored, call: CallOptions = {}): Promise<Circuit> {
    if (isStored(circuit)) return this.#describe(circuit.id, call);
    const source = await openInputFile(circuit, 'circuit');
    if (!source.readsOnce) {
      try {
        const known = await this.#describe(await idOf(source, call), call);
        if (!known.stale) return known;
      } catch (error) {
        if (!(error instanceof ServerError) || error.code !== 'circuit-not-found') throw error;
      }
    }
    const answer = await this.#upload('/v1/circuits', '', source, call);
    return answer.response.status === ACCEPTED ? (await this.#follow(answer, call)).circuit! : jsonOf<Circuit>(answer);
  }

  /** Proves a witness of a circuit, which is registered first. An assembly is given alone, and is not stored. */
  async prove(circuit: Input | Stored, witness?: Input, call: CallOptions = {}): Promise<Proved> {
    let answer: Bytes;
    if (witness === undefined) {
      answer = await this.#upload('/v1/prove', '', await assemblyOf(circuit), call);
    } else {
      const source = await openInputFile(witness, 'witness');
      answer = await this.#upload('/v1/circuits/{id}/proofs', await this.#idFor(circuit, call), source, call);
    }
    if (answer.response.status === ACCEPTED) {
      const { id } = await this.#follow(answer, call);
      const init = { params: { path: { id } }, parseAs: 'arrayBuffer', signal: call.signal } as const;
      answer = await this.#retry(() => this.api.GET('/v1/jobs/{id}/proof', init), { ...call, patient: true });
    }
    const { headers } = answer.response;
    const timings = (headers.get('server-timing') ?? '').matchAll(/(\w+);dur=([\d.]+)/g);
    return {
      proof: binaryOf(answer),
      circuitId: headers.get('plonkd-circuit-id')!,
      timings: Object.fromEntries(Array.from(timings, ([, stage, ms]) => [stage, Number(ms)])),
      insecure: headers.has('plonkd-insecure'),
    };
  }

  /** Finds the rows that a witness fails, without proving. An assembly is given alone. */
  async check(circuit: Input | Stored, witness?: Input, call: CallOptions = {}): Promise<CheckResult> {
    const source =
      witness === undefined ? witnessIn(await assemblyOf(circuit)) : await openInputFile(witness, 'witness');
    const answer = await this.#upload('/v1/circuits/{id}/check', await this.#idFor(circuit, call), source, call);
    return answer.response.status === ACCEPTED ? (await this.#follow(answer, call)).check! : jsonOf(answer);
  }

  /** In bellman's binary form. */
  async verificationKey(circuit: Input | Stored, call: CallOptions = {}): Promise<Uint8Array> {
    const params = { path: { id: await this.#idFor(circuit, call) } };
    const init = { params, parseAs: 'arrayBuffer', signal: call.signal } as const;
    return binaryOf(await this.#retry(() => this.api.GET('/v1/circuits/{id}/vk', init), call));
  }

  async #idFor(circuit: Input | Stored, call: CallOptions): Promise<string> {
    // The caller's key names the proof or the check, and one key cannot name two jobs.
    return isStored(circuit) ? circuit.id : (await this.register(circuit, { ...call, idempotencyKey: undefined })).id;
  }

  async #describe(id: string, call: CallOptions): Promise<Circuit> {
    const init = { params: { path: { id } }, signal: call.signal };
    const { data } = await this.#retry(() => this.api.GET('/v1/circuits/{id}', init), call);
    if (data?.id !== id) throw unexpectedAnswer('does not describe the circuit');
    return data;
  }

  #upload(path: UploadPath, id: string, source: InputFile, call: CallOptions): Promise<Bytes> {
    const { job, priority, idempotencyKey = randomUUID(), signal } = call;
    const header = { Prefer: job ? 'respond-async' : undefined, 'Idempotency-Key': idempotencyKey };
    let started = false;
    async function* body(): AsyncGenerator<Uint8Array> {
      started = true;
      yield* reported(source, 'upload', call);
    }
    const send = (): Promise<Answer<ArrayBuffer>> =>
      this.api.POST(path, {
        params: { path: { id }, query: { priority }, header },
        headers: { 'content-type': 'application/octet-stream', 'content-length': source.size },
        // The generated types call every binary body a string.
        body: '',
        bodySerializer: body,
        duplex: 'half',
        parseAs: 'arrayBuffer',
        signal,
      });
    return this.#retry(send, { ...call, repeatable: () => !(source.readsOnce && started) });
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
        job = (await this.#retry(() => this.api.GET('/v1/jobs/{id}', init), { ...call, patient: true })).data;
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

  #retry<Data>(
    send: () => Promise<Answer<Data>>,
    options: Omit<RetryOptions, 'retryForMs'>,
  ): Promise<{ data: Data; response: Response }> {
    return withRetries(send, { ...options, retryForMs: this.#retryForMs });
  }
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
