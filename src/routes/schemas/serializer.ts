import build, { type Options, type Schema } from 'fast-json-stringify';

type Serializer = (body: unknown) => string;

/** Fastify's own serializer, but compiled at a route's first response, which keeps a cold start short. */
export function buildSerializer(sharedSchemas: unknown): (route: { schema?: unknown }) => Serializer {
  const options = { schema: sharedSchemas } as Options;
  return ({ schema }) => {
    let serialize: Serializer | undefined;
    return (body) => (serialize ??= build(schema as Schema, options))(body);
  };
}
