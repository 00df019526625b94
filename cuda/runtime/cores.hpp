// How many threads can run at once.
#pragma once
#include <string>

#include "math/portable.hpp"

namespace plonkd {

// The tightest CPU quota of this process's cgroup and those above it, in cores rounded up, or NONE.
// /proc and /sys are looked for under `root`.
u32 coreQuota(const std::string& root = "");

// The cores that this process may run on, or its quota if that is less: more threads would only be throttled.
u32 allowedCores();

}  // namespace plonkd
