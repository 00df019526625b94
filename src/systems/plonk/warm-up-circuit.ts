import { CircuitBuilder } from '../../formats/plka/builder.js';

/** An assembly of 8 rows that reaches every kernel, so that the driver has loaded them all before the first request. */
export function warmUpAssembly(): Uint8Array {
  const builder = new CircuitBuilder();
  const [x, square, fourth] = [2, 4, 16].map((value) => builder.variable(value));
  const fifth = builder.input(32);
  builder.rescue({ a: x, b: square, c: fourth, d: fifth });
  builder.gate({ a: x, b: fourth, c: fifth }, { ab: 1, c: -1 });
  builder.lookup(builder.table(1, [[2, 4, 16]]), { a: x, b: square, c: fourth });
  return builder.assembly();
}
