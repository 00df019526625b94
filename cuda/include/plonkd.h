/* The whole interface between src/gpu/ and the two native libraries, CUDA and CPU. It is internal.
 *
 * Order. Calls on a context return at once: they join its queue, which a thread of its own submits to the device.
 *   Operations, allocations and frees run in order on the compute stream; copies and MSMs on the stream they name.
 *   Only events order one stream against another. Functions marked BLOCKS may be called from any thread; the
 *   others from one thread alone.
 * Errors. The first failure stays on the context, which then skips all but frees and events. plonkd_event_wait
 *   reports it. A stream that waits for an event of a failed context fails its own context too.
 * Values. A plonkd_scalars argument is 32-byte little-endian canonical integers. On the device, scalars and
 *   coordinates are in Montgomery form unless said otherwise, and an affine point is x, y with infinity as 0, 0.
 * Spans. An operation takes its element count from its first span, and fails if another is too short. An optional
 *   span may be empty. Spans of rows hold a device's share of a column, from `first_row` on; a span of indexes may
 *   be shorter than the column, whose other rows are padding.
 */
#ifndef PLONKD_H
#define PLONKD_H
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct plonkd_context plonkd_context;
typedef struct plonkd_buffer plonkd_buffer;
typedef struct plonkd_page plonkd_page;
typedef const uint8_t* plonkd_scalars;

typedef struct {
  plonkd_buffer* buffer;
  uint64_t offset, bytes;
} plonkd_span;

enum { PLONKD_OK, PLONKD_OUT_OF_MEMORY, PLONKD_INVALID, PLONKD_BROKEN };
enum { PLONKD_COMPUTE, PLONKD_UPLOAD, PLONKD_DOWNLOAD, PLONKD_SIDE, PLONKD_STREAMS };
enum { PLONKD_MESSAGE_BYTES = 512, PLONKD_ALIGNMENT = 256 };

/* ---- Devices and contexts. `text` has PLONKD_MESSAGE_BYTES and receives the name or the error. ---- */

/* BLOCKS. */
int plonkd_device_count(uint64_t* count, char* text);
/* BLOCKS. memory: the total, what is free, and what a process uses beside its pool. */
int plonkd_device_info(uint64_t device, uint64_t memory[3], char* text);
/* BLOCKS. Takes the whole pool now. Allocations, each rounded up to PLONKD_ALIGNMENT, succeed while they sum to no
 * more than pool_bytes. With `separate`, each is the system's own instead, so that a memory checker sees its ends. */
int plonkd_context_open(plonkd_context** context, uint64_t device, uint64_t pool_bytes, uint64_t separate, char* text);
/* BLOCKS. Finishes the queue and frees everything, buffers included. */
void plonkd_context_close(plonkd_context* context);
/* Forgets the failure, unless the device is broken. What the skipped commands would have written is undefined. */
void plonkd_context_recover(plonkd_context* context);
/* usage: bytes in use, their peak since the last reset, allocations so far, and bytes moved to close gaps. */
void plonkd_context_usage(plonkd_context* context, uint64_t usage[4], uint64_t reset_peak);
/* For tests: the allocation after `skip` more fails with `status`. Only the CPU build does this. */
void plonkd_inject_fault(plonkd_context* context, uint64_t skip, uint64_t status);

/* ---- Events: an event is a stream and its count of records, from 1. ---- */

void plonkd_event_record(plonkd_context* context, uint64_t stream, uint64_t ticket);
void plonkd_stream_wait(plonkd_context* context, uint64_t stream, plonkd_context* other, uint64_t other_stream,
                        uint64_t ticket);
/* BLOCKS. */
int plonkd_event_wait(plonkd_context* context, uint64_t stream, uint64_t ticket, char* text);

/* ---- Memory ---- */

plonkd_buffer* plonkd_allocate(plonkd_context* context, uint64_t bytes);
void plonkd_free(plonkd_context* context, plonkd_buffer* buffer);
void plonkd_fill(plonkd_context* context, plonkd_span target, uint64_t byte);
/* The source may belong to another context: by peer access if the cards allow it, else staged through the host. */
void plonkd_copy(plonkd_context* context, uint64_t stream, plonkd_span target, plonkd_span source);
/* Small data, which is copied before the call returns. */
void plonkd_write(plonkd_context* context, plonkd_span target, const uint8_t* bytes);

/* A page of pinned host memory. It gets its memory on its first commit or download. */
plonkd_page* plonkd_page_create(uint64_t device, uint64_t bytes);
/* BLOCKS. */
int plonkd_page_commit(plonkd_page* page, uint64_t* address, char* text);
/* BLOCKS. No copy may be pending. */
void plonkd_page_destroy(plonkd_page* page);
void plonkd_upload(plonkd_context* context, plonkd_span target, plonkd_page* page, uint64_t offset);
void plonkd_download(plonkd_context* context, plonkd_span source, plonkd_page* page, uint64_t offset);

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

/* ---- Points. Scratch is a scalar for each point, and plonkd_scan_scratch more. ---- */

/* In place, from big-endian canonical coordinates or, with `montgomery`, from the device's own form. first_invalid
 * is lowered to first_index + i for each point i that is not a finite point of the curve. */
void plonkd_decode_points(plonkd_context*, plonkd_span points, uint64_t montgomery, plonkd_span first_invalid,
                          uint64_t first_index);
/* In place, to big-endian canonical coordinates. */
void plonkd_encode_points(plonkd_context*, plonkd_span points);
/* out[i] = scalars[i]·G. `table` is more scratch, and `scalars` may be the start of `scratch`. */
uint64_t plonkd_generator_table_bytes(void);
void plonkd_multiply_generator(plonkd_context*, plonkd_span out, plonkd_span scalars, plonkd_span table,
                               plonkd_span scratch);
/* out[i] = 2^doublings·source[i] */
void plonkd_double_points(plonkd_context*, plonkd_span out, plonkd_span source, uint64_t doublings,
                          plonkd_span scratch);

/* ---- The Lagrange basis ---- */

/* out[i] = source[reverse(i)] */
void plonkd_reverse_points(plonkd_context*, plonkd_span out, plonkd_span source);
/* In place, `count` of a level's butterflies from `first` on, in an order of its own. In each block of 2^(level + 1)
 * points, a at place k and b at k + 2^level become scale·(a ± root^k·b). constants: root, scale. Scratch is as above,
 * for 2·count points. */
void plonkd_point_butterflies(plonkd_context*, plonkd_span points, uint64_t level, uint64_t first, uint64_t count,
                              plonkd_scalars constants, plonkd_span scratch);
uint64_t plonkd_running_sums_scratch_bytes(uint64_t count);
/* out[i] = before + Σ_(j≤i) source[j]. `before`, one point, is optional. */
void plonkd_running_sums(plonkd_context*, plonkd_span out, plonkd_span source, plonkd_span before, plonkd_span scratch);

/* ---- MSM. With W = ⌈255 / window_bits⌉ windows there are S = ⌈W / copies⌉ sets of buckets, and `bases` holds
 * `copies` runs of points, each 2^(S·window_bits) times the one before. A pass fills sets_per_pass of the sets. ---- */

uint64_t plonkd_msm_scratch_bytes(uint64_t count, uint64_t window_bits, uint64_t copies, uint64_t sets_per_pass);
/* `sums` receives S·window_bits points of 128 bytes, for plonkd_msm_finish. */
void plonkd_msm(plonkd_context*, uint64_t stream, plonkd_span scalars, plonkd_span bases, plonkd_span sums,
                uint64_t window_bits, uint64_t copies, uint64_t sets_per_pass, plonkd_span scratch);
/* On the host: the total of `parts` MSMs' sums, as canonical little-endian x, y. */
void plonkd_msm_finish(uint8_t point[64], const uint8_t* sums, uint64_t parts, uint64_t window_bits, uint64_t copies);

/* ---- The circuit. `rows` lists a device's share of the index columns in this order: ---- */
enum {
  PLONKD_ROW_GATES,   /* u8 */
  PLONKD_ROW_LOOKUPS, /* u16, optional */
  PLONKD_ROW_Q,       /* 8 of u32, for a, b, c, d, ab, ac, const, dnext; ac is optional */
  PLONKD_ROW_COLUMNS = PLONKD_ROW_Q + 8
};
/* `tables` lists these: */
enum {
  PLONKD_TABLE_ROWS,   /* all tables' rows, 3 canonical scalars each */
  PLONKD_TABLE_STARTS, /* u32: each table's first row, then the total */
  PLONKD_TABLE_IDS,
  PLONKD_TABLE_SPANS
};
/* `report` is u32s: the first row or table row with each fault, lowered from all ones, then a count. */
enum {
  PLONKD_FAULT_COEFFICIENT_INDEX,
  PLONKD_FAULT_VARIABLE,
  PLONKD_FAULT_GATE_BITS,
  PLONKD_FAULT_TABLE_INDEX,
  PLONKD_FAULT_INPUT_ROW,
  PLONKD_FAULT_IDLE_COEFFICIENT,
  PLONKD_FAULT_TABLE_VALUE,
  PLONKD_FAULT_TABLE_ORDER,
  PLONKD_LOOKUP_ROWS,
  PLONKD_REPORT_WORDS
};

/* Trusts no index. Every operation below may assume that these two found no fault. */
void plonkd_validate_rows(plonkd_context*, const plonkd_span* rows, const plonkd_span wire_indexes[4],
                          plonkd_span coefficients, uint64_t first_row, uint64_t inputs, uint64_t variables,
                          uint64_t table_count, uint64_t rescue, plonkd_span report);
void plonkd_validate_tables(plonkd_context*, const plonkd_span* tables, plonkd_span report);

uint64_t plonkd_permutation_scratch_bytes(uint64_t cells);
/* In place: 4 columns of variables become the cell that each points to, as 4·row + column. */
void plonkd_build_permutation(plonkd_context*, plonkd_span cells, uint64_t variables, plonkd_span scratch);
/* The values of σ_column. `roots` is ω^i for i < 4096, then ω^(4096·i). */
void plonkd_permutation_values(plonkd_context*, plonkd_span out, plonkd_span targets, uint64_t column,
                               uint64_t first_row, plonkd_span roots);

/* statuses (u8): 0, or 1 + the first gate that fails of main, Rescue and lookup. `failing` (u32) counts the rows that
 * fail, and `counts` (u32) each table row's lookups. d_after is d in the row after this share, if there is one. */
void plonkd_check_rows(plonkd_context*, plonkd_span statuses, const plonkd_span* rows, const plonkd_span wires[4],
                       plonkd_span d_after, plonkd_span coefficients, const plonkd_span* tables, uint64_t first_row,
                       uint64_t inputs, plonkd_span counts, plonkd_span failing);
/* In place: lookups of each table row become where its run starts in the sorted column. */
void plonkd_sorted_starts(plonkd_context*, plonkd_span counts, plonkd_span scratch);
/* Rows filled_from to filled_to − 1 hold Σ weights[j]·T_j of each table row in turn, repeated as run_starts says if
 * given; other rows hold 0. */
void plonkd_table_column(plonkd_context*, plonkd_span out, const plonkd_span* tables, plonkd_span run_starts,
                         plonkd_scalars weights, uint64_t first_row, uint64_t filled_from, uint64_t filled_to);

/* ---- The factors of the grand products, row by row ---- */

/* challenges: β, γ */
void plonkd_copy_factors(plonkd_context*, plonkd_span numerators, plonkd_span denominators, const plonkd_span wires[4],
                         const plonkd_span targets[4], uint64_t first_row, plonkd_span roots,
                         plonkd_scalars challenges);
/* columns: a, b, c, t, s, then t and s in the row after this share (optional). challenges: η, β̂, γ̂ */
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

/* ---- On the host ---- */

/* BLOCKS. Computes variables known + 1 to known + added of a witness, which lies canonical in pages of page_bytes
 * from variable 1 on. Added variable k is Σ coefficient·x·y over the terms from ends[k − 1] to ends[k]; a term is
 * three u32, and its variable 0 stands for 1. */
int plonkd_derive_variables(plonkd_page* const* pages, uint64_t page_bytes, uint64_t known, const uint32_t* ends,
                            uint64_t added, const uint32_t* terms, uint64_t term_count, plonkd_scalars coefficients,
                            uint64_t coefficient_count, char* text);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
