// Parameters, bodies and answers that several operations share.
import { EXAMPLE_CIRCUIT_ID, EXAMPLE_JOB_ID, ref } from './schemas.js';
import type { Content, Header, Operation, Parameter, Response, Schema } from './types.js';

const string: Schema = { type: 'string' };
export const binary: Schema = { type: 'string', format: 'binary' };

export const json = (schema: string): Content => ({ 'application/json': { schema: ref(schema) } });

export const form = (required: readonly string[], optional: readonly string[] = []): Content => ({
  'multipart/form-data': {
    schema: {
      type: 'object',
      required,
      properties: Object.fromEntries([...required, ...optional].map((name) => [name, binary])),
    },
  },
});

export const upload = (description: string, parts: Content): Operation['body'] => ({
  description: `${description} A file is told by its bytes, and may be compressed with gzip.`,
  content: { 'application/octet-stream': { schema: binary }, ...parts },
});

// An id of any other shape is an unknown one, and gets 404.
const pathId = (description: string, example: string): Parameter => ({
  name: 'id',
  in: 'path',
  required: true,
  description,
  schema: string,
  example,
});
export const circuitId = pathId("The circuit's id.", EXAMPLE_CIRCUIT_ID);
export const jobId = pathId("The job's id.", EXAMPLE_JOB_ID);

export const proofFormat: Parameter = {
  name: 'format',
  in: 'query',
  description: "bellman's binary form, bellman's JSON, or hex words for the Solidity verifier.",
  schema: { type: 'string', enum: ['binary', 'json', 'calldata'], default: 'binary' },
};

export const paging = (after: Schema): Parameter[] => [
  {
    name: 'limit',
    in: 'query',
    description: 'The most items on the page.',
    schema: { type: 'integer', minimum: 1, maximum: 200, default: 50 },
  },
  { name: 'after', in: 'query', description: 'The `next` of the page before.', schema: after },
];

export const jobOptions: readonly Parameter[] = [
  {
    name: 'Prefer',
    in: 'header',
    description: '`respond-async` makes the request a job, unless the queue is off.',
    // No example: the API page would fill it in, and a first try would get a job in place of a proof.
    schema: string,
  },
  {
    name: 'Idempotency-Key',
    in: 'header',
    description:
      'A repeat of a job with this key gets the first job back. A synchronous request is safe to repeat anyway.',
    schema: { type: 'string', minLength: 1, maxLength: 255 },
  },
  {
    name: 'priority',
    in: 'query',
    description: 'Of the job, from 1 (first) to 10 (last).',
    schema: { type: 'integer', minimum: 1, maximum: 10, default: 5 },
  },
];

export const location = (description: string): Record<string, Header> => ({
  Location: { description, required: true, schema: string },
});

export const srsHeaders: Record<string, Header> = {
  'Plonkd-Srs-Fingerprint': { description: 'The SRS that it was made on.', required: true, schema: string },
  'Plonkd-Insecure': { description: 'Present with the development SRS, and says what that means.', schema: string },
};

export const serverTiming: Record<string, Header> = {
  'Server-Timing': { description: 'Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.', schema: string },
};

export const proofAnswer: Response = {
  description: 'The proof, which the server has verified.',
  headers: {
    ...serverTiming,
    ...srsHeaders,
    'Plonkd-Circuit-Id': { description: "The circuit's id.", required: true, schema: string },
  },
  content: {
    'application/octet-stream': { schema: binary },
    'application/json': { schema: { oneOf: [ref('ProofJson'), ref('Calldata')] } },
  },
};

export const jobAccepted: Response = {
  description: 'The job and its input are stored.',
  headers: {
    ...location("The job's URL."),
    'Preference-Applied': { description: '`respond-async`.', required: true, schema: string },
    'Idempotent-Replayed': { description: '`true` if this is the job of an earlier request.', schema: string },
  },
  content: json('Job'),
};
