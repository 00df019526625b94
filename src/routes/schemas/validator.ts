import ajvCompiler from '@fastify/ajv-compiler';
import type { FastifySchemaValidationError } from 'fastify';

interface Validator {
  (data: unknown): boolean;
  errors?: FastifySchemaValidationError[] | null;
}
interface Schema {
  readonly properties?: Record<string, unknown>;
  readonly required?: readonly string[];
}
type Compile = (route: { schema: Schema; httpPart?: string }) => Validator;
type Build = (sharedSchemas: unknown, options: unknown) => Compile;

const build = ajvCompiler() as unknown as Build;

/** Node.js gives the names of headers in lower case, and Fastify allows for that only with its default validator. */
const lowerCased = ({ properties = {}, required = [], ...rest }: Schema): Schema => ({
  ...rest,
  required: required.map((name) => name.toLowerCase()),
  properties: Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name.toLowerCase(), schema])),
});

/** Fastify's own validator, but compiled at a route's first request, which keeps a cold start short. */
export function buildValidator(sharedSchemas: unknown, options: unknown): Compile {
  const compile: Compile = ({ schema, httpPart }) =>
    build(sharedSchemas, options)({ schema: httpPart === 'headers' ? lowerCased(schema) : schema });
  return (route) => {
    let compiled: Validator | undefined;
    const validate: Validator = (data) => {
      const valid = (compiled ??= compile(route))(data);
      validate.errors = compiled.errors;
      return valid;
    };
    return validate;
  };
}
