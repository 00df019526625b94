// What a job's parameters and result hold, and how a worker turns the one into the other.
import type { CheckResult } from '../engine/types.js';
import { PlonkdError } from '../util/errors.js';
import type { JobProduct, JobRunner, RunningJob } from '../jobs/types.js';
import type { CircuitRecord } from './circuit-record.js';
import type { Upload } from '../inputs/upload.js';
import type { LocalProver } from './local-prover.js';
import type { Caller, ProofOrder, SrsIdentity } from './types.js';

/**
 * A worker refuses a version that it doesn't know, and the job waits for another. So a job has version 2 if a worker
 * of version 1 would get it wrong: with `zk`, FFLONK, a partial or padded witness, or the kind `given`.
 */
const JOB_VERSIONS = [1, 2];

export interface JobParams extends ProofOrder {
  readonly version: number;
  readonly circuitId: string;
}

/** A job has the fields of its kind. */
export interface JobResult {
  readonly srs?: SrsIdentity;
  readonly zk?: boolean;
  readonly circuit?: CircuitRecord;
  readonly created?: boolean;
  readonly check?: CheckResult;
}

async function* uploadsOf(job: RunningJob): AsyncGenerator<Upload> {
  for (const name of ['circuit', 'witness'] as const) {
    const size = job.inputs[name];
    if (size !== undefined) yield { name, size, bytes: await job.open(name) };
  }
}

/** A job is a request replayed from its stored uploads. They load while another job holds the device. */
export function jobRunner(prover: LocalProver): JobRunner {
  return async (job): Promise<JobProduct & { result: JobResult }> => {
    const { version, circuitId, system, zk } = job.params as JobParams;
    if (!JOB_VERSIONS.includes(version)) {
      // Tried again, since during an upgrade another worker may know the format.
      const message = `The job has format ${version}, and this worker reads formats ${JOB_VERSIONS.join(' and ')}. Upgrade the workers.`;
      throw new PlonkdError('unavailable', 'stored-version', message);
    }
    const caller: Caller = { tenant: job.tenant, signal: job.signal, onStage: job.onStage };
    const uploads = uploadsOf(job);
    switch (job.kind) {
      case 'register': {
        const { circuit, created, timings } = await prover.register(caller, uploads, {
          system,
          paidBytes: job.inputs.circuit,
        });
        return { result: { circuit, created }, timings };
      }
      case 'prove': {
        const stored = job.inputs.circuit === undefined ? circuitId : undefined;
        const proved = await prover.prove(caller, uploads, { circuitId: stored, system, zk });
        return { result: { srs: proved.srs, zk: proved.zk }, output: proved.proof, timings: proved.timings };
      }
      case 'check':
        return { result: { check: await prover.check(caller, uploads, circuitId) }, timings: {} };
      case 'given': {
        const { buffer, byteOffset, byteLength } = await prover.given(caller, circuitId);
        return { result: {}, output: new Uint8Array(buffer, byteOffset, byteLength), timings: {} };
      }
    }
  };
}
