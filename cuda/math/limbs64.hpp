// 256-bit arithmetic on 64-bit limbs, for the host, with the interface of Limbs32.
#pragma once
#include "portable.hpp"

namespace plonkd {

struct Limbs64 {
  using Word = u64;
  using Wide = unsigned __int128;
  static constexpr int COUNT = 4;

  SHARED static void add(Word* sum, const Word* a, const Word* b) {
#if defined(__x86_64__) && !defined(__CUDACC__)
    unsigned char carry = 0;
    UNROLL for (int i = 0; i < COUNT; i++) {
      unsigned long long word;
      carry = __builtin_ia32_addcarryx_u64(carry, a[i], b[i], &word);
      sum[i] = word;
    }
#else
    Wide running = 0;
    UNROLL for (int i = 0; i < COUNT; i++) {
      running = (running >> 64) + a[i] + b[i];
      sum[i] = Word(running);
    }
#endif
  }

  SHARED static Word subtract(Word* difference, const Word* a, const Word* b) {
    unsigned char borrow = 0;
    UNROLL for (int i = 0; i < COUNT; i++) {
#if defined(__x86_64__) && !defined(__CUDACC__) && !defined(__clang__)
      unsigned long long word;
      borrow = __builtin_ia32_sbb_u64(borrow, a[i], b[i], &word);
#else
      Wide word = Wide(a[i]) - b[i] - borrow;
      borrow = word >> 127;
#endif
      difference[i] = Word(word);
    }
    return -Word(borrow);
  }

  SHARED static Word shiftedRight(Word low, Word high, u32 bits) { return low >> bits | high << (64 - bits); }

  class Accumulator {
    Word limb[COUNT + 1] = {};

    SHARED Word dropLowest() {
      Word lowest = limb[0];
      UNROLL for (int i = 0; i < COUNT; i++) limb[i] = limb[i + 1];
      limb[COUNT] = 0;
      return lowest;
    }

   public:
    Accumulator() = default;
    SHARED explicit Accumulator(const Word* start) : limb{start[0], start[1], start[2], start[3]} {}

    SHARED void addRow(int, const Word* row, Word digit) {
#if defined(__ADX__) && defined(__BMI2__) && !defined(__CUDACC__)
      // Two carry flags sum the low and the high halves side by side, which no compiler does.
      Word low, high;
      asm("xor %k[low], %k[low]\n"
          "mulx %[r0], %[low], %[high]\n adox %[low], %[t0]\n adcx %[high], %[t1]\n"
          "mulx %[r1], %[low], %[high]\n adox %[low], %[t1]\n adcx %[high], %[t2]\n"
          "mulx %[r2], %[low], %[high]\n adox %[low], %[t2]\n adcx %[high], %[t3]\n"
          "mulx %[r3], %[low], %[high]\n adox %[low], %[t3]\n adcx %[high], %[t4]\n"
          "mov $0, %k[low]\n adox %[low], %[t4]"
          : [t0] "+&r"(limb[0]), [t1] "+&r"(limb[1]), [t2] "+&r"(limb[2]), [t3] "+&r"(limb[3]), [t4] "+&r"(limb[4]),
            [low] "=&r"(low), [high] "=&r"(high)
          : "d"(digit), [r0] "rm"(row[0]), [r1] "rm"(row[1]), [r2] "rm"(row[2]), [r3] "rm"(row[3])
          : "cc");
#else
      Wide running = 0;
      UNROLL for (int i = 0; i < COUNT; i++) {
        running = Wide(row[i]) * digit + limb[i] + Word(running >> 64);
        limb[i] = Word(running);
      }
      limb[COUNT] += Word(running >> 64);
#endif
    }

    SHARED void addSquareRow(int round, const Word* a) { addRow(round, a, a[round]); }

    SHARED void reduce(int round, const Word* modulus, Word negatedInverse) {
      addRow(round, modulus, limb[0] * negatedInverse);
      dropLowest();
    }

    SHARED void fold(int round, const Word* inverseOfWord) { addRow(round + 1, inverseOfWord, dropLowest()); }

    SHARED void finish(Word* result, int) {
      UNROLL for (int i = 0; i < COUNT; i++) result[i] = limb[i];
    }
  };
};

}  // namespace plonkd
