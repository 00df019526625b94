// PTX carry chains. The host emulates the flag, so the device's limb code is tested without a GPU.
#pragma once
#include "portable.hpp"

namespace plonkd {

// Each step takes the carry of the step before it, but for the first, and leaves its own.
class CarryChain {
  bool started = false;
#ifndef __CUDA_ARCH__
  u32 flag = 0;
#endif

 public:
  SHARED u32 add(u32 a, u32 b) {
    u32 sum;
#ifdef __CUDA_ARCH__
    if (started) asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    else asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
#else
    u64 wide = u64(a) + b + flag;
    sum = u32(wide);
    flag = u32(wide >> 32);
#endif
    started = true;
    return sum;
  }

  SHARED u32 subtract(u32 a, u32 b) {
    u32 difference;
#ifdef __CUDA_ARCH__
    if (started) asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
    else asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(difference) : "r"(a), "r"(b));
#else
    u64 wide = u64(a) - b - flag;
    difference = u32(wide);
    flag = u32(wide >> 63);
#endif
    started = true;
    return difference;
  }

  // (high, low) += a·b. The assembler fuses the pair into one wide multiply-add.
  SHARED void multiplyAdd(u32& low, u32& high, u32 a, u32 b) {
#ifdef __CUDA_ARCH__
    if (started)
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    else
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    started = true;
#else
    u64 product = u64(a) * b;
    low = add(low, u32(product));
    high = add(high, u32(product >> 32));
#endif
  }
};

}  // namespace plonkd
