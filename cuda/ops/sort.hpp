// The two sorts, which each back end does its own way.
#pragma once
#include "launch.hpp"

namespace plonkd {

constexpr u32 MOST_BUCKET_BITS = 22;

// A digit is 2·bucket + sign, or NONE for zero. Its entry is 2·(its place in its set) + sign.
struct BucketSort {
  const u32* digits;
  u32 sets, digitsPerSet, buckets;
  u32* entries;
  // Where each bucket's entries start, then their total.
  u32* starts;
  u8* scratch;
};

u64 bucketSortScratchBytes(u64 digits, u64 buckets);
// Entries of one bucket come in no particular order.
void sortIntoBuckets(Launcher& run, const BucketSort& sort);

struct Pairs {
  u32 *keys, *values;
};

u64 pairSortScratchBytes(u64 count);
// A stable sort by the low bits of the keys. Returns whichever of the two arrays holds the result.
Pairs sortPairs(Launcher& run, Pairs pairs, Pairs spare, u32 count, u32 keyBits, u8* scratch);

}  // namespace plonkd
