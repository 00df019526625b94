// Sums an MSM's segments on the CPU.
#pragma once
#include <vector>

#include "ops/msm/segments.hpp"

namespace plonkd {

// Sums one task's runs of points by halving them all at once, in affine form. Montgomery's trick shares one
// inversion among a whole round for 3M each, and the chord rule takes 2M + 1S: 6 products against madd-2008-s's 10.
template <class F>
class BucketSums {
  struct Run {
    u32 count;
    XyzzPoint<F>* target;
  };

  static constexpr u32 PAIRS_WORTH_AN_INVERSION = 96;

  std::vector<AffinePoint<F>> points;
  std::vector<Run> runs;
  std::vector<F> inverses;
  u32 runStart = 0;

  // Inverts each pair's difference in x. Fails if there are few pairs, or one is of equal or opposite points.
  bool invertDifferences() {
    std::vector<u32> pairs;
    u32 start = 0;
    for (const Run& run : runs) {
      for (u32 i = start; i + 1 < start + run.count; i += 2) pairs.push_back(i);
      start += run.count;
    }
    if (pairs.size() < PAIRS_WORTH_AN_INVERSION) return false;
    auto difference = [&](u32 pair) { return points[pairs[pair] + 1].x - points[pairs[pair]].x; };

    inverses.resize(pairs.size());
    F running = F::one();
    for (u32 k = 0; k < pairs.size(); k++) inverses[k] = running, running = running * difference(k);
    if (running.isZero()) return false;
    running = running.inverse();
    for (u32 k = pairs.size(); k-- > 0; running = running * difference(k)) inverses[k] = inverses[k] * running;
    return true;
  }

  void addPairs() {
    u32 read = 0, written = 0, pair = 0;
    for (Run& run : runs) {
      for (u32 i = 0; i < run.count / 2; i++, read += 2) {
        const AffinePoint<F> p = points[read], q = points[read + 1];
        F slope = (q.y - p.y) * inverses[pair++], x = slope.squared() - p.x - q.x;
        points[written++] = {x, slope * (p.x - x) - p.y};
      }
      if (run.count % 2) points[written++] = points[read++];
      run.count -= run.count / 2;
    }
  }

 public:
  void add(const AffinePoint<F>& point) {
    if (!point.isInfinity()) points.push_back(point);
  }

  void endRun(XyzzPoint<F>* target) {
    runs.push_back({u32(points.size()) - runStart, target});
    runStart = points.size();
  }

  void finish() {
    while (invertDifferences()) addPairs();
    const AffinePoint<F>* next = points.data();
    for (const Run& run : runs) {
      XyzzPoint<F> sum = XyzzPoint<F>::infinity();
      for (u32 i = 0; i < run.count; i++) sum.add(*next++);
      *run.target = sum;
    }
  }
};

// A segment is about what one core's cache holds.
inline u64 segmentWaves(u64 digitsPerLane) { return digitsPerLane / 6144; }
inline u64 segmentScratch(u64, u64) { return 0; }

// A task adds one segment, wherever the buckets' ends fall.
template <class F>
void sumSegments(Launcher& run, const Segments<F>& all) {
  run.fill(all.buckets, 0, all.bucketCount * sizeof *all.buckets);
  run.forEachPoint(all.count, [&](u32 index) {
    const u32 first = index * all.length(), end = lesser(all.total(), first + all.length());
    all.spillBuckets[index] = NONE;
    BucketSums<F> sums;
    for (u32 position = first, bucket = all.bucketAt(first); position < end; bucket++) {
      if (all.starts[bucket + 1] == position) bucket = all.bucketAt(position);
      const bool spills = all.starts[bucket] < position;
      if (spills) all.spillBuckets[index] = bucket;
      for (; position < lesser(end, all.starts[bucket + 1]); position++) {
        const AffinePoint<F>& base = all.bases[all.entries[position] / 2];
        sums.add({base.x, all.entries[position] % 2 ? -base.y : base.y});
      }
      sums.endRun(spills ? all.spills + index : all.buckets + bucket);
    }
    sums.finish();
  });
}

}  // namespace plonkd
