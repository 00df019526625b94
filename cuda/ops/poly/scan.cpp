// Operations in which each element depends on many others.
#include "ops/poly/scan.hpp"

using namespace plonkd;

namespace plonkd {

struct Multiply {
  SHARED Fr operator()(const Fr& running, const Fr& value) const { return running * value; }
  Multiply coarser() const { return *this; }
};

struct Horner {
  Fr::Prepared point;

  SHARED Fr operator()(const Fr& running, const Fr& value) const { return running * point + value; }
  Horner coarser() const { return {point.forHighHalf.power(SCAN_RUN).prepared()}; }
};

constexpr int MOST_EVALUATED = 32;
constexpr u64 EVALUATION_RUN = 32;

// Each level reduces the polynomials modulo X^lanes − point^lanes, which keeps their values at the point.
void evaluate(Launcher& run, Fr* out, Array<Fr*, MOST_EVALUATED> columns, u32 count, u32 size, Fr point, Fr* scratch) {
  u32 lanes = ceilDiv(size, EVALUATION_RUN);
  Fr* reduced = lanes > 1 ? scratch : out;
  Horner step{point.power(lanes).prepared()};
  run.forEach(u64(count) * lanes, [=] ELEMENT(u32 index) {
    const Fr* first = columns[index / lanes] + index % lanes;
    u32 i = size - lanes;
    Fr value = first[i];
    NO_UNROLL while (i) value = step(value, Fr(first[i -= lanes]));
    reduced[index] = value;
  });
  if (lanes == 1) return;
  for (u32 j = 0; j < count; j++) columns[j] = reduced + j * lanes;
  evaluate(run, out, columns, count, lanes, point, scratch + count * lanes);
}

}  // namespace plonkd

uint64_t plonkd_scan_scratch(uint64_t count) { return scanScratch(count); }

void plonkd_batch_divide(plonkd_context* context, plonkd_span values, plonkd_span numerators, plonkd_span scratch) {
  context->compute([=](Launcher& run) {
    auto [column, count] = view<Fr>(values);
    batchInvert<Fr>(run, column, count, atLeast<Fr>(scratch, scanScratch(count)), optional<Fr>(numerators, count));
  });
}

void plonkd_prefix_product(plonkd_context* context, plonkd_span values, plonkd_span carry, plonkd_span scratch) {
  context->compute([=](Launcher& run) {
    auto [column, count] = view<Fr>(values);
    exclusiveScan(run, column, count, atLeast<Fr>(carry, 1), atLeast<Fr>(scratch, scanScratch(count)), Multiply{});
  });
}

// The quotient's coefficient i is Horner's sum of the coefficients above i.
void plonkd_divide(plonkd_context* context, plonkd_span coefficients, plonkd_scalars point, plonkd_span carry,
                   plonkd_span scratch) {
  context->compute([=, step = Horner{scalarAt(point).prepared()}](Launcher& run) {
    auto [column, count] = view<Fr>(coefficients);
    exactLog2(count);
    exclusiveScan(run, column, count, atLeast<Fr>(carry, 1), atLeast<Fr>(scratch, scanScratch(count)), step, true);
  });
}

void plonkd_evaluate(plonkd_context* context, plonkd_span out, const plonkd_span* columns, uint64_t count,
                     plonkd_scalars point, plonkd_span scratch) {
  context->compute([=, spans = listOf(columns, count), at = scalarAt(point)](Launcher& run) {
    require(count >= 1 && count <= MOST_EVALUATED, "too many or too few columns to evaluate");
    u64 size = view<Fr>(spans[0]).count;
    exactLog2(size);
    evaluate(run, atLeast<Fr>(out, count), columnsOf<MOST_EVALUATED>(spans, size), count, size, at,
             atLeast<Fr>(scratch, ceilDiv(count, 4) * scanScratch(size)));
  });
}
