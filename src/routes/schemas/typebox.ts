import { Type, type Static, type TSchema, type TSchemaOptions, type TUnsafe } from 'typebox';

export { Type, type Static };

/** A reference to a schema by its `$id`, with that schema's static type. */
export function Ref<T extends TSchema>(schema: T): TUnsafe<Static<T>> {
  return Type.Unsafe<Static<T>>({ $ref: (schema as { $id?: string }).$id });
}

/** An enum that states its `type`, which the SDK generators need. */
export function StringEnum<const T extends string>(values: readonly T[], options?: TSchemaOptions): TUnsafe<T> {
  return Type.Unsafe<T>({ type: 'string', enum: values, ...options });
}
