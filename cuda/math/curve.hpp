// G1 of BN254, y² = x³ + 3. The formulas are the XYZZ ones of the Explicit-Formulas Database (Sutherland, 2008).
#pragma once
#include "field.hpp"

namespace plonkd {

// Infinity is (0, 0). No point of the curve has y = 0, because its order is odd.
struct Affine {
  Fq x, y;

  SHARED bool isInfinity() const { return y.isZero(); }
  SHARED bool isOnCurve() const { return y.squared() == x.squared() * x + Fq::one().doubled() + Fq::one(); }
  SHARED static Affine generator() { return {Fq::one(), Fq::one().doubled()}; }
};

// The point (x/zz, y/zzz), where zz³ = zzz². Infinity has zz = 0, so zeroed memory holds it.
struct Point {
  Fq x, y, zz, zzz;

  SHARED static Point infinity() { return {Fq::zero(), Fq::zero(), Fq::zero(), Fq::zero()}; }
  SHARED static Point from(const Affine& p) {
    return p.isInfinity() ? infinity() : Point{p.x, p.y, Fq::one(), Fq::one()};
  }
  SHARED bool isInfinity() const { return zz.isZero(); }

  // dbl-2008-s-1: 6 products and 3 squares.
  SHARED void twice() {
    Fq u = y.doubled(), v = u.squared(), w = u * v, s = x * v, xx = x.squared(), m = xx.doubled() + xx;
    x = m.squared() - s.doubled();
    y = Fq::sumOfProducts(m, s - x, w, -y);
    zz = zz * v;
    zzz = zzz * w;
  }

  // madd-2008-s: 8 products and 2 squares.
  SHARED void add(const Affine& other) {
    if (other.isInfinity()) return;
    if (isInfinity()) {
      *this = {other.x, other.y, Fq::one(), Fq::one()};
      return;
    }
    addByDifference(other.x * zz - x, other.y * zzz - y);
  }

  // add-2008-s: 12 products and 2 squares. It begins by multiplying each coordinate, so they may be as large as 2q.
  SHARED void add(const Point& other) {
    if (other.isInfinity()) return;
    if (isInfinity()) {
      *this = other;
      return;
    }
    Fq otherX = other.x * zz, otherY = other.y * zzz;
    *this = {x * other.zz, y * other.zzz, zz * other.zz, zzz * other.zzz};
    addByDifference(otherX - x, otherY - y);
  }

  // Coordinates that become affine when both are divided by `denominator`, so that inversions can be batched.
  SHARED Affine overOneDenominator(Fq& denominator) const {
    denominator = zz * zzz;
    return {x * zzz, y * zz};
  }

 private:
  // Adds the point (x + dx, y + dy), which has the same denominators.
  SHARED void addByDifference(const Fq& dx, const Fq& dy) {
    if (__builtin_expect(dx.isZero(), 0)) {
      if (dy.isZero()) twice();
      else *this = infinity();
      return;
    }
    Fq square = dx.squared();
    zz = zz * square;
    Fq q = x * square, cube = dx * square;
    zzz = zzz * cube;
    x = dy.squared() - cube - q.doubled();
    y = Fq::sumOfProducts(dy, q - x, -y, cube);
  }
};

}  // namespace plonkd
