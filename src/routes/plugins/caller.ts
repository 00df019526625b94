import fp from 'fastify-plugin';
import type { Caller } from '../../service/types.js';
import { PlonkdError } from '../../util/errors.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Its signal fires when the client leaves, or when a shutdown stops waiting for the request. */
    caller: Caller & { readonly signal: AbortSignal };
  }
  interface FastifyContextConfig {
    /** The route only waits on a job, so a shutdown ends it at once. */
    longPoll?: boolean;
  }
}

/** Sets `request.caller`, and counts the request as open until its response closes. */
export const caller = fp(async (app) => {
  app.decorateRequest('caller');
  app.addHook<{ Querystring: { priority?: number } }>('preHandler', async (request, { raw: response }) => {
    const { lifecycle, config } = app.services;
    // Not `request.signal`, which fires on healthy requests too.
    const abort = new AbortController();
    const untrack = lifecycle.track(abort, request.routeOptions.config.longPoll ?? false);
    const onClose = (): void => {
      if (!response.writableFinished)
        abort.abort(new PlonkdError('cancelled', 'client-left', 'The client disconnected.'));
      untrack();
    };
    if (response.closed) onClose();
    else response.once('close', onClose);

    request.caller = {
      tenant: request.tenant,
      requestId: request.id,
      signal: abort.signal,
      waitMs: config.limits.deviceWaitMs,
      priority: request.query.priority,
    };
  });
});
