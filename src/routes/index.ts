import type { FastifyPluginAsync } from 'fastify';
import { isLoopback } from '../config.js';
import type { Services } from '../service/services.js';
import { api } from './api.js';
import { queueBoard } from './board.js';
import { docs } from './docs.js';
import { schemas } from './plugins/schemas.js';
import { probeRoutes } from './probes.js';

declare module 'fastify' {
  interface FastifyInstance {
    /** Read it in hooks and handlers only: the OpenAPI document is made from the same plugins, with no services. */
    services: Services;
  }
}

/** Every route that the server's role has. */
export const routes: FastifyPluginAsync<{ services: Services }> = async (app, { services }) => {
  const { role, adminKey, apiKeys, host, corsOrigins } = services.config;
  app.decorate('services', services);
  app.register(schemas).register(probeRoutes);
  if (role === 'worker') return;
  app.register(api, { corsOrigins }).register(docs);
  if (services.jobService) {
    const open = apiKeys.length === 0 && isLoopback(host);
    app.register(queueBoard, { jobs: services.jobService.jobs, adminKey, open });
  }
};
