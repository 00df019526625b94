// What the blinding of PLONK and of FFLONK share. docs/zero-knowledge.md counts the masks that each needs.
//
// As in PLONK (ePrint 2019/953), a witness's polynomial p becomes p + m·(Xⁿ − 1) for a random mask m. That changes no
// row, so every identity still holds, and k random coefficients make the values at any k points off the domain uniform.
// A commitment counts as one such value, at τ. The devices keep their columns of n coefficients, and the host keeps the
// few from Xⁿ up. KZG commitments are linear, so the host commits to its own coefficients and adds the devices' point.
import { g1Combine } from '../../bn254/curve.js';
import type { G1Point } from '../../bn254/types.js';
import type { HostPolynomial } from '../../poly/host-polynomials.js';
import type { Srs } from './kzg/srs.js';

/** start + Σ coefficients[i]·bases[i] */
export const commitOnHost = (
  coefficients: HostPolynomial,
  bases: readonly G1Point[],
  start: G1Point = null,
): G1Point =>
  coefficients.length ? g1Combine([[1n, start], ...coefficients.map((term, i) => [term, bases[i]] as const)]) : start;

/** Caches the few bases over which the host commits: `find` runs once for each SRS and set of numbers. */
export function hostPoints<Numbers extends number[]>(
  find: (srs: Srs, ...numbers: Numbers) => Promise<G1Point[]>,
): typeof find {
  const known = new WeakMap<Srs, Map<string, G1Point[]>>();
  return async (srs, ...numbers) => {
    const ofSrs = known.get(srs) ?? new Map<string, G1Point[]>();
    known.set(srs, ofSrs);
    const name = numbers.join();
    if (!ofSrs.has(name)) ofSrs.set(name, await find(srs, ...numbers));
    return ofSrs.get(name)!;
  };
}
