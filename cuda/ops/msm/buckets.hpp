// The half of an MSM that depends on the group: sums the bases into buckets, then the buckets into a few points.
#pragma once
#include "ops/msm/digits.hpp"
#include "segment_sums.hpp"

namespace plonkd {

constexpr u32 MOST_SEGMENTS = 1 << 19, TREE_FAN_BITS = 2;

template <class F>
struct BucketScratch {
  XyzzPoint<F>* buckets;
  // Level l of the tree after the spills sums aligned runs of 4^l spills that share a bucket.
  XyzzPoint<F>* spills;
  u32 *spillBuckets, *forSegments;
  u32 mostSegments;

  BucketScratch(Arena& arena, const MsmShape& shape) {
    mostSegments = lesser<u64>(MOST_SEGMENTS, ceilDiv(shape.digitsPerPass(), LEAST_SEGMENT));
    spills = arena.take<XyzzPoint<F>>(mostSegments + mostSegments / 3);
    spillBuckets = arena.take<u32>(mostSegments);
    forSegments = arena.take<u32>(segmentScratch(shape.bucketsPerPass(), mostSegments));
    u64 bucketBytes = shape.bucketsPerPass() * sizeof(XyzzPoint<F>), sortBytes = shape.sortScratchBytes();
    buckets = reinterpret_cast<XyzzPoint<F>*>(arena.take<u8>(bucketBytes > sortBytes ? bucketBytes : sortBytes));
  }

  // A pass's sort is over before the buckets are written, so the two share their memory.
  u8* forSort() const { return reinterpret_cast<u8*>(buckets); }
};

// Adds the spills to their buckets. The tree keeps each thread's work short even when one bucket has every spill.
template <class F>
void addSpills(Launcher& run, Segments<F> all) {
  XyzzPoint<F>* level = all.spills;
  for (u32 bits = TREE_FAN_BITS; all.count >> bits; bits += TREE_FAN_BITS) {
    const XyzzPoint<F>* below = level;
    level += all.count >> (bits - TREE_FAN_BITS);
    run.forEachPoint<F::DEGREE>(all.count >> bits, [=] ELEMENT(u32 node) {
      u32 bucket = all.spillBuckets[node << bits];
      if (bucket == NONE || bucket != all.spillBuckets[((node + 1) << bits) - 1]) return;
      XyzzPoint<F> sum = below[node << TREE_FAN_BITS];
      NO_UNROLL for (u32 k = 1; k < 1 << TREE_FAN_BITS; k++) {
        sum.add(XyzzPoint<F>(below[(node << TREE_FAN_BITS) + k]));
      }
      level[node] = sum;
    });
  }
  run.forEachPoint<F::DEGREE>(all.bucketCount, [=] ELEMENT(u32 bucket) {
    auto isSpill = [&](u32 segment) { return segment < all.count && all.spillBuckets[segment] == bucket; };
    u32 next = all.starts[bucket] / all.length() + 1;
    if (!isSpill(next) && !isSpill(++next)) return;
    XyzzPoint<F> sum = all.buckets[bucket];
    NO_UNROLL while (isSpill(next)) {
      u32 bits = 0, offset = 0;
      for (u32 span = 1 << TREE_FAN_BITS; next % span == 0 && isSpill(next + span - 1); span <<= TREE_FAN_BITS) {
        offset += all.count >> bits;
        bits += TREE_FAN_BITS;
      }
      sum.add(XyzzPoint<F>(all.spills[offset + (next >> bits)]));
      next += 1u << bits;
    }
    all.buckets[bucket] = sum;
  });
}

// Σ (b + 1)·bucket[b] is the sum of all buckets plus Σ 2^k·(buckets with bit k set). A fold adds the upper half of a set
// to the lower half, and does the same within each upper half that an earlier fold left. The folds yield those sums at
// places 0 and 2^k, in two additions for each bucket, as running sums would, but in parallel.
template <class F>
void sumByBit(Launcher& run, XyzzPoint<F>* buckets, u32 sets, u32 bucketBits, XyzzPoint<F>* sums) {
  for (u32 fold = 0; fold < bucketBits; fold++) {
    u32 halfBits = bucketBits - 1 - fold, parts = fold + 1;
    run.forEachPoint<F::DEGREE>(u64(sets) * parts << halfBits, [=] ELEMENT(u32 i) {
      u32 set = (i >> halfBits) / parts, part = (i >> halfBits) % parts;
      XyzzPoint<F>* low =
          buckets + (set << bucketBits) + (part ? 1u << (bucketBits - part) : 0) + (i & ((1u << halfBits) - 1));
      XyzzPoint<F> sum = *low;
      sum.add(XyzzPoint<F>(low[1u << halfBits]));
      *low = sum;
    });
  }
  run.forEach(sets * (bucketBits + 1), [=] ELEMENT(u32 i) {
    u32 set = i / (bucketBits + 1), bit = i % (bucketBits + 1);
    // An addition reduces the coordinates, but a bucket that met only infinity may still have some above q.
    XyzzPoint<F> sum = buckets[(set << bucketBits) + (bit < bucketBits ? 1u << bit : 0)];
    sums[i] = {sum.x.reducedOnce(), sum.y.reducedOnce(), sum.zz.reducedOnce(), sum.zzz.reducedOnce()};
  });
}

// Whole waves of threads, so that none runs in a half-empty last wave.
inline u32 chooseSegments(u64 lanes, u64 digits, u32 most) {
  u64 waves = lesser<u64>(segmentWaves(digits / lanes), most / lanes);
  return lesser<u64>(most, (waves ? waves : 1) * lanes);
}

// Writes the pass's part of `sums`, which has windowBits points for each set of the shape. Only reads the pass.
template <class F>
void sumPass(Launcher& run, const MsmShape& shape, const SortedPass& pass, const AffinePoint<F>* bases,
             const BucketScratch<F>& work, XyzzPoint<F>* sums) {
  u32 buckets = pass.sets * shape.bucketsPerSet();
  u32 segments = chooseSegments(run.lanes(F::DEGREE), u64(pass.sets) * shape.digitsPerSet(), work.mostSegments);
  SegmentedEntries entries{pass.entries, pass.starts, work.spillBuckets, work.forSegments, buckets, segments};
  Segments<F> all{entries, bases, work.buckets, work.spills};
  sumSegments(run, all);
  addSpills(run, all);
  sumByBit(run, work.buckets, pass.sets, shape.windowBits - 1, sums + pass.firstSet * shape.windowBits);
}

// G2's kernels are long, so g2.cpp compiles them beside the rest.
extern template void sumPass(Launcher&, const MsmShape&, const SortedPass&, const AffinePoint<Fq2>*,
                             const BucketScratch<Fq2>&, XyzzPoint<Fq2>*);

}  // namespace plonkd
