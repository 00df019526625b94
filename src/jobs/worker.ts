import { PlonkdError } from '../util/errors.js';
import type { ByteSource } from '../util/types.js';
import { Stopwatch } from '../util/stopwatch.js';
import type { Changes } from './changes.js';
import { withDeadline } from './deadline.js';
import { isWorkerFault, toJobError, workerLost } from './failures.js';
import { inputKey, type Ledger } from './ledger.js';
import type { QueueClient } from './queue/client.js';
import type { Delivery, Disposition } from './queue/protocol.js';
import { endedStatus, hasEnded, type EndedRecord, type JobRecord, type Outcome } from './records.js';
import type { JobProduct, JobRunner, JobsLog, JobWorker, WorkerOptions } from './types.js';

/** A job whose worker died this often may be the cause. */
const SUSPECT_STALLS = 2;
const UNWIND_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const ENDED_ELSEWHERE = new PlonkdError('cancelled', 'cancelled', 'The job was cancelled.');
const STOPPING = new PlonkdError('cancelled', 'cancelled', 'The worker is stopping, and the job is back in the queue.');

const NO_RECORD =
  "job dropped, as it is not in the store: it was removed, or this worker's PLONKD_S3_URL is not the API's";

export interface WorkerParts {
  readonly ledger: Ledger;
  readonly queue: QueueClient;
  readonly changes: Changes;
  readonly attempts: number;
  readonly log?: JobsLog;
}

interface Run {
  readonly delivery: Delivery;
  readonly startedAt: number;
  readonly watch: Stopwatch;
  readonly abort: AbortController;
}

type Ending = Pick<Outcome, 'state' | 'timings' | 'result' | 'error'>;

function dispositionOf(ended: EndedRecord | undefined): Disposition {
  const { state = 'cancelled', timings = {}, error } = ended?.outcome ?? {};
  return { type: 'ended', state, timings, reason: error && `${error.code}: ${error.message}` };
}

async function* untilAborted(source: ByteSource, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    signal.throwIfAborted();
    yield chunk;
  }
}

/** Runs what the queue delivers, and records how each job ends before the queue hears of it. */
export class QueueWorker implements JobWorker {
  readonly #parts: WorkerParts;
  readonly #runner: JobRunner;
  readonly #options: WorkerOptions;
  readonly #runs = new Set<Run>();
  #stopped?: Promise<void>;
  #onIdle?: () => void;

  constructor(parts: WorkerParts, runner: JobRunner, options: WorkerOptions) {
    this.#parts = parts;
    this.#runner = runner;
    this.#options = options;
    parts.queue.consume({ concurrency: options.devices + 1, run: (delivery) => this.#take(delivery) });
  }

  stop(graceMs: number): Promise<void> {
    return (this.#stopped ??= this.#drain(Math.min(graceMs, LONGEST_TIMER_MS)));
  }

  async #drain(graceMs: number): Promise<void> {
    const drained = this.#parts.queue.stopConsuming();
    // A job that has not reached a device loses nothing by going to another worker now.
    for (const { watch, abort } of this.#runs) if ((watch.stage ?? 'wait') === 'wait') abort.abort(STOPPING);
    if (this.#runs.size > 0) {
      await withDeadline(new Promise<void>((resolve) => (this.#onIdle = resolve)), graceMs).catch(() => {});
    }
    for (const { abort } of this.#runs) abort.abort(STOPPING);
    // If the queue can't be told, the leases run out and have the same effect.
    await withDeadline(drained, UNWIND_MS).catch(() => {});
  }

  async #take(delivery: Delivery): Promise<Disposition> {
    if (this.#stopped) return { type: 'requeue' };
    // Two suspects never share a worker, or the one that kills it would use up the other's attempts too.
    const isSuspect = ({ stalls }: Delivery): boolean => stalls >= SUSPECT_STALLS;
    if (isSuspect(delivery) && [...this.#runs].some((run) => isSuspect(run.delivery))) return { type: 'postpone' };

    const run = { delivery, startedAt: Date.now(), watch: new Stopwatch(), abort: new AbortController() };
    this.#runs.add(run);
    void this.#abortWhenEnded(run);
    try {
      return await this.#settle(run);
    } catch (error) {
      this.#parts.log?.warn({ jobId: delivery.id, err: error }, 'job postponed until the store works');
      return { type: 'postpone' };
    } finally {
      run.abort.abort(ENDED_ELSEWHERE);
      this.#runs.delete(run);
      if (this.#runs.size === 0) this.#onIdle?.();
    }
  }

  async #settle(run: Run): Promise<Disposition> {
    const { ledger, attempts, log } = this.#parts;
    const { delivery, watch, abort } = run;
    const record = await ledger.find(delivery);
    if (!record || hasEnded(record)) {
      if (!record) log?.warn({ jobId: delivery.id }, NO_RECORD);
      await ledger.release(delivery);
      return dispositionOf(record);
    }
    const attempt = delivery.faults + delivery.stalls + 1;
    if (attempt > attempts)
      return this.#end(run, record, { state: 'failed', timings: {}, error: workerLost(attempts) });

    const fields = { jobId: record.id, requestId: record.requestId, kind: record.kind, attempt };
    log?.info(fields, 'job started');
    let product: JobProduct;
    try {
      product = await this.#run(run, record);
    } catch (error) {
      if (abort.signal.reason === STOPPING) {
        log?.info(fields, 'job requeued');
        return { type: 'requeue' };
      }
      if (abort.signal.aborted) return dispositionOf(await ledger.findEnded(record));
      const failure = toJobError(error);
      if (isWorkerFault(error)) {
        log?.warn({ ...fields, err: error }, 'job attempt failed');
        if (attempt < attempts) return { type: 'fault', reason: `${failure.code}: ${failure.message}` };
      }
      return this.#end(run, record, { state: 'failed', timings: watch.timings, error: failure });
    }
    const { timings, result, output } = product;
    return this.#end(run, record, { state: 'succeeded', timings, result }, output);
  }

  #run({ delivery, watch, abort: { signal } }: Run, record: JobRecord): Promise<JobProduct> {
    const { ledger, queue } = this.#parts;
    const { id, tenant, kind, params, requestId, inputs } = record;
    signal.throwIfAborted();
    let progress = 0;
    const report = (): void =>
      void queue.send('report', id, { stage: watch.stage, progress, timings: { ...watch.timings } });
    if (delivery.starts > 1) report();
    return this.#runner({
      id,
      tenant,
      kind,
      params,
      requestId,
      inputs,
      signal,
      open: async (input) => untilAborted(await ledger.store.read(inputKey(record, input)), signal),
      onStage: (stage, done) => {
        if (signal.aborted) return;
        watch.enter(stage);
        progress = Math.max(progress, Math.round(100 * done));
        report();
      },
    });
  }

  async #end(
    { delivery, startedAt }: Run,
    record: JobRecord,
    ending: Ending,
    output?: Uint8Array,
  ): Promise<Disposition> {
    const { ledger, changes, log } = this.#parts;
    const outcome = { ...ending, attempts: delivery.starts, startedAt, endedAt: Date.now() };
    const ended = await ledger.end(record, outcome, output);
    changes.announce(record.id, true);
    if (ended?.outcome === outcome) {
      const { id: jobId, requestId, kind } = record;
      log?.info({ jobId, requestId, kind, state: outcome.state, code: outcome.error?.code }, 'job ended');
      this.#options.onEnded?.(endedStatus(ended, ledger.retentionMs));
    }
    return dispositionOf(ended);
  }

  /** A cancellation from any process shows as the job's end in the store. So does a second worker's finishing it. */
  async #abortWhenEnded({ delivery, abort }: Run): Promise<void> {
    const { ledger, changes } = this.#parts;
    const news = changes.subscribe(delivery.id, 'end', abort.signal);
    for (await news.next(); !news.over; await news.next()) {
      const isOpen = await ledger.find(delivery).then(
        (record) => record !== undefined && !hasEnded(record),
        () => true,
      );
      if (!isOpen) abort.abort(ENDED_ELSEWHERE);
    }
    news.close();
  }
}
