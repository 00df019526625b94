// Fastify checks requests and writes answers by the very schemas that the OpenAPI document lists.
import compileSerializer from 'fast-json-stringify';
import type { FastifySchema } from 'fastify';
import { SCHEMAS } from './schemas.js';
import type { Operation, Parameter } from './types.js';

const JSON_TYPE = 'application/json';

function parametersIn(place: Parameter['in'], { parameters = [] }: Operation): object | undefined {
  const entries = parameters.filter((p) => p.in === place).map((p) => [p.name.toLowerCase(), p.schema] as const);
  return entries.length > 0 ? { type: 'object', properties: Object.fromEntries(entries) } : undefined;
}

/** Bytes, text and streams go out as they are, so only JSON has a serializer. */
function jsonAnswers({ responses }: Operation): object {
  const answers = Object.entries(responses).flatMap(([status, { content }]) => {
    const schema = content?.[JSON_TYPE]?.schema;
    // Its references point into `components`, as they do in the document.
    return schema ? [[status, { ...schema, components: { schemas: SCHEMAS } }] as const] : [];
  });
  return Object.fromEntries(answers);
}

export function fastifySchemaOf(operation: Operation): FastifySchema {
  const [querystring, headers] = [parametersIn('query', operation), parametersIn('header', operation)];
  return { ...(querystring && { querystring }), ...(headers && { headers }), response: jsonAnswers(operation) };
}

/** Fastify's own serializer, but compiled at a route's first answer: compiling them all would slow a cold start. */
export function lazySerializer({ schema }: { schema: object }): (body: unknown) => string {
  let serialize: ((body: unknown) => string) | undefined;
  return (body) => (serialize ??= compileSerializer(schema))(body);
}
