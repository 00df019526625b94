#pragma once
#include <cmath>

#include "math/curve.hpp"

namespace plonkd {

// Sums one thread's runs of points, each as it comes.
class BucketSums {
  Point sum;

 public:
  // Each wave leaves its spills to add, and the last wave's stragglers cost in proportion to its length.
  static u64 wavesFor(u64 digitsPerLane) { return u64(std::sqrt(digitsPerLane / 28.0)); }

  SHARED BucketSums() : sum(Point::infinity()) {}
  SHARED void add(const Affine& point) { sum.add(point); }
  SHARED void endRun(Point* target) {
    *target = sum;
    sum.zz = Fq::zero();
  }
  SHARED void finish() {}
};

}  // namespace plonkd
