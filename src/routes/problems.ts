import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply } from 'fastify';
import { PlonkdError, type ErrorFacts, type ErrorKind } from '../util/errors.js';
import type { JobError } from '../jobs/types.js';

export const PROBLEM_TYPE = 'application/problem+json';

const STATUS: Record<ErrorKind, number> = {
  malformed: 400,
  unauthorized: 401,
  'not-found': 404,
  timeout: 408,
  conflict: 409,
  cancelled: 409,
  gone: 410,
  'too-large': 413,
  unsupported: 415,
  unprocessable: 422,
  'rate-limited': 429,
  internal: 500,
  unavailable: 503,
  'storage-full': 507,
};

export interface Problem extends ErrorFacts {
  readonly title: string;
  readonly status: number;
  readonly code: string;
  readonly detail: string;
}

export function problem(status: number, code: string, detail: string, facts: ErrorFacts = {}): Problem {
  const standard = { title: STATUS_CODES[status] ?? 'Error', status, code, detail };
  // The standard fields come first, and no fact replaces one.
  return { ...standard, ...facts, ...standard };
}

export function problemOf({ kind, code, message, facts }: JobError): Problem {
  return problem(STATUS[kind], code, message, facts);
}

/** An unforeseen error may hold paths or addresses, so it goes to the log alone. */
export function problemOfThrown(error: unknown, requestId: string): Problem {
  if (error instanceof PlonkdError) return problemOf(error);
  const { statusCode = 500, message } = (error ?? {}) as Partial<FastifyError>;
  if (statusCode >= 400 && statusCode < 500) {
    const code = { 401: 'unauthorized', 404: 'not-found', 413: 'too-large' }[statusCode] ?? 'invalid-request';
    return problem(statusCode, code, `${message?.replace(/\.$/, '')}. /docs describes each route.`);
  }
  return problem(500, 'internal', `The server failed. Its log has the cause, under the request id ${requestId}.`);
}

export function sendProblem(reply: FastifyReply, answer: Problem): FastifyReply {
  const { status, retryAfter } = answer;
  if (retryAfter !== undefined || status === 429 || status === 503) reply.header('retry-after', retryAfter ?? 1);
  if (status === 401 && !reply.hasHeader('www-authenticate')) reply.header('www-authenticate', 'Bearer');
  // As a Buffer, since Fastify adds a charset to the type of a string.
  return reply
    .code(status)
    .type(PROBLEM_TYPE)
    .send(Buffer.from(JSON.stringify(answer)));
}
