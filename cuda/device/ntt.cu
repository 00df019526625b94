// A pass runs up to nine levels on a patch of 1,024 elements in shared memory.
#include "ops/ntt.hpp"

namespace plonkd {
namespace {

#ifndef NTT_THREADS
#define NTT_THREADS 256
#endif
#ifndef NTT_BLOCKS
#define NTT_BLOCKS 4
#endif
constexpr u32 PATCH_BITS = 10, THREADS = NTT_THREADS, MOST_UPPER_LEVELS = 9;

// Halves of elements lie in two planes, and are swizzled, so that no stride meets a bank conflict.
struct Patch {
  uint4 halves[2][1 << PATCH_BITS];

  __device__ static u32 slot(u32 index) { return index & 8 ? index ^ 7 : index; }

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

template <bool INVERSE, bool LOWER>
__global__ void __launch_bounds__(THREADS, NTT_BLOCKS)
    runPass(Fr* out, const Fr* source, NttShape shape, const Twiddle* __restrict__ tables, Pass pass) {
  __shared__ Patch patch;
  const u32 size = 1u << pass.patchBits;
  const u32 patchesInBlock = pass.strideBits - pass.widthBits, block = blockIdx.x >> patchesInBlock;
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
#pragma unroll 4
    for (u32 i = threadIdx.x; i < size; i += THREADS) patch.set(i, Fr(source[position(i)]));
  }

  NO_UNROLL for (u32 step = 0; step < pass.levels; step++) {
    __syncthreads();
    const u32 level = INVERSE ? pass.levels - 1 - step : step, gapBits = pass.levels - 1 - level + pass.widthBits;
    const Twiddle* twiddles = tables + (LOWER ? shape.lowerTable() + (1u << level)
                                              : shape.upperTable() + (((1u << pass.firstLevel) + block) << level));
    NO_UNROLL for (u32 i = threadIdx.x; i < size / 2; i += THREADS) {
      u32 group = i >> gapBits, lowIndex = i + (group << gapBits), highIndex = lowIndex + (1u << gapBits);
      u32 subBlock = LOWER ? group & ((1u << level) - 1) : group;
      Fr low = patch.get(lowIndex), high = patch.get(highIndex);
      const Twiddle* twiddle = twiddles + subBlock;
      __builtin_assume(twiddle != nullptr);
      butterfly<INVERSE>(low, high, LOWER && subBlock == 0 ? nullptr : twiddle);
      patch.set(lowIndex, low);
      patch.set(highIndex, high);
    }
  }
  __syncthreads();

  NO_UNROLL for (u32 i = threadIdx.x; i < size; i += THREADS) {
    out[position(i)] = LOWER && INVERSE ? shape.twist(tables, position(i), patch.get(i)) : patch.get(i);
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
      runPass<INVERSE, true><<<patches, THREADS, 0, run.stream>>>(out, source, shape, tables, pass);
    } else {
      u32 from = shape.upperLevels * index / upperPasses, to = shape.upperLevels * (index + 1) / upperPasses;
      Pass pass{from, to - from, levels - to, patchBits - (to - from), patchBits};
      runPass<INVERSE, false><<<patches, THREADS, 0, run.stream>>>(out, source, shape, tables, pass);
    }
    check(cudaGetLastError());
  }
}

}  // namespace

void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse) {
  if (inverse) runPasses<true>(run, out, source, shape, tables);
  else runPasses<false>(run, out, source, shape, tables);
}

}  // namespace plonkd
