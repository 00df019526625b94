#include <cub/device/device_radix_sort.cuh>

#include "ops/sort.hpp"

namespace plonkd {

// A bound, because CUB tells its need only once it has a device; sortPairs checks it.
u64 pairSortScratchBytes(u64 count) { return count + (1 << 20); }

Pairs sortPairs(Launcher& run, Pairs pairs, Pairs spare, u32 count, u32 keyBits, u8* scratch) {
  cub::DoubleBuffer<u32> keys(pairs.keys, spare.keys), values(pairs.values, spare.values);
  size_t bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, values, count, 0, keyBits, run.stream));
  require(bytes <= pairSortScratchBytes(count), "the sort needs more scratch than was planned");
  check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, count, 0, keyBits, run.stream));
  return {keys.Current(), values.Current()};
}

}  // namespace plonkd
