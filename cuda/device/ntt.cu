// A pass runs up to nine levels on a patch of 1,024 elements in shared memory.
#include <cuda_pipeline.h>

#include <algorithm>

#include "tensor.hpp"
#include "tensor_ntt.hpp"

namespace plonkd {
namespace {

constexpr u32 THREADS = 128, RESIDENT_BLOCKS = 5;
constexpr u32 PATCH_BITS = 10, MOST_UPPER_LEVELS = 9, STEP_LEVELS = 2;

// Halves of elements lie in two planes, and are swizzled, so that no stride meets a bank conflict.
struct Patch {
  uint4 halves[2][(1 << PATCH_BITS) + 4];

  __device__ static u32 slot(u32 index) { return index ^ (index & 8 ? 7 : 0) ^ (index & 16 ? 5 : 0); }

  __device__ Fr get(u32 index) const {
    uint4 both[] = {halves[0][slot(index)], halves[1][slot(index)]};
    Fr value;
    memcpy(&value, both, sizeof value);
    return value;
  }

  __device__ void set(u32 index, const Fr& value) {
    uint4 both[2];
    memcpy(both, &value, sizeof value);
    halves[0][slot(index)] = both[0];
    halves[1][slot(index)] = both[1];
  }
};

// The pass's butterflies join rows that are 2^strideBits apart. A patch has 2^levels rows of 2^widthBits neighbours
// in an upper pass; in the lower pass it is whole tiles, one after another.
struct Pass {
  u32 firstLevel, levels, strideBits, widthBits, patchBits;
};

// Runs LEVELS levels from `level` on, with 2^LEVELS elements in each thread's registers.
template <bool INVERSE, bool LOWER, u32 LEVELS>
__device__ __forceinline__ void runStep(Patch& patch, const Pass& pass, const Twiddle* table, u32 root, u32 level) {
  constexpr u32 COUNT = 1 << LEVELS;
  const u32 gapBits = pass.levels - LEVELS - level + pass.widthBits;
  __syncthreads();
  NO_UNROLL for (u32 i = threadIdx.x; i < 1u << (pass.patchBits - LEVELS); i += THREADS) {
    u32 group = i >> gapBits, first = i + (group * (COUNT - 1) << gapBits);
    u32 block = LOWER ? group & ((1u << level) - 1) : group, entry = (root << level) + block;
    Fr values[COUNT];
    UNROLL for (u32 k = 0; k < COUNT; k++) values[k] = patch.get(first + (k << gapBits));
    UNROLL for (u32 turn = 0; turn < LEVELS; turn++) {
      const u32 depth = INVERSE ? LEVELS - 1 - turn : turn, gap = COUNT / 2 >> depth;
      UNROLL for (u32 k = 0; k < COUNT / 2; k++) {
        const u32 part = k / gap, low = k + part * gap;
        butterfly<INVERSE>(values[low], values[low + gap], table[(entry << depth) + part], LOWER && !block && !part);
      }
    }
    UNROLL for (u32 k = 0; k < COUNT; k++) patch.set(first + (k << gapBits), values[k]);
  }
}

template <bool INVERSE, bool LOWER>
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    runPass(Fr* out, const Fr* source, NttShape shape, const Twiddle* __restrict__ tables, Pass pass) {
  awaitEarlierKernels();
  __shared__ Patch patch;
  const u32 size = 1u << pass.patchBits;
  const u32 patchesInBlock = pass.strideBits - pass.widthBits, block = LOWER ? 0 : blockIdx.x >> patchesInBlock;
  const u32 origin = LOWER ? blockIdx.x << pass.patchBits
                           : block << (pass.levels + pass.strideBits) |
                                 (blockIdx.x & ((1u << patchesInBlock) - 1)) << pass.widthBits;
  auto position = [&](u32 i) {
    return origin + (LOWER ? i : (i >> pass.widthBits) << pass.strideBits | (i & ((1u << pass.widthBits) - 1)));
  };

  if (LOWER && !INVERSE) {
    NO_UNROLL for (u32 i = threadIdx.x; i < size; i += THREADS) {
      patch.set(i, shape.twist(tables, position(i), Fr(source[position(i)])));
    }
  } else {
    // Two neighbouring threads move one element, so that each access covers whole sectors.
    NO_UNROLL for (u32 i = threadIdx.x; i < 2 * size; i += THREADS) {
      const uint4* half = reinterpret_cast<const uint4*>(source + position(i / 2)) + i % 2;
      __pipeline_memcpy_async(&patch.halves[i % 2][Patch::slot(i / 2)], half, sizeof(uint4));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }

  const Twiddle* table = tables + (LOWER ? shape.lowerTable() : shape.upperTable());
  const u32 root = LOWER ? 1 : (1u << pass.firstLevel) + block;
  u32 done = 0;
  NO_UNROLL for (; done + STEP_LEVELS <= pass.levels; done += STEP_LEVELS) {
    runStep<INVERSE, LOWER, STEP_LEVELS>(patch, pass, table, root, INVERSE ? pass.levels - STEP_LEVELS - done : done);
  }
  if (done < pass.levels) runStep<INVERSE, LOWER, 1>(patch, pass, table, root, INVERSE ? 0 : done);
  __syncthreads();

  if (LOWER && INVERSE) {
    NO_UNROLL for (u32 i = threadIdx.x; i < size; i += THREADS) {
      out[position(i)] = shape.twist(tables, position(i), patch.get(i));
    }
  } else {
#pragma unroll 4
    for (u32 i = threadIdx.x; i < 2 * size; i += THREADS) {
      reinterpret_cast<uint4*>(out + position(i / 2))[i % 2] = patch.halves[i % 2][Patch::slot(i / 2)];
    }
  }
}

template <bool INVERSE>
void runPasses(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables) {
  const u32 levels = shape.upperLevels + shape.lowerLevels, patchBits = lesser(levels, PATCH_BITS);
  const u32 upperPasses = ceilDiv(shape.upperLevels, MOST_UPPER_LEVELS), patches = 1u << (levels - patchBits);
  for (u32 step = 0; step <= upperPasses; step++, source = out) {
    u32 index = INVERSE ? upperPasses - step : step;
    if (index == upperPasses) {
      Pass pass{shape.upperLevels, shape.lowerLevels, 0, 0, patchBits};
      run.kernel(runPass<INVERSE, true>, patches, THREADS, 0, out, source, shape, tables, pass);
    } else {
      u32 from = shape.upperLevels * index / upperPasses, to = shape.upperLevels * (index + 1) / upperPasses;
      Pass pass{from, to - from, levels - to, patchBits - (to - from), patchBits};
      run.kernel(runPass<INVERSE, false>, patches, THREADS, 0, out, source, shape, tables, pass);
    }
  }
}

bool suitsTensorCores(u32 logSize) { return logSize >= tensor::LEAST_LOG_SIZE && logSize <= tensor::MOST_LOG_SIZE; }

bool onTensorCores(const Launcher& run, NttShape shape) {
  return usesTensorCores(run) && suitsTensorCores(shape.upperLevels + shape.lowerLevels);
}

}  // namespace

NttShape nttShape(const Launcher& run, u32 logSize) {
  return onTensorCores(run, NttShape(logSize)) ? tensor::nttShape(logSize) : NttShape(logSize);
}

// A plan does not depend on the card, so there is room for either kind.
u64 nttTableBytes(u32 logSize) {
  NttShape plain(logSize), other = tensor::nttShape(logSize);
  u64 ofOther = suitsTensorCores(logSize) ? other.entries() * sizeof(Twiddle) + tensor::matrixBytes(other) : 0;
  return std::max<u64>(plain.entries() * sizeof(Twiddle), ofOther);
}

void finishTables(Launcher& run, Twiddle* tables, NttShape shape) {
  if (onTensorCores(run, shape)) tensor::makeMatrices(run, tables, shape);
}

void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse) {
  if (onTensorCores(run, shape)) tensor::transform(run, out, source, shape, tables, inverse);
  else if (inverse) runPasses<true>(run, out, source, shape, tables);
  else runPasses<false>(run, out, source, shape, tables);
}

void interpolate(Launcher& run, Fr* out, const Fr* rows, NttShape shape, const Twiddle* tables) {
  if (onTensorCores(run, shape)) tensor::transform(run, out, rows, shape, tables, true, true);
  else reverseAndInterpolate(run, out, rows, shape, tables);
}

}  // namespace plonkd
