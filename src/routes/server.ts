import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, MAX_LOG_N } from '../formats/plka/limits.js';
import type { Jobs } from '../jobs/types.js';
import { VERIFY_FILE_BYTES } from '../inputs/verify-files.js';
import type { Snapshot } from '../service/metrics.js';
import type { Services } from '../service/services.js';
import { version } from '../util/version.js';
import { problemOf, sendProblem } from './problems.js';
import type { Route } from './route.js';
import { json } from './spec/parts.js';
import { INSECURE } from './views.js';

/** Well inside a scraper's own timeout, so that the other metrics arrive while the queue is down. */
const QUEUE_SCRAPE_MS = 2000;

function queueDepth(jobs: Jobs): Promise<Snapshot['queue']> {
  const down = 'down' as const;
  return Promise.race([jobs.depth().catch(() => down), sleep(QUEUE_SCRAPE_MS, down, { ref: false })]);
}

async function info({ config, fleet }: Services): Promise<object> {
  const { limits, queue, role } = config;
  const prover = await fleet.status();
  return {
    version,
    role,
    queue: queue ? (queue.redisUrl ? 'redis' : 'embedded') : 'off',
    backend: prover?.backend,
    devices: prover?.devices.map(({ busySeconds: _busySeconds, ...device }) => device) ?? [],
    srs: prover?.srs,
    limits: {
      maxLogN: MAX_LOG_N,
      ...LIMITS,
      uploadBytes: Math.min(limits.uploadBytes, LIMITS.uploadBytes),
      witnessBytes: limits.witnessMemory,
      verifyFileBytes: VERIFY_FILE_BYTES,
      requests: limits.requests,
      keyRequests: limits.keyRequests,
      keyRequestsPerMinute: limits.keyRequestsPerMinute,
      keyOpenJobs: limits.keyOpenJobs,
      keyStoredBytes: limits.keyStoredBytes,
    },
    warnings: prover?.srs.insecure ? [INSECURE] : [],
  };
}

export const serverRoutes: readonly Route[] = [
  {
    method: 'GET',
    path: '/v1/info',
    operation: {
      operationId: 'getInfo',
      tag: 'Server',
      summary: 'Get the version, devices, SRS and limits',
      responses: { 200: { description: 'The server.', content: json('Info') } },
    },
    handle: ({ services }) => info(services),
  },
  {
    method: 'GET',
    path: '/healthz',
    open: true,
    operation: {
      operationId: 'getHealth',
      tag: 'Server',
      summary: 'Liveness probe',
      responses: { 200: { description: 'The process answers.', content: json('Health') } },
    },
    handle: async () => ({ status: 'ok' }),
  },
  {
    method: 'GET',
    path: '/readyz',
    open: true,
    operation: {
      operationId: 'getReadiness',
      tag: 'Server',
      summary: 'Readiness probe',
      responses: { 200: { description: 'A warm-up proof has passed on each device.', content: json('Health') } },
      errors: [503],
    },
    async handle({ services, reply }) {
      const { notReadyReason } = services.lifecycle;
      // Not thrown: a probe's answer is no failure to count or log.
      return notReadyReason ? sendProblem(reply, problemOf(notReadyReason)) : { status: 'ok' };
    },
  },
  {
    method: 'GET',
    path: '/metrics',
    open: true,
    operation: {
      operationId: 'getMetrics',
      tag: 'Server',
      summary: 'Prometheus metrics',
      responses: {
        200: { description: 'The text format.', content: { 'text/plain': { schema: { type: 'string' } } } },
      },
    },
    async handle({ services, reply }) {
      const { metrics, lifecycle, admission, witnessMemory, engine, jobService } = services;
      const queue = jobService && (await queueDepth(jobService.jobs));
      reply.type(metrics.contentType);
      return metrics.render({
        ready: !lifecycle.notReadyReason,
        inFlight: admission.inFlight,
        witnessBytes: witnessMemory?.reserved ?? 0,
        engine: engine?.status(),
        queue,
      });
    },
  },
];
