import t from 'tap';
import { Type as TypeBox } from 'typebox';
import { Type } from '../../dist/routes/schemas/typebox.js';

t.test('the schema builders give what those of TypeBox give', async (t) => {
  const build = (T) => {
    const name = T.String({ minLength: 1 });
    return T.Object(
      {
        name,
        alias: T.Optional(name),
        scores: T.Immutable(T.Array(T.Number({ maximum: 1 }), { maxItems: 3 })),
        counts: T.Optional(T.Immutable(T.Array(T.Integer()))),
        flags: T.Immutable(T.Optional(T.Object({ on: T.Optional(T.Boolean()) }))),
        other: T.Unsafe({ $ref: 'Other' }),
      },
      { $id: 'Sample' },
    );
  };
  const optional = (T) => Object.values(build(T).properties).map((schema) => T.IsOptional(schema));
  t.equal(JSON.stringify(build(Type)), JSON.stringify(build(TypeBox)));
  t.strictSame(optional(Type), optional(TypeBox));
});
