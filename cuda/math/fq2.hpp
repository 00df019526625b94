// Fq2 = Fq[u]/(u² + 1), the field of G2's coordinates, with the part of Field's interface that points need.
#pragma once
#include "field.hpp"

namespace plonkd {

// c0 + c1·u. Products are calls, which take values so that those stay in registers. Inlined, the products would take
// nvcc minutes for each kind of card.
struct Fq2 {
  static constexpr u32 DEGREE = 2;

  Fq c0, c1;

  SHARED static Fq2 zero() { return {Fq::zero(), Fq::zero()}; }
  SHARED static Fq2 one() { return {Fq::one(), Fq::zero()}; }

  SHARED Fq2 toMontgomery() const { return {c0.toMontgomery(), c1.toMontgomery()}; }
  SHARED Fq2 fromMontgomery() const { return {c0.fromMontgomery(), c1.fromMontgomery()}; }
  SHARED Fq2 reducedOnce() const { return {c0.reducedOnce(), c1.reducedOnce()}; }

  SHARED bool isZero() const { return c0.isZero() && c1.isZero(); }
  SHARED bool isReduced() const { return c0.isReduced() && c1.isReduced(); }
  SHARED bool operator==(const Fq2& other) const { return c0 == other.c0 && c1 == other.c1; }

  SHARED_LONG Fq2 operator+(const Fq2& other) const { return {c0 + other.c0, c1 + other.c1}; }
  SHARED_LONG Fq2 operator-(const Fq2& other) const { return {c0 - other.c0, c1 - other.c1}; }
  SHARED Fq2 operator-() const { return zero() - *this; }
  SHARED Fq2 oppositeOfNonzero() const { return -*this; }
  SHARED Fq2 doubled() const { return *this + *this; }

  // The schoolbook product with one reduction for each coefficient (Longa, "Efficient algorithms for large prime
  // characteristic fields and their application to bilinear pairings", 2023): 4 products and 2 reductions, against
  // Karatsuba's 3 and 3 with more additions.
  SHARED_CALL static Fq2 product(Fq2 a, Fq2 b) {
    return {Fq::sumOfProducts(a.c0, b.c0, -a.c1, b.c1), Fq::sumOfProducts(a.c0, b.c1, a.c1, b.c0)};
  }
  SHARED Fq2 operator*(const Fq2& other) const { return product(*this, other); }

  // a·b + c·d, in 8 products and 2 reductions.
  SHARED_CALL static Fq2 sumOfProducts(Fq2 a, Fq2 b, Fq2 c, Fq2 d) {
    const Fq left[] = {a.c0, a.c1, c.c0, c.c1};
    const Fq real[] = {b.c0, -b.c1, d.c0, -d.c1}, imaginary[] = {b.c1, b.c0, d.c1, d.c0};
    return {Fq::dot<4>(left, real), Fq::dot<4>(left, imaginary)};
  }

  // (c0 + c1·u)² = (c0 + c1)(c0 − c1) + 2·c0·c1·u, in 2 products.
  SHARED_CALL static Fq2 square(Fq2 a) { return {(a.c0 + a.c1) * (a.c0 - a.c1), a.c0.doubled() * a.c1}; }
  SHARED Fq2 squared() const { return square(*this); }

  // a² + b·c, in 6 products and 2 reductions.
  SHARED_CALL static Fq2 squarePlusProduct(Fq2 a, Fq2 b, Fq2 c) {
    const Fq real[][3] = {{a.c0 + a.c1, b.c0, b.c1}, {a.c0 - a.c1, c.c0, -c.c1}};
    const Fq imaginary[][3] = {{a.c0.doubled(), b.c0, b.c1}, {a.c1, c.c1, c.c0}};
    return {Fq::dot<3>(real[0], real[1]), Fq::dot<3>(imaginary[0], imaginary[1])};
  }

  // The conjugate c0 − c1·u over the norm c0² + c1², which lies in Fq. 0 gives 0.
  SHARED_LONG Fq2 inverse() const {
    Fq scale = Fq::sumOfProducts(c0, c0, c1, c1).inverse();
    return {c0 * scale, -c1 * scale};
  }
};

}  // namespace plonkd
