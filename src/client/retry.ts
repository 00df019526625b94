import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectionError, errorOf, isBusyStatus } from './errors.js';
import type { CallOptions, Problem } from './types.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;
/** A server that is not there should be reported in a moment, not after minutes. */
const CONNECTION_ATTEMPTS = 4;
const GATEWAY_STATUSES = [502, 504];

/** What openapi-fetch resolves with. */
export interface Answer<Data> {
  readonly data?: Data;
  readonly error?: unknown;
  readonly response: Response;
}

export interface RetryOptions extends Pick<CallOptions, 'signal' | 'onProgress'> {
  readonly retryForMs: number;
  /** Whether a lost connection is retried for as long as a busy server is. */
  readonly patient?: boolean;
  /** False once the request's body cannot be read again. */
  readonly repeatable?: () => boolean;
}

export const unexpectedAnswer = (what: string, cause?: unknown): ConnectionError =>
  new ConnectionError('unexpected-answer', `The answer ${what}. Check that the URL is that of a plonkd server.`, cause);

/** Sends a request until it succeeds, or throws its typed error. */
export async function withRetries<Data>(
  send: () => Promise<Answer<Data>>,
  options: RetryOptions,
): Promise<{ data: Data; response: Response }> {
  const { signal, onProgress, retryForMs, patient, repeatable } = options;
  let deadline: number | undefined;
  let lost = 0;
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    let error: Error;
    let retryAfterMs = 0;
    try {
      const { data, error: body, response } = await send();
      if (response.ok) return { data: data!, response };
      error = refusal(response, body);
      retryAfterMs = retryAfter(response);
      if (GATEWAY_STATUSES.includes(response.status)) lost++;
      else if (!isBusyStatus(response.status)) throw error;
    } catch (thrown) {
      if (thrown instanceof SyntaxError) throw unexpectedAnswer('is not JSON', thrown);
      if (!(thrown instanceof ConnectionError) || thrown.code !== 'connection-failed') throw thrown;
      error = thrown;
      lost++;
    }

    // Counted from the first failure, so that a long upload does not use the time up.
    deadline ??= performance.now() + retryForMs;
    const pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** attempt);
    const delayMs = retryAfterMs + (pause * (1 + Math.random())) / 2;
    const hopeless = (lost >= CONNECTION_ATTEMPTS && !patient) || repeatable?.() === false;
    if (hopeless || performance.now() + delayMs > deadline) throw error;
    onProgress?.({ type: 'retry', error, delayMs });
    await sleep(delayMs, undefined, { signal }).catch(() => {});
  }
}

function refusal({ status, headers }: Response, body: unknown): Error {
  const { code, detail } = (body ?? {}) as Partial<Problem>;
  if (typeof code === 'string' && typeof detail === 'string') {
    return errorOf({ ...(body as Problem), status }, headers.get('x-request-id') ?? undefined);
  }
  if (isBusyStatus(status)) {
    return errorOf({ title: '', status, code: 'busy', detail: `A proxy answered HTTP ${status}. Try again later.` });
  }
  const location = headers.get('location');
  return unexpectedAnswer(location ? `is a redirect to ${location}` : `is HTTP ${status}, with no error of plonkd's`);
}

/** The header holds seconds or a date. */
function retryAfter({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '0';
  return Math.max(0, (/^[\d.]+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now()) || 0);
}
