// A synthetic circom circuit of any size, with its witness. It repeats the shapes of circomlib's SHA-256, Poseidon and
// EdDSA: bits and their long sums, full-size coefficients, and products of short linear combinations.
import { createHash } from 'node:crypto';
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { writeLE } from '#dist/bn254/bytes.js';
import { R, reduce } from '#dist/bn254/fr.js';

/** Coefficients may be negative. */
type Combination = readonly (readonly [wire: number, coefficient: bigint])[];

const ONE = 0;
const OUTPUT = 1;
const INPUT = 2;
/** More than one round of all three gadgets adds. */
const ROUND_CONSTRAINTS = 400;

const constant = (label: string): bigint => BigInt(`0x${createHash('sha256').update(label).digest('hex')}`) % R;
const ROUND_CONSTANTS = Array.from({ length: 3 * 65 }, (_, i) => constant(`round ${i}`));
const MIX = [0, 1, 2].map((i) => [0, 1, 2].map((j) => constant(`mix ${i} ${j}`)));

const only = (wire: number): Combination => [[wire, 1n]];
const weighted = (wires: readonly number[], weights: readonly bigint[]): Combination =>
  wires.map((wire, i) => [wire, weights[i]]);
const binary = (bits: readonly number[], sign = 1n): Combination => bits.map((bit, i) => [bit, sign << BigInt(i)]);

/** Writes one of iden3's files, whose large section comes first and gets its length at the end. */
class ContainerWriter {
  readonly #file: number;
  readonly #buffer = Buffer.alloc(2 ** 20);
  #used = 0;
  #flushed = 0;

  constructor(path: string, magic: string, version: number) {
    this.#file = openSync(path, 'w');
    for (const word of [Buffer.from(magic).readUInt32LE(), version, 2, 2, 0, 0]) this.word(word);
  }

  word(value: number): void {
    this.#buffer.writeUInt32LE(value, this.#reserve(4));
  }

  scalar(value: bigint): void {
    writeLE(value, this.#buffer, this.#reserve(32));
  }

  /** Adds the header section: the field, then `words`. */
  close(words: readonly number[]): void {
    const length = Buffer.alloc(8);
    length.writeBigUInt64LE(BigInt(this.#flushed + this.#used - 24));
    for (const word of [1, 36 + 4 * words.length, 0, 32]) this.word(word);
    this.scalar(R);
    for (const word of words) this.word(word);
    this.#flush();
    writeSync(this.#file, length, 0, 8, 16);
    closeSync(this.#file);
  }

  #reserve(bytes: number): number {
    if (this.#used + bytes > this.#buffer.length) this.#flush();
    return (this.#used += bytes) - bytes;
  }

  #flush(): void {
    writeFileSync(this.#file, this.#buffer.subarray(0, this.#used));
    this.#flushed += this.#used;
    this.#used = 0;
  }
}

class Circuit {
  readonly values = [1n, 0n, constant('input')];
  constraints = 0;

  constructor(private readonly file: ContainerWriter) {}

  wire(value: bigint): number {
    return this.values.push(value) - 1;
  }

  valueOf(terms: Combination): bigint {
    return reduce(terms.reduce((sum, [wire, coefficient]) => sum + coefficient * this.values[wire], 0n));
  }

  constrain(a: Combination, b: Combination, c: Combination): void {
    for (const terms of [a, b, c]) {
      this.file.word(terms.length);
      for (const [wire, coefficient] of terms) {
        this.file.word(wire);
        this.file.scalar(coefficient < 0n ? R + coefficient : coefficient);
      }
    }
    this.constraints++;
  }

  /** circom's `out <== a * b + c`. */
  assign(a: Combination, b: Combination, c: Combination = []): number {
    const out = this.wire(reduce(this.valueOf(a) * this.valueOf(b) + this.valueOf(c)));
    this.constrain(a, b, [[out, 1n], ...c.map(([wire, coefficient]) => [wire, -coefficient] as const)]);
    return out;
  }

  bits(sum: Combination, count: number): number[] {
    const value = this.valueOf(sum);
    const bits = Array.from({ length: count }, (_, i) => this.wire((value >> BigInt(i)) & 1n));
    for (const bit of bits) this.constrain(weighted([ONE, bit], [-1n, 1n]), only(bit), []);
    this.constrain([], [], [...sum, ...binary(bits, -1n)]);
    return bits;
  }
}

/** A step like SHA-256's: a XOR of three rotations, a choice, and a sum of four 32-bit words. */
function hashStep(circuit: Circuit, [e, f, g]: number[][]): number[][] {
  const xor = e.map((_, i) => {
    const [a, b, c] = [6, 11, 25].map((by) => e[(i + by) % 32]);
    const mid = circuit.assign(only(b), only(c));
    return circuit.assign(
      only(a),
      weighted([ONE, b, c, mid], [1n, -2n, -2n, 4n]),
      weighted([b, c, mid], [1n, 1n, -2n]),
    );
  });
  const choice = e.map((bit, i) => circuit.assign(only(bit), weighted([f[i], g[i]], [1n, -1n]), only(g[i])));
  const sum = circuit.bits([[ONE, 0x428a2f98n], ...[xor, choice, f, g].flatMap((word) => binary(word))], 35);
  return [sum.slice(0, 32), e, f];
}

/** A full round of Poseidon of width 3. */
function spongeRound(circuit: Circuit, state: number[], round: number): number[] {
  const fifths = state.map((wire, i) => {
    const x = circuit.assign([], [], weighted([ONE, wire], [ROUND_CONSTANTS[3 * (round % 65) + i], 1n]));
    const square = circuit.assign(only(x), only(x));
    return circuit.assign(only(circuit.assign(only(square), only(square))), only(x));
  });
  return MIX.map((row) => circuit.assign([], [], weighted(fifths, row)));
}

/** The products of an addition on a Montgomery curve, and the multiplexer that follows it. */
function curveStep(circuit: Circuit, [x1, y1, x2]: number[], bit: number): number[] {
  const slope = circuit.assign(only(x1), only(y1));
  const x3 = circuit.assign(only(slope), only(slope), weighted([ONE, x1, x2], [-168698n, -1n, -1n]));
  const y3 = circuit.assign(weighted([x1, x3], [1n, -1n]), only(slope), [[y1, -1n]]);
  return [circuit.assign(weighted([x3, x2], [1n, -1n]), only(bit), only(x2)), y3, x3];
}

/** Writes a circuit of exactly `constraints` constraints, with one output and one public input. */
export function writeSyntheticCircuit(constraints: number, paths: { r1cs: string; wtns: string }): void {
  if (!Number.isInteger(constraints) || constraints < ROUND_CONSTRAINTS) {
    throw new RangeError(`Expected ${ROUND_CONSTRAINTS} constraints or more, got ${constraints}`);
  }
  const r1cs = new ContainerWriter(paths.r1cs, 'r1cs', 1);
  const circuit = new Circuit(r1cs);
  const seed = circuit.bits(only(INPUT), 254);
  let words = [0, 32, 64].map((at) => seed.slice(at, at + 32));
  let state = [INPUT, seed[0], seed[1]];
  for (let round = 0; circuit.constraints + ROUND_CONSTRAINTS < constraints; round += 4) {
    words = hashStep(circuit, words);
    for (let i = 0; i < 4; i++) state = spongeRound(circuit, state, round + i);
    for (const bit of words[0].slice(0, 16)) state = curveStep(circuit, state, bit);
  }
  let last = state[0];
  while (circuit.constraints < constraints - 1) last = circuit.assign(only(last), only(last));
  circuit.values[OUTPUT] = circuit.values[last];
  circuit.constrain([], [], weighted([last, OUTPUT], [1n, -1n]));

  const wires = circuit.values.length;
  // Outputs, public inputs, private inputs, a u64 of labels, constraints.
  r1cs.close([wires, 1, 1, 0, wires, 0, circuit.constraints]);
  const wtns = new ContainerWriter(paths.wtns, 'wtns', 2);
  for (const value of circuit.values) wtns.scalar(value);
  wtns.close([wires]);
}
