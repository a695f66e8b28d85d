#pragma once

#include <driver_types.h>

#include "runtime/platform/platform.h"
#include "runtime/status.h"
#include "runtime/work.h"

// Every copy and fill is checked and carried out as a three-dimensional one.
namespace warplab::runtime {

cudaMemcpy3DParms copy_request(void* to, const void* from, u64 size, cudaMemcpyKind kind);
cudaMemcpy3DParms copy_request(void* to, u64 to_pitch, const void* from, u64 from_pitch, u64 width,
                               u64 height, cudaMemcpyKind kind);
Outcome<cudaMemcpy3DParms> copy_to_symbol_request(Device& device, const void* symbol,
                                                  const void* from, u64 size, u64 offset,
                                                  cudaMemcpyKind kind);
Outcome<cudaMemcpy3DParms> copy_from_symbol_request(Device& device, void* to, const void* symbol,
                                                    u64 size, u64 offset, cudaMemcpyKind kind);

// Only a kernel may ask for a copy or a fill in the device heap.
enum class Requester : u8 { Host, Kernel };

// An empty request gives work with an empty extent.
Outcome<Copy> plan_copy(Device& device, const cudaMemcpy3DParms& request,
                        Requester requester = Requester::Host);
Outcome<Fill> plan_fill(Device& device, const cudaPitchedPtr& to, cudaExtent extent, u32 value,
                        u32 element_bytes = 1, Requester requester = Requester::Host);

// Without a stream, it is a blocking call.
Status queue_fill(Device& device, Outcome<Fill> work, std::optional<cudaStream_t> queue);

// From the first byte that a copy or a fill writes to its last. Nothing for other work.
std::optional<Range> destination_of(const Work& work);
// Reads the source now, so that the program may reuse it.
void stage_source(Device& device, Copy& copy);

// Large ones use every worker. Call these without the runtime's lock.
void perform(const Platform& platform, const Copy& copy);
void perform(const Platform& platform, const Fill& fill);

}  // namespace warplab::runtime
