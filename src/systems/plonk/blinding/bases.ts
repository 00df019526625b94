import { g1Combine } from '../../../bn254/curve.js';
import { useMcl } from '../../../bn254/mcl.js';
import type { G1Point } from '../../../bn254/types.js';
import type { Srs } from '../../../kzg/srs.js';

/** The blinded quotient has degree 4n + 8, so its last part has this many coefficients more than n. */
export const EXTRA_POINTS = 9;

const known = new WeakMap<Srs, Map<number, G1Point[]>>();

/** The commitments to Xⁱ·(Xⁿ − 1), over which the host commits to masks. */
export async function maskBases(srs: Srs, size: number): Promise<G1Point[]> {
  const bySize = known.get(srs) ?? new Map<number, G1Point[]>();
  known.set(srs, bySize);
  if (!bySize.has(size)) {
    await useMcl();
    const [low, high] = await Promise.all([0, size].map((first) => srs.pointsAt(first, EXTRA_POINTS)));
    const difference = (point: G1Point, i: number): G1Point =>
      g1Combine([
        [1n, point],
        [-1n, low[i]],
      ]);
    bySize.set(size, high.map(difference));
  }
  return bySize.get(size)!;
}
