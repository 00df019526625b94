/* PLONK's lookup argument and quotient. plonkd.h has the conventions. */
#pragma once
#include "plonkd.h"

PLONKD_BEGIN_EXPORTS

/* In place: lookups of each table row become where its run starts in the sorted column. */
void plonkd_sorted_starts(plonkd_context*, plonkd_span counts, plonkd_span scratch);
/* The factors of the lookup product, row by row.
 * columns: a, b, c, t, s, then t and s in the row after this share (optional). challenges: η, β̂, γ̂ */
void plonkd_lookup_factors(plonkd_context*, plonkd_span numerators, plonkd_span denominators,
                           const plonkd_span columns[7], plonkd_span lookups, plonkd_span table_ids,
                           plonkd_scalars challenges);

/* ---- The quotient's numerator, on the points x_i = shift·ω^(stride·i) in bit-reversed order. A column named with ′
 * holds p(ωx_i) at point i + next: `next` is 1 when it is p itself. ---- */

uint64_t plonkd_most_input_weights(void);
/* columns: a, b, c, d, d′, S_main, S_rescue, P, then the 8 q. Those after d are optional, and a term that lacks one
 * is left out, so the gates can be summed in several calls; without S_main the main gate is always on.
 * PI(x_i) = Σ input_weights[k]·P(x_(i−k)). With `keep`, adds to `out`. */
void plonkd_quotient_gates(plonkd_context*, plonkd_span out, const plonkd_span columns[16], uint64_t next,
                           plonkd_scalars alpha, plonkd_scalars input_weights, uint64_t input_weight_count,
                           uint64_t keep);
/* Adds to `out`. columns: a, b, c, S_lookup, T_type, t, s, Y, t′, s′, Y′.
 * constants: η, β̂, γ̂, the term's weight, shift, ω^(n−1) */
void plonkd_quotient_lookup(plonkd_context*, plonkd_span out, const plonkd_span columns[11], uint64_t next,
                            plonkd_span roots, uint64_t stride, plonkd_scalars constants);
/* columns: a, b, c, d, σ₀ to σ₃, Z, Z′. constants: β, γ, shift */
void plonkd_quotient_copy(plonkd_context*, plonkd_span out, const plonkd_span columns[10], uint64_t next,
                          plonkd_span roots, uint64_t stride, plonkd_scalars constants);

PLONKD_END_EXPORTS
