// A counting sort of an MSM's runs by their length.
#include <cub/block/block_scan.cuh>

#include "runs.hpp"

namespace plonkd {
namespace {

// A thread has one run, and one length.
constexpr u32 THREADS = RunOrder::LENGTHS;

// 0 for the longest runs, and NONE for an empty one.
__device__ u32 rankOf(const Run& run) {
  return run.position == run.end ? NONE : THREADS - lesser(THREADS, run.end - run.position);
}

__device__ u32 spillOf(const SegmentedEntries& all, u32 segment) {
  const u32 length = all.length(), position = segment * length;
  if (position >= all.total()) return NONE;
  const u32 bucket = all.bucketAt(position);
  return position - all.starts[bucket] >= length ? bucket : NONE;
}

__global__ void __launch_bounds__(THREADS) countRuns(const SegmentedEntries all, Fq* buckets, u32 degree) {
  awaitEarlierKernels();
  __shared__ u32 counts[THREADS];
  const u32 index = blockIdx.x * THREADS + threadIdx.x, segment = index - all.bucketCount;
  counts[threadIdx.x] = 0;
  if (segment < all.count) all.spillBuckets[segment] = spillOf(all, segment);
  __syncthreads();
  const u32 rank = rankOf(Run(all, index));
  if (rank != NONE) atomicAdd(counts + rank, 1);
  // zz is the third of a bucket's four coordinates.
  for (u32 k = 0; k < degree && rank == NONE && index < all.bucketCount; k++) {
    buckets[(4 * u64(index) + 2) * degree + k] = Fq::zero();
  }
  __syncthreads();
  if (counts[threadIdx.x]) atomicAdd(RunOrder::of(all).counts + threadIdx.x, counts[threadIdx.x]);
}

__global__ void __launch_bounds__(THREADS) placeRuns(const SegmentedEntries all) {
  awaitEarlierKernels();
  using Scan = cub::BlockScan<u32, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ u32 places[THREADS];
  RunOrder& order = RunOrder::of(all);
  const u32 index = blockIdx.x * THREADS + threadIdx.x, rank = rankOf(Run(all, index));
  places[threadIdx.x] = 0;
  u32 longer, total;
  Scan(storage).ExclusiveSum(order.counts[threadIdx.x], longer, total);
  if (index == 0) order.count = total;
  __syncthreads();
  const u32 inBlock = rank == NONE ? 0 : atomicAdd(places + rank, 1);
  __syncthreads();
  if (u32 count = places[threadIdx.x]) places[threadIdx.x] = longer + atomicAdd(order.placed + threadIdx.x, count);
  __syncthreads();
  if (rank != NONE) order.runs()[places[rank] + inBlock] = index;
}

}  // namespace

void orderRuns(Launcher& run, const SegmentedEntries& all, Fq* buckets, u32 degree) {
  const u32 blocks = ceilDiv(all.bucketCount + all.count, THREADS);
  run.fill(all.scratch, 0, sizeof(RunOrder));
  run.kernel(countRuns, blocks, THREADS, 0, all, buckets, degree);
  run.kernel(placeRuns, blocks, THREADS, 0, all);
}

}  // namespace plonkd
