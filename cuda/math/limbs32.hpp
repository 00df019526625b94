// 256-bit arithmetic on 32-bit limbs, for the device.
#pragma once
#include "carry.hpp"

namespace plonkd {

struct Limbs32 {
  using Word = u32;
  static constexpr int COUNT = 8;

  SHARED static void add(Word* sum, const Word* a, const Word* b) {
    CarryChain chain;
    UNROLL for (int i = 0; i < COUNT; i++) sum[i] = chain.add(a[i], b[i]);
  }

  // Returns all ones if it borrowed, else 0.
  SHARED static Word subtract(Word* difference, const Word* a, const Word* b) {
    CarryChain chain;
    UNROLL for (int i = 0; i < COUNT; i++) difference[i] = chain.subtract(a[i], b[i]);
    return chain.subtract(0, 0);
  }

  // The low word of (high, low) >> bits, for 1 to 31 bits.
  SHARED static Word shiftedRight(Word low, Word high, u32 bits) {
#ifdef __CUDA_ARCH__
    return __funnelshift_r(low, high, bits);
#else
    return low >> bits | high << (32 - bits);
#endif
  }

  // A running sum for Montgomery's method: round i adds rows at limb i, then clears that limb.
  // A wide multiply-add needs an aligned register pair, so products at even and at odd limbs are summed apart.
  // The sum must stay below 2^(32·(i + 9)), which holds for five rows below the modulus in a round.
  class Accumulator {
    Word limb[2][2 * COUNT + 1] = {};

    SHARED void addAlternateLimbs(CarryChain& chain, int round, const Word* row, Word digit, int first) {
      if (first >= COUNT) return;
      Word* sum = limb[(round + first) % 2] + round;
      UNROLL for (int i = 0; i < COUNT; i++) {
        if (i >= first && i % 2 == first % 2) chain.multiplyAdd(sum[i], sum[i + 1], row[i], digit);
      }
      if (first % 2 == 0) sum[COUNT] = chain.add(sum[COUNT], 0);
    }

    SHARED Word gatherLowest(CarryChain& chain, int round) {
      Word& lowest = limb[round % 2][round];
      if (round > 0) lowest = chain.add(lowest, limb[1 - round % 2][round]);
      return lowest;
    }

   public:
    Accumulator() = default;
    SHARED explicit Accumulator(const Word* start) {
      UNROLL for (int i = 0; i < COUNT; i++) limb[0][i] = start[i];
    }

    SHARED void addRow(int round, const Word* row, Word digit, int firstLimb = 0) {
      CarryChain one, other;
      addAlternateLimbs(one, round, row, digit, firstLimb + 1);
      addAlternateLimbs(other, round, row, digit, firstLimb);
    }

    // The share of a² whose lower factor is a[round]: 36 products in all rounds, against 64.
    SHARED void addSquareRow(int round, const Word* a) {
      Word row[COUNT] = {};
      UNROLL for (int i = 0; i < COUNT; i++) {
        if (i == round) row[i] = a[i];
        else if (i == round + 1) row[i] = a[i] << 1;
        else if (i > round) row[i] = a[i] << 1 | a[i - 1] >> 31;
      }
      addRow(round, row, a[round], round);
    }

    SHARED void reduce(int round, const Word* modulus, Word negatedInverse) {
      CarryChain odd, even;
      Word multiple = gatherLowest(odd, round) * negatedInverse;
      addAlternateLimbs(odd, round, modulus, multiple, 1);
      addAlternateLimbs(even, round, modulus, multiple, 0);
    }

    // Clears the limb by moving it up, times 2^−32 mod p, which needs no multiple to be found first.
    SHARED void fold(int round, const Word* inverseOfWord) {
      CarryChain even, odd;
      Word lowest = gatherLowest(even, round);
      addAlternateLimbs(even, round + 1, inverseOfWord, lowest, 0);
      addAlternateLimbs(odd, round + 1, inverseOfWord, lowest, 1);
    }

    SHARED void finish(Word* result, int rounds) { add(result, limb[0] + rounds, limb[1] + rounds); }
  };
};

}  // namespace plonkd
