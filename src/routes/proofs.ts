import { readVerifyFiles } from '../inputs/verify-files.js';
import { acceptAsJob } from './async.js';
import type { ApiRoute, Exchange } from './route.js';
import { circuitId, form, jobAccepted, jobOptions, json, proofAnswer, proofFormat, upload } from './spec/parts.js';
import { proofBody } from './views.js';

const witnessUpload = upload(
  'A witness, as the body or as the part `witness`: `.plka`, or for a circom circuit `.wtns` or JSON.',
  form(['witness']),
);

async function prove(exchange: Exchange, circuit?: string): Promise<unknown> {
  const { services, caller, uploads, reply, query } = exchange;
  const job = await acceptAsJob(exchange, { kind: 'prove', circuitId: circuit });
  return job ?? proofBody(reply, await services.prover.prove(caller, uploads, circuit), query.format);
}

export const proofRoutes: readonly ApiRoute[] = [
  {
    method: 'POST',
    path: '/v1/prove',
    operation: {
      operationId: 'prove',
      tag: 'Proofs',
      summary: 'Prove an assembly, or a circuit and a witness',
      description: 'The circuit is not stored. To prove it many times, register it and send only witnesses.',
      parameters: [proofFormat, ...jobOptions],
      body: upload(
        'An assembly as the body, or the parts `circuit` and `witness` in either order. ' +
          '`witness` may be left out if `circuit` is an assembly. An `.r1cs` circuit takes a `.wtns` or JSON witness.',
        form(['circuit'], ['witness']),
      ),
      responses: { 200: proofAnswer, 202: jobAccepted },
      errors: [409, 422, 507],
    },
    handle: (exchange) => prove(exchange),
  },
  {
    method: 'POST',
    path: '/v1/circuits/{id}/proofs',
    operation: {
      operationId: 'createProof',
      tag: 'Proofs',
      summary: 'Prove a stored circuit',
      parameters: [circuitId, proofFormat, ...jobOptions],
      body: witnessUpload,
      responses: { 200: proofAnswer, 202: jobAccepted },
      errors: [409, 422, 507],
    },
    handle: (exchange) => prove(exchange, exchange.id),
  },
  {
    method: 'POST',
    path: '/v1/circuits/{id}/check',
    operation: {
      operationId: 'checkWitness',
      tag: 'Proofs',
      summary: 'Check a witness without proving',
      parameters: [circuitId, ...jobOptions],
      body: witnessUpload,
      responses: {
        200: { description: 'The rows that fail, if any.', content: json('CheckResult') },
        202: jobAccepted,
      },
      errors: [409, 422, 507],
    },
    async handle(exchange) {
      const { services, caller, uploads, id } = exchange;
      const job = await acceptAsJob(exchange, { kind: 'check', circuitId: id });
      return job ?? services.prover.check(caller, uploads, id);
    },
  },
  {
    method: 'POST',
    path: '/v1/verify',
    operation: {
      operationId: 'verify',
      tag: 'Proofs',
      summary: 'Verify a proof under a key',
      description: 'It needs no device, and the key may be on any SRS.',
      body: {
        description: "Each in bellman's binary form, its JSON or bincode. `proof` may be an L1 batch proof file.",
        content: form(['vk', 'proof']),
      },
      responses: { 200: { description: 'The verdict.', content: json('Verdict') } },
    },
    async handle({ services, uploads }) {
      const { vk, proof } = await readVerifyFiles(uploads);
      return services.verifier.verifyFiles(vk, proof);
    },
  },
];
