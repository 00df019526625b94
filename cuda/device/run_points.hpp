// Fetches a run's points through shared memory, each while the one before is added. The bases lie so far apart that a
// warp's load waits long for its addresses to be translated, even for points that are in the cache.
#pragma once
#include <cuda_pipeline.h>

#include <cstring>

#include "runs.hpp"

namespace plonkd {

// A point for each thread of a block, in planes, so that no access meets a bank conflict.
template <class F>
struct SharedPoints {
  static constexpr u32 PLANES = sizeof(AffinePoint<F>) / sizeof(uint4);
  uint4 planes[PLANES][Launcher::POINT_THREADS];

  __device__ AffinePoint<F> get() const {
    uint4 parts[PLANES];
    UNROLL for (u32 k = 0; k < PLANES; k++) parts[k] = planes[k][threadIdx.x];
    AffinePoint<F> point;
    memcpy(&point, parts, sizeof point);
    return point;
  }
  __device__ void set(const AffinePoint<F>& point) {
    uint4 parts[PLANES];
    memcpy(parts, &point, sizeof parts);
    UNROLL for (u32 k = 0; k < PLANES; k++) planes[k][threadIdx.x] = parts[k];
  }
  __device__ void request(const AffinePoint<F>* source) {
#if __CUDA_ARCH__ >= 800
    // Through L1, so that a point's planes take one request to L2.
    UNROLL for (u32 k = 0; k < PLANES; k++) {
      const u32 target = __cvta_generic_to_shared(&planes[k][threadIdx.x]);
      asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(target), "l"(reinterpret_cast<const uint4*>(source) + k)
                   : "memory");
    }
    __pipeline_commit();
#else
    set(*source);
#endif
  }
};

template <class F>
class RunPoints {
  const Segments<F>& all;
  Run run;
  SharedPoints<F>& room;
  // The entry at the run's position, whose point has been requested.
  u32 present = 0;

  __device__ void request(u32 entry) {
    present = entry;
    if (!isOver()) room.request(all.bases + entry / 2);
  }

 public:
  // Whether the last `take` gave a point.
  bool gaveOne = false;

  __device__ RunPoints(const Segments<F>& all, Run run, SharedPoints<F>& room) : all(all), run(run), room(room) {
    if (!isOver()) request(all.entries[run.position]);
  }

  __device__ bool isOver() const { return run.position == run.end; }
  // The entry that `take` needs, for a caller that can read it early.
  __device__ u32 following() const { return run.position + 1 < run.end ? all.entries[run.position + 1] : 0; }

  // The run's next finite point, or (0, 0) at its end.
  __device__ AffinePoint<F> take() { return take(following()); }
  __device__ AffinePoint<F> take(u32 entry) {
    NO_UNROLL for (; !isOver(); entry = following()) {
      __pipeline_wait_prior(0);
      AffinePoint<F> point = room.get();
      const bool negative = present % 2;
      run.position++;
      request(entry);
      if (__builtin_expect(point.isInfinity(), 0)) continue;
      if (negative) point.y = point.y.oppositeOfNonzero();
      gaveOne = true;
      return point;
    }
    gaveOne = false;
    return {};
  }
};

}  // namespace plonkd
