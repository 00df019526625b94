/* The internal interface of the two native libraries, CUDA and CPU: its conventions, and the runtime. The headers
 * beside this one have the operations.
 *
 * Order. Calls on a context return at once: they join its queue, which a thread of its own submits to the device.
 *   Operations, allocations and frees run in order on the compute stream; copies and MSMs on the stream they name.
 *   Only events order one stream against another. Functions marked BLOCKS may be called from any thread; the
 *   others from one thread alone.
 * Errors. The first failure stays on the context, which then skips all but frees and events. plonkd_event_wait
 *   reports it. A stream that waits for an event of a failed context fails its own context too.
 * Values. A plonkd_scalars argument is 32-byte little-endian canonical integers. On the device, scalars and
 *   coordinates are in Montgomery form unless said otherwise, and an affine point is x, y with infinity as 0, 0.
 * Spans. An operation takes its element count from its first span, and fails if another is too short. An optional
 *   span may be empty. Spans of rows hold a device's share of a column, from `first_row` on; a span of indexes may
 *   be shorter than the column, whose other rows are padding.
 */
#pragma once
#include <stdint.h>

#define PLONKD_BEGIN_EXPORTS extern "C" { _Pragma("GCC visibility push(default)")
#define PLONKD_END_EXPORTS _Pragma("GCC visibility pop") }

PLONKD_BEGIN_EXPORTS

typedef struct plonkd_context plonkd_context;
typedef struct plonkd_buffer plonkd_buffer;
typedef struct plonkd_page plonkd_page;
typedef const uint8_t* plonkd_scalars;

typedef struct {
  plonkd_buffer* buffer;
  uint64_t offset, bytes;
} plonkd_span;

enum { PLONKD_OK, PLONKD_OUT_OF_MEMORY, PLONKD_INVALID, PLONKD_BROKEN, PLONKD_CANCELLED };
enum { PLONKD_COMPUTE, PLONKD_UPLOAD, PLONKD_DOWNLOAD, PLONKD_SIDE, PLONKD_STREAMS };
enum { PLONKD_MESSAGE_BYTES = 512, PLONKD_ALIGNMENT = 256 };

/* ---- Devices and contexts. `text` has PLONKD_MESSAGE_BYTES and receives the name or the error. ---- */

/* BLOCKS. */
int plonkd_device_count(uint64_t* count, char* text);
/* BLOCKS. memory: the total, what is free, and what a process uses beside its pool. */
int plonkd_device_info(uint64_t device, uint64_t memory[3], char* text);
/* BLOCKS. Takes the whole pool now. Allocations, each rounded up to PLONKD_ALIGNMENT, succeed while they sum to no
 * more than pool_bytes. With `separate`, each is the system's own instead, so that a memory checker sees its ends. */
int plonkd_context_open(plonkd_context** context, uint64_t device, uint64_t pool_bytes, uint64_t separate, char* text);
/* BLOCKS. Gives the pool back to the driver and takes one of pool_bytes, which may be 0. The queue runs first, and must
 * leave no buffer. If there is no room, the pool is left at 0 bytes, and the context has not failed. */
int plonkd_context_resize(plonkd_context* context, uint64_t pool_bytes, char* text);
/* BLOCKS. What the device has free now. */
int plonkd_context_free_memory(plonkd_context* context, uint64_t* bytes, char* text);
/* BLOCKS. Finishes the queue and frees everything, buffers included. */
void plonkd_context_close(plonkd_context* context);
/* Fails the context now, so that it skips what is queued. The CPU build also leaves the operation under way. */
void plonkd_context_cancel(plonkd_context* context);
/* Forgets the failure, unless the device is broken. What the skipped commands would have written is undefined. */
void plonkd_context_recover(plonkd_context* context);
/* usage: bytes in use, their peak since the last reset, allocations so far, and bytes moved to close gaps. */
void plonkd_context_usage(plonkd_context* context, uint64_t usage[4], uint64_t reset_peak);
/* For tests: the allocation after `skip` more fails with `status`. Only the CPU build does this. */
void plonkd_inject_fault(plonkd_context* context, uint64_t skip, uint64_t status);

/* ---- Events: an event is a stream and its count of records, from 1. ---- */

void plonkd_event_record(plonkd_context* context, uint64_t stream, uint64_t ticket);
void plonkd_stream_wait(plonkd_context* context, uint64_t stream, plonkd_context* other, uint64_t other_stream,
                        uint64_t ticket);
/* BLOCKS. */
int plonkd_event_wait(plonkd_context* context, uint64_t stream, uint64_t ticket, char* text);

/* ---- Memory ---- */

plonkd_buffer* plonkd_allocate(plonkd_context* context, uint64_t bytes);
void plonkd_free(plonkd_context* context, plonkd_buffer* buffer);
void plonkd_fill(plonkd_context* context, plonkd_span target, uint64_t byte);
/* The source may belong to another context: by peer access if the cards allow it, else staged through the host. */
void plonkd_copy(plonkd_context* context, uint64_t stream, plonkd_span target, plonkd_span source);
/* Small data, which is copied before the call returns. */
void plonkd_write(plonkd_context* context, plonkd_span target, const uint8_t* bytes);

/* A page of pinned host memory. It gets its memory on its first commit or download. */
plonkd_page* plonkd_page_create(uint64_t device, uint64_t bytes);
/* BLOCKS. */
int plonkd_page_commit(plonkd_page* page, uint64_t* address, char* text);
/* BLOCKS. No copy may be pending. */
void plonkd_page_destroy(plonkd_page* page);
/* BLOCKS. For a thread other than the event loop's: copies `bytes` of the joined sources, from `start` on, into a
 * committed page. A source is an address and a length. */
void plonkd_page_write(plonkd_page* page, uint64_t offset, uint64_t bytes, const uint64_t* sources, uint64_t start);
void plonkd_upload(plonkd_context* context, plonkd_span target, plonkd_page* page, uint64_t offset);
void plonkd_download(plonkd_context* context, plonkd_span source, plonkd_page* page, uint64_t offset);

PLONKD_END_EXPORTS
