// Prints how many of a RunningSum's totals equal XyzzPoint's, in each group. Only a GPU's MSM uses RunningSum, so
// test/gpu/running-sum.test.js checks its formula here.
#include "math/running_sum.hpp"

#include <cstdio>
#include <random>

using namespace plonkd;

template <class F>
AffinePoint<F> affine(const XyzzPoint<F>& point) {
  return {point.x * point.zz.inverse(), point.y * point.zzz.inverse()};
}

template <class F>
int countEqualTotals() {
  std::mt19937 random(1);
  XyzzPoint<F> multiple = XyzzPoint<F>::from(AffinePoint<F>::generator());
  auto draw = [&] {
    for (int step = 0; step < 20; step++) {
      multiple.twice();
      if (random() % 2) multiple.add(AffinePoint<F>::generator());
    }
    AffinePoint<F> point = affine(multiple);
    return random() % 2 ? point : AffinePoint<F>{point.x, point.y.oppositeOfNonzero()};
  };
  int equal = 0;
  for (int additions = 0; additions < 12; additions++) {
    XyzzPoint<F> expected = multiple;
    int left = additions;
    auto take = [&] {
      AffinePoint<F> point = left-- > 0 ? draw() : AffinePoint<F>{};
      expected.add(point);
      return point;
    };
    RunningSum<F> sum;
    const XyzzPoint<F> first = expected;
    if (additions % 2) sum.set(first, take());
    else sum.set(affine(first), take());
    for (int i = 0; i < additions; i++) sum.add(take);
    const AffinePoint<F> one = affine(sum.total()), other = affine(expected);
    equal += one.isOnCurve() && one.x == other.x && one.y == other.y;
  }
  return equal;
}

int main() { printf("%d %d\n", countEqualTotals<Fq>(), countEqualTotals<Fq2>()); }
