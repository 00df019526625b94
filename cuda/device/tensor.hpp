// Multiplication by a constant w on the tensor cores. x·w ≡ Σ byte_i(x)·(w·256^i mod p), which is a product of x's
// bytes with a matrix of bytes, and whose sum has only 13 bits more than p. A warp takes 16 values at once, as rows.
#pragma once
#include "launch.hpp"
#include "math/field.hpp"

// Only Hopper runs this code. The tensor cores' NTT makes one more pass over memory, which a card like the L4 could not afford.
#define HAS_TENSOR_CODE (__CUDA_ARCH__ == 900)

namespace plonkd {

inline bool usesTensorCores(const Launcher& run) { return run.generation == 9; }

constexpr u32 WARP = 32;

// Lane 4·row + k has quarter k of a value. Its `top` overlaps the next quarter, so no carry passes between lanes.
struct Quarter {
  u32 low, high, top;

  __device__ Quarter operator+(const Quarter& other) const {
    CarryChain chain;
    return {chain.add(low, other.low), chain.add(high, other.high), chain.add(top, other.top)};
  }
  __device__ Quarter operator-(const Quarter& other) const {
    CarryChain chain;
    return {chain.subtract(low, other.low), chain.subtract(high, other.high), chain.subtract(top, other.top)};
  }
};

// A lane has two of the 16 rows, r and r + 8.
struct Quarters {
  Quarter upper, lower;

  __device__ Quarters operator+(const Quarters& other) const { return {upper + other.upper, lower + other.lower}; }
  __device__ Quarters operator-(const Quarters& other) const { return {upper - other.upper, lower - other.lower}; }
};

// The matrix is cut into four tiles of eight columns. This byte of its rows is the lane's column of a tile, which
// leaves each lane the sums for its own quarter.
SHARED constexpr u32 matrixColumn(u32 lane, u32 tile) { return lane / 8 * 8 + 2 * tile + lane / 4 % 2; }

// A lane's sums of byte products: for each tile, two neighbouring bytes of its upper row and then of its lower row.
struct ByteSums {
  u32 sum[4][4] = {};

  // Adds two words of each of the lane's rows, times the matrix's entries for their bytes.
  __device__ void add(u32 tile, uint4 words, u32 forFirst, u32 forSecond) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+r"(sum[tile][0]), "+r"(sum[tile][1]), "+r"(sum[tile][2]), "+r"(sum[tile][3])
                 : "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w), "r"(forFirst), "r"(forSecond));
  }
  __device__ void add(u32 tile, uint2 words, u32 entries) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                 : "+r"(sum[tile][0]), "+r"(sum[tile][1]), "+r"(sum[tile][2]), "+r"(sum[tile][3])
                 : "r"(words.x), "r"(words.y), "r"(entries));
  }

  // A tile's two bytes in the upper or the lower row, as one number below 2^30.
  __device__ u32 pair(u32 tile, u32 row) const { return sum[tile][2 * row] + (sum[tile][2 * row + 1] << 8); }

  __device__ Quarters total() const { return {totalOf(0), totalOf(1)}; }

 private:
  __device__ Quarter totalOf(u32 row) const {
    u32 second = pair(1, row), fourth = pair(3, row);
    return Quarter{pair(0, row), pair(2, row), 0} + Quarter{second << 16, __funnelshift_l(second, fourth, 16), fourth >> 16};
  }
};

// ⌊2^285 / p⌋, which is the same for both fields.
constexpr u32 MODULUS_RECIPROCAL = 0xa948e8c4;

// ⌊top·2^SHIFT / p⌋, or one less if that only just became whole.
template <u32 SHIFT>
__device__ __forceinline__ u32 timesModulusFits(u32 top) {
  return __umulhi(top, MODULUS_RECIPROCAL) >> (285 - 32 - SHIFT);
}

// A whole value, from its four quarters, modulo 2^256.
template <class F>
__device__ __forceinline__ F joinQuarters(const Quarter (&parts)[4], u32& above) {
  F value;
  CarryChain chain;
  value.limb[0] = parts[0].low, value.limb[1] = parts[0].high;
  UNROLL for (u32 k = 1; k < 4; k++) {
    value.limb[2 * k] = chain.add(parts[k].low, parts[k - 1].top);
    value.limb[2 * k + 1] = chain.add(parts[k].high, 0);
  }
  above = chain.add(parts[3].top, 0);
  return value;
}

// one + other − times·p, modulo 2^256.
template <class Prime, class F>
__device__ __forceinline__ F lessModulus(F one, F other, u32 times) {
  constexpr Integer256 p = Prime::modulus();
  const F negated = F::raw({{-p.word[0], ~p.word[1], ~p.word[2], ~p.word[3]}});
  CarryChain even, odd;
  UNROLL for (u32 i = 0; i < 8; i += 2) even.multiplyAdd(one.limb[i], one.limb[i + 1], negated.limb[i], times);
  UNROLL for (u32 i = 1; i < 7; i += 2) odd.multiplyAdd(other.limb[i], other.limb[i + 1], negated.limb[i], times);
  other.limb[7] = odd.add(other.limb[7], negated.limb[7] * times);
  Limbs32::add(one.limb, one.limb, other.limb);
  return one;
}

}  // namespace plonkd
