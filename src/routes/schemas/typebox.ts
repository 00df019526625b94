// TypeBox's types, without its code: that is 300 modules, and a fifth of a server's start-up, for plain JSON Schemas.
import type { Static, TSchema, TSchemaOptions, TUnsafe, Type as TypeBox } from 'typebox';

export type { Static } from 'typebox';

const optionals = new WeakSet<object>();
const ofType = (type: string) => (options?: object) => ({ type, ...options });

const builders = {
  Boolean: ofType('boolean'),
  Integer: ofType('integer'),
  Number: ofType('number'),
  String: ofType('string'),
  Array: (items: object, options?: object) => ({ type: 'array', items, ...options }),
  Object(properties: Record<string, object>, options?: object) {
    const required = Object.keys(properties).filter((name) => !optionals.has(properties[name]));
    return { type: 'object', ...(required.length > 0 && { required }), properties, ...options };
  },
  Optional(schema: object) {
    const copy = { ...schema };
    optionals.add(copy);
    return copy;
  },
  IsOptional: (schema: object) => optionals.has(schema),
  // These two change only the static type.
  Immutable: (schema: object) => schema,
  Unsafe: (schema: object) => schema,
};

export const Type = builders as unknown as Pick<typeof TypeBox, keyof typeof builders>;

/** A reference to a schema by its `$id`, with that schema's static type. */
export function Ref<T extends TSchema>(schema: T): TUnsafe<Static<T>> {
  return Type.Unsafe<Static<T>>({ $ref: (schema as { $id?: string }).$id });
}

/** With its `type` stated, which the SDK generators need. */
export function StringEnum<const T extends string>(values: readonly T[], options?: TSchemaOptions): TUnsafe<T> {
  return Type.Unsafe<T>({ type: 'string', enum: values, ...options });
}
