// A pass runs five to seven levels on a patch of points by columns. All columns of a patch have the same twiddles, so a
// warp multiplies 16 of them by one matrix. Values stay in quarters, with no reduction, until the pass ends.
#include "tensor_ntt.hpp"

#include "tensor.hpp"

namespace plonkd::tensor {

// A slab is one point of 16 columns.
constexpr u32 SLAB_BITS = 4;
SHARED constexpr u32 patchBits(u32 levels) { return levels < 7 ? 10 : 11; }
SHARED constexpr u32 slabCount(u32 levels) { return 1 << (patchBits(levels) - SLAB_BITS); }
SHARED constexpr u32 threadCount(u32 levels) { return 2 * slabCount(levels); }
constexpr u32 RESIDENT_THREADS = 512;
// Each block asks the cache for the patch this many after its own.
[[maybe_unused]] constexpr u32 PATCHES_AHEAD = 48;
// A product's top is below 2^14, so no sum of a pass has a top that reaches this.
constexpr u32 BIAS_TOP = 1 << 20;

// Each lane's entries for its low and high words in tiles 0 and 1, then in tiles 2 and 3, then for its tops.
struct Matrix {
  uint4 parts[3][WARP];
};

struct Pass {
  u32 levels, firstEntry;
  // Points are 2^strideBits apart, within a transform of 2^spanBits.
  u32 strideBits, spanBits;
  // Columns are neighbours as far as the stride has room, and beyond that lie in neighbouring tiles.
  u32 nearBits, farBits;
  bool twists, last;
  // A multiple of p with BIAS_TOP above each quarter, which keeps differences from going below zero.
  u64 bias[4];

  // Opens a gap of zero bits at bit `at`.
  __device__ static u32 spread(u32 value, u32 at, u32 bits) {
    return value + (((value >> at << bits) - (value >> at)) << at);
  }
  __device__ u32 origin(u32 patch) const {
    return spread(spread(patch << nearBits, strideBits, levels), spanBits, farBits);
  }
  __device__ u32 columnOffset(u32 column) const { return spread(column, nearBits, spanBits - nearBits); }
};

// Lanes' places are swizzled, so that neither a warp's slab nor one thread's two rows meet a bank conflict.
template <u32 LEVELS>
struct Patch {
  uint4 words[slabCount(LEVELS)][WARP];
  uint2 tops[slabCount(LEVELS)][WARP];

  __device__ static u32 wordsPlace(u32 lane) { return lane ^ lane / 8; }
  __device__ static u32 topsPlace(u32 lane) { return lane ^ lane / 16 * 2; }

  __device__ Quarters get(u32 slab, u32 lane) const {
    uint4 word = words[slab][wordsPlace(lane)];
    uint2 top = tops[slab][topsPlace(lane)];
    return {{word.x, word.z, top.x}, {word.y, word.w, top.y}};
  }
  __device__ void set(u32 slab, u32 lane, const Quarters& both) {
    words[slab][wordsPlace(lane)] = {both.upper.low, both.lower.low, both.upper.high, both.lower.high};
    tops[slab][topsPlace(lane)] = {both.upper.top, both.lower.top};
  }
};

struct Factor {
  uint4 early, late, forTops;

  __device__ void load(const Matrix& matrix, u32 lane) {
    early = __ldg(&matrix.parts[0][lane]), late = __ldg(&matrix.parts[1][lane]);
    forTops = __ldg(&matrix.parts[2][lane]);
  }

  __device__ Quarters times(const Quarters& both, bool hasTops) const {
    uint4 words{both.upper.low, both.lower.low, both.upper.high, both.lower.high};
    uint2 tops{both.upper.top, both.lower.top};
    ByteSums sums;
    sums.add(0, words, early.x, early.y), sums.add(1, words, early.z, early.w);
    sums.add(2, words, late.x, late.y), sums.add(3, words, late.z, late.w);
    if (hasTops) {
      sums.add(0, tops, forTops.x), sums.add(1, tops, forTops.y);
      sums.add(2, tops, forTops.z), sums.add(3, tops, forTops.w);
    }
    return sums.total();
  }
};

// Of a pass of ALL levels, runs LEVELS after the first DONE, with 2^LEVELS slabs in a warp's registers.
template <bool INVERSE, u32 ALL, u32 DONE, u32 LEVELS>
__device__ __forceinline__ void runStep(Patch<ALL>& patch, const Pass& pass, const Fr* source, const Matrix* matrices,
                                        u32 root) {
  constexpr bool FIRST = DONE == 0;
  constexpr u32 COUNT = 1 << LEVELS, level = INVERSE ? ALL - LEVELS - DONE : DONE;
  constexpr u32 gapBits = ALL - LEVELS - level, widthBits = patchBits(ALL) - SLAB_BITS - ALL;
  const u32 lane = threadIdx.x % WARP;
  const Quarter quarterBias{u32(pass.bias[lane % 4]), u32(pass.bias[lane % 4] >> 32), BIAS_TOP};
  const Quarters bias{quarterBias, quarterBias};

  NO_UNROLL for (u32 task = threadIdx.x / WARP; task < slabCount(ALL) / COUNT; task += threadCount(ALL) / WARP) {
    const u32 across = task & ((1u << widthBits) - 1), block = task >> widthBits >> gapBits;
    const u32 point = Pass::spread(task >> widthBits, gapBits, LEVELS), slab = (across << ALL) + point;
    Quarters values[COUNT];
    if (FIRST) {
      const Fr* first = source + (pass.columnOffset((across << SLAB_BITS) + lane / 4) + (point << pass.strideBits));
      UNROLL for (u32 k = 0; k < COUNT; k++) {
        const Fr* element = first + (k << (gapBits + pass.strideBits));
        uint2 upper = __ldcg(reinterpret_cast<const uint2*>(element) + lane % 4);
        uint2 lower = __ldcg(reinterpret_cast<const uint2*>(element + pass.columnOffset(8)) + lane % 4);
        values[k] = {{upper.x, upper.y, 0}, {lower.x, lower.y, 0}};
      }
    } else {
      UNROLL for (u32 k = 0; k < COUNT; k++) values[k] = patch.get(slab + (k << gapBits), lane);
    }

    UNROLL for (u32 turn = 0; turn < LEVELS; turn++) {
      const u32 depth = INVERSE ? LEVELS - 1 - turn : turn, gap = COUNT / 2 >> depth;
      Factor twiddle;
      UNROLL for (u32 k = 0; k < COUNT / 2; k++) {
        const u32 part = k / gap;
        if (k % gap == 0) twiddle.load(matrices[(((root << level) + block) << depth) + part], lane);
        Quarters &low = values[k + part * gap], &high = values[k + part * gap + gap];
        if (INVERSE) {
          Quarters difference = low + bias - high;
          low = low + high;
          high = twiddle.times(difference, true);
        } else {
          // Every later value is one of the first level's lows, give or take some products.
          if (FIRST && turn == 0) low = low + bias;
          Quarters product = twiddle.times(high, !FIRST || turn > 0);
          high = low - product;
          low = low + product;
        }
      }
    }
    UNROLL for (u32 k = 0; k < COUNT; k++) patch.set(slab + (k << gapBits), lane, values[k]);
  }
  __syncthreads();
}

// Below 1.01·p, from a value below 2^277.
__device__ __forceinline__ Fr nearlyReduced(const Quarter (&parts)[4]) {
  u32 above;
  Fr value = joinQuarters<Fr>(parts, above);
  return lessModulus<ScalarPrime>(value, Fr::zero(), timesModulusFits<245>(__funnelshift_r(value.limb[7], above, 21)));
}

template <bool INVERSE, u32 LEVELS>
__global__ void __launch_bounds__(threadCount(LEVELS), RESIDENT_THREADS / threadCount(LEVELS))
    runPass(Fr* out, const Fr* source, NttShape shape, const Twiddle* __restrict__ tables, const Matrix* matrices,
            const __grid_constant__ Pass pass) {
#if HAS_TENSOR_CODE
  awaitEarlierKernels();
  extern __shared__ uint4 dynamicMemory[];
  Patch<LEVELS>& patch = *reinterpret_cast<Patch<LEVELS>*>(dynamicMemory);
  const u32 origin = pass.origin(blockIdx.x);
  const u32 root = pass.firstEntry + ((origin & ((1u << pass.spanBits) - 1)) >> (pass.strideBits + LEVELS));

  if (blockIdx.x + PATCHES_AHEAD < gridDim.x) {
    UNROLL for (u32 half = 0; half < 2; half++) {
      // Four elements fill a line of the cache.
      u32 i = 4 * (half * threadCount(LEVELS) + threadIdx.x);
      u32 pointsEnd = pass.strideBits + LEVELS;
      u32 offset = Pass::spread(i, pass.nearBits, pass.strideBits - pass.nearBits);
      offset = Pass::spread(offset, pointsEnd, pass.spanBits - pointsEnd);
      asm volatile("prefetch.global.L2 [%0];" ::"l"(source + (pass.origin(blockIdx.x + PATCHES_AHEAD) + offset)));
    }
  }

  runStep<INVERSE, LEVELS, 0, 3>(patch, pass, source + origin, matrices, root);
  runStep<INVERSE, LEVELS, 3, LEVELS == 6 ? 3 : 2>(patch, pass, nullptr, matrices, root);
  if constexpr (LEVELS == 7) runStep<INVERSE, LEVELS, 5, 2>(patch, pass, nullptr, matrices, root);

  NO_UNROLL for (u32 i = threadIdx.x; i < slabCount(LEVELS) * 8; i += threadCount(LEVELS)) {
    const u32 slab = i / 8, row = i % 8, point = slab % (1 << LEVELS);
    Quarter parts[2][4];
    UNROLL for (u32 k = 0; k < 4; k++) {
      Quarters both = patch.get(slab, 4 * row + k);
      parts[0][k] = both.upper, parts[1][k] = both.lower;
    }
    const u32 upper = origin + pass.columnOffset((slab >> LEVELS << SLAB_BITS) + row) + (point << pass.strideBits);
    const u32 positions[] = {upper, upper + pass.columnOffset(8)};
    Fr values[] = {nearlyReduced(parts[0]), nearlyReduced(parts[1])};
    NO_UNROLL for (u32 high = 0; pass.twists && high < 2; high++) {
      UNROLL for (u32 k = 0; k < 2; k++) {
        u32 entry = high ? shape.highTwist(positions[k]) : shape.lowTwist(positions[k]);
        values[k] = values[k].timesUnreduced(Twiddle(tables[entry]));
      }
    }
    UNROLL for (u32 k = 0; k < 2; k++) out[positions[k]] = pass.last ? values[k].reducedOnce() : values[k];
  }
#endif
}

u64 matrixBytes(NttShape shape) { return shape.lowTwists() * sizeof(Matrix); }

void makeMatrices(Launcher& run, Twiddle* tables, NttShape shape) {
  Matrix* matrices = reinterpret_cast<Matrix*>(tables + shape.entries());
  // A thread makes the four rows for one word of one quarter.
  run.forEach(u64(shape.lowTwists()) * 12, [=] ELEMENT(u32 i) {
    const u32 entry = i / 12, word = i % 12 / 4, quarter = i % 4;
    const Fr byte = Fr::raw({{256}}).toMontgomery();
    Fr rows[4] = {(Fr(tables[entry].forHighHalf) * byte.power(8 * quarter + 4 * word)).fromMontgomery()};
    for (u32 k = 1; k < 4; k++) rows[k] = rows[k - 1] * byte;
    for (u32 lane = quarter; lane < WARP; lane += 4) {
      for (u32 tile = 0; tile < 4; tile++) {
        u32 column = matrixColumn(lane, tile), entries = 0;
        for (u32 k = 0; k < 4; k++) entries |= (rows[k].limb[column / 4] >> column % 4 * 8 & 0xff) << 8 * k;
        u32* part = &matrices[entry].parts[word < 2 ? tile / 2 : 2][lane].x;
        part[word < 2 ? tile % 2 * 2 + word : tile] = entries;
      }
    }
  });
}

void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse) {
  constexpr decltype(&runPass<false, 5>) KERNELS[][2] = {
      {runPass<false, 5>, runPass<true, 5>},
      {runPass<false, 6>, runPass<true, 6>},
      {runPass<false, 7>, runPass<true, 7>}};
  const Matrix* matrices = reinterpret_cast<const Matrix*>(tables + shape.entries());
  const u32 logSize = shape.upperLevels + shape.lowerLevels;
  const Fr tops = Fr::raw({{0, BIAS_TOP, BIAS_TOP, BIAS_TOP}}) + Fr::raw({{BIAS_TOP}}).toMontgomery(), bias = -tops;

  for (u32 step = 0; step < 4; step++, source = out) {
    const u32 index = inverse ? 3 - step : step;
    const bool upper = index < 2;
    const u32 levels = upper ? shape.upperLevels : shape.lowerLevels, firstHalf = levels - levels / 2;
    const u32 firstLevel = index % 2 ? firstHalf : 0;
    Pass pass;
    pass.levels = index % 2 ? levels / 2 : firstHalf;
    pass.spanBits = upper ? logSize : levels;
    pass.strideBits = pass.spanBits - firstLevel - pass.levels;
    const u32 columnBits = patchBits(pass.levels) - pass.levels;
    pass.nearBits = lesser(columnBits, pass.strideBits), pass.farBits = columnBits - pass.nearBits;
    pass.twists = step == 1, pass.last = step == 3;
    memcpy(pass.bias, &bias, sizeof bias);
    // Without a shift, each level's twiddles begin the next one's. So all lower levels use the last one's.
    pass.firstEntry = upper ? 1u << firstLevel : 0;
    const Matrix* own = matrices + (upper ? shape.upperTable() : shape.lowerTable() + (1u << (levels - 1)));

    const auto kernel = KERNELS[pass.levels - 5][inverse];
    const u32 bytes = pass.levels < 7 ? sizeof(Patch<6>) : sizeof(Patch<7>);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    run.kernel(kernel, 1u << (logSize - patchBits(pass.levels)), threadCount(pass.levels), bytes, out, source, shape,
               tables, own, pass);
  }
}

}  // namespace plonkd::tensor
