#include "runtime/cores.hpp"

#include <sched.h>

#include <fstream>
#include <thread>

namespace plonkd {
namespace {

// No limit is "max" in version 2 and −1 in version 1.
u32 quotaOf(const std::string& group) {
  long long time = 0, period = 0;
  if (!(std::ifstream(group + "/cpu.max") >> time >> period)) {
    std::ifstream(group + "/cpu.cfs_quota_us") >> time;
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? lesser<u64>(ceilDiv(time, period), NONE) : NONE;
}

u32 schedulableCores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  u32 all = std::thread::hardware_concurrency();
  return all ? all : 1;
}

}  // namespace

u32 coreQuota(const std::string& root) {
  u32 least = NONE;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; getline(groups, id, ':') && getline(groups, controllers, ':') && getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may have its own group mounted as the top, where the longer paths do not exist.
    std::string mount = root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    for (path += '/'; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      least = lesser(least, quotaOf(mount + path));
    }
  }
  return least;
}

u32 allowedCores() {
  static const u32 count = lesser(schedulableCores(), coreQuota());
  return count;
}

}  // namespace plonkd
