// Sums an MSM's segments on a GPU: each thread adds the points of one run, one by one.
#pragma once
#include <algorithm>
#include <cmath>

#include "math/running_sum.hpp"
#include "run_points.hpp"

namespace plonkd {

// More waves leave more spills to add. With fewer, one long run can keep the whole card waiting.
inline u64 segmentWaves(u64 digitsPerLane) { return std::max<u64>(3, std::sqrt(digitsPerLane / 28.0)); }

// `Sum` has RunningSum's interface. Every lane of a warp adds until the last is done, since the tensor cores need them
// all. A lane with nothing to add has stored its sum already.
template <class Sum, class F>
__device__ __forceinline__ void sumRun(const Segments<F>& all, Sum sum) {
  __shared__ SharedPoints<F> room;
  RunOrder& order = RunOrder::of(all);
  const u32 thread = blockIdx.x * Launcher::POINT_THREADS + threadIdx.x;
  u32 index = thread < order.count ? order.runs()[thread] : NONE;
  RunPoints<F> points(all, index == NONE ? Run() : Run(all, index), room);
  bool begun = false;
  NO_UNROLL for (;;) {
    NO_UNROLL while (index != NONE && (!points.gaveOne || sum.sharesX())) {
      if (points.gaveOne && sum.sharesY()) {
        XyzzPoint<F> doubled = XyzzPoint<F>::from(sum.next());
        doubled.twice();
        sum.set(doubled, points.take());
      } else if (points.gaveOne || !points.isOver()) {
        // The sum is at infinity: it has met its opposite, or has not begun.
        AffinePoint<F> first = points.take();
        begun = points.gaveOne;
        sum.set(first, points.take());
      } else {
        XyzzPoint<F>& target = index < all.bucketCount ? all.buckets[index] : all.spills[index - all.bucketCount];
        if (begun) target = sum.total();
        else target.zz = F::zero();
        index = NONE;
      }
    }
    if (!__any_sync(NONE, index != NONE)) return;
    const u32 entry = points.following();
    sum.add([&] { return points.take(entry); });
  }
}

template <class F>
void sumRuns(Launcher& run, const Segments<F>& all, void (*kernel)(Segments<F>)) {
  orderRuns(run, all, reinterpret_cast<Fq*>(all.buckets), F::DEGREE);
  run.kernel(kernel, ceilDiv(all.bucketCount + all.count, Launcher::POINT_THREADS), Launcher::POINT_THREADS, 0, all);
}

template <class F>
__global__ void __launch_bounds__(Launcher::POINT_THREADS, Launcher::POINT_BLOCKS / F::DEGREE)
    sumOnIntegerCores(const __grid_constant__ Segments<F> all) {
  awaitEarlierKernels();
  sumRun(all, RunningSum<F>{});
}

template <class F>
void sumSegments(Launcher& run, const Segments<F>& all) {
  sumRuns(run, all, sumOnIntegerCores<F>);
}

// G1's overload uses the tensor cores where that is faster, and the template elsewhere.
void sumSegments(Launcher& run, const Segments<Fq>& all);

}  // namespace plonkd
