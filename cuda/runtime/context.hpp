#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <unordered_set>

#include "runtime/pool.hpp"

// A queue of commands and the thread that submits them, so that no driver call ever holds up the caller.
struct plonkd_context {
  using Command = std::function<void()>;

  plonkd_context(int device, plonkd::u64 poolBytes, bool separate);
  ~plonkd_context();

  // Skipped once the context has failed.
  void submit(Command command);
  void submitAlways(Command command);

  template <class Operation>
  void compute(Operation operation) {
    submit([this, operation] { operation(platform.launcher(PLONKD_COMPUTE)); });
  }

  void markRecorded(plonkd::u64 stream, plonkd::u64 ticket);
  // Waits until the event has been given to the device, and returns the context's failure at that moment.
  plonkd::Failure awaitRecorded(plonkd::u64 stream, plonkd::u64 ticket);
  void fail(const plonkd::Failure& cause);
  void recover();

  plonkd::Platform platform;
  plonkd::Pool pool;

  // These belong to the submitting thread.
  std::unordered_set<plonkd_buffer*> buffers;
  plonkd::u64 allocationsBeforeFault = 0;
  int injectedStatus = PLONKD_OK;

 private:
  void submitUntilClosed();
  bool hasFailed();

  std::mutex mutex;
  std::condition_variable queued, recordedMore;
  std::deque<Command> commands;
  std::atomic<int> pending{0};
  plonkd::u64 recorded[PLONKD_STREAMS] = {};
  plonkd::Failure failure;
  bool closing = false;
  std::thread submitter;
};
