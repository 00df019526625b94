import { PassThrough } from 'node:stream';
import { PlonkdError } from '../util/errors.js';
import type { JobService } from '../service/job-service.js';
import { problemOfThrown } from './problems.js';
import type { ApiRoute, Exchange } from './route.js';
import { jobId, json, paging, proofAnswer, proofFormat } from './spec/parts.js';
import type { Parameter, Schema } from './spec/types.js';
import { jobView, proofBody } from './views.js';

/** Proxies drop a connection that is silent for a minute or so. */
const HEARTBEAT_MS = 15_000;

/** OpenAPI 3.0 has no type for a stream: some tools apply a schema to the whole text, and others to each event. */
const EVENTS: Schema = { description: 'Server-sent events, each with a `Job` as its data.' };

const wait: Parameter = {
  name: 'wait',
  in: 'query',
  description: 'Seconds to wait for the job to end before answering.',
  schema: { type: 'number', minimum: 0, maximum: 3600, default: 0 },
};

function jobServiceOf({ services }: Exchange): JobService {
  if (services.jobService) return services.jobService;
  const message = 'This server has no jobs, since PLONKD_QUEUE is off. Its requests are all synchronous.';
  throw new PlonkdError('not-found', 'queue-off', message);
}

function awaitedJob(exchange: Exchange): ReturnType<JobService['jobs']['get']> {
  const { caller, id, query } = exchange;
  const { jobs } = jobServiceOf(exchange);
  if (query.wait === 0) return jobs.get(caller.tenant, id);
  return jobs.wait(caller.tenant, id, { timeoutMs: Math.ceil(query.wait * 1000), signal: caller.signal });
}

async function streamEvents(exchange: Exchange, events: PassThrough): Promise<void> {
  const { caller, id, request } = exchange;
  const heartbeat = setInterval(() => events.write(':\n\n'), HEARTBEAT_MS);
  try {
    for await (const job of jobServiceOf(exchange).jobs.watch(caller.tenant, id, caller.signal)) {
      events.write(`data: ${JSON.stringify(jobView(job))}\n\n`);
    }
  } catch (err) {
    request.log.warn({ err, jobId: id }, 'event stream failed');
    events.write(`event: problem\ndata: ${JSON.stringify(problemOfThrown(err, request.id))}\n\n`);
  } finally {
    clearInterval(heartbeat);
    events.end();
  }
}

export const jobRoutes: readonly ApiRoute[] = [
  {
    method: 'GET',
    path: '/v1/jobs',
    operation: {
      operationId: 'listJobs',
      tag: 'Jobs',
      summary: "List this key's jobs",
      parameters: paging({ type: 'string', minLength: 1, maxLength: 200 }),
      responses: { 200: { description: 'One page.', content: json('JobPage') } },
      errors: [404],
    },
    async handle(exchange) {
      const { jobs, next } = await jobServiceOf(exchange).jobs.list(exchange.caller.tenant, exchange.query);
      return { jobs: jobs.map(jobView), next };
    },
  },
  {
    method: 'GET',
    path: '/v1/jobs/{id}',
    watches: true,
    operation: {
      operationId: 'getJob',
      tag: 'Jobs',
      summary: 'Get a job, or wait for its end',
      parameters: [jobId, wait],
      responses: { 200: { description: 'The job as it stands, which may be before its end.', content: json('Job') } },
    },
    handle: async (exchange) => jobView(await awaitedJob(exchange)),
  },
  {
    method: 'DELETE',
    path: '/v1/jobs/{id}',
    operation: {
      operationId: 'cancelJob',
      tag: 'Jobs',
      summary: 'Cancel a queued or running job',
      parameters: [jobId],
      responses: { 200: { description: 'The job. One that had ended stays as it was.', content: json('Job') } },
    },
    handle: async (exchange) => jobView(await jobServiceOf(exchange).jobs.cancel(exchange.caller.tenant, exchange.id)),
  },
  {
    method: 'GET',
    path: '/v1/jobs/{id}/proof',
    watches: true,
    operation: {
      operationId: 'getJobProof',
      tag: 'Jobs',
      summary: "Get a job's proof",
      description: 'A job that failed answers with its error, as the synchronous request would have.',
      parameters: [jobId, proofFormat, wait],
      responses: { 200: proofAnswer },
      errors: [409, 413, 422, 507],
    },
    async handle(exchange) {
      const proved = await jobServiceOf(exchange).proofOf(exchange.caller.tenant, await awaitedJob(exchange));
      return proofBody(exchange.reply, proved, exchange.query.format);
    },
  },
  {
    method: 'GET',
    path: '/v1/jobs/{id}/events',
    watches: true,
    operation: {
      operationId: 'watchJob',
      tag: 'Jobs',
      summary: 'Follow a job with server-sent events',
      description:
        "Each event's data is the `Job`, now and at each change. The stream ends after the job does. If it ends " +
        'sooner, or with an event named `problem`, connect again.',
      parameters: [jobId],
      responses: {
        200: { description: 'The events.', content: { 'text/event-stream': { schema: EVENTS } } },
      },
    },
    async handle(exchange) {
      // An unknown job must get its 404 before the stream's 200 has gone out.
      await jobServiceOf(exchange).jobs.get(exchange.caller.tenant, exchange.id);
      const events = new PassThrough();
      void streamEvents(exchange, events);
      exchange.reply.type('text/event-stream').header('cache-control', 'no-store').header('x-accel-buffering', 'no');
      return events;
    },
  },
];
