#pragma once
#include "math/curve.hpp"

namespace plonkd {

// Sums one thread's runs of points, each as it comes.
class BucketSums {
  Point sum;

 public:
  // Shorter segments leave more spills to add.
  static constexpr u32 GOOD_SEGMENT = 384;

  SHARED BucketSums() : sum(Point::infinity()) {}
  SHARED void add(const Affine& point) { sum.add(point); }
  SHARED void endRun(Point* target) {
    *target = sum;
    sum.zz = Fq::zero();
  }
  SHARED void finish() {}
};

}  // namespace plonkd
