// What the service knows, as response bodies and headers.
import type { FastifyReply } from 'fastify';
import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import { decodeProof, proofToCalldata, proofToJson } from '../systems/plonk/proofs.js';
import type { JobStatus } from '../jobs/types.js';
import type { CircuitRecord } from '../service/circuits.js';
import type { JobParams, JobResult } from '../service/job-runner.js';
import type { ProofResponse, RequestTimings, SrsIdentity } from '../service/types.js';
import { problemOf } from './problems.js';
import type { Circuit } from './schemas/circuits.js';
import type { Job } from './schemas/jobs.js';
import type { Calldata, ProofFormat } from './schemas/proofs.js';
import type { Static } from './schemas/typebox.js';

export const INSECURE = 'The development SRS is insecure: anyone can forge proofs on it.';

const isoTime = (ms: number): string => new Date(ms).toISOString();
const optionalTime = (ms: number | undefined): string | undefined => (ms === undefined ? ms : isoTime(ms));

/** `current` is the prover's SRS, where that is known. */
export function circuitView(record: CircuitRecord, current?: SrsIdentity): Static<typeof Circuit> {
  const { id, header, lookupRows, tables, tableRows, files, memory, srs, circom, createdAt } = record;
  return {
    id,
    ...header,
    lookupRows,
    tables,
    tableRows,
    bytes: Object.values(files).reduce((sum, size) => sum + size),
    memory,
    srs,
    stale: current !== undefined && current.fingerprint !== srs.fingerprint,
    zeroKnowledge: false,
    circom: circom && { ...circom, warning: NOT_ZERO_KNOWLEDGE },
    createdAt: isoTime(createdAt),
  };
}

export function jobView(job: JobStatus): Static<typeof Job> {
  const { id, kind, state, stage, progress, timings, priority, attempts, error } = job;
  const { circuit, check }: JobResult = job.result ?? {};
  return {
    id,
    kind,
    circuitId: (job.params as JobParams).circuitId,
    state,
    stage,
    progress,
    timings: Object.fromEntries(Object.entries(timings).map(([name, ms = 0]) => [name, Number(ms.toFixed(3))])),
    priority,
    attempts,
    createdAt: isoTime(job.createdAt),
    startedAt: optionalTime(job.startedAt),
    endedAt: optionalTime(job.endedAt),
    expiresAt: optionalTime(job.expiresAt),
    circuit: circuit && circuitView(circuit),
    check,
    error: error && problemOf(error),
  };
}

export function setSrsHeaders(reply: FastifyReply, srs: SrsIdentity): void {
  reply.header('plonkd-srs-fingerprint', srs.fingerprint);
  if (srs.insecure) reply.header('plonkd-insecure', INSECURE);
}

export function setServerTiming(reply: FastifyReply, timings: RequestTimings): void {
  const entries = Object.entries(timings).map(([stage, ms]) => `${stage};dur=${ms.toFixed(3)}`);
  reply.header('server-timing', entries.join(', '));
}

export function proofBody(
  reply: FastifyReply,
  proved: ProofResponse,
  format: Static<typeof ProofFormat>,
): Buffer | string | Static<typeof Calldata> {
  setSrsHeaders(reply, proved.srs);
  setServerTiming(reply, proved.timings);
  reply.header('plonkd-circuit-id', proved.circuitId);
  reply.type(format === 'binary' ? 'application/octet-stream' : 'application/json');
  if (format === 'binary') return Buffer.from(proved.proof);
  const proof = decodeProof(proved.proof);
  return format === 'json' ? proofToJson(proof) : proofToCalldata(proof);
}
