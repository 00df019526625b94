// Writes circom's files from plain values. A combination is a list of [wire, coefficient]; a constraint is [A, B, C].
import { seeded } from './seeded.js';

export const R = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
export const mod = (x) => ((x % R) + R) % R;

export const littleEndian = (value, bytes) =>
  Buffer.from(
    BigInt(value)
      .toString(16)
      .padStart(2 * bytes, '0'),
    'hex',
  ).reverse();
export const u32 = (value) => littleEndian(value, 4);

/** `sections` is a list of [type, payload]. */
export function container(magic, version, sections) {
  const parts = sections.flatMap(([type, payload]) => [u32(type), littleEndian(payload.length, 8), payload]);
  return Buffer.concat([Buffer.from(magic), u32(version), u32(sections.length), ...parts]);
}

/** In circom's order: constraints, header, labels. */
export function r1csSections({ wires, outputs = 0, publicInputs = 0, constraints, prime = R, bytes = 32 }) {
  const terms = (list) => [u32(list.length), ...list.flatMap(([wire, q]) => [u32(wire), littleEndian(q, bytes)])];
  const counts = [u32(wires), u32(outputs), u32(publicInputs), u32(0), littleEndian(wires, 8), u32(constraints.length)];
  return [
    [2, Buffer.concat(constraints.flat().flatMap(terms))],
    [1, Buffer.concat([u32(bytes), littleEndian(prime, bytes), ...counts])],
    [3, Buffer.alloc(8 * wires)],
  ];
}

export const wtnsSections = (values, { prime = R, bytes = 32 } = {}) => [
  [1, Buffer.concat([u32(bytes), littleEndian(prime, bytes), u32(values.length)])],
  [2, Buffer.concat(values.map((value) => littleEndian(value, bytes)))],
];

export const r1csFile = (system) => container('r1cs', 1, r1csSections(system));
export const wtnsFile = (values, field) => container('wtns', 2, wtnsSections(values, field));
export const jsonFile = (values) => Buffer.from(JSON.stringify(values.map(String), null, 1));

/** A buffer as the `RandomAccess` that the parsers take. */
export const inMemory = (bytes) => ({
  size: bytes.length,
  async read(position, target) {
    if (position + target.length > bytes.length) throw new RangeError('read past the end');
    target.set(bytes.subarray(position, position + target.length));
  },
});

export const evaluate = (terms, values) => mod(terms.reduce((sum, [wire, q]) => sum + q * values[wire], 0n));

export const failingConstraints = (constraints, values) =>
  constraints.flatMap(([a, b, c], i) =>
    mod(evaluate(a, values) * evaluate(b, values)) === evaluate(c, values) ? [] : [i],
  );

export function seededRandom(seed) {
  const random = seeded(seed);
  const shuffle = (items) =>
    items
      .map((item) => [random.below(2 ** 30), item])
      .sort((x, y) => x[0] - y[0])
      .map(([, item]) => item);
  return { ...random, scalar: () => random.bigint(R), shuffle };
}

/** out = (x + y + k)·s, where s is a sum of the eight bits. `badWtns` fails constraint 5 alone: bit 5 is 2. */
export function smallCircom(k = 3n) {
  const bits = [5, 6, 7, 8, 9, 10, 11, 12];
  const [out, x, y, s] = [1, 2, 3, 4];
  const one = (wire) => [[wire, 1n]];
  const constraints = [
    ...bits.map((bit) => [[...one(bit), [0, R - 1n]], one(bit), []]),
    [[], [], [...bits.map((bit, i) => [bit, 1n << BigInt(i)]), [s, R - 1n]]],
    [[...one(x), ...one(y), [0, k]], one(s), one(out)],
  ];
  const solve = (digits) => {
    const sum = digits.reduce((total, digit, i) => total + (digit << BigInt(i)), 0n);
    return [1n, (7n + 11n + k) * sum, 7n, 11n, sum, ...digits];
  };
  const values = solve([1n, 0n, 1n, 1n, 0n, 1n, 0n, 1n]);
  return {
    r1cs: r1csFile({ wires: values.length, outputs: 1, publicInputs: 1, constraints }),
    wtns: wtnsFile(values),
    json: jsonFile(values),
    badWtns: wtnsFile(solve([1n, 0n, 1n, 1n, 0n, 2n, 0n, 1n])),
    values,
    publicValues: values.slice(1, 3),
  };
}

/**
 * A small system and a witness that satisfies it, with all that a compiler could trip on: empty and constant factors,
 * long sums, a wire twice in a sum, terms that cancel, and sums that come back scaled, shifted or slightly changed.
 */
export function randomSystem(random) {
  const wires = 2 + random.below(random.pick([4, 12, 40, 80]));
  const values = Array.from({ length: wires }, (_, i) => (i ? random.pick([0n, 1n, 2n, random.scalar()]) : 1n));
  const coefficient = () => random.pick([1n, 1n, R - 1n, R - 1n, 2n, 0n, random.scalar()]);
  const earlier = [[]];
  const combination = () => {
    const term = () => [random.below(wires), coefficient()];
    const multiple = (scale) => random.pick(earlier).map(([wire, q]) => [wire, mod(q * scale)]);
    const make = random.pick([
      () => Array.from({ length: random.pick([0, 1, 1, 1, 2, 2, 3, 4]) }, term),
      () => Array.from({ length: random.pick([1, 2, 3, 5, 6, 7, 8, 25]) }, term),
      () => Array.from({ length: random.below(6) }, term),
      () => random.shuffle([...multiple(coefficient()), [0, coefficient()]]),
      () => random.pick([[[0, coefficient()]], [...multiple(1n), term()]]),
    ]);
    earlier.push(make());
    return earlier.at(-1);
  };
  const constraints = Array.from({ length: random.below(25) }, () => {
    // A lone wire of the last sum may be the one that the row before has already put in d.
    const lone = () => [[Math.max(0, ...earlier.at(-1).map(([wire]) => wire)), 1n]];
    const [a, b, c] = random.below(5) ? [combination(), combination(), combination()] : [[], [], lone()];
    return [a, b, [...c, [0, mod(evaluate(a, values) * evaluate(b, values) - evaluate(c, values))]]];
  });
  const outputs = random.below(Math.min(3, wires));
  return { system: { wires, outputs, publicInputs: random.below(Math.min(3, wires - outputs)), constraints }, values };
}
