import fp from 'fastify-plugin';

/**
 * Makes each handler wait for the warm-up, and counts those that take an upload against the limits on requests in
 * progress. It wraps the handler, as no hook could: a request counts until its work ends, even if its client has left.
 */
export const admission = fp(async (app) => {
  app.addHook('onRoute', (route) => {
    const { handler, schema } = route;
    route.handler = function (request, reply) {
      const { services } = app;
      const handle = async (): Promise<unknown> => {
        await services.lifecycle.untilReady(services.config.limits.deviceWaitMs);
        return handler.call(this, request, reply);
      };
      return schema?.upload ? services.admission.run(request.tenant, handle) : handle();
    };
  });
});
