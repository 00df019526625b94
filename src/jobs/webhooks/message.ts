// A job's end as Standard Webhooks has it: the payload, and one signed request.
import type { EndedRecord } from '../records.js';

export const ANSWER_MS = 15_000;

export function payloadOf({ id, tenant, kind, outcome: { state, endedAt, error } }: EndedRecord): string {
  const data = { id, tenant, kind, state, error: error && { code: error.code, message: error.message } };
  return JSON.stringify({ type: `job.${state}`, timestamp: new Date(endedAt).toISOString(), data });
}

/** Gives the answer's status. A redirect could lead anywhere, so it is an answer like any other. */
export async function post(
  url: URL,
  message: { readonly id: string; readonly body: string },
  secrets: readonly string[],
  signal: AbortSignal,
): Promise<number> {
  const { Webhook } = await import('standardwebhooks');
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': message.id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(message.id, now, message.body)).join(' '),
  };
  const abort = new AbortController();
  const stop = (): void => abort.abort();
  const timer = setTimeout(() => abort.abort(new Error('no answer')), ANSWER_MS);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    const request = { method: 'POST', headers, body: message.body, redirect: 'manual', signal: abort.signal } as const;
    const answer = await fetch(url, request);
    await answer.body?.cancel();
    return answer.status;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}
