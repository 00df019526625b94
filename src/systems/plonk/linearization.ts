// The scalar side of the linearization, which the prover and the verifier share.
//
// Once the opened values stand in for their polynomials, the identity at z is linear in the other polynomials. The
// verifier can commit to that linear part ρ by itself, so one opening of ρ replaces one of each (ePrint 2019/953).
import { add, COSET_SHIFTS, inv, mul, neg, pow, reduce, rootOfUnity, sub } from '../../bn254/fr.js';
import { COEFFICIENT_COLUMNS } from '../../formats/plka/layout.js';
import type { MainGate } from '../../formats/types.js';
import type { Evaluations } from './types.js';

/** The challenges up to z. The three of the lookup argument are read only when the evaluations have `lookup`. */
export interface Challenges {
  readonly eta?: bigint;
  readonly beta: bigint;
  readonly gamma: bigint;
  readonly betaLookup?: bigint;
  readonly gammaLookup?: bigint;
  readonly alpha: bigint;
  readonly z: bigint;
}

/** The evaluations that ρ is made from. `mainSelector` and `lookup` tell whether the circuit has Rescue and lookups. */
export type OpenedValues = Omit<Evaluations, 'quotient' | 'linearization'>;

/** ρ is the sum of these weights, each times the polynomial that it is named for. */
export interface LinearizationWeights {
  /** Of the q columns, in the key's order. */
  readonly gateCoefficients: readonly bigint[];
  /** Of S_rescue. */
  readonly rescueSelector?: bigint;
  /** Of Z. */
  readonly copyProduct: bigint;
  /** Of σ₃. */
  readonly lastPermutation: bigint;
  /** Of s and Y. */
  readonly lookup?: { readonly sorted: bigint; readonly product: bigint };
  /** What the quotient's identity has beside ρ and the inputs: h̄_z·(zⁿ − 1) = ρ̄ + S̄_main·PI(z) + remainder. */
  readonly remainder: bigint;
}

/**
 * The weights of the linearization ρ, for a domain of `size` rows. The prover applies them to polynomials and the
 * verifier to their commitments. z must lie outside the domain.
 */
export function linearizationWeights(
  circuit: { readonly size: number; readonly mainGate: MainGate },
  challenges: Challenges,
  at: OpenedValues,
): LinearizationWeights {
  const { alpha, beta, gamma, z } = challenges;
  const [a, b, c, d] = at.wires;
  const rescue = at.mainSelector !== undefined;
  // The Rescue gate's three constraints take α, α² and α³; the arguments' terms take the powers that follow.
  const A = [0, 1, 2, 3, 4].map((i) => pow(alpha, i + (rescue ? 4 : 1)));
  const ends = lagrangeAtEnds(circuit.size, z);
  const { first } = ends;

  const terms = { a, b, c, d, ab: mul(a, b), ac: mul(a, c), constant: 1n, dNext: at.dNext };
  const sbox = reduce(alpha * (a * a - b + alpha * (b * b - c + alpha * (c * a - d))));

  // A₀·Π (w̄_j + β·k_j·z + γ) over four wires, and A₀·Z̄′·Π (w̄_j + β·σ̄_j + γ) over the first three.
  const identity = at.wires.reduce((product, w, j) => mul(product, w + beta * COSET_SHIFTS[j] * z + gamma), A[0]);
  const permuted = at.permutations.reduce(
    (product, sigma, j) => mul(product, at.wires[j] + beta * sigma + gamma),
    mul(A[0], at.copyProductNext),
  );

  const lookup = at.lookup && lookupTerms(circuit.size, challenges, at.wires, at.lookup, A, ends);
  return {
    gateCoefficients: COEFFICIENT_COLUMNS[circuit.mainGate].map((term) => mul(at.mainSelector ?? 1n, terms[term])),
    ...(rescue && { rescueSelector: sbox }),
    copyProduct: add(identity, mul(A[1], first)),
    lastPermutation: neg(mul(beta, permuted)),
    ...(lookup && { lookup: { sorted: lookup.sorted, product: lookup.product } }),
    remainder: reduce((lookup?.remainder ?? 0n) - permuted * (d + gamma) - A[1] * first),
  };
}

function lookupTerms(
  size: number,
  { eta, betaLookup: beta, gammaLookup: gamma, z }: Challenges,
  [a, b, c]: readonly bigint[],
  at: NonNullable<Evaluations['lookup']>,
  A: readonly bigint[],
  { first, last, lastRow }: LagrangeAtEnds,
): { sorted: bigint; product: bigint; remainder: bigint } {
  if (eta === undefined || beta === undefined || gamma === undefined) {
    throw new TypeError('A circuit with lookups needs the challenges eta, betaLookup and gammaLookup');
  }
  const delta = mul(gamma, 1n + beta);
  const e = mul(A[2], sub(z, lastRow));
  const f = mul(at.selector, a + eta * (b + eta * (c + eta * at.tableType)));
  const sorted = mul(e, at.productNext);
  return {
    sorted,
    product: reduce(
      A[3] * first + A[4] * last - e * (1n + beta) * (gamma + f) * (delta + at.table + beta * at.tableNext),
    ),
    remainder: reduce(sorted * (delta + beta * at.sortedNext) - A[3] * first - A[4] * pow(delta, size - 1) * last),
  };
}

interface LagrangeAtEnds {
  /** L₀(z) */
  readonly first: bigint;
  /** L_(n−1)(z) */
  readonly last: bigint;
  /** ω^(n−1) */
  readonly lastRow: bigint;
}

/** L_i(z) = ωⁱ·(zⁿ − 1) / (n·(z − ωⁱ)). The two share one inversion, which takes as long as all the rest. */
function lagrangeAtEnds(size: number, z: bigint): LagrangeAtEnds {
  const lastRow = pow(rootOfUnity(Math.log2(size)), size - 1);
  const [toFirst, toLast] = [sub(z, 1n), sub(z, lastRow)];
  const shared = mul(sub(pow(z, size), 1n), inv(mul(BigInt(size), toFirst * toLast)));
  return { first: mul(shared, toLast), last: mul(shared, lastRow * toFirst), lastRow };
}
