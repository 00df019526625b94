// The benchmark circuit: half main gates, a quarter Rescue gates and a quarter lookups in an 8-bit XOR table.
import { R, reduce } from '#dist/bn254/fr.js';
import { MAIN_GATE_ON, RESCUE_GATE_ON, SCALAR_BYTES } from '#dist/formats/plka/layout.js';
import { encodeScalars, fileHeader, sectionHeader, writeCircuit } from '#dist/formats/plka/writer.js';

const XOR_TABLE_ID = 0x5a29025dcb058c1c389325bf0125dff8c549517bfcd08ff5a8d91354n;
const [VARIABLES_PER_STEP, ROWS_PER_STEP, STEPS_PER_CHUNK] = [7, 4, 1 << 14];
const [Q_A, Q_B, Q_C, Q_D, Q_AB, Q_AC, Q_CONST, Q_DNEXT] = [0, 1, 2, 3, 4, 5, 6, 7];

/** The XOR table and its lookups need this many rows. */
export const LEAST_LOG_N = 18;

const stepsOf = (logN: number): number => 15 * 2 ** (logN - 6);

export function benchmarkCircuit(logN: number): Generator<Uint8Array> {
  const steps = stepsOf(logN);
  const rows = 2 + ROWS_PER_STEP * steps;
  const columns = (count: number): Uint32Array[] => Array.from({ length: count }, () => new Uint32Array(rows));
  const [q, wires, gates, lookups] = [columns(8), columns(4), new Uint8Array(rows), new Uint16Array(rows)];

  // Coefficients are numbered by first use, column by column.
  const coefficients = [0, -1, 1, 3, 256, 5, -7];
  for (let constant = 2; constant <= 64; constant++) if (!coefficients.includes(constant)) coefficients.push(constant);
  const indexes = new Map(coefficients.map((value, index) => [value, index]));
  const set = (column: number, row: number, value: number): void => void (q[column][row] = indexes.get(value)!);
  const place = (row: number, gate: number, a: number, b: number, c: number, d: number): void => {
    [gates[row], wires[0][row], wires[1][row], wires[2][row], wires[3][row]] = [gate, a, b, c, d];
  };

  let [x, y, u] = [1, 2, 3];
  place(0, MAIN_GATE_ON, x, 0, 0, 0);
  set(Q_A, 0, -1);
  place(1, MAIN_GATE_ON, y, 0, 0, 0);
  set(Q_A, 1, 1);
  set(Q_CONST, 1, -7);
  for (let j = 0, row = 2, square = 4; j < steps; j++, row += ROWS_PER_STEP, square += VARIABLES_PER_STEP) {
    const [fourth, p, v, w, t, next] = [square + 1, square + 2, square + 3, square + 4, square + 5, square + 6];
    place(row, RESCUE_GATE_ON, x, square, fourth, p);
    place(row + 1, 0, u, v, w, 0);
    lookups[row + 1] = 1;
    place(row + 2, MAIN_GATE_ON, p, y, w, v);
    set(Q_C, row + 2, 1);
    set(Q_D, row + 2, 256);
    set(Q_AB, row + 2, 1);
    set(Q_CONST, row + 2, (j % 64) + 1);
    set(Q_DNEXT, row + 2, -1);
    place(row + 3, MAIN_GATE_ON, x, next, y, t);
    set(Q_A, row + 3, 3);
    set(Q_B, row + 3, -1);
    set(Q_D, row + 3, 5);
    set(Q_AC, row + 3, 1);
    [x, y, u] = [next, t, w];
  }

  return writeCircuit({
    header: {
      logN,
      rows,
      inputs: 1,
      auxVariables: 2 + VARIABLES_PER_STEP * steps,
      mainGate: 'selector-optimized',
      rescue: true,
    },
    coefficients: encodeScalars(coefficients.map((value) => reduce(BigInt(value)))),
    coefficientIndexes: q,
    wires,
    gates,
    lookups: { column: lookups, tables: [{ id: XOR_TABLE_ID, rows: xorTable() }] },
  });
}

function xorTable(): Uint8Array {
  const bytes = new Uint8Array(3 * SCALAR_BYTES * 256 * 256);
  for (let row = 0; row < 256 * 256; row++) {
    [row >> 8, row & 255, (row >> 8) ^ (row & 255)].forEach(
      (value, j) => (bytes[(3 * row + j) * SCALAR_BYTES] = value),
    );
  }
  return bytes;
}

export function* benchmarkWitness(logN: number, seed: bigint): Generator<Uint8Array> {
  const steps = stepsOf(logN);
  let [x, y, u] = [seed, 7n, 1n];
  yield fileHeader(1);
  yield sectionHeader('VALS', (3 + VARIABLES_PER_STEP * steps) * SCALAR_BYTES);
  yield encodeScalars([x, y, u]);
  for (let first = 0; first < steps; first += STEPS_PER_CHUNK) {
    const count = Math.min(STEPS_PER_CHUNK, steps - first);
    const words = new BigUint64Array(4 * VARIABLES_PER_STEP * count);
    let at = 0;
    const write = (value: bigint): bigint => {
      words[at] = value;
      if (value > 255n) [words[at + 1], words[at + 2], words[at + 3]] = [value >> 64n, value >> 128n, value >> 192n];
      at += 4;
      return value;
    };
    for (let j = first; j < first + count; j++) {
      const square = write((x * x) % R);
      const fourth = write((square * square) % R);
      const p = write((fourth * x) % R);
      const v = write(p & 255n);
      u = write(u ^ v);
      const t = write((p * y + (u + 256n * v + BigInt((j % 64) + 1))) % R);
      x = write((x * (y + 3n) + 5n * t) % R);
      y = t;
    }
    yield new Uint8Array(words.buffer);
  }
}
