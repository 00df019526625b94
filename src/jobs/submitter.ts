import { createHash, type Hash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { malformed, PlonkdError } from '../util/errors.js';
import type { ByteSource } from '../util/types.js';
import { readChunks } from '../util/files.js';
import { inputKey, type Ledger } from './ledger.js';
import type { QueueClient } from './queue/client.js';
import { hasEnded, isTenant, newJobId, type JobRecord, type JobRef } from './records.js';
import type { InputName, JobRequest } from './types.js';

const DEFAULT_PRIORITY = 5;
const LAST_PRIORITY = 10;
const KEY_TRIES = 4;

type Input = ByteSource | { readonly path: string };

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
const inputsOf = (request: JobRequest): [InputName, Input][] =>
  (Object.entries(request.inputs) as [InputName, Input | undefined][]).filter(
    (entry): entry is [InputName, Input] => entry[1] !== undefined,
  );

/** A file stream has a `path` too. */
const isSource = (input: Input): input is ByteSource => Symbol.asyncIterator in input;

async function* hashing(source: ByteSource, hash: Hash): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    hash.update(chunk);
    yield chunk;
  }
}

/** Takes jobs in: the inputs, then the record, then the idempotency key, then the queue's entry. */
export class Submitter {
  /** The ids of jobs that this process is still storing. */
  readonly arriving = new Set<string>();
  readonly #ledger: Ledger;
  readonly #queue: QueueClient;
  readonly #ready: Promise<void>;

  constructor(ledger: Ledger, queue: QueueClient, ready: Promise<void>) {
    this.#ledger = ledger;
    this.#queue = queue;
    this.#ready = ready;
  }

  async submit(request: JobRequest): Promise<{ record: JobRecord; replayed: boolean }> {
    const job = { tenant: request.tenant, id: newJobId() };
    this.arriving.add(job.id);
    try {
      const priority = await this.#admit(request);
      return await this.#accept(job, request, priority);
    } finally {
      this.arriving.delete(job.id);
      for (const [, input] of inputsOf(request)) if (!isSource(input)) await rm(input.path, { force: true });
    }
  }

  async knows(tenant: string, idempotencyKey: string): Promise<boolean> {
    const id = await this.#ledger.keyHolder(tenant, sha256(idempotencyKey));
    const record = id === undefined ? undefined : await this.#ledger.find({ tenant, id });
    return record !== undefined && !this.#ledger.hasExpired(record);
  }

  /** Refuses what it can before gigabytes are stored. */
  async #admit({ tenant, priority = DEFAULT_PRIORITY }: JobRequest): Promise<number> {
    if (!isTenant(tenant)) throw new TypeError('A tenant is 1 to 64 letters, digits, dashes and underscores.');
    if (!Number.isInteger(priority) || priority < 1 || priority > LAST_PRIORITY) {
      throw malformed(`A priority is a whole number from 1 (first) to ${LAST_PRIORITY} (last), not ${priority}.`);
    }
    await this.#ready;
    if (this.#queue.dormant) this.#queue.start();
    else await this.#queue.call('check');
    return priority;
  }

  async #accept(job: JobRef, request: JobRequest, priority: number): Promise<{ record: JobRecord; replayed: boolean }> {
    // If the store is what failed, the sweeper deletes the inputs later.
    const undo = async (stored: JobRef, error: unknown): Promise<never> => {
      await this.#ledger.forget(stored).catch(() => {});
      throw error;
    };
    const record = await this.#storeInputs(job, request, priority).catch((error: unknown) => undo(job, error));
    const earlier = await this.#ledger
      .open(record)
      .then(() => this.#findEarlier(record))
      .catch((error: unknown) => undo(record, error));
    if (earlier) await this.#ledger.forget(job);

    const accepted = earlier ?? record;
    try {
      // A repeat enqueues too, in case the first request could not.
      if (!hasEnded(accepted)) await this.#enqueue(accepted);
    } catch (error) {
      // A job that holds its key stays, since a repeat may have been promised it already.
      if (!record.idempotency) return undo(record, error);
      throw error;
    }
    return { record: accepted, replayed: earlier !== undefined };
  }

  async #storeInputs(job: JobRef, request: JobRequest, priority: number): Promise<JobRecord> {
    const { kind, params, idempotencyKey, requestId } = request;
    const inputs: JobRecord['inputs'] = {};
    const digests: string[] = [];
    for (const [name, input] of inputsOf(request)) {
      const hash = idempotencyKey === undefined ? undefined : createHash('sha256');
      inputs[name] = await this.#storeInput(inputKey(job, name), input, hash);
      if (hash) digests.push(`${name} ${hash.digest('hex')}`);
    }
    const idempotency =
      idempotencyKey === undefined
        ? undefined
        : { key: sha256(idempotencyKey), request: sha256(JSON.stringify([kind, params, priority, digests.sort()])) };
    return { ...job, kind, params, priority, inputs, createdAt: Date.now(), requestId, idempotency };
  }

  async #storeInput(key: string, input: Input, hash?: Hash): Promise<number> {
    if (isSource(input)) return this.#ledger.store.put(key, hash ? hashing(input, hash) : input);
    if (hash) for await (const chunk of readChunks(input.path)) hash.update(chunk);
    return this.#ledger.store.adopt(key, input.path);
  }

  /** The job that already holds this one's idempotency key. */
  async #findEarlier(record: JobRecord): Promise<JobRecord | undefined> {
    const { tenant, idempotency } = record;
    if (!idempotency) return undefined;
    for (let tries = 0; tries < KEY_TRIES; tries++) {
      const id = await this.#ledger.takeKey(record, idempotency.key);
      if (id === record.id) return undefined;
      if (id === undefined) continue;
      const earlier = await this.#ledger.find({ tenant, id });
      if (!earlier || this.#ledger.hasExpired(earlier)) {
        await this.#ledger.freeKey({ tenant, id }, idempotency.key);
      } else if (earlier.idempotency?.request === idempotency.request) {
        return earlier;
      } else {
        const message = `This Idempotency-Key belongs to job ${id}, which was another request. Use a new key.`;
        throw new PlonkdError('conflict', 'idempotency-conflict', message, { job: id });
      }
    }
    const message = 'Other requests keep changing what this Idempotency-Key names. Try again.';
    throw new PlonkdError('conflict', 'idempotency-conflict', message);
  }

  async #enqueue({ id, tenant, kind, priority }: JobRecord): Promise<void> {
    const ticket = { id, tenant, kind, priority };
    // The job is safe in the store, so its sender need not wait for the embedded queue to start.
    if (this.#queue.dormant) void this.#queue.send('add', ticket);
    else await this.#queue.call('add', ticket);
  }
}
