#include "ops/sort.hpp"

#include <numeric>
#include <utility>
#include <vector>

namespace plonkd {

u64 bucketSortScratchBytes(u64, u64) { return 0; }

// A counting sort. Each task owns a range of buckets and reads all the digits that can fall in it,
// which needs no atomics and costs little beside the additions that follow.
void sortIntoBuckets(Launcher& run, const BucketSort& sort) {
  u32 bucketsPerSet = sort.buckets / sort.sets;
  u32 tasksPerSet = lesser<u64>(ceilDiv(Launcher::threads(), sort.sets), bucketsPerSet);
  auto forEachDigit = [&](auto visit) {
    run.forEachTask(sort.sets * tasksPerSet, [&](u64 task) {
      u32 first = task * bucketsPerSet / tasksPerSet, count = (task + 1) * bucketsPerSet / tasksPerSet - first;
      const u32* digits = sort.digits + task / tasksPerSet * sort.digitsPerSet;
      for (u32 i = 0; i < sort.digitsPerSet; i++) {
        if (digits[i] / 2 - first < count) visit(digits[i] / 2, 2 * i + digits[i] % 2);
      }
    });
  };
  run.fill(sort.starts, 0, (sort.buckets + 1) * sizeof(u32));
  forEachDigit([&](u32 bucket, u32) { sort.starts[bucket]++; });
  std::partial_sum(sort.starts, sort.starts + sort.buckets + 1, sort.starts);
  forEachDigit([&](u32 bucket, u32 entry) { sort.entries[--sort.starts[bucket]] = entry; });
}

u64 pairSortScratchBytes(u64) { return 0; }

Pairs sortPairs(Launcher& run, Pairs pairs, Pairs spare, u32 count, u32 keyBits, u8*) {
  constexpr u32 DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS;
  u64 tasks = Launcher::threads();
  for (u32 shift = 0; shift < keyBits; shift += DIGIT_BITS, std::swap(pairs, spare)) {
    std::vector<u32> places(tasks * DIGITS);
    auto forEachPair = [&](auto visit) {
      run.forEachTask(tasks, [&](u64 task) {
        for (u64 i = count * task / tasks; i < count * (task + 1) / tasks; i++) {
          visit(i, places[task * DIGITS + (pairs.keys[i] >> shift) % DIGITS]);
        }
      });
    };
    forEachPair([](u64, u32& place) { place++; });
    for (u32 digit = 0, total = 0; digit < DIGITS; digit++) {
      for (u64 task = 0; task < tasks; task++) total += std::exchange(places[task * DIGITS + digit], total);
    }
    forEachPair([&](u64 i, u32& place) {
      spare.keys[place] = pairs.keys[i];
      spare.values[place++] = pairs.values[i];
    });
  }
  return pairs;
}

}  // namespace plonkd
