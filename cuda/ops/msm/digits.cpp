#include "ops/msm/digits.hpp"

namespace plonkd {

// A window above half its range becomes a negative digit and a carry into the next window. A point's opposite is free,
// so that halves the buckets.
// Window w belongs to set w mod sets, and uses copy ⌊w / sets⌋ of the bases.
void splitIntoDigits(Launcher& run, Scalars scalars, MsmShape shape, u32* digits) {
  run.forEach(shape.count, [=] ELEMENT(u32 i) {
    // The smaller of a scalar and its opposite has fewer digits.
    Fr rest = scalars.canonicalAt(i), opposite = -rest;
    u32 flipped = opposite.isBelow(rest);
    if (flipped) rest = opposite;
    u32 half = shape.bucketsPerSet(), negative = 0;
    NO_UNROLL for (u32 copy = 0; copy < shape.copies; copy++) {
      u32* digit = digits + (copy * shape.count + i);
      NO_UNROLL for (u32 set = 0, base = 0; set < shape.sets; set++, digit += shape.digitsPerSet()) {
        u32 window = rest.takeLowBits(shape.windowBits) + negative;
        negative = window > half;
        u32 size = negative ? 2 * half - window : window;
        *digit = size ? 2 * (base + size - 1) + (negative ^ flipped) : NONE;
        base = base + half < shape.setsPerPass * half ? base + half : 0;
      }
    }
  });
}

MsmShape checkedShape(u64 count, u64 windowBits, u64 copies, u64 setsPerPass) {
  require(count && copies && setsPerPass && windowBits >= 2 && windowBits <= MOST_BUCKET_BITS + 1,
          "an MSM's shape is out of range");
  MsmShape shape(count, windowBits, copies, setsPerPass);
  require(shape.bucketsPerPass() <= 1 << MOST_BUCKET_BITS && shape.setsPerPass * count * copies <= 1 << 30,
          "an MSM's pass is too large");
  return shape;
}

void Digits::split(Launcher& run, const Scalars& scalars) const { splitIntoDigits(run, scalars, shape, digits); }

SortedPass Digits::sort(Launcher& run, u32 firstSet, u8* scratch) const {
  u32 sets = lesser(shape.setsPerPass, shape.sets - firstSet);
  const u32* first = digits + u64(firstSet) * shape.digitsPerSet();
  sortIntoBuckets(run, {first, sets, shape.digitsPerSet(), sets * shape.bucketsPerSet(), entries, starts, scratch});
  return {entries, starts, firstSet, sets};
}

}  // namespace plonkd
