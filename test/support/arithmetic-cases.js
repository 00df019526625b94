// Each case runs one operation on `n` elements, and says what plain bigint code gives for it.
import { writeBE, writeLE } from '../../dist/bn254/bytes.js';
import { G1_GENERATOR, g1Combine, Q } from '../../dist/bn254/curve.js';
import { add, inv, mul, neg, pow, R, rootOfUnity } from '../../dist/bn254/fr.js';
import { encodeScalars } from '../../dist/formats/plka/writer.js';
import * as ops from '../../dist/poly/kernels.js';
import * as curve from '../../dist/msm/msm.js';
import { interpolateRows, makeNttTables, ntt, nttTableBytes } from '../../dist/poly/ntt.js';

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const sum = (values) => values.reduce(add, 0n);
export const reversed = (i, n) => range(Math.log2(n)).reduce((r, bit) => 2 * r + ((i >> bit) & 1), 0);
const horner = (coefficients, point) => coefficients.reduceRight((value, c) => add(mul(value, point), c), 0n);
export const timesGenerator = (scalar) => g1Combine([[scalar, G1_GENERATOR]]);

/** The points logs[i]·G. Knowing the logarithms makes any sum of them one multiplication. */
export function pointsOf(kit, logs, copies = 1) {
  const points = kit.empty(copies * logs.length, 64);
  const scratch = kit.empty(curve.pointScratch(kit.library, logs.length));
  const table = kit.empty(curve.generatorTableBytes(kit.library), 1);
  curve.multiplyGenerator(points.range(0, logs.length), kit.column(logs), table, scratch);
  return { points, scratch };
}

const msmCase = (shapeOf, inputsOf) => (kit, n) => {
  const [shape, [scalars, logs]] = [shapeOf(Math.log2(n)), inputsOf(kit, n)];
  const { points, scratch } = pointsOf(kit, logs, shape.copies);
  curve.precomputeCopies(points, shape, scratch);
  const sums = kit.empty(curve.sumCount(shape), 128);
  curve.msm(
    sums,
    kit.column(scalars),
    points,
    shape,
    kit.empty(curve.msmScratchBytes(kit.library, logs.length, shape), 1),
  );
  return {
    actual: sums.read().then((bytes) => curve.finishMsm(kit.library, [bytes], shape)),
    expected: () => timesGenerator(sum(scalars.map((scalar, i) => mul(scalar, logs[i])))),
  };
};

export const MSM_SHAPES = {
  'one pass': (bits) => ({ windowBits: Math.max(2, bits - 3), copies: 1, setsPerPass: 128 }),
  'many passes': () => ({ windowBits: 5, copies: 3, setsPerPass: 4 }),
  precomputed: (bits) => ({ windowBits: bits + 3, copies: Math.ceil(255 / (bits + 3)), setsPerPass: 1 }),
};
const repeat = (n, value) => Array(n).fill(value);
export const MSM_INPUTS = {
  'random and edge values, some points at infinity': (kit, n) => [kit.scalars(n + 3), kit.scalars(n + 3)],
  'equal scalars and equal points': (kit, n) => [repeat(n, kit.scalar()), repeat(n, kit.scalar())],
  'opposite points': (kit, n) => [repeat(n, R - 1n), range(n).map((i) => (i % 2 ? 5n : neg(5n)))],
  'negative scalars, on both sides of where they count as small': (kit, n) => [
    range(n).map((i) => add(neg([0n, 2n ** 192n, 2n ** 224n][i % 3]), add(BigInt(kit.below(9)), neg(4n)))),
    kit.scalars(n),
  ],
  'a few points and their opposites, so that sums meet themselves and infinity': (kit, n) => [
    range(n).map(() => BigInt(1 + kit.below(3))),
    range(n).map(() => add(BigInt(kit.below(7)), neg(3n))),
  ],
  'zero scalars': (kit, n) => [repeat(n, 0n), kit.scalars(n)],
  'tiny, mostly zero scalars': (kit, n) => [
    range(n).map(() => BigInt(Math.max(0, kit.below(16) - 12))),
    kit.scalars(n),
  ],
};

export const msmCases = Object.fromEntries(
  Object.entries(MSM_SHAPES).flatMap(([shape, shapeOf]) =>
    Object.entries(MSM_INPUTS).map(([inputs, inputsOf]) => [`MSM, ${shape}: ${inputs}`, msmCase(shapeOf, inputsOf)]),
  ),
);

export const arithmeticCases = {
  'to Montgomery form'(kit, n) {
    const values = kit.scalars(n);
    const bytes = encodeScalars([...values, R, 2n ** 256n - 1n]);
    const [column, fault] = [kit.array(bytes, 32), kit.empty(1, 4).fill(0xff)];
    ops.toMontgomery(column, fault, 10);
    return {
      actual: Promise.all([kit.read(column.range(0, n)), ops.readWords(fault)]),
      expected: () => [[values], Uint32Array.of(n + 10)],
    };
  },

  powers(kit, n) {
    const [first, base, out] = [kit.scalar(), kit.scalar(), kit.empty(n + 1)];
    ops.powers(out, base, first);
    return { actual: kit.read(out), expected: () => [range(n + 1).map((i) => mul(first, pow(base, i)))] };
  },

  gather(kit, n) {
    const [source, old] = [kit.scalars(20), kit.scalars(n)];
    const indexes = range(n - 1).map(() => kit.below(30));
    const outs = [Uint8Array, Uint16Array, Uint32Array].map((Type, keep) => {
      const out = kit.column(old);
      ops.gather(out, kit.array(Type.from(indexes)), kit.column(source), 3, keep === 1);
      return out;
    });
    const expected = () =>
      [0, 1, 2].map((keep) => old.map((value, i) => source[indexes[i] - 3] ?? (keep === 1 ? value : 0n)));
    return { actual: kit.read(...outs), expected };
  },

  'bit reversal of every second row'(kit, n) {
    const [values, out] = [kit.scalars(2 * n), kit.empty(n)];
    for (const first of [0, n]) ops.reverseOrder(out, kit.column(values.slice(first, first + n)), first, 2, 1);
    return { actual: kit.read(out), expected: () => [range(n).map((i) => values[1 + 2 * reversed(i, n)])] };
  },

  'linear combination'(kit, n) {
    const weights = [1n, 0n, R - 1n, ...kit.scalars(4)];
    const values = weights.map(() => kit.scalars(n));
    const columns = values.map(kit.column);
    ops.combine(columns[2], columns, weights);
    return {
      actual: kit.read(columns[2]),
      expected: () => [range(n).map((i) => sum(weights.map((w, j) => mul(w, values[j][i]))))],
    };
  },

  mix(kit, n) {
    const [matrix, values] = [range(4).map(() => kit.scalars(4)), range(4).map(() => kit.scalars(n))];
    const columns = values.map(kit.column);
    ops.mix(columns, matrix);
    const expected = () => matrix.map((row) => range(n).map((i) => sum(row.map((w, j) => mul(w, values[j][i])))));
    return { actual: kit.read(...columns), expected };
  },

  'batch inversion and division'(kit, n) {
    const [values, numerators] = [kit.scalars(n + 5), kit.scalars(n + 5)];
    const [inverses, quotients] = [kit.column(values), kit.column(values)];
    ops.batchDivide(inverses, undefined, kit.scratch(n + 5));
    ops.batchDivide(quotients, kit.column(numerators), kit.scratch(n + 5));
    const expected = () => {
      const plain = values.map((value) => value && inv(value));
      return [plain, plain.map((inverse, i) => mul(inverse, numerators[i]))];
    };
    return { actual: kit.read(inverses, quotients), expected };
  },

  'prefix product'(kit, n) {
    const [values, start] = [kit.scalars(n + 5).map((value, i) => (i < n ? value || 3n : value)), kit.scalar()];
    const [column, carry] = [kit.column(values), kit.column([start])];
    ops.prefixProduct(column, carry, kit.scratch(n + 5));
    const expected = () => {
      const products = [start];
      for (const value of values) products.push(mul(products.at(-1), value));
      return [products.slice(0, -1), products.slice(-1)];
    };
    return { actual: kit.read(column, carry), expected };
  },

  'division by X − z'(kit, n) {
    const values = kit.scalars(n + 1);
    const points = [kit.scalar(), 0n, 1n];
    const buffers = points.flatMap((point) => {
      const [column, carry] = [kit.column(values.slice(0, n)), kit.column(values.slice(n))];
      ops.divide(column, point, carry, kit.scratch(n));
      return [column, carry];
    });
    const divide = (point) => {
      const running = [0n];
      for (const value of values.toReversed()) running.push(add(mul(running.at(-1), point), value));
      return [running.slice(1, -1).reverse(), running.slice(-1)];
    };
    return { actual: kit.read(...buffers), expected: () => points.flatMap(divide) };
  },

  evaluation(kit, n) {
    const [values, points] = [range(5).map(() => kit.scalars(n)), [kit.scalar(), 0n, R - 1n]];
    const [columns, outs] = [values.map(kit.column), points.map(() => kit.empty(5))];
    points.forEach((point, i) => ops.evaluate(outs[i], columns, point, kit.scratch(n, 2)));
    return {
      actual: kit.read(...outs),
      expected: () => points.map((point) => values.map((column) => horner(column, point))),
    };
  },

  'NTT and its inverse, plain and on a coset'(kit, n) {
    const [values, logSize, shifts] = [kit.scalars(n), Math.log2(n), [1n, kit.scalar()]];
    const outs = shifts.flatMap((shift) => {
      const [forward, back] = [kit.empty(n), kit.empty(n)];
      const tables = kit.empty(nttTableBytes(kit.library, logSize), 1);
      makeNttTables(tables, { logSize, shift, inverse: false });
      ntt(forward, kit.column(values), tables, false);
      makeNttTables(tables, { logSize, shift, inverse: true });
      ntt(back.copyFrom(forward), back, tables, true);
      return [forward, back];
    });
    // The values at x and −x follow from those of the even and the odd coefficients at x².
    const evaluateAll = (coefficients, shift, root) => {
      if (coefficients.length === 1) return coefficients;
      const half = (parity) =>
        evaluateAll(
          coefficients.filter((_, i) => i % 2 === parity),
          mul(shift, shift),
          mul(root, root),
        );
      const [even, odd] = [half(0), half(1)];
      return coefficients.map((_, i) => add(even[i % even.length], mul(mul(shift, pow(root, i)), odd[i % odd.length])));
    };
    const expected = () =>
      shifts.flatMap((shift) => {
        const natural = evaluateAll(values, shift, rootOfUnity(logSize));
        return [range(n).map((i) => natural[reversed(i, n)]), values];
      });
    return { actual: kit.read(...outs), expected };
  },

  'NTT from rows in natural order'(kit, n) {
    const [values, logSize] = [kit.scalars(n), Math.log2(n)];
    const [coefficients, back, rows] = [kit.empty(n), kit.empty(n), kit.empty(n)];
    const tables = kit.empty(nttTableBytes(kit.library, logSize), 1);
    makeNttTables(tables, { logSize, shift: 1n, inverse: true });
    interpolateRows(coefficients, kit.column(values), tables);
    makeNttTables(tables, { logSize, shift: 1n, inverse: false });
    ntt(back, coefficients, tables, false);
    ops.reverseOrder(rows, back);
    return { actual: kit.read(rows), expected: () => [values] };
  },

  'multiples of the generator, doubled and encoded'(kit, n) {
    const logs = [0n, 1n, R - 1n, ...kit.scalars(n)];
    const { points, scratch } = pointsOf(kit, logs, 2);
    curve.precomputeCopies(points, { windowBits: 17, copies: 2, setsPerPass: 1 }, scratch);
    const samples = [0, 1, 2, 3, logs.length - 1];
    const actual = Promise.all(
      [0, logs.length].flatMap((copy) => samples.map((i) => curve.readPoint(points, copy + i))),
    );
    return {
      actual,
      expected: () =>
        [1n, pow(2n, 8 * 17)].flatMap((factor) => samples.map((i) => timesGenerator(mul(factor, logs[i])))),
    };
  },

  'decoding and encoding of points'(kit) {
    const good = timesGenerator(kit.scalar());
    const decode = (second, montgomery) => {
      const bytes = new Uint8Array(128);
      const store = montgomery
        ? (value, at) => writeLE(((value << 256n) % Q) + (value >= Q ? Q : 0n), bytes, at)
        : (value, at) => writeBE(value, bytes, at);
      [good.x, good.y, second.x, second.y].forEach((value, i) => store(value, 32 * i));
      const [points, fault] = [kit.array(bytes, 64), kit.empty(1, 4).fill(0xff)];
      curve.decodePoints(points, montgomery, fault, 7);
      const first = curve.readPoint(points, 0);
      curve.encodePoints(points);
      return Promise.all([first, ops.readWords(fault), points.range(0, 1).read()]);
    };
    const seconds = [G1_GENERATOR, { x: 1n, y: 3n }, { x: 0n, y: 0n }, { x: 1n + Q, y: 2n }];
    const encoded = new Uint8Array(64);
    [good.x, good.y].forEach((value, i) => writeBE(value, encoded, 32 * i));
    return {
      actual: Promise.all([false, true].flatMap((montgomery) => seconds.map((second) => decode(second, montgomery)))),
      expected: () => range(8).map((i) => [good, Uint32Array.of(i % 4 ? 8 : ops.NO_FAULT), encoded]),
    };
  },
};
