// Sorts an MSM's digits in two steps: into coarse bins by the bucket's high bits, then each bin by the low bits.
// Order within a bucket is free, so tiles claim their places with atomics, and equal digits cost nothing extra.
#include <cub/block/block_scan.cuh>

#include "ops/sort.hpp"
#include "runtime/view.hpp"

namespace plonkd {
namespace {

// Larger tiles are written out in longer runs. A card with less shared memory gets smaller ones.
constexpr u32 THREADS = 1024, ITEMS = 32, LARGE_TILE = THREADS * ITEMS, COUNTED_TILES = 4;
// A thread has this many accesses under way at once.
constexpr u32 BATCH = 8;
constexpr u32 BINS = 1 << (MOST_BUCKET_BITS / 2), BINS_PER_THREAD = BINS / THREADS;

using BinScan = cub::BlockScan<u32, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

struct Workspace {
  // Both cursors first count, then point to each bin's next free place.
  u32 *coarseCursors, *fineCursors;
  u32 *coarseStarts, *firstTiles;
  u32* coarseEntries;
  u16* fineKeys;
  u32 fineBits, coarseBins, tile = LARGE_TILE;

  Workspace(Arena& arena, u64 digits, u64 buckets) {
    fineBits = (ceilLog2(buckets) + 1) / 2;
    coarseBins = ceilDiv(buckets, 1 << fineBits);
    coarseCursors = arena.take<u32>(BINS + (coarseBins << fineBits));
    fineCursors = coarseCursors + BINS;
    coarseStarts = arena.take<u32>(BINS + 1);
    firstTiles = arena.take<u32>(BINS + 1);
    coarseEntries = arena.take<u32>(digits);
    fineKeys = arena.take<u16>(digits);
  }
};

// What shared memory keeps of an element.
struct Staged {
  u32 word;
  u16 half;
};

// A tile of the digits, on its way to the coarse bins.
struct CoarseTile {
  const u32* digits;
  u32 first, count, binShift;
  u32* cursors;
  const Workspace& work;

  __device__ CoarseTile(const BucketSort& sort, const Workspace& work, u32 span)
      : first(blockIdx.x * span), binShift(work.fineBits + 1), cursors(work.coarseCursors), work(work) {
    digits = sort.digits + u64(blockIdx.y) * sort.digitsPerSet + first;
    count = lesser(span, sort.digitsPerSet - first);
  }
  __device__ u32 key(u32 i) const { return i < count ? digits[i] : NONE; }
  __device__ Staged staged(u32 i, u32 key) const { return {key, u16(i)}; }
  __device__ u32 keyOf(Staged digit) const { return digit.word; }
  __device__ void move(Staged digit, u32 place) const {
    work.coarseEntries[place] = 2 * (first + digit.half) + digit.word % 2;
    work.fineKeys[place] = digit.word / 2 & ((1u << work.fineBits) - 1);
  }
};

// A tile of one coarse bin, on its way to the buckets.
struct FineTile {
  const u16* keys;
  const u32* source;
  u32* entries;
  u32 count, binShift = 0;
  u32* cursors;

  __device__ FineTile(const BucketSort& sort, const Workspace& work, u32 span) : entries(sort.entries) {
    __shared__ u32 bin, first, end;
    if (threadIdx.x == 0) bin = first = end = 0;
    __syncthreads();
    for (u32 i = threadIdx.x; i < work.coarseBins; i += THREADS) {
      u32 firstTile = work.firstTiles[i], nextTile = work.firstTiles[i + 1];
      u32 start = work.coarseStarts[i], next = work.coarseStarts[i + 1];
      if (firstTile <= blockIdx.x && blockIdx.x < nextTile) {
        bin = i, first = start + (blockIdx.x - firstTile) * span, end = next;
      }
    }
    __syncthreads();
    keys = work.fineKeys + first;
    source = work.coarseEntries + first;
    count = lesser(span, end - first);
    cursors = work.fineCursors + (bin << work.fineBits);
  }
  __device__ u32 key(u32 i) const { return i < count ? keys[i] : NONE; }
  __device__ Staged staged(u32 i, u32 key) const { return {key == NONE ? 0 : source[i], u16(key)}; }
  __device__ u32 keyOf(Staged entry) const { return entry.half; }
  __device__ void move(Staged entry, u32 place) const { entries[place] = entry.word; }
};

// Zero digits are counted too, in a spare bin for each lane, because a branch around each atomic costs more.
constexpr u32 SPARE_BINS = 32;
__device__ u32 binOf(u32 key, u32 binShift) { return min(key >> binShift, BINS + threadIdx.x % SPARE_BINS); }

template <class Tile>
__global__ void __launch_bounds__(THREADS)
    countTiles(const __grid_constant__ BucketSort sort, const __grid_constant__ Workspace work, u32 span) {
  awaitEarlierKernels();
  __shared__ u32 counts[BINS + SPARE_BINS];
  Tile tile(sort, work, span);
  if (tile.count == 0) return;
  for (u32 bin = threadIdx.x; bin < BINS; bin += THREADS) counts[bin] = 0;
  __syncthreads();
  for (u32 first = threadIdx.x; first < tile.count; first += THREADS * ITEMS) {
    u32 keys[ITEMS];
    UNROLL for (u32 k = 0; k < ITEMS; k++) keys[k] = tile.key(first + k * THREADS);
    UNROLL for (u32 k = 0; k < ITEMS; k++) atomicAdd(counts + binOf(keys[k], tile.binShift), 1);
  }
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < BINS; bin += THREADS) {
    if (counts[bin]) atomicAdd(tile.cursors + bin, counts[bin]);
  }
}

// Turns BINS counts into starts, and returns their total.
__device__ u32 scanBins(u32* counts, BinScan::TempStorage& storage) {
  u32 mine[BINS_PER_THREAD], total;
  UNROLL for (u32 k = 0; k < BINS_PER_THREAD; k++) mine[k] = counts[threadIdx.x * BINS_PER_THREAD + k];
  BinScan(storage).ExclusiveSum(mine, mine, total);
  UNROLL for (u32 k = 0; k < BINS_PER_THREAD; k++) counts[threadIdx.x * BINS_PER_THREAD + k] = mine[k];
  __syncthreads();
  return total;
}

__global__ void __launch_bounds__(THREADS) placeCoarseBins(BucketSort sort, Workspace work) {
  awaitEarlierKernels();
  __shared__ BinScan::TempStorage storage;
  for (u32 bin = threadIdx.x; bin < BINS; bin += THREADS) work.firstTiles[bin] = ceilDiv(work.coarseCursors[bin], work.tile);
  __syncthreads();
  u32 tiles = scanBins(work.firstTiles, storage), entries = scanBins(work.coarseCursors, storage);
  for (u32 bin = threadIdx.x; bin < BINS; bin += THREADS) work.coarseStarts[bin] = work.coarseCursors[bin];
  if (threadIdx.x == 0) work.firstTiles[BINS] = tiles, work.coarseStarts[BINS] = sort.starts[sort.buckets] = entries;
}

__global__ void __launch_bounds__(THREADS) placeBuckets(BucketSort sort, Workspace work) {
  awaitEarlierKernels();
  __shared__ BinScan::TempStorage storage;
  __shared__ u32 counts[BINS];
  u32 first = blockIdx.x << work.fineBits, count = lesser(1u << work.fineBits, sort.buckets - first);
  for (u32 i = threadIdx.x; i < BINS; i += THREADS) counts[i] = i < count ? work.fineCursors[first + i] : 0;
  __syncthreads();
  scanBins(counts, storage);
  for (u32 i = threadIdx.x; i < count; i += THREADS) {
    sort.starts[first + i] = work.fineCursors[first + i] = work.coarseStarts[blockIdx.x] + counts[i];
  }
}

// The tile's words follow this in shared memory, and then its halves.
struct Stage {
  u32 places[BINS + SPARE_BINS];
  BinScan::TempStorage storage;

  static int bytesFor(u32 tile) { return sizeof(Stage) + tile * (sizeof(u32) + sizeof(u16)); }
};

// Groups the tile by bin in shared memory first, so that writes to global memory come in runs. One block has a
// multiprocessor to itself: with two, L2 evicts half-written sectors before the next tile has filled them.
template <class Tile>
__global__ void __launch_bounds__(THREADS, 1)
    scatterTiles(const __grid_constant__ BucketSort sort, const __grid_constant__ Workspace work) {
  awaitEarlierKernels();
  extern __shared__ uint4 dynamicMemory[];
  Stage& stage = *reinterpret_cast<Stage*>(dynamicMemory);
  u32* words = reinterpret_cast<u32*>(&stage + 1);
  u16* halves = reinterpret_cast<u16*>(words + work.tile);
  Tile tile(sort, work, work.tile);
  if (tile.count == 0) return;

  u32 keys[ITEMS];
  UNROLL for (u32 k = 0; k < ITEMS; k++) keys[k] = tile.key(k * THREADS + threadIdx.x);
  for (u32 bin = threadIdx.x; bin < BINS; bin += THREADS) stage.places[bin] = 0;
  __syncthreads();
  UNROLL for (u32 k = 0; k < ITEMS; k++) {
    if (k % BATCH == 0 && k * THREADS >= tile.count) break;
    atomicAdd(stage.places + binOf(keys[k], tile.binShift), 1);
  }
  __syncthreads();

  u32 claimed[BINS_PER_THREAD];
  UNROLL for (u32 k = 0; k < BINS_PER_THREAD; k++) {
    u32 bin = k * THREADS + threadIdx.x, count = stage.places[bin];
    claimed[k] = count ? atomicAdd(tile.cursors + bin, count) + count : 0;
  }
  __syncthreads();
  u32 total = scanBins(stage.places, stage.storage);
  UNROLL for (u32 first = 0; first < ITEMS; first += BATCH) {
    if (first * THREADS >= tile.count) break;
    Staged elements[BATCH];
    u32 places[BATCH];
    UNROLL for (u32 k = 0; k < BATCH; k++) {
      u32 key = keys[first + k];
      elements[k] = tile.staged((first + k) * THREADS + threadIdx.x, key);
      places[k] = atomicAdd(stage.places + binOf(key, tile.binShift), 1);
    }
    UNROLL for (u32 k = 0; k < BATCH; k++) {
      if (keys[first + k] != NONE) words[places[k]] = elements[k].word, halves[places[k]] = elements[k].half;
    }
  }
  __syncthreads();
  // Both are now the end of the tile's part of a bin. Their difference takes an element to global memory.
  UNROLL for (u32 k = 0; k < BINS_PER_THREAD; k++) {
    u32& place = stage.places[k * THREADS + threadIdx.x];
    place = claimed[k] - place;
  }
  __syncthreads();
  NO_UNROLL for (u32 first = threadIdx.x; first < total; first += BATCH * THREADS) {
    Staged elements[BATCH];
    u32 places[BATCH];
    UNROLL for (u32 k = 0; k < BATCH; k++) {
      u32 i = lesser(first + k * THREADS, total - 1);
      elements[k] = {words[i], halves[i]};
      places[k] = stage.places[tile.keyOf(elements[k]) >> tile.binShift] + i;
    }
    UNROLL for (u32 k = 0; k < BATCH; k++) {
      if (first + k * THREADS < total) tile.move(elements[k], places[k]);
    }
  }
}

template <class Tile>
void scatter(Launcher& run, dim3 tiles, const BucketSort& sort, const Workspace& work) {
  int bytes = Stage::bytesFor(work.tile);
  check(cudaFuncSetAttribute(scatterTiles<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  run.kernel(scatterTiles<Tile>, tiles, THREADS, bytes, sort, work);
}

}  // namespace

u64 bucketSortScratchBytes(u64 digits, u64 buckets) {
  Arena arena;
  Workspace measured(arena, digits, buckets);
  return arena.used;
}

void sortIntoBuckets(Launcher& run, const BucketSort& sort) {
  u64 digits = u64(sort.sets) * sort.digitsPerSet;
  Arena arena{reinterpret_cast<uintptr_t>(sort.scratch)};
  Workspace work(arena, digits, sort.buckets);
  // The fine tiles keep a few words of their own beside the stage.
  while (Stage::bytesFor(work.tile) + 64 > run.mostSharedBytes) work.tile -= THREADS;
  run.fill(work.coarseCursors, 0, (BINS + (work.coarseBins << work.fineBits)) * sizeof(u32));

  dim3 coarseTiles(ceilDiv(sort.digitsPerSet, work.tile), sort.sets), fineTiles(digits / work.tile + work.coarseBins);
  // A block counts several tiles, since all blocks' atomics meet in the same few counters.
  dim3 spans(ceilDiv(sort.digitsPerSet, COUNTED_TILES * work.tile), sort.sets);
  run.kernel(countTiles<CoarseTile>, spans, THREADS, 0, sort, work, COUNTED_TILES * work.tile);
  run.kernel(placeCoarseBins, 1, THREADS, 0, sort, work);
  scatter<CoarseTile>(run, coarseTiles, sort, work);
  run.kernel(countTiles<FineTile>, fineTiles, THREADS, 0, sort, work, work.tile);
  run.kernel(placeBuckets, work.coarseBins, THREADS, 0, sort, work);
  scatter<FineTile>(run, fineTiles, sort, work);
}

}  // namespace plonkd
