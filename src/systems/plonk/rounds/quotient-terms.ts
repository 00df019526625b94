// The parts of the quotient's numerator on one coset.
import { isProduct } from '../../../formats/plka/layout.js';
import { inGroups } from '../../../poly/polynomials.js';
import { sharesOf, type Column, type LazyColumn, type LiveColumn } from '../../../poly/workspace.js';
import { Scope } from '../../../util/scope.js';
import type { Polynomial } from '../../plonkish/rows/fixed-polynomials.js';
import { quotientCopy, quotientGates, quotientLookup } from '../kernels.js';
import { pointsOf, transientCosets } from './cosets.js';
import type { InputTerm } from './inputs.js';
import type { LookupChallenges, ProofState, WitnessPolynomials } from './state.js';

/** A term that lacks its column is left out. */
interface GateColumns {
  readonly main?: LazyColumn;
  readonly rescue?: LazyColumn;
  readonly inputs?: InputTerm;
  readonly q: readonly (LazyColumn | undefined)[];
}

export class CosetTerms implements Disposable {
  readonly #scope = new Scope();
  #wireValues: readonly Column[] | undefined;

  constructor(
    private readonly state: ProofState,
    private readonly witness: WitnessPolynomials,
    private readonly coset: number,
  ) {}

  /** Z·Π (w_j + β·k_j·X + γ) − Z′·Π (w_j + β·σ_j + γ) */
  writeCopy(sum: LiveColumn, challenges: { beta: bigint; gamma: bigint }): void {
    const { space, fixed } = this.state;
    using scope = new Scope();
    const columns = [...this.#wires(), ...fixed.permutations.map((sigma) => sigma.onCoset(this.coset)(scope))];
    const product = this.#valuesOf(scope, this.witness.copyProduct);
    columns.push(product, space.rotated(scope, product));
    const out = sum.write(scope);
    for (const shard of space.shards) {
      quotientCopy(out[shard.index], sharesOf(columns, shard), pointsOf(space, scope, shard, this.coset), challenges);
    }
  }

  /** S_main·main + S_rescue·sbox */
  writeGates(sum: LiveColumn, alpha: bigint, inputs: InputTerm | undefined): void {
    const { space, circuit, fixed } = this.state;
    using scope = new Scope();
    const onCoset = (polynomial?: Polynomial): LazyColumn | undefined => polynomial?.onCoset(this.coset);
    const [main, rescue] = [fixed.selectors?.main, fixed.selectors?.rescue].map(onCoset);
    const q = (j: number): LazyColumn | undefined => onCoset(fixed.gateCoefficients[j]);
    const { linearTerms } = this.witness;
    if (!linearTerms) return this.#sumGates(sum, { main, rescue, inputs, q: circuit.byTerm(q) }, alpha);

    const ofLinear = circuit.byTerm((j, term) => (isProduct(term) ? undefined : q(j)));
    const sumLinear = (out: LiveColumn): void => this.#sumGates(out, { inputs, q: ofLinear }, alpha);
    const linear = linearTerms.onCoset(scope, space.domain.cosets[this.coset], sumLinear);
    const rest = circuit.byTerm((j, term) => (isProduct(term) ? q(j) : term === 'constant' ? linear.read : undefined));
    this.#sumGates(sum, { main, rescue, q: rest }, alpha);
  }

  /** weight·(X − ω^(n−1))·(Y′·(δ + s + β̂·s′) − Y·(1 + β̂)(γ̂ + f)(δ + t + β̂·t′)) */
  addLookup(sum: LiveColumn, challenges: LookupChallenges, weight: bigint): void {
    const [{ space, fixed }, { lookup }] = [this.state, this.witness];
    if (!lookup || !fixed.lookup) return;
    using scope = new Scope();
    const ofCircuit = [fixed.lookup.selector, fixed.lookup.tableType].map((column) =>
      column.onCoset(this.coset)(scope),
    );
    const own = [lookup.table, lookup.sorted, lookup.product].map((column) => this.#valuesOf(scope, column));
    const columns = [
      ...this.#wires().slice(0, 3),
      ...ofCircuit,
      ...own,
      ...own.map((column) => space.rotated(scope, column)),
    ];
    const out = sum.write(scope);
    const constants = { ...challenges, weight, lastRoot: space.domain.lastRoot };
    for (const shard of space.shards) {
      quotientLookup(out[shard.index], sharesOf(columns, shard), pointsOf(space, scope, shard, this.coset), constants);
    }
  }

  [Symbol.dispose](): void {
    this.#scope[Symbol.dispose]();
  }

  /** The sum is linear in the q, so a narrow plan takes them a few at a time. */
  #sumGates(sum: LiveColumn, { main, rescue, inputs, q }: GateColumns, alpha: bigint): void {
    const { space } = this.state;
    using whole = new Scope();
    const wires = this.#wires();
    const always = [...wires, space.rotated(whole, wires[3]), main?.(whole)];
    const terms = [rescue, inputs?.polynomial.onCoset(this.coset), ...q];
    const present = terms.filter((term) => term !== undefined);
    for (const [pass, group] of inGroups(present, space.columnsPerPass).entries()) {
      using scope = new Scope();
      const chosen = terms.map((term) => (term && group.includes(term) ? term(scope) : undefined));
      const out = sum.write(scope);
      const constants = { alpha, inputWeights: inputs?.weights ?? [], keep: pass > 0 };
      for (const shard of space.shards) {
        const columns = [...always, ...chosen].map((column) => column?.[shard.index]);
        quotientGates(out[shard.index], columns, pointsOf(space, scope, shard, this.coset), constants);
      }
    }
  }

  #wires(): readonly Column[] {
    return (this.#wireValues ??= this.witness.wireCosets.take(this.#scope, this.coset));
  }

  #valuesOf(scope: Scope, coefficients: LiveColumn): Column {
    return transientCosets(this.state, coefficients).onCoset(this.coset)(scope);
  }
}
