// The columns of the lookup argument.
#include "ops/circuit/circuit.hpp"

using namespace plonkd;

void plonkd_table_column(plonkd_context* context, plonkd_span out, const plonkd_span* tables, plonkd_span run_starts,
                         plonkd_scalars weights, uint64_t first_row, uint64_t filled_from, uint64_t filled_to) {
  context->compute([=, spans = listOf(tables, PLONKD_TABLE_SPANS), given = scalarsOf<4>(weights)](Launcher& run) {
    View<Fr> column = view<Fr>(out);
    Tables all(spans);
    const u32* starts = optional<u32>(run_starts, all.rows.count);
    require(filled_from <= filled_to && (starts || filled_to - filled_from <= all.rows.count),
            "a table column is longer than the tables");
    // The rows are canonical, so their weights bring the factor of Montgomery form twice.
    Array<Fr, 4> factors{{given[0].toMontgomery(), given[1].toMontgomery(), given[2].toMontgomery(), given[3]}};

    run.forEach(column.count, [=] ELEMENT(u32 i) {
      Fr value = Fr::zero();
      if (first_row + i >= filled_from && first_row + i < filled_to) {
        u32 place = first_row + i - filled_from, index = starts ? lastAtMost(starts, all.rows.count, place) : place;
        const Fr* row = all.rows[index].value;
        const Fr terms[] = {row[0], row[1], row[2], all.ids[all.tableOf(index)]};
        value = Fr::dot<4>(terms, factors.item);
      }
      column[i] = value;
    });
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
