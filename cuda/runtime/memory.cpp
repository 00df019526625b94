// Allocation and copies.
#include <utility>

#include "runtime/page.hpp"
#include "runtime/view.hpp"

using namespace plonkd;

namespace {

u8* within(plonkd_page* page, u64 offset, u64 bytes) {
  require(offset <= page->bytes && bytes <= page->bytes - offset, "a copy leaves its page");
  return page->commit() + offset;
}

}  // namespace

plonkd_buffer* plonkd_allocate(plonkd_context* context, uint64_t bytes) {
  auto* buffer = new plonkd_buffer{&context->pool, bytes};
  context->submitAlways([=] { context->buffers.insert(buffer); });
  context->submit([=] {
    if (context->injectedStatus && context->allocationsBeforeFault-- == 0) {
      throw Failure{std::exchange(context->injectedStatus, PLONKD_OK), "an injected fault"};
    }
    context->pool.allocate(*buffer);
  });
  return buffer;
}

void plonkd_free(plonkd_context* context, plonkd_buffer* buffer) {
  context->submitAlways([=] {
    context->buffers.erase(buffer);
    context->pool.free(*buffer);
    delete buffer;
  });
}

void plonkd_copy(plonkd_context* context, uint64_t stream, plonkd_span target, plonkd_span source) {
  if (source.bytes == 0) return;
  context->submit([=] {
    Pool& owner = *source.buffer->pool;
    context->platform.allowPeer(owner.device());
    auto still = owner.lendTo(context->platform.device);
    context->platform.copy(stream, atLeast<u8>(target, source.bytes), view<u8>(source).data, source.bytes);
  });
}

void plonkd_write(plonkd_context* context, plonkd_span target, const uint8_t* bytes) {
  if (target.bytes == 0) return;
  context->submit([=, copy = std::vector<u8>(bytes, bytes + target.bytes)] {
    context->platform.copy(PLONKD_COMPUTE, view<u8>(target).data, copy.data(), target.bytes);
  });
}

void plonkd_upload(plonkd_context* context, plonkd_span target, plonkd_page* page, uint64_t offset) {
  context->submit([=] {
    context->platform.copy(PLONKD_UPLOAD, view<u8>(target).data, within(page, offset, target.bytes), target.bytes);
  });
}

void plonkd_download(plonkd_context* context, plonkd_span source, plonkd_page* page, uint64_t offset) {
  context->submit([=] {
    context->platform.copy(PLONKD_DOWNLOAD, within(page, offset, source.bytes), view<u8>(source).data, source.bytes);
  });
}
