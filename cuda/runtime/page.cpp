#include "runtime/page.hpp"

#include <sys/mman.h>

#include <cstring>

using namespace plonkd;

u8* plonkd_page::commit() {
  std::lock_guard lock(mutex);
  if (memory) return memory;
  void* mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  // Pages hold witnesses, which must stay out of core dumps.
  madvise(mapped, bytes, MADV_DONTDUMP);
  // Starting a sandbox forks this process, which would copy pinned pages, or move them from under the device.
  madvise(mapped, bytes, MADV_DONTFORK);
  // Faulting the memory in here, as huge pages, keeps that work off the event loop and outside the driver's lock.
  madvise(mapped, bytes, MADV_HUGEPAGE);
  for (u64 offset = 0; offset < bytes; offset += 4096) static_cast<volatile u8*>(mapped)[offset] = 0;
  if (Failure failure = attempt([&] { Platform::pin(device, mapped, bytes); })) {
    munmap(mapped, bytes);
    throw failure;
  }
  return memory = static_cast<u8*>(mapped);
}

plonkd_page::~plonkd_page() {
  if (!memory) return;
  Platform::unpin(device, memory);
  munmap(memory, bytes);
}

plonkd_page* plonkd_page_create(uint64_t device, uint64_t bytes) { return new plonkd_page(device, bytes); }

int plonkd_page_commit(plonkd_page* page, uint64_t* address, char* text) {
  return attempt([&] { *address = reinterpret_cast<uint64_t>(page->commit()); }).report(text);
}

void plonkd_page_destroy(plonkd_page* page) { delete page; }

void plonkd_page_write(plonkd_page* page, uint64_t offset, uint64_t bytes, const uint64_t* sources, uint64_t start) {
  for (u8* target = page->commit() + offset; bytes; sources += 2) {
    const u64 skipped = lesser(start, sources[1]), count = lesser(bytes, sources[1] - skipped);
    if (count) memcpy(target, reinterpret_cast<const u8*>(sources[0]) + skipped, count);
    start -= skipped, target += count, bytes -= count;
  }
}
