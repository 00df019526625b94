// The main gate's linear terms, L = q_a·a + q_b·b + q_c·c + q_d·d + q_dnext·d′ + q_const + PI, for a plan with no room
// to keep their seven columns on every coset. L = R + (Xⁿ − 1)·Q, where R comes from the rows, and Q, of degree about n,
// from any one coset. So the other cosets take one transform each, and not seven.
import { mul, sub } from '../../../bn254/fr.js';
import { isProduct } from '../../../formats/plka/layout.js';
import type { Coset } from '../../../poly/domain.js';
import { scaled, type HostPolynomial } from '../../../poly/host-polynomials.js';
import { gather } from '../../../poly/kernels.js';
import { addToFirst, coefficientsOf, sumOf } from '../../../poly/polynomials.js';
import { fromCoset, toCoset } from '../../../poly/transforms.js';
import type { LiveColumn } from '../../../poly/workspace.js';
import { Scope } from '../../../util/scope.js';
import { quotientGates } from '../kernels.js';
import type { ProofState } from './state.js';

/** For one device. */
export class LinearTerms {
  /** −R */
  readonly #products: LiveColumn;
  /** L on the first coset that was asked for: its values, and from the second on its residue modulo Xⁿ − shiftⁿ. */
  #known?: { readonly coset: Coset; readonly column: LiveColumn; isResidue: boolean };
  /** Q's coefficients from Xⁿ up, which masks add. */
  top: HostPolynomial = [];

  /** The main gate vanishes in every row, even where it is off. So there L is the opposite of the gate's products. */
  constructor(
    private readonly state: ProofState,
    rows: readonly LiveColumn[],
  ) {
    const { space, circuit, lifetime } = state;
    const [shard] = space.shards;
    this.#products = coefficientsOf(space, lifetime, (whole) => {
      using scope = new Scope();
      const out = space.temporary(whole);
      const coefficients = circuit.byTerm((column, term) => {
        if (!isProduct(term)) return undefined;
        const [values] = space.temporary(scope);
        gather(values, circuit.coefficientIndexes(scope, shard, column), circuit.coefficients(scope, shard));
        return values;
      });
      const columns = [...rows.map((wire) => wire.read(scope)[0]), ...Array<undefined>(4), ...coefficients];
      quotientGates(out[0], columns, { next: 0 }, { alpha: 0n, inputWeights: [], keep: false });
      return out;
    });
  }

  /** L's values on a coset, good until `owner` ends. `sum` writes them from the terms themselves, for the first coset. */
  onCoset(owner: Scope, coset: Coset, sum: (out: LiveColumn) => void): LiveColumn {
    const { space, lifetime } = this.state;
    if (!this.#known) {
      this.#known = { coset, column: space.live(lifetime), isResidue: false };
      sum(this.#known.column);
      return this.#known.column;
    }
    using scope = new Scope();
    const known = this.#known;
    if (!known.isResidue) fromCoset(space, known.column.write(scope), known.coset.shift);
    known.isResidue = true;
    // Where Xⁿ = c, L is R + (c − 1)·(Q's first n coefficients + c·top).
    const [vanishing, step] = [sub(coset.shiftToN, 1n), sub(coset.shiftToN, known.coset.shiftToN)];
    const ratio = mul(vanishing, known.coset.vanishingInverse);
    const result = sumOf(space, owner, [
      [ratio, known.column.read],
      [sub(ratio, 1n), this.#products.read],
    ]);
    const column = result.write(scope);
    addToFirst(space, column, scaled(mul(vanishing, step), this.top));
    toCoset(space, column, column, coset.shift);
    return result;
  }

  free(): void {
    this.#products.free();
    this.#known?.column.free();
  }
}
