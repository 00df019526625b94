import type { components } from './schema.js';

type Schemas = components['schemas'];

export type Circuit = Schemas['Circuit'];
export type CheckResult = Schemas['CheckResult'];
export type Job = Schemas['Job'];
export type Problem = Schemas['Problem'];

/** A file's path, or its bytes. Either may be compressed with gzip. */
export type Input = string | URL | Uint8Array;

export type FileRole = 'circuit' | 'witness';

export type Progress =
  /** `hash` is the reading of a circuit to find its id. `total` is absent where the size is not known ahead. */
  | { readonly type: 'hash' | 'upload'; readonly file: FileRole; readonly bytes: number; readonly total?: number }
  | { readonly type: 'job'; readonly job: Job }
  | { readonly type: 'retry'; readonly error: Error; readonly delayMs: number };

export interface ClientOptions {
  readonly apiKey?: string;
  /** For how long a failing request is repeated. The default is 10 minutes. */
  readonly retryForMs?: number;
  /** The limit on one request, with its upload and its proof. The default is an hour. */
  readonly timeoutMs?: number;
}

export interface CallOptions {
  /** Works through the queue, so that no connection lasts as long as a proof. */
  readonly job?: boolean;
  /** Of the job, from 1 (first) to 10. */
  readonly priority?: number;
  /** A later call with the same key gets this call's job. Without it, each call makes up its own. */
  readonly idempotencyKey?: string;
  /** Aborting cancels the job too, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Proved {
  /** In bellman's binary form. */
  readonly proof: Uint8Array;
  readonly circuitId: string;
  /** Milliseconds by stage. */
  readonly timings: Schemas['Timings'];
  /** True on the development SRS, where anyone can forge proofs. */
  readonly insecure: boolean;
}
