/* Computing a witness's variables on the host. plonkd.h has the conventions. */
#pragma once
#include "plonkd.h"

PLONKD_BEGIN_EXPORTS

/* BLOCKS. Computes variables known + 1 to known + added of a witness, which lies canonical in pages of page_bytes
 * from variable 1 on. Added variable k is Σ coefficient·x·y over the terms from ends[k − 1] to ends[k]; a term is
 * three u32, and its variable 0 stands for 1. */
int plonkd_derive_variables(plonkd_page* const* pages, uint64_t page_bytes, uint64_t known, const uint32_t* ends,
                            uint64_t added, const uint32_t* terms, uint64_t term_count, plonkd_scalars coefficients,
                            uint64_t coefficient_count, char* text);

PLONKD_END_EXPORTS
