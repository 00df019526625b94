// Extends a witness by variables that depend on earlier ones. Each may need the last, so it runs on the host.
#include "include/solver.h"
#include "runtime/page.hpp"
#include "runtime/view.hpp"

using namespace plonkd;

int plonkd_derive_variables(plonkd_page* const* pages, uint64_t page_bytes, uint64_t known, const uint32_t* ends,
                            uint64_t added, const uint32_t* terms, uint64_t term_count, plonkd_scalars coefficients,
                            uint64_t coefficient_count, char* text) {
  auto derive = [&] {
    u32 pageBits = exactLog2(page_bytes / sizeof(Fr));
    std::vector<Fr*> memory;
    for (u64 start = 0; start < (known + added) * sizeof(Fr); start += page_bytes) {
      plonkd_page* page = pages[memory.size()];
      require(page->bytes >= lesser<u64>(page_bytes, (known + added) * sizeof(Fr) - start), "a page is too short");
      memory.push_back(reinterpret_cast<Fr*>(page->commit()));
    }
    Fr unit = Fr::raw({{1}});
    auto variable = [&](u64 index) -> Fr& {
      return index ? memory[(index - 1) >> pageBits][(index - 1) & ((u64(1) << pageBits) - 1)] : unit;
    };

    // A factor in Montgomery form times a canonical value is canonical, so the witness needs no conversion.
    std::vector<Fr> factors(coefficient_count);
    for (u64 i = 0; i < coefficient_count; i++) factors[i] = scalarAt(coefficients, i);
    const Fr one = Fr::one(), minusOne = -one;

    u64 term = 0;
    for (u64 k = 0; k < added; k++) {
      require(ends[k] >= term && ends[k] <= term_count, "a derived variable's terms are out of range");
      Fr sum = Fr::zero();
      for (; term < ends[k]; term++) {
        u32 coefficient = terms[3 * term], x = terms[3 * term + 1], y = terms[3 * term + 2];
        require(coefficient < coefficient_count && x <= known + k && y <= known + k,
                "a derived variable names a coefficient or a variable that it cannot have");
        Fr factor = y ? factors[coefficient] * variable(y).toMontgomery() : factors[coefficient];
        if (factor == one) sum = sum + variable(x);
        else if (factor == minusOne) sum = sum - variable(x);
        else sum = sum + factor * variable(x);
      }
      variable(known + k + 1) = sum;
    }
  };
  return attempt(derive).report(text);
}
