#include "ops/poly/ntt.hpp"

#include "ops/poly/reversal.hpp"
#include "runtime/view.hpp"

using namespace plonkd;

namespace plonkd {

// The twiddle of entry 2^level + block, for the 2^levels points shift·root^i.
SHARED Fr blockTwiddle(u32 entry, u32 levels, const Fr& root, const Fr& shift) {
  u32 level = ceilLog2(entry + 1) - 1;
  return (shift * root.power(reverseBits(entry, level))).power(u64(1) << (levels - 1 - level));
}

void makeTables(Launcher& run, Twiddle* tables, NttShape shape, Fr root, Fr shift, Fr scale) {
  Fr tileRoot = root.power(u64(1) << shape.upperLevels);
  run.forEach(shape.entries(), [=] ELEMENT(u32 i) {
    Fr value = Fr::one();
    if (i < shape.lowTwists()) {
      bool lower = i < shape.upperTable();
      u32 entry = lower ? i : i - shape.upperTable(), levels = shape.lowerLevels + (lower ? 0 : shape.upperLevels);
      if (entry) value = blockTwiddle(entry, levels, lower ? tileRoot : root, lower ? value : shift);
    } else {
      bool low = i < shape.highTwists();
      u32 entry = i - (low ? shape.lowTwists() : shape.highTwists());
      u32 tile = entry >> shape.lowerLevels << (low ? 0 : shape.lowTileBits);
      Fr ratio = root.power(reverseBits(tile, shape.upperLevels)) * (low ? value : shift);
      value = ratio.power(entry & ((1u << shape.lowerLevels) - 1)) * (low ? value : scale);
    }
    tables[i] = value.prepared();
  });
  finishTables(run, tables, shape);
}

void reverseAndInterpolate(Launcher& run, Fr* out, const Fr* rows, NttShape shape, const Twiddle* tables) {
  const u32 bits = shape.upperLevels + shape.lowerLevels;
  run.forEach(u64(1) << bits, [=] ELEMENT(u32 i) {
    u32 position = placeForReversal(i, bits);
    out[position] = rows[reverseBits(position, bits)];
  });
  transform(run, out, out, shape, tables, true);
}

Twiddle* tablesIn(const plonkd_span& span, u32 logSize) {
  return atLeast<Twiddle>(span, nttTableBytes(logSize) / sizeof(Twiddle));
}

}  // namespace plonkd

uint64_t plonkd_ntt_table_bytes(uint64_t log_size) { return nttTableBytes(log_size); }

void plonkd_ntt_tables(plonkd_context* context, plonkd_span tables, uint64_t log_size, plonkd_scalars root,
                       plonkd_scalars shift, plonkd_scalars scale) {
  context->compute([=, omega = scalarAt(root), coset = scalarAt(shift), factor = scalarAt(scale)](Launcher& run) {
    makeTables(run, tablesIn(tables, log_size), nttShape(run, log_size), omega, coset, factor);
  });
}

void plonkd_ntt(plonkd_context* context, plonkd_span out, plonkd_span source, plonkd_span tables, uint64_t inverse) {
  context->compute([=](Launcher& run) {
    auto [column, count] = view<Fr>(out);
    u32 logSize = exactLog2(count);
    transform(run, column, atLeast<Fr>(source, count), nttShape(run, logSize), tablesIn(tables, logSize), inverse);
  });
}

void plonkd_interpolate(plonkd_context* context, plonkd_span out, plonkd_span rows, plonkd_span tables) {
  context->compute([=](Launcher& run) {
    auto [column, count] = view<Fr>(out);
    u32 logSize = exactLog2(count);
    interpolate(run, column, atLeast<Fr>(rows, count), nttShape(run, logSize), tablesIn(tables, logSize));
  });
}
