import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import type { JobQueue } from '../jobs/job-queue.js';
import type { Snapshot } from '../service/metrics.js';
import type { Services } from '../service/services.js';
import { PlonkdError } from '../util/errors.js';
import { keylessWaits } from './plugins/keyless-waits.js';
import { problem, sendProblem } from './problems.js';
import { json } from './schemas/common.js';
import { Health } from './schemas/server.js';
import { Type } from './schemas/typebox.js';

/** Well inside a scraper's own timeout, so that the other metrics arrive while the queue is down. */
const QUEUE_SCRAPE_MS = 2000;

function queueDepth(jobs: JobQueue): Promise<Snapshot['queue']> {
  const down = 'down' as const;
  return Promise.race([jobs.depth().catch(() => down), sleep(QUEUE_SCRAPE_MS, down, { ref: false })]);
}

/** The store and the queue must each have worked once, so that a rollout with a wrong secret replaces no good pod. */
async function whyNotReady({ lifecycle, store, jobService }: Services): Promise<PlonkdError | undefined> {
  if (lifecycle.notReadyReason) return lifecycle.notReadyReason;
  try {
    await Promise.all([store.check(), jobService?.jobs.check()]);
    return undefined;
  } catch (error) {
    if (error instanceof PlonkdError) return error;
    throw error;
  }
}

/** The probes need no key, and answer in every role and while the server starts or stops. */
export const probeRoutes: FastifyPluginAsyncTypebox = async (app) => {
  await app.register(keylessWaits);

  app.get(
    '/healthz',
    {
      schema: {
        operationId: 'getHealth',
        tags: ['Server'],
        summary: 'Liveness probe',
        security: [],
        response: { 200: { description: 'The process answers.', content: json(Health) } },
      },
      // A new process's first request may wait behind this probe, and a serializer is slow to compile.
      serializerCompiler: () => JSON.stringify,
    },
    async () => ({ status: 'ok' as const }),
  );

  app.get(
    '/readyz',
    {
      schema: {
        operationId: 'getReadiness',
        tags: ['Server'],
        summary: 'Readiness probe',
        security: [],
        response: {
          200: {
            description: 'A warm-up proof has passed on each device, and the store and the queue have answered.',
            content: json(Health),
          },
        },
        errors: [503],
      },
    },
    async (_request, reply) => {
      const reason = await whyNotReady(app.services);
      // Not thrown: a probe's answer is no failure to count or log.
      return reason ? sendProblem(reply, problem(503, reason.code, reason.message)) : { status: 'ok' as const };
    },
  );

  app.get(
    '/metrics',
    {
      schema: {
        operationId: 'getMetrics',
        tags: ['Server'],
        summary: 'Prometheus metrics',
        security: [],
        response: { 200: { description: 'The text format.', content: { 'text/plain': { schema: Type.String() } } } },
      },
    },
    async (_request, reply) => {
      const { metrics, accounts, engine, jobService } = app.services;
      const [queue, isUnready] = await Promise.all([
        jobService && queueDepth(jobService.jobs),
        Promise.race([whyNotReady(app.services), sleep(QUEUE_SCRAPE_MS, true, { ref: false })]),
      ]);
      reply.type(metrics.contentType);
      return metrics.render({
        ready: !isUnready,
        held: accounts.totals,
        engine: engine?.status(),
        queue,
      });
    },
  );
};
