// The two prime fields of BN254, in Montgomery form with radix 2^256. Every value is fully reduced.
// Products interleave rows and reductions, as in the CIOS method of Koç, Acar and Kaliski, "Analyzing and comparing
// Montgomery multiplication algorithms" (1996).
#pragma once
#include "limbs32.hpp"
#ifndef __CUDA_ARCH__
#include "limbs64.hpp"
#endif

namespace plonkd {

struct Integer256 {
  u64 word[4];
};

struct ScalarPrime {
  SHARED static constexpr Integer256 modulus() {
    return {{0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029}};
  }
  SHARED static constexpr Integer256 radix() {
    return {{0xac96341c4ffffffb, 0x36fc76959f60cd29, 0x666ea36f7879462e, 0x0e0a77c19a07df2f}};
  }
  SHARED static constexpr Integer256 radixSquared() {
    return {{0x1bb8e645ae216da7, 0x53fe3ab1e35c59e3, 0x8c49833d53bb8085, 0x0216d0b17f4e44a5}};
  }
  SHARED static constexpr Integer256 inverseOfWord(int bits) {
    if (bits == 32) return {{0xb5ea65a96d1e0a6d, 0xd42f5166c9e9f13f, 0x3b99a1316118fd20, 0x2d5e098b82ba37b4}};
    return {{0x2d3e8053e396ee4d, 0xca478dbeab3c92cd, 0xb2d8f06f77f52a93, 0x24d6ba07f7aa8f04}};
  }
  static constexpr u64 NEGATED_INVERSE = 0xc2e1f593efffffff;
};

struct CoordinatePrime {
  SHARED static constexpr Integer256 modulus() {
    return {{0x3c208c16d87cfd47, 0x97816a916871ca8d, 0xb85045b68181585d, 0x30644e72e131a029}};
  }
  SHARED static constexpr Integer256 radix() {
    return {{0xd35d438dc58f0d9d, 0x0a78eb28f5c70b3d, 0x666ea36f7879462c, 0x0e0a77c19a07df2f}};
  }
  SHARED static constexpr Integer256 radixSquared() {
    return {{0xf32cfc5b538afa89, 0xb5e71911d44501fb, 0x47ab1eff0a417ff6, 0x06d89f71cab8351f}};
  }
  SHARED static constexpr Integer256 inverseOfWord(int bits) {
    if (bits == 32) return {{0xb5b479a3705c70f2, 0xef510c54699a472a, 0xb27cd0b5b6c9df27, 0x2b32bd3010b67b2f}};
    return {{0x327d7c1b18f7bd41, 0xdb8ed52f824ed32f, 0x29b67b05eb29a6a1, 0x19ac99126b459dda}};
  }
  static constexpr u64 NEGATED_INVERSE = 0x87d20782e4866389;
};

template <class Prime, class Limbs>
struct alignas(16) Field {
  using Word = typename Limbs::Word;
  static constexpr int COUNT = Limbs::COUNT;
  static constexpr int WORD_BITS = 8 * sizeof(Word);
  // Over the prime field. A point's size grows with its coordinates' degree.
  static constexpr u32 DEGREE = 1;

  Word limb[COUNT];

  // The integer as it is, with no change of form.
  SHARED static Field raw(const Integer256& value) {
    Field result;
    UNROLL for (int i = 0; i < COUNT; i++) result.limb[i] = Word(value.word[i * WORD_BITS / 64] >> i * WORD_BITS % 64);
    return result;
  }
  SHARED static Field modulus() { return raw(Prime::modulus()); }
  SHARED static Field zero() { return raw({}); }
  SHARED static Field one() { return raw(Prime::radix()); }

  SHARED Field toMontgomery() const { return raw(Prime::radixSquared()) * *this; }
  SHARED Field fromMontgomery() const {
    typename Limbs::Accumulator sum(limb);
    UNROLL for (int round = 0; round < COUNT; round++) reduce(sum, round, COUNT);
    return finish(sum, COUNT);
  }

  SHARED bool isZero() const { return *this == zero(); }
  SHARED bool isReduced() const { return isBelow(modulus()); }

  // Compares the stored integers, which orders canonical values.
  SHARED bool isBelow(const Field& other) const {
    Field difference;
    return Limbs::subtract(difference.limb, limb, other.limb);
  }

  SHARED bool operator==(const Field& other) const {
    Word differing = 0;
    UNROLL for (int i = 0; i < COUNT; i++) differing |= limb[i] ^ other.limb[i];
    return differing == 0;
  }
  SHARED bool operator!=(const Field& other) const { return !(*this == other); }

  SHARED Field operator+(const Field& other) const {
    Field sum;
    Limbs::add(sum.limb, limb, other.limb);
    return sum.reducedOnce();
  }

  SHARED Field operator-(const Field& other) const {
    Field difference;
    Word borrowed = Limbs::subtract(difference.limb, limb, other.limb);
    Field correction = modulus();
    UNROLL for (int i = 0; i < COUNT; i++) correction.limb[i] &= borrowed;
    Limbs::add(difference.limb, difference.limb, correction.limb);
    return difference;
  }

  SHARED Field operator-() const { return zero() - *this; }
  // Quicker than the minus sign, but gives the modulus for 0.
  SHARED Field oppositeOfNonzero() const {
    Field opposite;
    Limbs::subtract(opposite.limb, modulus().limb, limb);
    return opposite;
  }
  SHARED Field doubled() const { return *this + *this; }
  SHARED Field operator*(const Field& other) const { return dot<1>(this, &other); }

  // Σ a[i]·b[i] with one reduction for all the terms.
  template <int TERMS>
  SHARED static Field dot(const Field* a, const Field* b) {
    static_assert(TERMS <= 4, "a fifth term could overflow the accumulator");
    typename Limbs::Accumulator sum;
    UNROLL for (int round = 0; round < COUNT; round++) {
      UNROLL for (int term = 0; term < TERMS; term++) sum.addRow(round, a[term].limb, b[term].limb[round]);
      reduce(sum, round, TERMS < 4 ? COUNT : 0);
    }
    return finish(sum, COUNT);
  }

  // a·b + c·d
  SHARED static Field sumOfProducts(const Field& a, const Field& b, const Field& c, const Field& d) {
    const Field left[] = {a, c}, right[] = {b, d};
    return dot<2>(left, right);
  }

  SHARED Field squared() const {
    typename Limbs::Accumulator sum;
    UNROLL for (int round = 0; round < COUNT; round++) {
      sum.addSquareRow(round, limb);
      reduce(sum, round, COUNT);
    }
    return finish(sum, COUNT);
  }

  // a² + b·c
  SHARED static Field squarePlusProduct(const Field& a, const Field& b, const Field& c) {
    typename Limbs::Accumulator sum;
    UNROLL for (int round = 0; round < COUNT; round++) {
      sum.addSquareRow(round, a.limb);
      sum.addRow(round, b.limb, c.limb[round]);
      reduce(sum, round, COUNT);
    }
    return finish(sum, COUNT);
  }

  // A factor w stored as w·2^128 and w·2^256, one for each half of the other operand.
  // With x = low + high·2^128, x·w = (low·(w·2^128) + high·(w·2^256)) / 2^128. Dividing by 2^128 is half of a
  // reduction, which saves a quarter of a multiplication.
  struct Prepared {
    Field forLowHalf, forHighHalf;
  };
  SHARED Prepared prepared() const { return {*this * raw({{0, 0, 1}}), *this}; }

  SHARED Field operator*(const Prepared& factor) const { return timesUnreduced(factor).reducedOnce().reducedOnce(); }

  // Takes any stored integer, and gives one below 2.2 times the modulus.
  SHARED Field timesUnreduced(const Prepared& factor) const {
    typename Limbs::Accumulator sum;
    UNROLL for (int round = 0; round < COUNT / 2; round++) {
      sum.addRow(round, factor.forLowHalf.limb, limb[round]);
      sum.addRow(round, factor.forHighHalf.limb, limb[COUNT / 2 + round]);
      reduce(sum, round, COUNT / 2);
    }
    Field result;
    sum.finish(result.limb, COUNT / 2);
    return result;
  }

  SHARED Field power(u64 exponent) const {
    Field result = one(), square = *this;
    NO_UNROLL for (; exponent; exponent >>= 1) {
      if (exponent & 1) result = result * square;
      square = square.squared();
    }
    return result;
  }

  // By Fermat's little theorem, so 0 gives 0.
  SHARED Field inverse() const {
    Field exponent = modulus(), result = one(), square = *this;
    exponent.limb[0] -= 2;
    NO_UNROLL for (int bit = 0; bit < 254; bit++) {
      if (exponent.takeLowBits(1)) result = result * square;
      square = square.squared();
    }
    return result;
  }

  // Shifts the stored integer right by 1 to 31 bits, and returns those that fell out.
  SHARED u32 takeLowBits(u32 bits) {
    u32 taken = u32(limb[0]) & ((1u << bits) - 1);
    UNROLL for (int i = 0; i + 1 < COUNT; i++) limb[i] = Limbs::shiftedRight(limb[i], limb[i + 1], bits);
    limb[COUNT - 1] >>= bits;
    return taken;
  }

  // For a stored integer below twice the modulus.
  SHARED Field reducedOnce() const {
    Field less;
    Word borrowed = Limbs::subtract(less.limb, limb, modulus().limb);
#ifdef __CUDA_ARCH__
    UNROLL for (int i = 0; i < COUNT; i++) less.limb[i] = borrowed ? limb[i] : less.limb[i];
#else
    // Masks, because a host compiler would branch here and mispredict.
    UNROLL for (int i = 0; i < COUNT; i++) less.limb[i] ^= (less.limb[i] ^ limb[i]) & borrowed;
#endif
    return less;
  }

 private:
  // A round divides the sum by the word size W. Montgomery's step adds the multiple of p that clears the lowest word.
  // A fold uses (high·W + low) / W ≡ high + low·W⁻¹ (mod p), and need not find that multiple first. A fold adds a row
  // to the next round and leaves a larger sum, so the last two rounds take Montgomery's step, which shrinks the sum.
  SHARED static void reduce(typename Limbs::Accumulator& sum, int round, int foldingWithin) {
    if (round + 2 < foldingWithin) sum.fold(round, raw(Prime::inverseOfWord(WORD_BITS)).limb);
    else sum.reduce(round, modulus().limb, Word(Prime::NEGATED_INVERSE));
  }

  SHARED static Field finish(typename Limbs::Accumulator& sum, int rounds) {
    Field result;
    sum.finish(result.limb, rounds);
    return result.reducedOnce();
  }
};

// Both kinds of limb lay a value out as the same 32 little-endian bytes.
// One name serves for both, because a kernel's symbol must be the same on the host and on the device.
#ifdef __CUDA_ARCH__
struct NativeLimbs : Limbs32 {};
#else
struct NativeLimbs : Limbs64 {};
#endif

using Fr = Field<ScalarPrime, NativeLimbs>;
using Fq = Field<CoordinatePrime, NativeLimbs>;

}  // namespace plonkd
