#include "launch.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "runtime/cores.hpp"
#include "runtime/failure.hpp"

namespace plonkd {
namespace {

// One set of threads for the process: the devices that the CPU build presents take turns on it.
class Workers {
  std::mutex turn, mutex;
  std::condition_variable started, finished;
  const std::function<void(u64)>* work = nullptr;
  std::atomic<u64> next{0};
  u64 count = 0, generation = 0;
  u32 helping = 0;

  void takeTasks(const std::function<void(u64)>& current) {
    for (u64 task; (task = next++) < count;) current(task);
  }

  [[noreturn]] void help() {
    std::unique_lock lock(mutex);
    for (u64 seen = 0;;) {
      started.wait(lock, [&] { return work && generation != seen; });
      seen = generation;
      auto* current = work;
      helping++;
      lock.unlock();
      takeTasks(*current);
      lock.lock();
      if (--helping == 0) finished.notify_one();
    }
  }

 public:
  Workers() {
    for (u32 i = 1; i < Launcher::threads(); i++) std::thread([this] { help(); }).detach();
  }

  void run(u64 tasks, const std::function<void(u64)>& current) {
    std::lock_guard myTurn(turn);
    std::unique_lock lock(mutex);
    work = &current, count = tasks, next = 0, generation++;
    lock.unlock();
    started.notify_all();
    takeTasks(current);
    lock.lock();
    work = nullptr;
    finished.wait(lock, [&] { return helping == 0; });
  }
};

}  // namespace

u32 Launcher::threads() { return allowedCores(); }

void Launcher::forEachTask(u64 count, const std::function<void(u64)>& work) {
  if (count == 1) work(0);
  if (count <= 1) return;
  // Never destroyed: its threads may still be waiting when the process exits.
  static Workers& workers = *new Workers;
  workers.run(count, [&](u64 task) {
    if (!interrupted) work(task);
  });
  if (interrupted) throw Failure{PLONKD_CANCELLED, "the work was cancelled"};
}

}  // namespace plonkd
