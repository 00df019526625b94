import { resolve } from 'node:path';
import { malformed, PlonkdError } from '../util/errors.js';
import type { Claim } from '../storage/claim.js';
import { Changes } from './changes.js';
import { withDeadline } from './deadline.js';
import { isUnavailable, jobNotFound } from './failures.js';
import { Submitter } from './submitter.js';
import { Ledger } from './ledger.js';
import { lockDirectory } from './lock.js';
import { QueueClient } from './queue/client.js';
import { endedStatus, hasEnded, isJobId, openStatus, type EndedRecord, type JobRecord } from './records.js';
import { Sweeper } from './sweeper.js';
import type { JobRequest, JobRunner, Jobs, JobsOptions, JobStatus, JobWorker } from './types.js';
import type { BoardPage, QueueDepth, WorkerOptions } from './types.js';
import { QueueWorker } from './worker.js';

const DEFAULTS = { retentionMs: 86_400_000, attempts: 5, leaseMs: 30_000 };
const READS_AT_ONCE = 16;
const LAST_SWEEP_MS = 2000;

export class JobQueue implements Jobs {
  readonly ready: Promise<void>;
  readonly #options: JobsOptions;
  readonly #ledger: Ledger;
  readonly #queue: QueueClient;
  readonly #submitter: Submitter;
  readonly #sweeper: Sweeper;
  readonly #changes = new Changes();
  readonly #closing = new AbortController();
  #lock?: Claim;

  constructor(options: JobsOptions) {
    const { store, dataDir, redisUrl, log, retentionMs = DEFAULTS.retentionMs, leaseMs = DEFAULTS.leaseMs } = options;
    const databaseDir = resolve(dataDir, 'queue', 'database');
    this.#options = options;
    this.#ledger = new Ledger(store, retentionMs);
    this.#queue = new QueueClient({ redisUrl, databaseDir, leaseMs, retentionMs }, log);
    this.ready = this.#start(resolve(dataDir, 'queue', 'owners'));
    this.ready.catch(() => {});
    this.#submitter = new Submitter(this.#ledger, this.#queue, this.ready);
    this.#sweeper = new Sweeper({ ledger: this.#ledger, queue: this.#queue, arriving: this.#submitter.arriving, log });
    this.#queue.on('up', () => this.#sweeper.sweepSoon());
    this.#queue.on('changed', (id, ended) => this.#changes.announce(id, ended));
  }

  async submit(request: JobRequest): Promise<{ job: JobStatus; replayed: boolean }> {
    const { record, replayed } = await this.#submitter.submit(request);
    return { job: replayed ? await this.#status(record) : openStatus(record), replayed };
  }

  knows(tenant: string, idempotencyKey: string): Promise<boolean> {
    return this.#submitter.knows(tenant, idempotencyKey);
  }

  async get(tenant: string, id: string): Promise<JobStatus> {
    return this.#status(await this.#find(tenant, id));
  }

  async list(tenant: string, page: { limit: number; after?: string }): Promise<{ jobs: JobStatus[]; next?: string }> {
    if (page.after !== undefined && !isJobId(page.after)) {
      throw malformed('A page of jobs starts after a job id. Pass the `next` of the page before.');
    }
    const { ids, more } = await this.#ledger.ids(tenant, page.limit, page.after);
    const statusOf = async (id: string): Promise<JobStatus[]> => {
      const record = await this.#ledger.find({ tenant, id });
      return record && !this.#ledger.hasExpired(record) ? [await this.#status(record)] : [];
    };
    const jobs: JobStatus[] = [];
    for (let first = 0; first < ids.length; first += READS_AT_ONCE) {
      jobs.push(...(await Promise.all(ids.slice(first, first + READS_AT_ONCE).map(statusOf))).flat());
    }
    return more ? { jobs, next: ids.at(-1) } : { jobs };
  }

  async usage(tenant: string): Promise<{ openJobs: number; inputBytes: number }> {
    const [open, inputs] = await Promise.all([
      this.#ledger.total('open', tenant),
      this.#ledger.total('inputs', tenant),
    ]);
    return { openJobs: open.count, inputBytes: inputs.bytes };
  }

  async wait(tenant: string, id: string, options: { timeoutMs?: number; signal?: AbortSignal }): Promise<JobStatus> {
    const deadline = Date.now() + (options.timeoutMs ?? Infinity);
    const news = this.#changes.subscribe(id, 'end', options.signal);
    try {
      let record = await this.#find(tenant, id);
      while (!hasEnded(record) && Date.now() < deadline && !news.over) {
        await news.next(deadline - Date.now());
        record = await this.#find(tenant, id).catch(fallBackTo(record));
      }
      return await this.#status(record);
    } finally {
      news.close();
    }
  }

  async *watch(tenant: string, id: string, signal?: AbortSignal): AsyncGenerator<JobStatus> {
    const news = this.#changes.subscribe(id, 'any', signal);
    try {
      let status = await this.get(tenant, id);
      yield status;
      while (status.endedAt === undefined) {
        await news.next();
        if (news.over) return;
        const before: JobStatus = status;
        status = await this.get(tenant, id).catch(fallBackTo(before));
        if (JSON.stringify(status) !== JSON.stringify(before)) yield status;
      }
    } finally {
      news.close();
    }
  }

  async output(tenant: string, id: string): Promise<Buffer | undefined> {
    const record = await this.#find(tenant, id);
    return hasEnded(record) && record.outcome.state === 'succeeded' ? this.#ledger.output(record) : undefined;
  }

  async cancel(tenant: string, id: string): Promise<JobStatus> {
    return endedStatus(await this.#cancel(await this.#find(tenant, id)), this.#ledger.retentionMs);
  }

  async remove(tenant: string, id: string): Promise<void> {
    await this.#ledger.forget(await this.#cancel(await this.#find(tenant, id)));
  }

  async depth(): Promise<QueueDepth> {
    await this.ready;
    if (!this.#queue.dormant) return this.#queue.call('depth');
    const { count, oldest } = await this.#ledger.total('open');
    return { queued: count, running: 0, oldestQueuedSeconds: Math.max(0, Date.now() - oldest) / 1000 };
  }

  work(runner: JobRunner, options: WorkerOptions): JobWorker {
    const { attempts = DEFAULTS.attempts, log } = this.#options;
    const parts = { ledger: this.#ledger, queue: this.#queue, changes: this.#changes, attempts, log };
    return new QueueWorker(parts, runner, options);
  }

  async board(url: string): Promise<BoardPage> {
    await this.ready;
    return this.#queue.call('board', url);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#changes.close();
    const swept = this.#sweeper.stop();
    await this.ready.catch(() => {});
    await this.#queue.close();
    await withDeadline(swept, LAST_SWEEP_MS).catch(() => {});
    await this.#lock?.release();
  }

  /** The embedded queue costs seconds and much memory, so it waits for a job, new or left over. */
  async #start(owners: string): Promise<void> {
    this.#lock = await (this.#queue.embedded ? lockDirectory(owners, this.#closing.signal) : undefined);
    if (!this.#queue.embedded) this.#queue.start();
    this.#sweeper.start();
  }

  async #find(tenant: string, id: string): Promise<JobRecord> {
    const record = await this.#ledger.find({ tenant, id });
    if (!record || this.#ledger.hasExpired(record)) throw jobNotFound();
    return record;
  }

  async #status(record: JobRecord): Promise<JobStatus> {
    if (hasEnded(record)) return endedStatus(record, this.#ledger.retentionMs);
    if (this.#queue.dormant || this.#closing.signal.aborted) return openStatus(record);
    const activity = await this.#queue.call('activity', record.id);
    // With no entry, the job has either just ended or is about to be given one.
    const ended = activity ? undefined : await this.#ledger.findEnded(record);
    return ended ? endedStatus(ended, this.#ledger.retentionMs) : openStatus(record, activity);
  }

  /** The store alone decides, so this works while the queue is away. */
  async #cancel(record: JobRecord): Promise<EndedRecord> {
    if (hasEnded(record)) return record;
    const { attempts, startedAt, timings } = await this.#status(record).catch(fallBackTo(openStatus(record)));
    const outcome = { state: 'cancelled', attempts, startedAt, timings, endedAt: Date.now() } as const;
    const ended = await this.#ledger.end(record, outcome).catch(async (error: unknown) => {
      if (!(error instanceof PlonkdError && error.kind === 'storage-full')) throw error;
      // Cancelling is how a user frees a full disk.
      await this.#ledger.deleteInputs(record);
      return this.#ledger.end(record, outcome);
    });
    if (!ended) throw jobNotFound();
    if (ended.outcome === outcome) {
      this.#options.log?.info({ jobId: record.id, kind: record.kind, state: outcome.state }, 'job ended');
      this.#changes.announce(record.id, true);
      const starting = this.#queue.dormant;
      const withdrawn = this.#queue.send('withdraw', record.id);
      if (!starting) await withdrawn;
    }
    return ended;
  }
}

/** A wait that has begun rides out an outage on what it last knew. */
function fallBackTo<Known>(known: Known): (error: unknown) => Known {
  return (error) => {
    if (!isUnavailable(error)) throw error;
    return known;
  };
}
