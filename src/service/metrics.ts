import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { DeviceStatus, EngineStatus } from '../engine/types.js';
import type { Timings } from '../systems/stages.js';
import type { JobStatus, QueueDepth } from '../jobs/types.js';
import type { Accounts } from './tenants/accounts.js';

/** From 1 ms to about 9 minutes. */
const SECONDS = exponentialBuckets(0.001, 2, 20);

/** The state of the server at one scrape. */
export interface Snapshot {
  readonly ready: boolean;
  readonly held: Accounts['totals'];
  readonly engine?: EngineStatus;
  /** Absent when the queue is off. */
  readonly queue?: QueueDepth | 'down';
}

type Sample = readonly [labels: Record<string, string | number>, value: number];

/** Each scrape gets a new registry, so that an unknown figure is absent rather than stale or 0. */
function registryOf({ ready, held, engine, queue }: Snapshot): Registry {
  const registry = new Registry();
  const add = (name: string, help: string, value: number | readonly Sample[]): void => {
    const samples: readonly Sample[] = typeof value === 'number' ? [[{}, value]] : value;
    const options = { name: `plonkd_${name}`, help, labelNames: Object.keys(samples[0][0]), registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const [labels, amount] of samples) metric.inc(labels, amount);
  };

  add('ready', '1 while the server is ready.', Number(ready));
  add('requests_in_flight', 'Requests that are uploading, waiting or proving.', held.requests);
  add('streams_open', 'Event streams and waits for a job.', held.streams);
  add('witness_bytes', 'Host memory that witnesses hold.', held.witnessBytes);
  add('scratch_bytes', 'Disk that uploads in progress hold.', held.scratchBytes);
  if (queue) add('queue_up', '1 if the queue answered this scrape.', Number(queue !== 'down'));
  if (queue && queue !== 'down') {
    add('queue_open_jobs', 'Waiting, prioritized, delayed and active jobs.', queue.queued + queue.running);
    add('queue_jobs', 'Open jobs by state.', [
      [{ state: 'queued' }, queue.queued],
      [{ state: 'running' }, queue.running],
    ]);
    add('queue_oldest_job_age_seconds', 'How long the oldest queued job has waited.', queue.oldestQueuedSeconds);
  }
  if (engine) {
    // By position, since two contexts may share a card's number.
    const byDevice = (value: (status: DeviceStatus) => number): Sample[] =>
      engine.devices.map((status, device) => [{ device }, value(status)]);
    const memory = engine.devices.flatMap(({ usedMemory, peakMemory, poolMemory, budget, totalMemory }, device) =>
      Object.entries({ used: usedMemory, peak: peakMemory, pool: poolMemory, budget, total: totalMemory }).map(
        ([kind, bytes]): Sample => [{ device, kind }, bytes],
      ),
    );
    const busy = byDevice(({ busySeconds }) => busySeconds);
    const released = byDevice(({ released }) => Number(released));
    const releases = byDevice(({ releases }) => releases);
    const saved = byDevice(({ savedMemory }) => savedMemory);
    const hits = Object.entries(engine.cacheHits).map(([tier, count]): Sample => [{ tier }, count]);
    add('device_memory_bytes', 'Device memory.', memory);
    add('device_busy_seconds_total', 'Time that requests held each device.', busy);
    add('device_released', "1 while a device's pool is with the driver.", released);
    add('device_releases_total', "Times that a device's pool went back to the driver.", releases);
    add('device_saved_bytes', "Host memory that holds a device's bases across releases.", saved);
    add('device_waiters', 'Runs that wait for a device.', engine.waiting);
    add(
      'lagrange_steps_left',
      'Steps left of the Lagrange bases and other bases being made.',
      engine.lagrangeStepsLeft,
    );
    add('cache_hits_total', 'Where runs found their circuit.', hits);
  }
  return registry;
}

/** No label names a tenant, a circuit or a job: anyone who can reach the server can read the metrics. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #proofs = this.#counter('proofs_total', 'Proofs that this process made.', []);
  readonly #failures = this.#counter('failures_total', 'Error answers and failed jobs.', ['code']);
  readonly #jobs = this.#counter('jobs_ended_total', 'Jobs that this worker ended.', ['kind', 'state']);
  readonly #requests = this.#counter('http_requests_total', 'HTTP answers.', ['method', 'route', 'status']);
  readonly #droppedLines = this.#counter('log_lines_dropped_total', 'Lines that standard output did not take.', []);
  readonly #stageSeconds = this.#histogram('stage_seconds', 'Time by stage of setups and proofs.', 'stage');
  readonly #requestSeconds = this.#histogram('http_request_seconds', 'Time to answer a request.', 'route');

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  ran(timings: Timings): void {
    for (const [stage, ms] of Object.entries(timings)) this.#stageSeconds.observe({ stage }, ms / 1000);
    if (timings.prove !== undefined) this.#proofs.inc();
  }

  failed(code: string): void {
    this.#failures.inc({ code });
  }

  droppedLine(): void {
    this.#droppedLines.inc();
  }

  jobEnded({ kind, state, error }: JobStatus): void {
    this.#jobs.inc({ kind, state });
    if (error) this.failed(error.code);
  }

  answered(method: string, route: string, status: number, ms: number): void {
    this.#requests.inc({ method, route, status });
    this.#requestSeconds.observe({ route }, ms / 1000);
  }

  render(snapshot: Snapshot): Promise<string> {
    return Registry.merge([registryOf(snapshot), this.#registry]).metrics();
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `plonkd_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #histogram(name: string, help: string, label: string): Histogram {
    return new Histogram({
      name: `plonkd_${name}`,
      help,
      labelNames: [label],
      buckets: SECONDS,
      registers: [this.#registry],
    });
  }
}
