// An MSM's sorted entries are cut into equal segments, so that no thread need add more than its share, however the
// digits are spread over buckets.
// Each back end has its own best way to add. Its segment_sums.hpp defines sumSegments, which writes every bucket, with
// coordinates as large as 2q; segmentWaves, the number of segments for each of the launcher's lanes; and segmentScratch.
#pragma once
#include "launch.hpp"
#include "math/curve.hpp"

namespace plonkd {

constexpr u32 LEAST_SEGMENT = 8;

// What is the same in both groups.
struct SegmentedEntries {
  const u32 *entries, *starts;
  // A bucket may be cut where a segment starts. The segment then sums its part of that bucket as a spill, and names the
  // bucket here. A bucket's spills are consecutive, from the first or second segment that starts within the bucket.
  // Other segments have NONE.
  u32* spillBuckets;
  u32* scratch;
  u32 bucketCount, count;

  SHARED u32 total() const { return starts[bucketCount]; }
  SHARED u32 length() const {
    u32 share = (total() + count - 1) / count;
    return share < LEAST_SEGMENT ? LEAST_SEGMENT : share;
  }
  SHARED u32 bucketAt(u32 position) const { return lastAtMost(starts, bucketCount, position); }
};

template <class F>
struct Segments : SegmentedEntries {
  const AffinePoint<F>* bases;
  XyzzPoint<F>*buckets, *spills;
};

}  // namespace plonkd
