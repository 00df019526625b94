// The sorted column and the factors of the lookup product.
#include "ops/plonk/lookup.hpp"
#include "ops/poly/scan.hpp"

using namespace plonkd;

namespace plonkd {

struct Add {
  SHARED u32 operator()(u32 running, u32 value) const { return running + value; }
  Add coarser() const { return *this; }
};

}  // namespace plonkd

void plonkd_sorted_starts(plonkd_context* context, plonkd_span counts, plonkd_span scratch) {
  context->compute([=](Launcher& run) {
    View<u32> runs = view<u32>(counts);
    u32* carry = atLeast<u32>(scratch, scanScratch(runs.count) + 1);
    run.fill(carry, 0, sizeof(u32));
    run.forEach(runs.count, [=] ELEMENT(u32 i) { runs[i]++; });
    exclusiveScan(run, runs.data, runs.count, carry, carry + 1, Add{});
  });
}

void plonkd_lookup_factors(plonkd_context* context, plonkd_span numerators, plonkd_span denominators,
                           const plonkd_span columns[7], plonkd_span lookups, plonkd_span table_ids,
                           plonkd_scalars challenges) {
  context->compute([=, spans = listOf(columns, 7), given = scalarsOf<3>(challenges)](Launcher& run) {
    enum { A, B, C, TABLE, SORTED, TABLE_AFTER, SORTED_AFTER };
    View<Fr> above = view<Fr>(numerators), ids = view<Fr>(table_ids);
    Fr* below = atLeast<Fr>(denominators, above.count);
    auto column = columnsOf<TABLE_AFTER>(spans, above.count);
    const Fr *tableAfter = optional<Fr>(spans[TABLE_AFTER], 1), *sortedAfter = optional<Fr>(spans[SORTED_AFTER], 1);
    View<u16> tableOf = view<u16>(lookups);
    LookupChallenges drawn(given[0], given[1], given[2]);

    run.forEach(above.count, [=] ELEMENT(u32 i) {
      auto next = [&](int which, const Fr* after) {
        return i + 1 < above.count ? column[which][i + 1] : after ? *after : Fr::zero();
      };
      u32 table = i < tableOf.count ? tableOf[i] : 0;
      Fr f = table ? drawn.fold(column[A][i], column[B][i], column[C][i], ids[table - 1]) : Fr::zero();
      above[i] = drawn.numerator(f, Fr(column[TABLE][i]), next(TABLE, tableAfter));
      below[i] = drawn.pair(Fr(column[SORTED][i]), next(SORTED, sortedAfter));
    });
  });
}
