#include "runtime/api/api.h"
#include "runtime/card.h"
#include "runtime/context.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/node_params.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/program_buffers.h"

namespace warplab::runtime::api {
namespace {

Outcome<AllocationKind> kind_at(const cudaMemLocation* location, cudaMemAllocationType type) {
  if (location == nullptr) return Refusal(cudaErrorInvalidValue);
  const bool on_device = location->type == cudaMemLocationTypeDevice;
  if (on_device && location->id != 0) return Refusal(cudaErrorInvalidValue);
  if (type == cudaMemAllocationTypeManaged) return AllocationKind::Managed;
  if (type != cudaMemAllocationTypePinned || location->type == cudaMemLocationTypeInvalid)
    return Refusal(cudaErrorInvalidValue);
  return on_device ? AllocationKind::Device : AllocationKind::Pinned;
}

cudaError_t capture_allocation(void** pointer, u64 size, Stream& stream) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemAlloc};
  params.alloc = {.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                .location = {cudaMemLocationTypeDevice, 0}},
                  .bytesize = size};
  const auto action = make_action(params);
  if (!action) return action.error();
  *pointer = pointer_to(action->allocated->buffer->address);
  return capture_action(stream, *action);
}

cudaError_t capture_free(void* pointer, Stream& stream) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemFree};
  params.free = {pointer};
  const auto action = make_action(params);
  return action ? capture_action(stream, *action) : action.error();
}

bool is_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return api::cudaMallocFromPoolAsync(pointer, size,
                                      Pool::current_for(AllocationKind::Device).handle(), stream);
}

// The memory exists at once, which is no later than the stream needs it.
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  WARPLAB_PROPAGATE(answer(pointer, nullptr));
  Pool* found = Pool::find(pool);
  if (found == nullptr) return cudaErrorInvalidValue;
  const auto queue = context().streams.use(stream);
  if (!queue) return queue.error();
  if (size == 0) return cudaSuccess;
  if ((*queue)->capturing()) return capture_allocation(pointer, size, **queue);
  if (found->limit != 0 && (size > found->limit || found->used + size > found->limit))
    return cudaErrorMemoryAllocation;
  const auto owner = found->shared_from_this();
  const auto buffer = allocate_for_program(owner->kind, size);
  if (!buffer) return buffer.error();
  owner->add(size);
  (*buffer)->pool = owner;
  return answer(pointer, pointer_to((*buffer)->address));
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (pointer == nullptr) return cudaSuccess;
  const auto queue = context().streams.use(stream);
  if (!queue) return queue.error();
  if ((*queue)->capturing()) return capture_free(pointer, **queue);
  const auto buffer = buffer_to_free(pointer, false);
  if (!buffer) return buffer.error();
  if (!give_up(**buffer)) return cudaSuccess;
  return context().streams.enqueue(
      stream, Control{[doomed = *buffer](Task&) { context().memory.free(*doomed); }});
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (pool == nullptr || properties == nullptr) return cudaErrorInvalidValue;
  const auto kind = kind_at(&properties->location, properties->allocType);
  if (!kind) return kind.error();
  return answer(pool, std::make_shared<Pool>(*kind, properties->maxSize)->give_to_program());
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  Pool* found = Pool::find(pool);
  if (found == nullptr || !found->owned_by_program()) return cudaErrorInvalidValue;
  found->destroy();
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  Pool* found = Pool::find(pool);
  if (found == nullptr) return cudaErrorInvalidValue;
  found->trim(kept_bytes);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const Pool* found = Pool::find(pool);
  if (found == nullptr) return cudaErrorInvalidValue;
  if (is_policy(attribute))
    return answer(static_cast<int*>(value), found->policies.at(attribute - 1));
  auto* bytes = static_cast<u64*>(value);
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return answer(bytes, found->release_threshold);
    case cudaMemPoolAttrReservedMemCurrent:
      return answer(bytes, found->reserved);
    case cudaMemPoolAttrReservedMemHigh:
      return answer(bytes, found->reserved_peak);
    case cudaMemPoolAttrUsedMemCurrent:
      return answer(bytes, found->used);
    case cudaMemPoolAttrUsedMemHigh:
      return answer(bytes, found->used_peak);
    default:
      return cudaErrorInvalidValue;
  }
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  Pool* found = Pool::find(pool);
  if (found == nullptr || value == nullptr) return cudaErrorInvalidValue;
  if (is_policy(attribute))
    return answer(&found->policies.at(attribute - 1), *static_cast<int*>(value) != 0);
  const u64 bytes = *static_cast<u64*>(value);
  if (attribute == cudaMemPoolAttrReleaseThreshold) return answer(&found->release_threshold, bytes);
  // A peak can only be reset.
  if (attribute == cudaMemPoolAttrReservedMemHigh && bytes == 0)
    return answer(&found->reserved_peak, found->reserved);
  if (attribute == cudaMemPoolAttrUsedMemHigh && bytes == 0)
    return answer(&found->used_peak, found->used);
  return cudaErrorInvalidValue;
}

// The one device always has full access.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* grants,
                                 size_t count) {
  if (Pool::find(pool) == nullptr || (grants == nullptr && count != 0))
    return cudaErrorInvalidValue;
  for (const cudaMemAccessDesc& grant : std::span(grants, count)) {
    if (grant.location.type == cudaMemLocationTypeDevice)
      WARPLAB_PROPAGATE(check_device(grant.location.id));
    if (grant.flags != cudaMemAccessFlagsProtReadWrite) return cudaErrorInvalidDevice;
  }
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  const Pool* found = Pool::find(pool);
  const auto asker = kind_at(location, cudaMemAllocationTypePinned);
  if (found == nullptr || !asker) return cudaErrorInvalidValue;
  const bool barred = found->kind == AllocationKind::Device && *asker != AllocationKind::Device;
  return answer(flags, barred ? cudaMemAccessFlagsProtNone : cudaMemAccessFlagsProtReadWrite);
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  const auto kind = kind_at(location, type);
  return kind ? answer(pool, Pool::default_for(*kind).handle()) : kind.error();
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                              cudaMemAllocationType type) {
  const auto kind = kind_at(location, type);
  return kind ? answer(pool, Pool::current_for(*kind).handle()) : kind.error();
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  Pool* found = Pool::find(pool);
  if (found == nullptr || kind_at(location, type) != found->kind) return cudaErrorInvalidValue;
  found->make_current();
  return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(pool, Pool::default_for(AllocationKind::Device).handle());
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(pool, Pool::current_for(AllocationKind::Device).handle());
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  WARPLAB_PROPAGATE(check_device(device));
  cudaMemLocation location{cudaMemLocationTypeDevice, device};
  return api::cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, pool);
}

}  // namespace warplab::runtime::api
