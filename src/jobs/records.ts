import { randomBytes } from 'node:crypto';
import { PlonkdError } from '../util/errors.js';
import type { Activity } from './queue/protocol.js';
import type { InputName, JobError, JobKind, JobStatus, StageTimings } from './types.js';

const FORMAT = 1;
/** Ticks within a millisecond keep one process's jobs in order. */
const TICK_BITS = 10n;
const LAST_TICK = 2n ** 56n - 1n;

export interface JobRef {
  readonly tenant: string;
  readonly id: string;
}

/** What was asked. It never changes. */
export interface JobRecord extends JobRef {
  readonly kind: JobKind;
  readonly params: object;
  readonly priority: number;
  readonly inputs: Partial<Record<InputName, number>>;
  readonly createdAt: number;
  readonly requestId?: string;
  /** Hashes of the idempotency key and of the request. */
  readonly idempotency?: { readonly key: string; readonly request: string };
}

export interface Outcome {
  readonly state: 'succeeded' | 'failed' | 'cancelled';
  readonly attempts: number;
  readonly timings: StageTimings;
  readonly startedAt?: number;
  readonly endedAt: number;
  readonly result?: object;
  readonly error?: JobError;
}

export interface EndedRecord extends JobRecord {
  readonly outcome: Outcome;
}

export const hasEnded = (record: JobRecord): record is EndedRecord => 'outcome' in record;
export const isJobId = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);
export const isTenant = (text: string): boolean => /^[\w-]{1,64}$/.test(text);

const countdown = (tick: bigint): string => (LAST_TICK - tick).toString(16).padStart(14, '0');
let lastTick = 0n;

/** The time counting down, so that a store lists the newest job first, then 72 random bits. */
export function newJobId(): string {
  const now = BigInt(Date.now()) << TICK_BITS;
  lastTick = now > lastTick ? now : lastTick + 1n;
  return countdown(lastTick) + randomBytes(9).toString('hex');
}

/** Sorts before the id of every job that was begun by then. */
export const idBoundary = (time: number): string => countdown(BigInt(Math.max(0, time) + 1) << TICK_BITS);

export function encode(record: object): Buffer {
  return Buffer.from(JSON.stringify({ format: FORMAT, ...record }));
}

export function decode<Stored>(bytes: Buffer): Stored {
  const { format, ...record } = JSON.parse(bytes.toString()) as { format: unknown };
  if (format !== FORMAT) {
    const message = `A job is stored in format ${String(format)}, and this server reads format ${FORMAT}. Upgrade it.`;
    throw new PlonkdError('unavailable', 'storage-unavailable', message);
  }
  return record as Stored;
}

export function openStatus({ id, kind, params, priority, createdAt }: JobRecord, activity?: Activity): JobStatus {
  const asked = { id, kind, params, priority, createdAt, attempts: activity?.starts ?? 0 };
  if (!activity?.running) return { ...asked, state: 'queued', progress: 0, timings: {} };
  const { stage, progress = 0, timings = {} } = activity.progress ?? {};
  return { ...asked, state: 'running', stage, progress: progress / 100, timings, startedAt: activity.startedAt };
}

export function endedStatus(record: EndedRecord, retentionMs: number): JobStatus {
  const { id, kind, params, priority, createdAt, outcome } = record;
  const progress = outcome.state === 'succeeded' ? 1 : 0;
  return { id, kind, params, priority, createdAt, ...outcome, progress, expiresAt: outcome.endedAt + retentionMs };
}
