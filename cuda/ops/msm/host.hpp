// Sums of a few hundred points, which one core of the host ends sooner than one thread of a device.
#pragma once
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "math/curve.hpp"
#include "ops/msm/windows.hpp"

namespace plonkd {

template <class Value>
Value valueAt(const u8* bytes, u64 index) {
  Value value;
  memcpy(&value, bytes + index * sizeof value, sizeof value);
  return value;
}

template <class F>
AffinePoint<F> pointAt(const u8* canonical, u64 index) {
  auto [x, y] = valueAt<AffinePoint<F>>(canonical, index);
  return {x.toMontgomery(), y.toMontgomery()};
}

// Whether r times the point is infinity, which for a point of the twist means that it is in G2.
inline bool hasOrderR(const PointG2& point) {
  PointG2 multiple = PointG2::infinity();
  for (int bit = 255; bit >= 0; bit--) {
    multiple.twice();
    if (ScalarPrime::modulus().word[bit / 64] >> bit % 64 & 1) multiple.add(point);
  }
  return multiple.isInfinity();
}

template <class F>
void writeCanonical(u8* bytes, const XyzzPoint<F>& point) {
  F denominator;
  AffinePoint<F> scaled = point.overOneDenominator(denominator);
  // A product divides by the radix, so a canonical factor takes the other factor out of Montgomery form.
  F inverse = denominator.inverse().fromMontgomery();
  AffinePoint<F> canonical{scaled.x * inverse, scaled.y * inverse};
  memcpy(bytes, &canonical, sizeof canonical);
}

// A scalar's signed digits, and its point's multiples up to the largest digit.
template <class F>
struct StrausTerm {
  static constexpr u32 BITS = 5, HALF = 1 << (BITS - 1), WINDOWS = windowCount(BITS);
  std::array<int, WINDOWS> digits;
  std::array<XyzzPoint<F>, HALF> multiples;

  StrausTerm(Fr scalar, const AffinePoint<F>& point) {
    u32 negative = 0, largest = 0;
    for (int& digit : digits) {
      u32 window = scalar.takeLowBits(BITS) + negative;
      negative = window > HALF;
      digit = int(window) - int(negative << BITS);
      largest = std::max<u32>(largest, std::abs(digit));
    }
    XyzzPoint<F> multiple = XyzzPoint<F>::infinity();
    for (u32 i = 0; i < largest; i++) multiple.add(point), multiples[i] = multiple;
  }

  void addTo(XyzzPoint<F>& sum, u32 window) const {
    int digit = digits[window];
    if (digit == 0) return;
    XyzzPoint<F> multiple = multiples[std::abs(digit) - 1];
    if (digit < 0) multiple.y = -multiple.y;
    sum.add(multiple);
  }
};

// A step of Horner's rule over the sets and their bits. A set has windowBits sums: of the buckets with each bit set in
// their index, then of all buckets. The set's total is Σ 2^bit·sums[bit] + the last sum. `addSum` adds one to `total`.
template <class F, class AddSum>
void addSet(XyzzPoint<F>& total, u64 windowBits, const AddSum& addSum) {
  total.twice();
  for (u64 bit = windowBits - 1; bit-- > 0;) {
    total.twice();
    addSum(bit);
  }
  addSum(windowBits - 1);
}

template <class F>
void finishMsm(u8* point, const u8* sums, u64 parts, u64 windowBits, u64 copies) {
  u64 sets = bucketSets(windowBits, copies);
  XyzzPoint<F> total = XyzzPoint<F>::infinity();
  for (u64 set = sets; set-- > 0;) {
    addSet(total, windowBits, [&](u64 index) {
      for (u64 part = 0; part < parts; part++) {
        total.add(valueAt<XyzzPoint<F>>(sums, (part * sets + set) * windowBits + index));
      }
    });
  }
  writeCanonical(point, total);
}

// Straus's method ("Addition chains of vectors", 1964): all terms share one run of doublings.
template <class F>
void strausMsm(u8* point, const u8* scalars, const u8* points, u64 count) {
  using Term = StrausTerm<F>;
  std::vector<Term> terms;
  terms.reserve(count);
  for (u64 i = 0; i < count; i++) terms.emplace_back(valueAt<Fr>(scalars, i), pointAt<F>(points, i));
  XyzzPoint<F> total = XyzzPoint<F>::infinity();
  for (u32 window = Term::WINDOWS; window-- > 0;) {
    for (u32 bit = 0; bit < Term::BITS && !total.isInfinity(); bit++) total.twice();
    for (const Term& term : terms) term.addTo(total, window);
  }
  writeCanonical(point, total);
}

}  // namespace plonkd
