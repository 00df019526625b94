// Scans and batch inversion, as trees: each level shrinks its input by a constant factor into the scratch.
#pragma once
#include "include/poly.h"
#include "launch.hpp"
#include "runtime/view.hpp"

namespace plonkd {

constexpr u32 SCAN_RUN = 16, INVERSION_RUN = 8;

inline u64 scanScratch(u64 count) { return count / (INVERSION_RUN - 1) + 64; }

// values[i] becomes the fold of `carry` and the values before it, and `carry` the fold of everything.
// Step::coarser() is the step between totals of whole runs.
template <class T, class Step>
void exclusiveScan(Launcher& run, T* values, u32 count, T* carry, T* scratch, Step step, bool backwards = false) {
  u32 runs = ceilDiv(count, SCAN_RUN);
  T* starts = runs > 1 ? scratch : carry;
  if (runs > 1) {
    run.forEach(runs, [=] ELEMENT(u32 r) {
      u32 i = r * SCAN_RUN, end = lesser(count, i + SCAN_RUN);
      T total = values[backwards ? count - 1 - i : i];
      NO_UNROLL while (++i < end) total = step(total, T(values[backwards ? count - 1 - i : i]));
      starts[r] = total;
    });
    exclusiveScan(run, starts, runs, carry, scratch + runs, step.coarser());
  }
  run.forEach(runs, [=] ELEMENT(u32 r) {
    // Threads' runs lie far apart, so each reads and writes whole lines of the cache.
    constexpr u32 BATCH = lesser<u32>(128 / sizeof(T), 4);
    T running = starts[r];
    NO_UNROLL for (u32 i = r * SCAN_RUN, end = lesser(count, i + SCAN_RUN); i < end; i += BATCH) {
      T batch[BATCH] = {};
      UNROLL for (u32 k = 0; k < BATCH; k++) {
        if (i + k < end) batch[k] = values[backwards ? count - 1 - i - k : i + k];
      }
      UNROLL for (u32 k = 0; k < BATCH; k++) {
        T value = batch[k];
        batch[k] = running;
        if (i + k < end) running = step(running, value);
      }
      UNROLL for (u32 k = 0; k < BATCH; k++) {
        if (i + k < end) values[backwards ? count - 1 - i - k : i + k] = batch[k];
      }
    }
    if (runs == 1) *carry = running;
  });
}

// Montgomery's trick. Zeros stay zero. With numerators, values[i] = numerators[i] / values[i].
template <class F>
void batchInvert(Launcher& run, F* values, u32 count, F* scratch, const F* numerators = nullptr) {
  if (count <= 32) {
    run.forEach(count, [=] ELEMENT(u32 i) {
      F inverse = F(values[i]).inverse();
      values[i] = numerators ? inverse * numerators[i] : inverse;
    });
    return;
  }
  u32 lanes = ceilDiv(count, INVERSION_RUN);
  run.forEach(lanes, [=] ELEMENT(u32 lane) {
    F product = values[lane];
    if (product.isZero()) product = F::one();
    NO_UNROLL for (u32 i = lane + lanes; i < count; i += lanes) {
      F value = values[i];
      if (!value.isZero()) product = product * value;
    }
    scratch[lane] = product;
  });
  batchInvert(run, scratch, lanes, scratch + lanes);
  run.forEach(lanes, [=] ELEMENT(u32 lane) {
    F before[INVERSION_RUN];
    before[0] = F::one();
    UNROLL for (u32 k = 1; k < INVERSION_RUN; k++) {
      u32 i = lane + (k - 1) * lanes;
      F value = i < count ? values[i] : F::zero();
      before[k] = value.isZero() ? before[k - 1] : k == 1 ? value : before[k - 1] * value;
    }
    F remaining = scratch[lane];
    UNROLL for (u32 back = 1; back <= INVERSION_RUN; back++) {
      u32 k = INVERSION_RUN - back, i = lane + k * lanes;
      F value = i < count ? values[i] : F::zero();
      if (value.isZero()) continue;
      F inverse = k ? remaining * before[k] : remaining;
      if (k) remaining = remaining * value;
      values[i] = numerators ? inverse * F(numerators[i]) : inverse;
    }
  });
}

}  // namespace plonkd
