import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import { readVerifyFiles } from '../inputs/verify-files.js';
import { acceptAsJob } from './async.js';
import { CircuitParams } from './schemas/circuits.js';
import { Binary, fileOrForm, json } from './schemas/common.js';
import { jobAcceptedResponse, JobHeaders, Priority } from './schemas/jobs.js';
import { CheckResult, ProofFormat, proofResponse, Verdict } from './schemas/proofs.js';
import { Type } from './schemas/typebox.js';
import { proofBody } from './views.js';

const ProveQuery = Type.Object({ format: ProofFormat, priority: Priority });

const witnessUpload = fileOrForm(
  'A witness, as the body or as the part `witness`: `.plka`, or for a circom circuit `.wtns` or JSON.',
  Type.Object({ witness: Binary }),
);

export const proofRoutes: FastifyPluginAsyncTypebox = async (app) => {
  app.post(
    '/v1/prove',
    {
      schema: {
        operationId: 'prove',
        tags: ['Proofs'],
        summary: 'Prove an assembly, or a circuit and a witness',
        description: 'The circuit is not stored. To prove it many times, register it and send only witnesses.',
        querystring: ProveQuery,
        headers: JobHeaders,
        upload: fileOrForm(
          'An assembly as the body, or the parts `circuit` and `witness` in either order. ' +
            '`witness` may be left out if `circuit` is an assembly. An `.r1cs` circuit takes a `.wtns` or JSON witness.',
          Type.Object({ circuit: Binary, witness: Type.Optional(Binary) }),
        ),
        response: { 200: proofResponse, 202: jobAcceptedResponse },
        errors: [409, 422, 507],
      },
    },
    async (request, reply) => {
      const { caller, uploads, query } = request;
      const job = await acceptAsJob(request, reply, { kind: 'prove' });
      return job ?? proofBody(reply, await app.services.prover.prove(caller, uploads), query.format);
    },
  );

  app.post(
    '/v1/circuits/:id/proofs',
    {
      schema: {
        operationId: 'createProof',
        tags: ['Proofs'],
        summary: 'Prove a stored circuit',
        params: CircuitParams,
        querystring: ProveQuery,
        headers: JobHeaders,
        upload: witnessUpload,
        response: { 200: proofResponse, 202: jobAcceptedResponse },
        errors: [409, 422, 507],
      },
    },
    async (request, reply) => {
      const { caller, uploads, params, query } = request;
      const job = await acceptAsJob(request, reply, { kind: 'prove', circuitId: params.id });
      return job ?? proofBody(reply, await app.services.prover.prove(caller, uploads, params.id), query.format);
    },
  );

  app.post(
    '/v1/circuits/:id/check',
    {
      schema: {
        operationId: 'checkWitness',
        tags: ['Proofs'],
        summary: 'Check a witness without proving',
        params: CircuitParams,
        querystring: Type.Object({ priority: Priority }),
        headers: JobHeaders,
        upload: witnessUpload,
        response: {
          200: { description: 'The rows that fail, if any.', content: json(CheckResult) },
          202: jobAcceptedResponse,
        },
        errors: [409, 422, 507],
      },
    },
    async (request, reply) => {
      const { caller, uploads, params } = request;
      const job = await acceptAsJob(request, reply, { kind: 'check', circuitId: params.id });
      return job ?? app.services.prover.check(caller, uploads, params.id);
    },
  );

  app.post(
    '/v1/verify',
    {
      schema: {
        operationId: 'verify',
        tags: ['Proofs'],
        summary: 'Verify a proof under a key',
        description: 'It needs no device, and the key may be on any SRS.',
        upload: {
          description: "Each in bellman's binary form, its JSON or bincode. `proof` may be an L1 batch proof file.",
          content: { 'multipart/form-data': { schema: Type.Object({ vk: Binary, proof: Binary }) } },
        },
        response: { 200: { description: 'The verdict.', content: json(Verdict) } },
      },
    },
    async ({ uploads }) => {
      const { vk, proof } = await readVerifyFiles(uploads);
      return app.services.verifier.verifyFiles(vk, proof);
    },
  );
};
