import fp from 'fastify-plugin';
import { SHARED_SCHEMAS } from '../schemas/index.js';

/** Lets routes refer to the shared schemas by `$id`. */
export const schemas = fp(async (app) => {
  for (const schema of SHARED_SCHEMAS) app.addSchema(schema);
});
