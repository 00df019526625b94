import fp from 'fastify-plugin';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The limit that the route counts against. One that takes an upload always counts as a request. */
    counted?: 'request';
  }
}

/**
 * Makes each handler wait for the warm-up, and counts those that take an upload against the limits on requests in
 * progress. It wraps the handler, as no hook could: a request counts until its work ends, even if its client has left.
 */
export const admission = fp(async (app) => {
  app.addHook('onRoute', (route) => {
    const { handler, schema, config } = route;
    route.handler = function (request, reply) {
      const { services } = app;
      const handle = async (): Promise<unknown> => {
        await services.lifecycle.untilReady(services.config.limits.deviceWaitMs);
        return handler.call(this, request, reply);
      };
      return schema?.upload || config?.counted ? services.admission.run(request.tenant, handle) : handle();
    };
  });
});
