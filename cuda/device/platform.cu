#include <cstdlib>
#include <set>

#include "launch.hpp"
#include "runtime/platform.hpp"

namespace plonkd {
namespace {

// Tickets share events in a ring. An old ticket then names a later point of its stream, which is safe to wait for.
constexpr u64 EVENT_RING = 1024;

// The driver's context, the kernels' code and stacks, and the pool's bounce area.
constexpr u64 PROCESS_OVERHEAD = u64(640) << 20;

__global__ void probe() {}

std::string versionName(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

struct Platform::State {
  cudaStream_t streams[PLONKD_STREAMS] = {};
  cudaEvent_t events[PLONKD_STREAMS][EVENT_RING] = {};
  std::set<int> peers;
  // The size of a thread's stack before releaseStacks.
  size_t stackBytes = 0;
  Launcher launcher;

  ~State() {
    for (int stream = 0; stream < PLONKD_STREAMS; stream++) {
      for (cudaEvent_t event : events[stream]) {
        if (event) cudaEventDestroy(event);
      }
      if (streams[stream]) cudaStreamDestroy(streams[stream]);
    }
  }
};

const bool Platform::INJECTS_FAULTS = false;
// Waking a thread takes a virtual machine longer than many kernels run.
const std::chrono::microseconds Platform::POLLING{2000};

u64 Platform::deviceCount() {
  int driver = 0, count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw Failure{PLONKD_INVALID, "no NVIDIA driver is installed, or this container cannot see it"};
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver) {
    throw Failure{PLONKD_INVALID, "the NVIDIA driver is too old: it supports CUDA " + versionName(driver) +
                                      ", and this build needs " + versionName(CUDART_VERSION)};
  }
  check(error);
  return count;
}

DeviceInfo Platform::describe(int device) {
  check(cudaSetDevice(device));
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, device));
  cudaFuncAttributes attributes;
  if (cudaError_t error = cudaFuncGetAttributes(&attributes, probe)) {
    cudaGetLastError();
    throw Failure{PLONKD_INVALID, std::string("this build has no code for the ") + properties.name + " (sm_" +
                                      std::to_string(properties.major * 10 + properties.minor) + ", " +
                                      cudaGetErrorName(error) + "): build it again with PLONKD_CUDA_ARCH to match"};
  }
  size_t free, total;
  check(cudaMemGetInfo(&free, &total));
  return {properties.name, total, free, PROCESS_OVERHEAD};
}

void Platform::pin(int device, void* memory, u64 bytes) {
  check(cudaSetDevice(device));
  check(cudaHostRegister(memory, bytes, cudaHostRegisterPortable));
}

void Platform::unpin(int device, void* memory) {
  cudaSetDevice(device);
  cudaHostUnregister(memory);
}

Platform::Platform(int device) : device(device), state(new State) {
  select();
  for (int stream = 0; stream < PLONKD_STREAMS; stream++) {
    check(cudaStreamCreateWithFlags(&state->streams[stream], cudaStreamNonBlocking));
    for (cudaEvent_t& event : state->events[stream]) check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }
  check(cudaDeviceGetAttribute(&state->launcher.generation, cudaDevAttrComputeCapabilityMajor, device));
  check(cudaDeviceGetAttribute(&state->launcher.mostSharedBytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  check(cudaDeviceGetAttribute(&state->launcher.multiprocessors, cudaDevAttrMultiProcessorCount, device));
  // For tests and benchmarks: any card then runs the kernels that an L4 does, within an L4's shared memory.
  if (const char* portable = getenv("PLONKD_PORTABLE_KERNELS"); portable && std::string(portable) == "1") {
    state->launcher.generation = lesser(state->launcher.generation, 8);
    state->launcher.mostSharedBytes = lesser(state->launcher.mostSharedBytes, 99 << 10);
  }
}

Platform::~Platform() = default;

void Platform::select() { check(cudaSetDevice(device)); }

// A kernel is over within milliseconds.
void Platform::interrupt(bool) {}

// Pinning a page may have chosen another device for this thread.
Launcher& Platform::launcher(u64 stream) {
  select();
  state->launcher.stream = state->streams[stream];
  return state->launcher;
}

// Leaves out what reserveStacks will take.
u64 Platform::freeMemory() {
  select();
  size_t free, total, stack;
  int threads;
  check(cudaMemGetInfo(&free, &total));
  check(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  check(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, device));
  u64 stacks = stack < state->stackBytes ? (state->stackBytes - stack) * threads * state->launcher.multiprocessors : 0;
  return free > stacks ? free - stacks : 0;
}

// A driver that refuses this only keeps more memory. A kernel that needs a stack has the driver enlarge them again.
void Platform::releaseStacks() {
  select();
  size_t bytes;
  check(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  if (bytes > state->stackBytes) state->stackBytes = bytes;
  if (cudaDeviceSetLimit(cudaLimitStackSize, 0) != cudaSuccess) cudaGetLastError();
}

// Done before the pool is taken, so that no launch in the middle of a proof waits for memory, or finds none.
void Platform::reserveStacks() {
  select();
  size_t bytes;
  check(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  if (bytes < state->stackBytes) check(cudaDeviceSetLimit(cudaLimitStackSize, state->stackBytes));
}

u8* Platform::reserve(u64 bytes) {
  select();
  void* memory;
  check(cudaMalloc(&memory, bytes));
  return static_cast<u8*>(memory);
}

void Platform::release(u8* memory, u64) { cudaFree(memory); }

// Between two cards the driver copies directly if peer access is on, and through the host if not.
void Platform::copy(u64 stream, void* target, const void* source, u64 bytes) {
  if (bytes) check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, state->streams[stream]));
}

void Platform::allowPeer(int other) {
  if (other == device || !state->peers.insert(other).second) return;
  select();
  int possible = 0;
  check(cudaDeviceCanAccessPeer(&possible, device, other));
  if (possible && cudaDeviceEnablePeerAccess(other, 0) != cudaSuccess) cudaGetLastError();
}

void Platform::record(u64 stream, u64 ticket) {
  check(cudaEventRecord(state->events[stream][ticket % EVENT_RING], state->streams[stream]));
}

void Platform::waitOnStream(u64 stream, Platform& other, u64 otherStream, u64 ticket) {
  check(cudaStreamWaitEvent(state->streams[stream], other.state->events[otherStream][ticket % EVENT_RING]));
}

void Platform::waitOnHost(u64 stream, u64 ticket) {
  select();
  check(cudaEventSynchronize(state->events[stream][ticket % EVENT_RING]));
}

void Platform::finishAllWorkOn(int anyDevice) {
  check(cudaSetDevice(anyDevice));
  cudaError_t outcome = cudaDeviceSynchronize();
  select();
  check(outcome);
}

}  // namespace plonkd
