import { PlonkdError } from '../util/errors.js';
import type { JobKind, Jobs, JobStatus } from '../jobs/types.js';
import type { CircuitStore } from './circuits.js';
import { inspectCircuit, inspectCircuitAndWitness, inspectWitness } from '../inputs/inspect.js';
import { Spool } from '../inputs/spool.js';
import type { InspectOptions } from '../inputs/types.js';
import type { Uploads } from '../inputs/upload.js';
import { JOB_VERSION, type JobParams, type JobResult } from './job-runner.js';
import type { Quota } from './quota.js';
import type { Caller, ProofResponse } from './types.js';

export interface JobOrder {
  readonly kind: JobKind;
  /** A stored circuit. Without it the circuit is among the uploads. */
  readonly circuitId?: string;
  readonly idempotencyKey?: string;
}

export interface Submitted {
  readonly job: JobStatus;
  /** True if the idempotency key had been used, and `job` is the one from then. */
  readonly replayed: boolean;
}

export interface JobServiceParts {
  readonly jobs: Jobs;
  readonly circuits: CircuitStore;
  readonly quota: Quota;
  readonly inspectOptions: InspectOptions;
}

/** The result of a job that succeeded. For any other, throws the error that says why there is none. */
export function resultOf(job: JobStatus): JobResult {
  if (job.state === 'succeeded') return job.result ?? {};
  if (job.error) throw new PlonkdError(job.error.kind, job.error.code, job.error.message, job.error.facts);
  if (job.state === 'cancelled')
    throw new PlonkdError('cancelled', 'job-cancelled', 'The job was cancelled. Submit it again.');
  const message = `The job is still ${job.state}. Wait for it with GET /v1/jobs/${job.id}?wait=60.`;
  throw new PlonkdError('conflict', 'job-not-finished', message, { retryAfter: 1 });
}

/** Turns uploads into jobs, and fetches their proofs. What can be refused without a device is refused here. */
export class JobService {
  constructor(private readonly parts: JobServiceParts) {}

  get jobs(): Jobs {
    return this.parts.jobs;
  }

  async submit(caller: Caller, order: JobOrder, uploads: Uploads): Promise<Submitted> {
    if (!(await this.#isReplay(caller, order))) await this.parts.quota.check(caller.tenant, { jobs: 1, bytes: 0 });
    return this.receive(caller, order, uploads, (_circuitId, submit) => submit());
  }

  /** Reads and checks the uploads, then lets `decide` make the job or do without it. */
  async receive<T>(
    caller: Caller,
    order: JobOrder,
    uploads: Uploads,
    decide: (circuitId: string, submit: () => Promise<Submitted>) => Promise<T>,
  ): Promise<T> {
    const spool = new Spool(this.parts.inspectOptions.tempPath);
    try {
      const copied = spool.copying(uploads, order.circuitId === undefined ? 'circuit' : 'witness');
      const circuitId = await this.#inspect(caller, order, copied);
      return await decide(circuitId, () => this.#enqueue(caller, order, circuitId, spool));
    } finally {
      await spool.discard();
    }
  }

  async proofOf(tenant: string, job: JobStatus): Promise<ProofResponse> {
    const noProof = (message: string): PlonkdError => new PlonkdError('not-found', 'no-proof', message);
    if (job.kind !== 'prove')
      throw noProof(`A ${job.kind} job makes no proof. Its result is in GET /v1/jobs/${job.id}.`);
    const { srs } = resultOf(job);
    const proof = await this.jobs.output(tenant, job.id);
    if (!proof || !srs) throw noProof("The job's proof has expired. Submit the job again.");
    return { proof, srs, circuitId: (job.params as JobParams).circuitId, timings: job.timings };
  }

  /** Gives the circuit's id. */
  async #inspect({ tenant }: Caller, { kind, circuitId }: JobOrder, uploads: Uploads): Promise<string> {
    const { circuits, inspectOptions } = this.parts;
    if (circuitId !== undefined) {
      await inspectWitness(uploads, inspectOptions, await circuits.get(tenant, circuitId));
      return circuitId;
    }
    const inspect = kind === 'register' ? inspectCircuit : inspectCircuitAndWitness;
    return (await inspect(uploads, inspectOptions)).id;
  }

  async #enqueue(caller: Caller, order: JobOrder, circuitId: string, spool: Spool): Promise<Submitted> {
    const { tenant, priority, requestId } = caller;
    const { kind, idempotencyKey } = order;
    const params: JobParams = { version: JOB_VERSION, circuitId };
    const submit = (): Promise<Submitted> =>
      this.jobs.submit({ tenant, kind, params, inputs: spool.files, priority, idempotencyKey, requestId });
    if (await this.#isReplay(caller, order)) return submit();
    const replaces = kind === 'register' ? circuitId : undefined;
    return this.parts.quota.within(tenant, { jobs: 1, bytes: spool.bytes, replaces }, submit);
  }

  /** A request that repeats an idempotency key makes no job, so no limit may refuse it. */
  async #isReplay({ tenant }: Caller, { idempotencyKey }: JobOrder): Promise<boolean> {
    return idempotencyKey !== undefined && this.jobs.knows(tenant, idempotencyKey);
  }
}
