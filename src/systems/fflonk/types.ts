import type { G1Point, G2Point } from '../../bn254/types.js';

export interface FflonkKey {
  readonly system: 'fflonk';
  /** The domain size n. Files hold n − 1. */
  readonly size: number;
  readonly inputs: number;
  /** [C0], of the gate's five coefficients and the three permutations. */
  readonly fixed: G1Point;
  readonly g2: readonly [G2Point, G2Point];
}

export interface FflonkProof {
  readonly system: 'fflonk';
  /** The domain size n. Absent if the file leaves it at 0, as ZKsync's GPU prover does. */
  readonly size?: number;
  readonly inputs: readonly bigint[];
  /** [C1], [C2], [W] and [W′]. */
  readonly commitments: readonly G1Point[];
  /** q_a, q_b, q_c, q_ab, q_const, σ₀, σ₁, σ₂, a, b, c and Z at x; then Z, T1 and T2 at xω. */
  readonly evaluations: readonly bigint[];
  /** The 18 inverses that spare a contract an inversion. */
  readonly inverses: readonly bigint[];
}
