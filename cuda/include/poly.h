/* Columns of scalars and their transforms. plonkd.h has the conventions. */
#pragma once
#include "plonkd.h"

PLONKD_BEGIN_EXPORTS

/* ---- Columns of scalars ---- */

/* In place. first_invalid, a u32, is lowered to first_index + i for each value i that is not below r. */
void plonkd_to_montgomery(plonkd_context*, plonkd_span values, plonkd_span first_invalid, uint64_t first_index);
/* out[i] = first·base^i */
void plonkd_powers(plonkd_context*, plonkd_span out, plonkd_scalars first, plonkd_scalars base);
/* out[i] = source[indexes[i] − first_index] where that exists; elsewhere 0, or with `keep` what it was. */
void plonkd_gather(plonkd_context*, plonkd_span out, plonkd_span indexes, uint64_t index_bytes, plonkd_span source,
                   uint64_t first_index, uint64_t keep);
/* out[p] = the value of row phase + stride·reverse(p), for the rows that `source` holds. */
void plonkd_reverse_order(plonkd_context*, plonkd_span out, plonkd_span source, uint64_t first_row, uint64_t stride,
                          uint64_t phase);
/* out = Σ weights[j]·columns[j], for up to 32 columns. `out` may be one of them. */
void plonkd_combine(plonkd_context*, plonkd_span out, const plonkd_span* columns, uint64_t count,
                    plonkd_scalars weights);
/* In place: columns[i] = Σ matrix[4i + j]·columns[j]. */
void plonkd_mix(plonkd_context*, const plonkd_span columns[4], plonkd_scalars matrix);

/* The next four need scratch of this many scalars for a column of `count`; evaluation, for each four columns. */
uint64_t plonkd_scan_scratch(uint64_t count);
/* values[i] = numerators[i] / values[i], and 0 for 0. Without numerators, the inverses. */
void plonkd_batch_divide(plonkd_context*, plonkd_span values, plonkd_span numerators, plonkd_span scratch);
/* values[i] = carry · Π_(j<i) values[j]. `carry`, one scalar, becomes itself times the whole product. */
void plonkd_prefix_product(plonkd_context*, plonkd_span values, plonkd_span carry, plonkd_span scratch);
/* The quotient of p + carry·X^count by X − point, in place. `carry` becomes the remainder. */
void plonkd_divide(plonkd_context*, plonkd_span coefficients, plonkd_scalars point, plonkd_span carry,
                   plonkd_span scratch);
/* out[j] = columns[j] at point, for up to 32 columns of coefficients. */
void plonkd_evaluate(plonkd_context*, plonkd_span out, const plonkd_span* columns, uint64_t count, plonkd_scalars point,
                     plonkd_span scratch);

/* ---- NTT ---- */

uint64_t plonkd_ntt_table_bytes(uint64_t log_size);
/* For the points shift·root^i. For an inverse transform, give the inverses of both, and 1/size as the scale. */
void plonkd_ntt_tables(plonkd_context*, plonkd_span tables, uint64_t log_size, plonkd_scalars root,
                       plonkd_scalars shift, plonkd_scalars scale);
/* Forward: coefficients in natural order to values in bit-reversed order. Inverse: back. `out` may be `source`. */
void plonkd_ntt(plonkd_context*, plonkd_span out, plonkd_span source, plonkd_span tables, uint64_t inverse);
/* The inverse for values in natural order. `out` is not `rows`. */
void plonkd_interpolate(plonkd_context*, plonkd_span out, plonkd_span rows, plonkd_span tables);

PLONKD_END_EXPORTS
