import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Uploads } from '../inputs/upload.js';
import type { Services } from '../service/services.js';
import type { Caller } from '../service/types.js';
import type { Operation } from './spec/types.js';

/** Every query parameter of the API. A route gets those that it declares, checked and with their defaults. */
export interface Query {
  readonly format: 'binary' | 'json' | 'calldata';
  readonly limit: number;
  readonly after?: string;
  readonly priority?: number;
  readonly wait: number;
}

export interface OpenExchange {
  readonly services: Services;
  readonly reply: FastifyReply;
}

export interface Exchange extends OpenExchange {
  readonly request: FastifyRequest;
  readonly caller: Caller & { readonly signal: AbortSignal };
  /** The `{id}` of the path. */
  readonly id: string;
  readonly query: Query;
  /** Nothing is read from the socket until these are. */
  readonly uploads: Uploads;
}

interface Described {
  readonly method: 'GET' | 'POST' | 'DELETE';
  /** As OpenAPI writes it. */
  readonly path: string;
  readonly operation: Operation;
}

/** Needs no key, and answers in every role and while the server starts or stops. */
export interface OpenRoute extends Described {
  readonly open: true;
  handle(exchange: OpenExchange): Promise<unknown>;
}

export interface ApiRoute extends Described {
  readonly open?: false;
  /** It only waits on a job, so a shutdown ends it at once. */
  readonly watches?: boolean;
  /** Gives the body of the answer. */
  handle(exchange: Exchange): Promise<unknown>;
}

export type Route = OpenRoute | ApiRoute;
