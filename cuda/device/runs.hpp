// A run is what one thread of an MSM adds: a bucket, or a part of a long one. Threads take the runs from the longest
// down, so the lanes of a warp begin and end together, and the last blocks are the shortest.
#pragma once
#include "ops/msm/segments.hpp"

namespace plonkd {

// Run b is bucket b, as far as the first segment that starts a segment's length into it. Run bucketCount + s is the spill
// of segment s.
struct Run {
  u32 position = 0, end = 0;

  Run() = default;
  __device__ Run(const SegmentedEntries& all, u32 index) {
    const u32 length = all.length(), segment = index - all.bucketCount;
    if (index < all.bucketCount) {
      position = all.starts[index], end = all.starts[index + 1];
      if (end - position > length) end = lesser(end, (position + 2 * length - 1) / length * length);
    } else if (segment < all.count && all.spillBuckets[segment] != NONE) {
      position = segment * length, end = lesser(position + length, all.starts[all.spillBuckets[segment] + 1]);
    }
  }
};

// The scratch of SegmentedEntries. Runs of LENGTHS entries or more count as equally long.
struct RunOrder {
  static constexpr u32 LENGTHS = 1024;

  u32 counts[LENGTHS], placed[LENGTHS];
  // How many runs are not empty. Their indexes follow.
  u32 count;

  __device__ u32* runs() { return reinterpret_cast<u32*>(this + 1); }
  SHARED static RunOrder& of(const SegmentedEntries& all) { return *reinterpret_cast<RunOrder*>(all.scratch); }
};

inline u64 segmentScratch(u64 buckets, u64 segments) { return sizeof(RunOrder) / sizeof(u32) + buckets + segments; }

// Fills spillBuckets and the order, and sets each empty bucket to infinity. A bucket is `degree` times a Point's size.
void orderRuns(Launcher& run, const SegmentedEntries& all, Fq* buckets, u32 degree);

}  // namespace plonkd
