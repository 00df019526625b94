import { version } from '../../util/version.js';
import { problem } from '../problems.js';
import type { Route } from '../route.js';
import { ref, SCHEMAS } from './schemas.js';
import type { ErrorStatus, Header } from './types.js';

const retryAfter = (required: boolean): Record<string, Header> => ({
  'Retry-After': { description: 'Seconds to wait before trying again.', required, schema: { type: 'integer' } },
});

const ERRORS: Record<ErrorStatus, readonly [name: string, description: string, headers?: Record<string, Header>]> = {
  400: ['BadRequest', 'A file or the request is wrong: `malformed`, `invalid-request`.'],
  401: [
    'Unauthorized',
    'No API key, or a wrong one: `unauthorized`.',
    { 'WWW-Authenticate': { description: '`Bearer`.', required: true, schema: { type: 'string' } } },
  ],
  404: ['NotFound', 'This key has nothing of that id: `circuit-not-found`, `job-not-found`, `no-proof`, `queue-off`.'],
  408: ['Timeout', 'The upload was too slow: `upload-stalled`, `upload-timeout`.'],
  409: [
    'Conflict',
    'Not possible as things stand: `srs-mismatch`, `idempotency-conflict`, `job-not-finished`, `job-cancelled`, `stored-version`.',
    retryAfter(false),
  ],
  413: ['TooLarge', 'Past a size limit: `too-large`, `quota-exceeded`.'],
  422: [
    'Unprocessable',
    'Well-formed, but it cannot be proved: `unsatisfied`, `witness-mismatch`, `srs-too-small`, `circuit-too-large`, `unsupported-prime`, `custom-gates`.',
  ],
  429: [
    'TooManyRequests',
    "Past this key's limits: `rate-limited`, `too-many-requests`, `too-many-jobs`.",
    retryAfter(true),
  ],
  500: ['InternalError', "The server's own fault: `internal`, `proof-invalid`, `srs-invalid`."],
  503: [
    'Unavailable',
    'Try again: `busy`, `not-ready`, `shutting-down`, `out-of-memory`, `device-failed`, `queue-unavailable`, `storage-unavailable`.',
    retryAfter(true),
  ],
  507: ['StorageFull', 'The disk or the store is full: `storage-full`.'],
};

const requestId: Record<string, Header> = {
  'X-Request-Id': {
    description: "The request's id in the server's log: the one that it came with, if any.",
    required: true,
    schema: { type: 'string' },
  },
};

/** From an error's description, with the first code that it names. */
function exampleOf(status: number, description: string): object {
  const [, cause, code] = /^(.*?): `(.*?)`/.exec(description)!;
  return problem(status, code, `${cause}.`);
}

function errorsOf({ open, operation: { parameters = [], body, errors = [] } }: Route): ErrorStatus[] {
  const statuses: ErrorStatus[] = [...errors];
  if (!open) statuses.push(401, 429, 500, 503);
  if (parameters.length > 0) statuses.push(400);
  if (parameters.some((parameter) => parameter.in === 'path')) statuses.push(404);
  if (body) statuses.push(400, 408, 413);
  return statuses;
}

function operationOf(route: Route): object {
  const { operationId, tag, summary, description, parameters, body, responses } = route.operation;
  const answers = Object.entries(responses).map(([status, { description, headers, content }]) => [
    status,
    { description, headers: { ...headers, ...requestId }, content },
  ]);
  const errors = errorsOf(route).map((status) => [status, { $ref: `#/components/responses/${ERRORS[status][0]}` }]);
  return {
    operationId,
    tags: [tag],
    summary,
    description,
    security: route.open ? [] : undefined,
    parameters,
    requestBody: body && { required: true, ...body },
    responses: Object.fromEntries([...answers, ...errors]) as object,
  };
}

/** The OpenAPI document of these routes, as plain JSON. */
export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route);
  const problems = Object.entries(ERRORS).map(([status, [name, description, headers]]) => [
    name,
    {
      description,
      headers: { ...headers, ...requestId },
      content: {
        'application/problem+json': { schema: ref('Problem'), example: exampleOf(Number(status), description) },
      },
    },
  ]);
  const document = {
    openapi: '3.0.3',
    info: {
      title: 'plonkd',
      version,
      description:
        "Proves circuits of ZKsync's PLONK (width 4, lookups, KZG on BN254), byte for byte as bellman does. " +
        'Proofs are not zero-knowledge.',
      license: { name: 'MIT', url: 'https://opensource.org/license/mit' },
    },
    servers: [{ url: '/' }],
    security: [{ apiKey: [] }, {}],
    tags: [
      { name: 'Proofs', description: 'Prove, check and verify.' },
      { name: 'Circuits', description: 'Set a circuit up once, so that each proof uploads only a witness.' },
      { name: 'Jobs', description: 'Work that was asked for with `Prefer: respond-async`.' },
      { name: 'Server', description: 'What the server is and how it is doing.' },
    ],
    paths,
    components: {
      securitySchemes: {
        apiKey: {
          type: 'http',
          scheme: 'bearer',
          description: 'One of `PLONKD_API_KEYS`. Not needed if that is unset.',
        },
      },
      responses: Object.fromEntries(problems) as object,
      schemas: SCHEMAS,
    },
  };
  // Drops what is undefined, and unshares objects, which YAML would write as aliases.
  return JSON.parse(JSON.stringify(document)) as object;
}
