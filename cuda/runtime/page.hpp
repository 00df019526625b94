#pragma once
#include <mutex>

#include "runtime/platform.hpp"

struct plonkd_page {
  plonkd_page(int device, plonkd::u64 bytes) : device(device), bytes(bytes) {}
  ~plonkd_page();

  // Maps and pins the memory on first use.
  plonkd::u8* commit();

  const int device;
  const plonkd::u64 bytes;

 private:
  std::mutex mutex;
  plonkd::u8* memory = nullptr;
};
