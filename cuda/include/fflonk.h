/* FFLONK's own operations. plonkd.h has the conventions. A column has n scalars, and a woven polynomial 9n. */
#pragma once
#include "plonkd.h"

PLONKD_BEGIN_EXPORTS

/* ---- Numerators on a coset, in bit-reversed order ---- */

/* q_a·a + q_b·b + q_c·c + q_ab·a·b. columns: a, b, c, q_a, q_b, q_c, q_ab. */
void plonkd_three_wire_gate(plonkd_context*, plonkd_span out, const plonkd_span columns[7]);
/* Z·Π (w_j + β·k_j·X + γ) − Z′·Π (w_j + β·σ_j + γ). columns: a, b, c, σ₀, σ₁, σ₂, Z. constants: β, γ, the shift. */
void plonkd_three_wire_copy(plonkd_context*, plonkd_span out, const plonkd_span columns[7], plonkd_span roots,
                            plonkd_scalars constants);

/* ---- Woven polynomials ---- */

/* out = w₀·C0 + w₁·C1 + w₂·C2 + w₃·out, where coefficient m·k + j of C is coefficient k of its member j, for m = 8, 4
 * and 3. columns: C0's 8, C1's 8, C2's 9, each as its members' first n coefficients, then their next n, and so on.
 * An absent column is zero. With w₃ = 0, `out` is not read. */
void plonkd_weave(plonkd_context*, plonkd_span out, const plonkd_span columns[25], plonkd_scalars weights);
/* out[k] = source[3k + place], for scalars or points. */
void plonkd_every_third(plonkd_context*, plonkd_span out, plonkd_span source, uint64_t place, uint64_t element_bytes);
/* woven[3k] is multiplied by w₀, and woven[3k + 2] gains w₁·sums[k]. */
void plonkd_shear_scalars(plonkd_context*, plonkd_span sums, plonkd_span woven, plonkd_scalars weights);
/* points[3k] becomes n·points[3k] + sums[k − 1], for the n sums. Scratch is as for curve.h's n points. */
void plonkd_shear_points(plonkd_context*, plonkd_span sums, plonkd_span points, plonkd_span scratch);

PLONKD_END_EXPORTS
