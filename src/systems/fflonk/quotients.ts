// The quotients T0 and T1. The division by Xⁿ − 1 is exact, so a quotient of m·n coefficients is fixed by its values on
// m cosets, although its numerator has a higher degree.
import { mul, pow } from '../../bn254/fr.js';
import type { DeviceBuffer } from '../../gpu/device-buffer.js';
import { chunkedOf, quotientChunks, type ChunkedPolynomial } from '../../poly/chunked-polynomials.js';
import { scaled } from '../../poly/host-polynomials.js';
import { powers } from '../../poly/kernels.js';
import { coefficientsOf, firstRowsOf, sumToCoset } from '../../poly/polynomials.js';
import { fromCoset } from '../../poly/transforms.js';
import type { LazyColumn, LiveColumn } from '../../poly/workspace.js';
import { Scope } from '../../util/scope.js';
import type { KzgWorkspace } from '../plonkish/kzg/workspace.js';
import type { DeviceCircuit } from '../plonkish/rows/device-circuit.js';
import { cacheForms, fixedPolynomials, type FixedPolynomials } from '../plonkish/rows/fixed-polynomials.js';
import { native } from './native.js';
import { completeCopyQuotient } from './quotient-top.js';

const [GATE_COSETS, COPY_COSETS] = [2, 3];

/** Up to this many inputs, a geometric series for each input costs less than a transform. */
const FEW_INPUTS = 3;

export function cacheFixed(circuit: DeviceCircuit): void {
  const { gateCoefficients, permutations } = fixedPolynomials(circuit);
  cacheForms(gateCoefficients.slice(0, 4), GATE_COSETS);
  cacheForms(gateCoefficients.slice(4), 0);
  cacheForms(permutations, COPY_COSETS);
}

export class Quotients {
  /** The wires on each coset, where the plan has room to keep them from T0 for T1. */
  readonly #kept = new Map<number, LiveColumn[]>();

  /** The quotients live as long as `lifetime`. Each of `wires` has one chunk. */
  constructor(
    private readonly space: KzgWorkspace,
    private readonly lifetime: Scope,
    private readonly fixed: FixedPolynomials,
    private readonly wires: readonly ChunkedPolynomial[],
  ) {}

  /** T0 = gate / (Xⁿ − 1). q_const and PI have degree < n, so each is its own residue on a coset and needs no NTT. */
  gate(inputs: readonly bigint[], aByRow: LiveColumn): ChunkedPolynomial {
    using whole = new Scope();
    const { gateCoefficients } = this.fixed;
    const residues = this.#residues(whole, GATE_COSETS, (scope, out, wires, k) => {
      const coefficients = gateCoefficients.slice(0, 4).map((q) => q.onCoset(k)(scope)[0]);
      native.gate(out, [...wires, ...coefficients]);
    });
    const shared = [
      gateCoefficients[4].coefficients,
      ...this.#inputTerms(whole, inputs, aByRow).map(({ read }) => read),
    ];
    return chunkedOf(quotientChunks(this.space, this.lifetime, residues, shared));
  }

  /** T1 = (Z·Π (w_j + β·k_j·X + γ) − Z(ωX)·Π (w_j + β·σ_j + γ)) / (Xⁿ − 1) */
  async copy(product: ChunkedPolynomial, beta: bigint, gamma: bigint): Promise<ChunkedPolynomial> {
    const chunks = this.#copyOnCosets(product, beta, gamma);
    const permutations = this.fixed.permutations.map(({ coefficients }) => coefficients);
    return completeCopyQuotient(this.space, chunks, { wires: this.wires, permutations, product, beta, gamma });
  }

  #copyOnCosets(product: ChunkedPolynomial, beta: bigint, gamma: bigint): LiveColumn[] {
    using whole = new Scope();
    const { space } = this;
    const residues = this.#residues(whole, COPY_COSETS, (scope, out, wires, k) => {
      const permutations = this.fixed.permutations.map((sigma) => sigma.onCoset(k)(scope)[0]);
      const [productValues] = this.#onCoset(scope, product, k).read(scope);
      const constants = [beta, gamma, space.domain.cosets[k].shift];
      native.copy(out, [...wires, ...permutations, productValues], space.roots(scope, space.shards[0]), constants);
      scope.defer(() => this.#kept.get(k)?.forEach((values) => values.free()));
    });
    return quotientChunks(space, this.lifetime, residues);
  }

  /** Queues the wires on T1's last coset, which depend on no challenge. */
  workAhead(): void {
    if (this.space.plan.overlaps) this.#wiresOn(this.lifetime, COPY_COSETS - 1);
  }

  /** A numerator modulo Xⁿ − shiftⁿ for each coset: the inverse NTT of the numerator's values there. */
  #residues(
    owner: Scope,
    count: number,
    numerator: (scope: Scope, out: DeviceBuffer, wires: DeviceBuffer[], coset: number) => void,
  ): LazyColumn[] {
    const { space } = this;
    return space.domain.cosets.slice(0, count).map(({ shift }, k) => {
      using scope = new Scope();
      const wires = this.#wiresOn(scope, k).map((values) => values.read(scope)[0]);
      const residue = space.live(owner);
      const out = residue.write(scope);
      numerator(scope, out[0], wires, k);
      fromCoset(space, out, shift);
      return residue.read;
    });
  }

  #wiresOn(scope: Scope, coset: number): LiveColumn[] {
    const keeps = this.space.plan.overlaps;
    const columns =
      this.#kept.get(coset) ?? this.wires.map((wire) => this.#onCoset(keeps ? this.lifetime : scope, wire, coset));
    if (keeps) this.#kept.set(coset, columns);
    return columns;
  }

  /** Xⁿ is constant on a coset, so the top joins the first coefficients. */
  #onCoset(owner: Scope, { chunks: [low], top }: ChunkedPolynomial, coset: number): LiveColumn {
    using scope = new Scope();
    const { space } = this;
    const values = space.live(owner);
    const { shift, shiftToN } = space.domain.cosets[coset];
    sumToCoset(space, values.write(scope), low, scaled(shiftToN, top), shift);
    return values;
  }

  /** Polynomials that sum to PI = Σ inputᵢ·L_i. Coefficient j of L_i is ω^(−i·j) / n. */
  #inputTerms(owner: Scope, inputs: readonly bigint[], aByRow: LiveColumn): LiveColumn[] {
    const { space } = this;
    const { lastRoot, sizeInverse } = space.domain;
    if (inputs.length <= FEW_INPUTS) {
      return inputs.map((input, i) => {
        using scope = new Scope();
        const term = space.live(owner);
        powers(term.write(scope)[0], pow(lastRoot, i), mul(input, sizeInverse));
        return term;
      });
    }
    const inputRows = firstRowsOf(space, aByRow.read, inputs.length);
    return [coefficientsOf(space, owner, inputRows)];
  }
}
