import compileSerializer, { type Options, type Schema } from 'fast-json-stringify';
import fp from 'fastify-plugin';
import { SHARED_SCHEMAS } from '../schemas/index.js';

/** Adds the shared schemas. Each serializer is compiled at its first use: compiling all would slow a cold start. */
export const schemas = fp(async (app) => {
  for (const schema of SHARED_SCHEMAS) app.addSchema(schema);
  const options = { schema: app.getSchemas() } as Options;
  app.setSerializerCompiler<Schema>(({ schema }) => {
    let serialize: ((body: unknown) => string) | undefined;
    return (body) => (serialize ??= compileSerializer(schema, options))(body);
  });
});
