// Lays equations out on rows of the main gate:
//   q_a·a + q_b·b + q_c·c + q_d·d + q_ab·a·b + q_ac·a·c + q_const + q_dnext·d′ = 0, where d′ is the next row's d.
// An equation too long for one row hands its running sum down through d′, so each further row takes three more terms.
import { PlonkdError } from '../util/errors.js';
import { MAX_LOG_N } from '../formats/plka/limits.js';
import { MINUS_ONE, ONE, ZERO, type Coefficient } from './coefficients.js';
import type { Equation } from './equation.js';
import { Words } from './words.js';

// The wire columns, and the coefficient columns in the order of the file.
const [A, B, C, D, AB, AC, CONSTANT, D_NEXT] = [0, 1, 2, 3, 4, 5, 6, 7];
/** No copy constraint holds a cell of the dummy variable, so every coefficient that touches one must be 0. */
const DUMMY = 0;
const MAX_ROWS = 2 ** MAX_LOG_N - 1;

export class Rows {
  readonly wires = Array.from({ length: 4 }, () => new Words());
  readonly coefficients = Array.from({ length: 8 }, () => new Words());
  /** Each added variable is a sum of terms coefficient·x·y: where its terms end, and the terms as triples. */
  readonly derivedEnds = new Words();
  readonly derivedTerms = new Words();

  // The open row. The row before may already have chosen its d.
  readonly #cells = new Uint32Array(4);
  readonly #q = new Uint32Array(8);

  /** Added variables are numbered from `firstAdded`. */
  constructor(private readonly firstAdded: number) {}

  get count(): number {
    return this.wires[A].length;
  }

  publicInput(variable: number): void {
    this.#place(variable, MINUS_ONE);
    this.#close();
  }

  /** Adds rows that hold exactly when the equation does, and empties it. Only the last of them can fail. */
  assert(equation: Equation): void {
    const rest = this.#layOut(equation);
    if (rest.length > 0) {
      // One term too many goes in d′. That costs the next row a cell, which at worst costs the row saved here.
      this.#q[D_NEXT] = rest[1];
      this.#close(rest[0]);
    } else if (this.#cells[A] !== DUMMY || this.#q[D] !== ZERO || this.#q[CONSTANT] !== ZERO) {
      // Otherwise the equation was 0 = 0, which needs no row.
      this.#close();
    }
  }

  /** Adds a variable that rows fix to the value of the equation's left side, and empties the equation. */
  define(equation: Equation): number {
    const rest = this.#layOut(equation);
    if (rest.length > 0) {
      this.#carry();
      this.#place(rest[0], rest[1]);
    }
    const variable = this.#deriveSum();
    if (this.#place(variable, MINUS_ONE)) {
      this.#close();
    } else {
      this.#q[D_NEXT] = MINUS_ONE;
      this.#close(variable);
    }
    return variable;
  }

  /** Gives the last row the d′ that it may be waiting for. */
  finish(): void {
    if (this.#cells[D] !== DUMMY) this.#close();
  }

  /** Fills rows and leaves the last open. Returns what did not fit: nothing, or one variable and its coefficient. */
  #layOut(equation: Equation): number[] {
    const { pivot, products, linear } = equation;
    const cells = this.#cells;
    const q = this.#q;
    q[CONSTANT] = equation.constant;
    q[D] = linear.take(cells[D]);

    // A linear term rides for free in the cell that a product needs anyway.
    const factors: number[] = [];
    let pivotCoefficient = products.variables.length > 0 ? linear.take(pivot) : ZERO;
    for (const variable of products.variables) factors.push(variable, products.take(variable), linear.take(variable));
    const loose: number[] = [];
    for (const variable of linear.variables) {
      const coefficient = linear.take(variable);
      if (coefficient !== ZERO) loose.push(variable, coefficient);
    }
    equation.reset();

    for (let f = 0, l = 0; ; this.#carry()) {
      if (f < factors.length) {
        this.#place(pivot, pivotCoefficient);
        pivotCoefficient = ZERO;
      }
      for (let product = AB; product <= AC && f < factors.length; product++, f += 3) {
        this.#place(factors[f], factors[f + 2]);
        q[product] = factors[f + 1];
      }
      while (l < loose.length && this.#place(loose[l], loose[l + 1])) l += 2;
      if (f === factors.length && loose.length - l <= 2) return loose.slice(l);
    }
  }

  /** Puts a term in the first free cell of the open row, if there is one. */
  #place(variable: number, coefficient: Coefficient): boolean {
    for (let column = A; column <= D; column++) {
      if (this.#cells[column] !== DUMMY) continue;
      this.#cells[column] = variable;
      this.#q[column] = coefficient;
      return true;
    }
    return false;
  }

  /** Ends the open row with "… − d′ = 0", and starts the next with that sum. */
  #carry(): void {
    const sum = this.#deriveSum();
    this.#q[D_NEXT] = MINUS_ONE;
    this.#close(sum);
    this.#q[D] = ONE;
  }

  /** A new variable whose value is the sum of the open row's terms so far. */
  #deriveSum(): number {
    const cells = this.#cells;
    const q = this.#q;
    for (let column = A; column <= D; column++) this.#deriveTerm(q[column], cells[column], 0);
    this.#deriveTerm(q[AB], cells[A], cells[B]);
    this.#deriveTerm(q[AC], cells[A], cells[C]);
    this.#deriveTerm(q[CONSTANT], 0, 0);
    this.derivedEnds.push(this.derivedTerms.length / 3);
    return this.firstAdded + this.derivedEnds.length - 1;
  }

  #deriveTerm(coefficient: Coefficient, x: number, y: number): void {
    if (coefficient === ZERO) return;
    this.derivedTerms.push(coefficient);
    this.derivedTerms.push(x);
    this.derivedTerms.push(y);
  }

  #close(nextD = DUMMY): void {
    if (this.count === MAX_ROWS) {
      const message = `The circuit needs more than ${MAX_ROWS} rows, the most that BN254 allows. Split it in parts.`;
      throw new PlonkdError('unprocessable', 'circuit-too-large', message);
    }
    for (let column = A; column <= D; column++) {
      this.wires[column].push(this.#cells[column]);
      this.#cells[column] = DUMMY;
    }
    for (let column = A; column <= D_NEXT; column++) {
      this.coefficients[column].push(this.#q[column]);
      this.#q[column] = ZERO;
    }
    this.#cells[D] = nextD;
  }
}
