// Products in Fq whose Montgomery reduction runs on the tensor cores, which leaves 72 wide multiplications of 128.
// Results are below 1.001·q, and not always below q. All lanes of a warp must take part.
#pragma once
#include "tensor.hpp"

namespace plonkd {

// The matrix of 2^−256, as each lane's entries for its two words in each tile.
struct ReductionMatrix {
  u32 entries[WARP][4][2] = {};

  constexpr ReductionMatrix() {
    constexpr Integer256 q = CoordinatePrime::modulus();
    Integer256 row{{1}};
    for (u32 byte = 32; byte-- > 0;) {
      unsigned __int128 running = 0;
      u64 sum[5] = {}, multiple = row.word[0] * CoordinatePrime::NEGATED_INVERSE & 0xff;
      for (u32 i = 0; i < 5; i++, running >>= 64) {
        if (i < 4) running += (unsigned __int128)q.word[i] * multiple + row.word[i];
        sum[i] = u64(running);
      }
      for (u32 i = 0; i < 4; i++) row.word[i] = sum[i] >> 8 | sum[i + 1] << 56;
      for (u32 lane = byte / 4 % 4; lane < WARP; lane += 4) {
        for (u32 tile = 0; tile < 4; tile++) {
          // Even tiles make the low halves of limbs and odd tiles the high halves, four limbs to a tile.
          u32 column = tile / 2 * 16 + lane / 8 * 4 + tile % 2 * 2 + lane / 4 % 2;
          entries[lane][tile][byte / 16] |= u32(row.word[column / 8] >> column % 8 * 8 & 0xff) << byte % 4 * 8;
        }
      }
    }
  }
};

class TensorField {
  using F = Field<CoordinatePrime, Limbs32>;

  u32 entries[4][2];
  // Shared addresses: of this lane's place in the first plane, and of the row that it names when the warp loads 16.
  u32 own, named;

 public:
  // Values pass between a lane each and four lanes each here: two planes on their way in, and four on their way back.
  struct Exchange {
    uint4 planes[6][WARP];
  };
  static constexpr u32 PLANE = WARP * sizeof(uint4);

  __device__ TensorField(const ReductionMatrix& matrix, Exchange& exchange) {
    u32 lane = threadIdx.x % WARP;
    memcpy(entries, matrix.entries[lane], sizeof entries);
    own = __cvta_generic_to_shared(&exchange.planes[0][lane]);
    named = __cvta_generic_to_shared(&exchange.planes[lane / 16][lane % 16]);
  }

  // An integer of 16 limbs.
  struct Wide {
    F low, high;

    // Adds an element to what this will be reduced to. The high half must stay below 2^256.
    __device__ Wide plus(const F& term) const {
      Wide sum = *this;
      Limbs32::add(sum.high.limb, high.limb, term.limb);
      return sum;
    }
  };

  // Σ a[t]·b[t], with SQUARE plus root². The factors, with `root` twice, must add up to less than 2^256.
  // Products at even and at odd limbs are summed apart, in chains that each take one from every second limb. The
  // shortest chains go first, and end in the products of a top limb. Those are small, so no chain leaves a carry.
  template <int TERMS, bool SQUARE = false>
  __device__ static Wide dot(const F* a, const F* b, const F& root = {}) {
    u32 sums[2][17] = {};
    UNROLL for (int layer = 7; layer >= 0; layer--) {
      UNROLL for (int turn = 0; turn < 2 * (TERMS + SQUARE); turn++) {
        CarryChain chain;
        UNROLL for (int at = turn % 2; at < 15; at += 2) {
          int least = at > 7 ? at - 7 : 0, most = at < 7 ? at : 7, rank = most - least - layer;
          u32* sum = sums[at % 2] + at;
          if (rank >= 0 && turn / 2 < TERMS) {
            int i = rank % 2 ? most - rank / 2 : least + rank / 2;
            chain.multiplyAdd(sum[0], sum[1], a[turn / 2].limb[i], b[turn / 2].limb[at - i]);
          } else if (rank >= 0 && layer % 2 == 0) {
            // Limb i meets itself and twice the limbs above it.
            int i = least + rank / 2, j = at - i;
            u32 other = j == i ? root.limb[j] : __funnelshift_l(j == i + 1 ? 0 : root.limb[j - 1], root.limb[j], 1);
            chain.multiplyAdd(sum[0], sum[1], root.limb[i], other);
          }
        }
      }
    }
    return joined(sums);
  }

  __device__ static Wide product(const F& a, const F& b) { return dot<1>(&a, &b); }
  __device__ static Wide square(const F& a) { return dot<0, true>(nullptr, nullptr, a); }
  __device__ static Wide squarePlusProduct(const F& a, const F& b, const F& c) { return dot<1, true>(&b, &c, a); }
  __device__ static Wide sumOfProducts(const F& a, const F& b, const F& c, const F& d) {
    const F left[] = {a, c}, right[] = {b, d};
    return dot<2>(left, right);
  }

  // wide·2^−256
  __device__ F reduce(const Wide& wide) const {
    F even, odd, shifted;
    shrink(wide.low, even, odd);
    // Does nothing, but ptxas moves no code across it. Products that it interleaves have more carries than registers.
    asm volatile("pmevent 1;");
    UNROLL for (int i = 0; i < 8; i++) shifted.limb[i] = __funnelshift_l(i ? odd.limb[i - 1] : 0, odd.limb[i], 16);
    // In units of 2^240, and short by less than two.
    u32 top = odd.limb[7] + ((even.limb[7] + wide.high.limb[7]) >> 16);
    F result = lessModulus<CoordinatePrime>(wide.high, shifted, timesModulusFits<240>(top));
    Limbs32::add(result.limb, result.limb, even.limb);
    return result;
  }

 private:
  __device__ static Wide joined(const u32 (&sums)[2][17]) {
    Wide wide;
    CarryChain chain;
    wide.low.limb[0] = sums[0][0];
    UNROLL for (int i = 1; i < 16; i++) (i < 8 ? wide.low : wide.high).limb[i % 8] = chain.add(sums[0][i], sums[1][i]);
    return wide;
  }

  // value·2^−256 ≡ even + odd·2^16, which is below 2^13·q.
  __device__ void shrink(const F& value, F& even, F& odd) const {
    UNROLL for (u32 half = 0; half < 2; half++) {
      const u32* limb = value.limb + 4 * half;
      asm volatile("st.shared.v4.u32 [%0], {%1,%2,%3,%4};" ::"r"(own + half * PLANE), "r"(limb[0]), "r"(limb[1]),
                   "r"(limb[2]), "r"(limb[3]));
    }
    __syncwarp();
    uint4 words[2];
    UNROLL for (u32 half = 0; half < 2; half++) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                   : "=r"(words[half].x), "=r"(words[half].y), "=r"(words[half].z), "=r"(words[half].w)
                   : "r"(named + half * PLANE / 2));
    }
    ByteSums sums[2];
    UNROLL for (u32 tile = 0; tile < 4; tile++) {
      UNROLL for (u32 half = 0; half < 2; half++) sums[half].add(tile, words[half], entries[tile][0], entries[tile][1]);
    }
    UNROLL for (u32 tile = 0; tile < 4; tile++) {
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(own + (2 + tile) * PLANE),
                   "r"(sums[0].pair(tile, 0)), "r"(sums[0].pair(tile, 1)), "r"(sums[1].pair(tile, 0)),
                   "r"(sums[1].pair(tile, 1)));
    }
    __syncwarp();
    UNROLL for (u32 tile = 0; tile < 4; tile++) {
      u32* limb = (tile % 2 ? odd : even).limb + tile / 2 * 4;
      asm volatile("ld.shared.v4.u32 {%0,%1,%2,%3}, [%4];"
                   : "=r"(limb[0]), "=r"(limb[1]), "=r"(limb[2]), "=r"(limb[3])
                   : "r"(own + (2 + tile) * PLANE));
    }
  }
};

}  // namespace plonkd
