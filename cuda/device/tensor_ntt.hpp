// The NTT on tensor cores, for long columns.
#pragma once
#include "ops/poly/ntt.hpp"

namespace plonkd::tensor {

constexpr u32 LEAST_LOG_SIZE = 20, MOST_LOG_SIZE = 28;

// The levels before the twist and those after it take two passes each, of five to seven levels.
inline NttShape nttShape(u32 logSize) { return NttShape(logSize, logSize / 2); }

// The butterflies' twiddles as matrices, which follow the shape's own tables.
u64 matrixBytes(NttShape shape);
void makeMatrices(Launcher& run, Twiddle* tables, NttShape shape);

// With `fromRows`, the source of an inverse transform is in natural order, and is not `out`.
void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse,
               bool fromRows = false);

}  // namespace plonkd::tensor
