import { decodeKey, keyToJson } from '../systems/plonk/keys.js';
import { assertSameSrs } from '../service/circuits.js';
import { generateVerifier } from '../systems/plonk/solidity/index.js';
import { acceptAsJob } from './async.js';
import type { ApiRoute, Exchange } from './route.js';
import {
  binary,
  circuitId,
  form,
  jobAccepted,
  jobOptions,
  json,
  location,
  paging,
  serverTiming,
  srsHeaders,
  upload,
} from './spec/parts.js';
import type { Response } from './spec/types.js';
import { circuitView, setServerTiming, setSrsHeaders } from './views.js';

const registered = (description: string): Response => ({
  description,
  headers: { ...location("The circuit's URL."), ...serverTiming },
  content: json('Circuit'),
});

/** In bellman's binary form. It also sets the headers that name the key's SRS. */
async function currentKey({ services, caller, id, reply }: Exchange): Promise<Buffer> {
  const record = await services.circuits.get(caller.tenant, id);
  assertSameSrs(record, await services.fleet.srs());
  setSrsHeaders(reply, record.srs);
  return Buffer.from(record.key, 'base64');
}

export const circuitRoutes: readonly ApiRoute[] = [
  {
    method: 'POST',
    path: '/v1/circuits',
    operation: {
      operationId: 'createCircuit',
      tag: 'Circuits',
      summary: 'Set a circuit up and store it',
      parameters: jobOptions,
      body: upload(
        "A `.plka` or `.r1cs` circuit, as the body or as the part `circuit`. An assembly's values are ignored.",
        form(['circuit']),
      ),
      responses: { 200: registered('This key had it already.'), 201: registered('It is stored.'), 202: jobAccepted },
      errors: [409, 422, 507],
    },
    async handle(exchange) {
      const { services, caller, uploads, reply } = exchange;
      const job = await acceptAsJob(exchange, { kind: 'register' });
      if (job) return job;
      const { circuit, created, timings } = await services.prover.register(caller, uploads);
      setServerTiming(reply, timings);
      reply.code(created ? 201 : 200).header('location', `/v1/circuits/${circuit.id}`);
      return circuitView(circuit);
    },
  },
  {
    method: 'GET',
    path: '/v1/circuits',
    operation: {
      operationId: 'listCircuits',
      tag: 'Circuits',
      summary: "List this key's circuits",
      parameters: paging({ type: 'string', pattern: '^[0-9a-f]{64}$' }),
      responses: { 200: { description: 'One page.', content: json('CircuitPage') } },
      errors: [409],
    },
    async handle({ services, caller, query }) {
      const { circuits, next } = await services.circuits.list(caller.tenant, query);
      const srs = await services.fleet.srs();
      return { circuits: circuits.map((record) => circuitView(record, srs)), next };
    },
  },
  {
    method: 'GET',
    path: '/v1/circuits/{id}',
    operation: {
      operationId: 'getCircuit',
      tag: 'Circuits',
      summary: 'Describe a circuit',
      description:
        'The id of a `.plka` circuit is the SHA-256 of its sections, without the 16-byte file header, `VALS` and ' +
        'lower-case sections. That of an `.r1cs` file is the SHA-256 of all its bytes. ' +
        'A client that gets 200 with `stale` false need not upload the circuit.',
      parameters: [circuitId],
      responses: { 200: { description: 'The circuit.', content: json('Circuit') } },
      errors: [409],
    },
    handle: async ({ services, caller, id }) =>
      circuitView(await services.circuits.get(caller.tenant, id), await services.fleet.srs()),
  },
  {
    method: 'DELETE',
    path: '/v1/circuits/{id}',
    operation: {
      operationId: 'deleteCircuit',
      tag: 'Circuits',
      summary: 'Delete a circuit',
      description: 'Its queued jobs fail with `circuit-not-found`.',
      parameters: [circuitId],
      responses: { 204: { description: 'It is gone.' } },
    },
    async handle({ services, caller, id, reply }) {
      await services.circuits.delete(caller.tenant, id);
      services.local?.forget(caller.tenant, id);
      return reply.code(204).send();
    },
  },
  {
    method: 'GET',
    path: '/v1/circuits/{id}/vk',
    operation: {
      operationId: 'getVerificationKey',
      tag: 'Circuits',
      summary: "Get a circuit's verification key",
      parameters: [
        circuitId,
        {
          name: 'format',
          in: 'query',
          description: "bellman's binary form or its JSON.",
          schema: { type: 'string', enum: ['binary', 'json'], default: 'binary' },
        },
      ],
      responses: {
        200: {
          description: 'The key.',
          headers: srsHeaders,
          content: { 'application/octet-stream': { schema: binary }, ...json('KeyJson') },
        },
      },
      errors: [409],
    },
    async handle(exchange) {
      const key = await currentKey(exchange);
      if (exchange.query.format === 'binary') return key;
      exchange.reply.type('application/json');
      return keyToJson(decodeKey(key));
    },
  },
  {
    method: 'GET',
    path: '/v1/circuits/{id}/verifier.sol',
    operation: {
      operationId: 'getSolidityVerifier',
      tag: 'Circuits',
      summary: 'Get a Solidity verifier for a circuit',
      parameters: [circuitId],
      responses: {
        200: {
          description: 'The source.',
          headers: srsHeaders,
          content: { 'text/plain': { schema: { type: 'string' } } },
        },
      },
      errors: [409],
    },
    handle: async (exchange) => generateVerifier(decodeKey(await currentKey(exchange))),
  },
];
