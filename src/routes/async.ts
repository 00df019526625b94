import type { FastifyReply, FastifyRequest } from 'fastify';
import type { JobOrder } from '../service/job-service.js';
import type { Job } from './schemas/jobs.js';
import type { Static } from './schemas/typebox.js';
import { jobView } from './views.js';

/**
 * Makes the request a job and gives the body of the 202, if it asks for that. With the queue off it stays synchronous,
 * as RFC 7240 lets a server do with any preference.
 */
export async function acceptAsJob(
  request: FastifyRequest,
  reply: FastifyReply,
  order: JobOrder,
): Promise<Static<typeof Job> | undefined> {
  const { services } = request.server;
  const { caller, uploads } = request;
  if (!services.jobService || !/(^|,)\s*respond-async\s*([,;]|$)/i.test(String(request.headers.prefer)))
    return undefined;
  const idempotencyKey = request.headers['idempotency-key'] as string | undefined;
  const { job, replayed } = await services.jobService.submit(caller, { ...order, idempotencyKey }, uploads);
  request.log.info({ jobId: job.id, kind: job.kind, replayed }, 'job accepted');
  reply.code(202).header('location', `/v1/jobs/${job.id}`).header('preference-applied', 'respond-async');
  if (replayed) reply.header('idempotent-replayed', 'true');
  return jobView(job);
}
