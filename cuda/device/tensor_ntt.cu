// A pass runs five to seven levels on a patch of points by columns. All columns of a patch have the same twiddles, so a
// warp multiplies 16 of them by one matrix. Values stay in quarters, with no reduction, until the pass ends.
#include "tensor_ntt.hpp"

#include <cuda_pipeline.h>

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
// So many neighbouring patches always run together, to read whole pages of DRAM. 16 such runs then share their twists.
constexpr u32 RUN_OF_PATCHES_BITS = 3, SHARING_BITS = 4;
// A product's top is below 2^14, so no sum of a pass has a top that reaches this.
constexpr u32 BIAS_TOP = 1 << 20;

// Each lane's entries for its low and high words in tiles 0 and 1, then in tiles 2 and 3, then for its tops.
struct Matrix {
  uint4 parts[3][WARP];
};

// In the innermost pass the points are neighbours, and the columns differ in a position's top bits. Elsewhere the
// columns are neighbours. FROM_ROWS is an innermost pass whose source is in natural order.
enum Kind { PLAIN, TWISTED, INNERMOST, FROM_ROWS };

struct Pass {
  Fr* out;
  const Fr* source;
  const Matrix* matrices;
  // Points are 2^strideBits apart. The bits of a position above its point, within rootMask, choose its twiddles.
  u32 logSize, strideBits, firstRoot, rootMask;
  // For a twisted pass: one of the shape's two tables, and the bits of a tile's number that choose a row of it.
  const Twiddle* twists;
  u32 tileBits, twistShift, twistMask;
  // Patches that differ only in so many top bits have the same twists.
  u32 sharingBits;
  // A multiple of p with BIAS_TOP above each quarter, which keeps differences from going below zero.
  u64 bias[4];

  __device__ u32 twistOf(u32 position) const {
    return (position >> twistShift & twistMask) << tileBits | (position & ((1u << tileBits) - 1));
  }
};

// Opens a gap of zero bits at bit `at`.
__device__ __forceinline__ u32 spread(u32 value, u32 at, u32 bits) {
  return value + (((value >> at << bits) - (value >> at)) << at);
}

// Where a patch's elements are in global memory.
template <u32 LEVELS, Kind KIND>
struct Layout {
  static constexpr u32 COLUMN_BITS = patchBits(LEVELS) - LEVELS;
  // The source has runs of 2^RUN_BITS neighbours.
  static constexpr u32 RUN_BITS = KIND == INNERMOST ? LEVELS : COLUMN_BITS;
  const Pass& pass;
  u32 origin;

  __device__ Layout(const Pass& pass, u32 block) : pass(pass) {
    // Patches that share twists run at about the same time, or L2 would drop the table between them.
    const u32 run = block >> RUN_OF_PATCHES_BITS, sharer = run & ((1u << pass.sharingBits) - 1);
    const u32 patch = sharer << (pass.logSize - patchBits(LEVELS) - pass.sharingBits) |
                      run >> pass.sharingBits << RUN_OF_PATCHES_BITS | block % (1 << RUN_OF_PATCHES_BITS);
    origin = KIND >= INNERMOST ? patch << LEVELS : spread(patch << COLUMN_BITS, pass.strideBits, LEVELS);
  }

  __device__ u32 position(u32 point, u32 column) const {
    if (KIND >= INNERMOST) return origin + point + (column << (pass.logSize - COLUMN_BITS));
    return origin + column + (point << pass.strideBits);
  }
  // Element i of the patch, in the source's order.
  __device__ const Fr* source(u32 i) const {
    const u32 gapBits = KIND >= INNERMOST ? pass.logSize - (patchBits(LEVELS) - RUN_BITS) : pass.strideBits;
    const u32 first = KIND == FROM_ROWS ? reverseBits(origin, pass.logSize) : origin;
    return pass.source + (first + i % (1 << RUN_BITS) + (i >> RUN_BITS << gapBits));
  }
  __device__ static u32 pointOf(u32 i) {
    return KIND == INNERMOST ? i % (1 << LEVELS) : KIND == FROM_ROWS ? reverseBits(i >> RUN_BITS, LEVELS) : i >> RUN_BITS;
  }
  __device__ static u32 columnOf(u32 i) {
    return KIND == INNERMOST ? i >> LEVELS : KIND == FROM_ROWS ? reverseBits(i, COLUMN_BITS) : i % (1 << RUN_BITS);
  }
};

// Lanes' places are swizzled, so that no access meets a bank conflict: not a warp's to a slab, nor a thread's to two
// rows, nor in the innermost pass a warp's to one row of 32 slabs.
template <u32 LEVELS, Kind KIND>
struct Patch {
  uint4 words[slabCount(LEVELS)][WARP];
  uint2 tops[slabCount(LEVELS)][WARP];

  __device__ static u32 wordsPlace(u32 slab, u32 lane) { return lane ^ (KIND >= INNERMOST ? slab % 8 : lane / 8); }
  __device__ static u32 topsPlace(u32 slab, u32 lane) { return lane ^ (KIND >= INNERMOST ? slab % 16 : lane / 16 * 2); }

  // Until the first step, a slab's words hold its 16 elements whole.
  __device__ uint4* element(u32 slab, u32 column) {
    return &words[slab][2 * (column ^ (KIND == INNERMOST ? slab % 4 : KIND == FROM_ROWS ? column / 4 : 0))];
  }
  __device__ Quarters getFirst(u32 slab, u32 lane) {
    uint2 upper = reinterpret_cast<const uint2*>(element(slab, lane / 4))[lane % 4];
    uint2 lower = reinterpret_cast<const uint2*>(element(slab, lane / 4 + 8))[lane % 4];
    return {{upper.x, upper.y, 0}, {lower.x, lower.y, 0}};
  }

  __device__ Quarters get(u32 slab, u32 lane) const {
    uint4 word = words[slab][wordsPlace(slab, lane)];
    uint2 top = tops[slab][topsPlace(slab, lane)];
    return {{word.x, word.z, top.x}, {word.y, word.w, top.y}};
  }
  __device__ void set(u32 slab, u32 lane, const Quarters& both) {
    words[slab][wordsPlace(slab, lane)] = {both.upper.low, both.lower.low, both.upper.high, both.lower.high};
    tops[slab][topsPlace(slab, lane)] = {both.upper.top, both.lower.top};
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
template <bool INVERSE, u32 DONE, u32 LEVELS, u32 ALL, Kind KIND>
__device__ __forceinline__ void runStep(Patch<ALL, KIND>& patch, const Pass& pass, u32 origin) {
  constexpr bool FIRST = DONE == 0;
  constexpr u32 COUNT = 1 << LEVELS, level = INVERSE ? ALL - LEVELS - DONE : DONE;
  constexpr u32 gapBits = ALL - LEVELS - level, widthBits = patchBits(ALL) - SLAB_BITS - ALL;
  const u32 lane = threadIdx.x % WARP, root = pass.firstRoot + (origin >> pass.strideBits >> ALL & pass.rootMask);
  const Quarter quarterBias{u32(pass.bias[lane % 4]), u32(pass.bias[lane % 4] >> 32), BIAS_TOP};
  const Quarters bias{quarterBias, quarterBias};

  NO_UNROLL for (u32 task = threadIdx.x / WARP; task < slabCount(ALL) / COUNT; task += threadCount(ALL) / WARP) {
    const u32 across = task & ((1u << widthBits) - 1), block = task >> widthBits >> gapBits;
    const u32 point = spread(task >> widthBits, gapBits, LEVELS), slab = (across << ALL) + point;
    Quarters values[COUNT];
    UNROLL for (u32 k = 0; k < COUNT; k++) {
      values[k] = FIRST ? patch.getFirst(slab + (k << gapBits), lane) : patch.get(slab + (k << gapBits), lane);
    }
    if (FIRST) __syncwarp();

    UNROLL for (u32 turn = 0; turn < LEVELS; turn++) {
      const u32 depth = INVERSE ? LEVELS - 1 - turn : turn, gap = COUNT / 2 >> depth;
      Factor twiddle;
      UNROLL for (u32 k = 0; k < COUNT / 2; k++) {
        const u32 part = k / gap;
        if (k % gap == 0) twiddle.load(pass.matrices[(((root << level) + block) << depth) + part], lane);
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

template <bool INVERSE, u32 LEVELS, Kind KIND>
__global__ void __launch_bounds__(threadCount(LEVELS), RESIDENT_THREADS / threadCount(LEVELS))
    runPass(const __grid_constant__ Pass pass) {
#if HAS_TENSOR_CODE
  constexpr u32 THREADS = threadCount(LEVELS), SLABS = slabCount(LEVELS);
  constexpr bool IS_LAST = KIND == (INVERSE ? PLAIN : INNERMOST);
  awaitEarlierKernels();
  extern __shared__ uint4 dynamicMemory[];
  auto& patch = *reinterpret_cast<Patch<LEVELS, KIND>*>(dynamicMemory);
  const Layout<LEVELS, KIND> layout(pass, blockIdx.x);

  // Two neighbouring threads move one element, so that each access covers whole sectors.
  UNROLL for (u32 k = 0; k < 16; k++) {
    const u32 i = k * SLABS + threadIdx.x / 2 % SLABS, half = threadIdx.x % 2, column = layout.columnOf(i);
    __pipeline_memcpy_async(patch.element((column >> SLAB_BITS << LEVELS) + layout.pointOf(i), column % 16) + half,
                            reinterpret_cast<const uint4*>(layout.source(i)) + half, sizeof(uint4));
  }
  __pipeline_commit();
  if (blockIdx.x + PATCHES_AHEAD < gridDim.x) {
    const Layout<LEVELS, KIND> later(pass, blockIdx.x + PATCHES_AHEAD);
    // Four elements fill a line of the cache.
    UNROLL for (u32 k = 0; k < 2; k++) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(later.source(4 * (k * THREADS + threadIdx.x))));
    }
  }
  __pipeline_wait_prior(0);
  __syncthreads();

  runStep<INVERSE, 0, 3>(patch, pass, layout.origin);
  runStep<INVERSE, 3, LEVELS == 6 ? 3 : 2>(patch, pass, layout.origin);
  if constexpr (LEVELS == 7) runStep<INVERSE, 5, 2>(patch, pass, layout.origin);

  // A thread finishes two rows of a slab at a time, and neighbouring threads write neighbouring elements.
#pragma unroll 2
  for (u32 turn = 0; turn < 4; turn++) {
    const u32 i = turn * THREADS + threadIdx.x;
    const u32 slab = KIND >= INNERMOST ? i % SLABS : i / 8, row = KIND >= INNERMOST ? i / SLABS : i % 8;
    u32 positions[2];
    Twiddle twists[2];
    UNROLL for (u32 k = 0; k < 2; k++) {
      positions[k] = layout.position(slab % (1 << LEVELS), (slab >> LEVELS << SLAB_BITS) + row + 8 * k);
      if (KIND == TWISTED) twists[k] = pass.twists[pass.twistOf(positions[k])];
    }
    Quarter parts[2][4];
    UNROLL for (u32 k = 0; k < 4; k++) {
      Quarters both = patch.get(slab, 4 * row + k);
      parts[0][k] = both.upper, parts[1][k] = both.lower;
    }
    UNROLL for (u32 k = 0; k < 2; k++) {
      Fr value = nearlyReduced(parts[k]);
      if (KIND == TWISTED) value = value.timesUnreduced(twists[k]);
      pass.out[positions[k]] = IS_LAST ? value.reducedOnce() : value;
    }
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

template <bool INVERSE, u32 LEVELS>
void launch(Launcher& run, Kind kind, const Pass& pass) {
  const auto kernel = kind == PLAIN       ? runPass<INVERSE, LEVELS, PLAIN>
                      : kind == TWISTED   ? runPass<INVERSE, LEVELS, TWISTED>
                      : kind == INNERMOST ? runPass<INVERSE, LEVELS, INNERMOST>
                                          : runPass<INVERSE, LEVELS, INVERSE ? FROM_ROWS : INNERMOST>;
  constexpr u32 BYTES = sizeof(Patch<LEVELS, PLAIN>);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
  run.kernel(kernel, 1u << (pass.logSize - patchBits(LEVELS)), threadCount(LEVELS), BYTES, pass);
}

void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse,
               bool fromRows) {
  constexpr decltype(&launch<false, 5>) LAUNCHES[][2] = {
      {launch<false, 5>, launch<true, 5>}, {launch<false, 6>, launch<true, 6>}, {launch<false, 7>, launch<true, 7>}};
  const Matrix* matrices = reinterpret_cast<const Matrix*>(tables + shape.entries());
  const Fr tops = Fr::raw({{0, BIAS_TOP, BIAS_TOP, BIAS_TOP}}) + Fr::raw({{BIAS_TOP}}).toMontgomery(), bias = -tops;

  for (u32 step = 0; step < 4; step++, source = out) {
    const u32 index = inverse ? 3 - step : step;
    const bool upper = index < 2;
    const u32 both = upper ? shape.upperLevels : shape.lowerLevels, firstHalf = both - both / 2;
    const u32 firstLevel = index % 2 ? firstHalf : 0, levels = index % 2 ? both / 2 : firstHalf;
    Pass pass{out, source};
    pass.logSize = shape.upperLevels + shape.lowerLevels;
    pass.strideBits = (upper ? pass.logSize : both) - firstLevel - levels;
    // Without a shift, each level's twiddles begin the next one's. So all lower levels use the last one's.
    pass.matrices = matrices + (upper ? shape.upperTable() : shape.lowerTable() + (1u << (both - 1)));
    pass.firstRoot = upper ? 1u << firstLevel : 0, pass.rootMask = (1u << firstLevel) - 1;
    memcpy(pass.bias, &bias, sizeof bias);

    // The twist's two factors end two passes, so that a pass reads only one table.
    const bool high = index == (inverse ? 1 : 0), low = index == (inverse ? 2 : 1);
    pass.twists = tables + (high ? shape.highTwists() : shape.lowTwists());
    pass.tileBits = shape.lowerLevels, pass.twistShift = shape.lowerLevels + (high ? shape.lowTileBits : 0);
    pass.twistMask = high ? NONE : (1u << shape.lowTileBits) - 1;
    pass.sharingBits = low || (high && !inverse) ? SHARING_BITS : 0;

    const Kind kind = index == 3 ? (fromRows ? FROM_ROWS : INNERMOST) : high || low ? TWISTED : PLAIN;
    LAUNCHES[levels - 5][inverse](run, kind, pass);
  }
}

}  // namespace plonkd::tensor
