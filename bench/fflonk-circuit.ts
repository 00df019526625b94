// FFLONK's benchmark circuit: a chain of full gates, no two of which share a coefficient but q_c.
import { R } from '#dist/bn254/fr.js';
import { MAIN_GATE_ON, SCALAR_BYTES } from '#dist/formats/plka/layout.js';
import { encodeScalars, fileHeader, sectionHeader, writeCircuit } from '#dist/formats/plka/writer.js';

const ROWS_PER_CHUNK = 1 << 16;
const MINUS_ONE = 1;

export const LEAST_LOG_N = 4;

const rowsOf = (logN: number): number => 15 * 2 ** (logN - 4);

/** Row i has the wires (v_(i−1), v_⌊i/2⌋, v_i) and the coefficients (4i + 1, 4i + 2, −1, 4i + 3, 4i + 4). */
export function fflonkCircuit(logN: number): Generator<Uint8Array> {
  const rows = rowsOf(logN);
  const columns = (count: number): Uint32Array[] => Array.from({ length: count }, () => new Uint32Array(rows));
  const [[qA, qB, qC, qAB, qConst], [a, b, c]] = [columns(5), columns(3)];

  // Coefficients are numbered by first use, column by column.
  const coefficients = new Uint8Array((2 + 4 * (rows - 1)) * SCALAR_BYTES);
  coefficients.set(encodeScalars([0n, R - 1n]));
  const lowWords = new DataView(coefficients.buffer);
  let count = 2;
  [qA, qB, qAB, qConst].forEach((column, j) => {
    for (let i = 1; i < rows; i++) lowWords.setUint32((column[i] = count++) * SCALAR_BYTES, 4 * i + j + 1, true);
  });

  // v_i is variable i + 1, and v₀ the public input.
  [qA[0], a[0]] = [MINUS_ONE, 1];
  qC.fill(MINUS_ONE, 1);
  for (let i = 1; i < rows; i++) {
    a[i] = i;
    b[i] = (i >> 1) + 1;
    c[i] = i + 1;
  }

  return writeCircuit({
    header: { logN, rows, inputs: 1, auxVariables: rows - 1, mainGate: 'three-wire', rescue: false },
    coefficients,
    coefficientIndexes: [qA, qB, qC, qAB, qConst],
    wires: [a, b, c],
    gates: new Uint8Array(rows).fill(MAIN_GATE_ON),
  });
}

export function* fflonkWitness(logN: number, seed: bigint): Generator<Uint8Array> {
  const rows = rowsOf(logN);
  yield fileHeader(1);
  yield sectionHeader('VALS', rows * SCALAR_BYTES);
  // Only the first half is read again.
  const early = [seed];
  let value = seed;
  for (let first = 0; first < rows; first += ROWS_PER_CHUNK) {
    const end = Math.min(rows, first + ROWS_PER_CHUNK);
    const words = new BigUint64Array(4 * (end - first));
    for (let i = first, at = 0; i < end; i++) {
      if (i > 0) {
        const [b, q] = [early[i >> 1], BigInt(4 * i)];
        value = (value * (q + 1n + (q + 3n) * b) + (q + 2n) * b + q + 4n) % R;
        if (2 * i < rows) early.push(value);
      }
      words[at++] = value;
      words[at++] = value >> 64n;
      words[at++] = value >> 128n;
      words[at++] = value >> 192n;
    }
    yield new Uint8Array(words.buffer);
  }
}
