// A long sum of affine points, in fewer products than XyzzPoint::add takes.
//
// A sum's y serves only to find the next chord's slope, so it need not be found alone, as Eisenträger, Lauter and
// Montgomery note for 2P + Q in "Fast elliptic curve arithmetic and improved Weil pairing evaluation" (2003). So the sum
// is kept as its offset from the point that it meets next.
#pragma once
#include "curve.hpp"

namespace plonkd {

// The finite point (next.x + dx/zz, next.y + dy/zzz). After the last point, `next` is (0, 0).
template <class F>
class RunningSum {
  F dx, dy, zz, zzz;
  AffinePoint<F> point;

 public:
  SHARED void set(const AffinePoint<F>& sum, const AffinePoint<F>& next) {
    dx = sum.x - next.x, dy = sum.y - next.y, zz = zzz = F::one(), point = next;
  }
  SHARED void set(const XyzzPoint<F>& sum, const AffinePoint<F>& next) {
    dx = sum.x - next.x * sum.zz, dy = sum.y - next.y * sum.zzz, zz = sum.zz, zzz = sum.zzz, point = next;
  }

  SHARED AffinePoint<F> next() const { return point; }
  SHARED XyzzPoint<F> total() const { return {dx, dy, zz, zzz}; }

  // A chord needs two points with different x. With the same x, `next` is the sum itself or its opposite.
  SHARED bool sharesX() const { return dx.isZero(); }
  SHARED bool sharesY() const { return dy.isZero(); }

  // Adds `next`, and replaces it with what `take` gives: 7M + 2S with 7 reductions, against madd-2008-s's 8M + 2S with 9.
  // With the slope λ, the new sum is (next.x + v, −next.y − λ·v), where v = λ² − 3·next.x − (the old offset in x).
  template <class Take>
  SHARED void add(Take take) {
    F square = dx.squared(), cube = -dx * square;
    zz = zz * square;
    zzz = zzz * cube;
    F v = F::squarePlusProduct(dy, -(point.x.doubled() + point.x), zz) + cube;
    AffinePoint<F> after = take();
    F step = point.x - after.x, both = -(point.y + after.y);
    point = after;
    dx = v + step * zz;
    dy = F::sumOfProducts(dy, v, both, zzz);
  }
};

}  // namespace plonkd
