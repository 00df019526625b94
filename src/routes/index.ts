import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isLoopback } from '../config.js';
import { PlonkdError } from '../util/errors.js';
import { queueBoard } from '../jobs/board.js';
import type { Services } from '../service/services.js';
import { docs } from './docs.js';
import type { ApiRoute, Exchange, Query, Route } from './route.js';
import { fastifySchemaOf, lazySerializer } from './spec/fastify.js';
import { ROUTES } from './table.js';
import { uploadsOf } from './upload/index.js';
import { acceptUploads } from './upload/multipart.js';

async function serve(
  services: Services,
  route: ApiRoute,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<unknown> {
  const { access, admission, lifecycle, config } = services;
  const tenant = access.authenticate(request.headers.authorization);
  request.notes.tenant = tenant;
  access.charge(tenant);
  if (request.validationError) throw request.validationError;

  // Not `request.signal`, which fires on healthy requests too.
  const abort = new AbortController();
  const untrack = lifecycle.track(abort, route.watches ?? false);
  const onClose = (): void => {
    if (!reply.raw.writableFinished)
      abort.abort(new PlonkdError('cancelled', 'client-left', 'The client disconnected.'));
    untrack();
  };
  if (reply.raw.closed) onClose();
  else reply.raw.once('close', onClose);

  const { signal } = abort;
  const waitMs = config.limits.deviceWaitMs;
  const query = request.query as Query;
  const exchange: Exchange = {
    services,
    request,
    reply,
    query,
    id: (request.params as { id: string }).id,
    caller: { tenant, requestId: request.id, signal, waitMs, priority: query.priority },
    uploads: uploadsOf(request, reply, config.limits, signal),
  };
  const handle = async (): Promise<unknown> => {
    await lifecycle.untilReady(waitMs);
    return route.handle(exchange);
  };
  return route.operation.body ? admission.run(tenant, handle) : handle();
}

function addRoute(app: FastifyInstance, services: Services, route: Route): void {
  app.route({
    method: route.method,
    url: route.path.replace('{id}', ':id'),
    schema: fastifySchemaOf(route.operation),
    // A request with no key must get 401, whatever else is wrong with it.
    attachValidation: true,
    handler: (request, reply) =>
      route.open ? route.handle({ services, reply }) : serve(services, route, request, reply),
  });
}

export async function addRoutes(app: FastifyInstance, services: Services): Promise<void> {
  const { role, adminKey, apiKeys, host } = services.config;
  await app.register(async (api) => {
    await acceptUploads(api);
    api.setSerializerCompiler(lazySerializer);
    for (const route of ROUTES) if (route.open || role !== 'worker') addRoute(api, services, route);
  });
  if (role === 'worker') return;
  await app.register(docs);
  if (services.jobService) {
    await app.register(queueBoard, {
      jobs: services.jobService.jobs,
      adminKey,
      open: apiKeys.length === 0 && isLoopback(host),
    });
  }
}
