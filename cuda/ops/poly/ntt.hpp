// The NTT as repeated splitting: p mod (X^2m − w²) becomes p mod (X^m − w) and p mod (X^m + w).
//
// A block of the data needs one twiddle w, and a coset only changes the twiddles, so the upper levels take theirs
// from a small table. The lower levels would need a table as long as the data. So each tile is twisted instead,
// X → R·X, which makes its modulus X^tile − 1, and all tiles then share one table.
#pragma once
#include "include/poly.h"
#include "launch.hpp"
#include "math/field.hpp"

namespace plonkd {

using Twiddle = Fr::Prepared;

struct NttShape {
  static constexpr u32 MOST_LOWER_LEVELS = 8;
  u32 lowerLevels, upperLevels;
  // A tile's twist R^j is the product of two table entries, chosen by the low and by the high bits of its number.
  u32 lowTileBits;

  explicit NttShape(u32 logSize) : NttShape(logSize, lesser(logSize, MOST_LOWER_LEVELS)) {}
  NttShape(u32 logSize, u32 lowerLevels)
      : lowerLevels(lowerLevels), upperLevels(logSize - lowerLevels), lowTileBits(upperLevels / 2) {}

  // Where each table starts. Block b of level l has entry 2^l + b.
  SHARED u32 lowerTable() const { return 0; }
  SHARED u32 upperTable() const { return 1u << lowerLevels; }
  SHARED u32 lowTwists() const { return upperTable() + (1u << upperLevels); }
  SHARED u32 highTwists() const { return lowTwists() + (1u << (lowTileBits + lowerLevels)); }
  SHARED u32 entries() const { return highTwists() + (1u << (upperLevels - lowTileBits + lowerLevels)); }

  SHARED u32 lowTwist(u32 position) const { return lowTwists() + (position & ((1u << (lowTileBits + lowerLevels)) - 1)); }
  SHARED u32 highTwist(u32 position) const {
    return highTwists() + (position >> (lowTileBits + lowerLevels) << lowerLevels | (position & ((1u << lowerLevels) - 1)));
  }
  SHARED Fr twist(const Twiddle* tables, u32 position, const Fr& value) const {
    return value.timesUnreduced(Twiddle(tables[lowTwist(position)])) * Twiddle(tables[highTwist(position)]);
  }
};

// The inverse takes 1/w, and leaves a factor of 2 to the twist.
template <bool INVERSE>
SHARED void butterfly(Fr& low, Fr& high, const Twiddle& twiddle, bool twiddleIsOne) {
  if (!INVERSE && !twiddleIsOne) high = high * Twiddle(twiddle);
  Fr difference = low - high;
  low = low + high;
  high = INVERSE && !twiddleIsOne ? difference * Twiddle(twiddle) : difference;
}

// Each back end arranges the butterflies for its own memory, and may follow the shape's tables with more of its own.
NttShape nttShape(const Launcher& run, u32 logSize);
u64 nttTableBytes(u32 logSize);
void finishTables(Launcher& run, Twiddle* tables, NttShape shape);
void transform(Launcher& run, Fr* out, const Fr* source, NttShape shape, const Twiddle* tables, bool inverse);
// The inverse transform of values in natural order.
void interpolate(Launcher& run, Fr* out, const Fr* rows, NttShape shape, const Twiddle* tables);

// For a back end whose transform cannot change the order as it reads.
void reverseAndInterpolate(Launcher& run, Fr* out, const Fr* rows, NttShape shape, const Twiddle* tables);

}  // namespace plonkd
