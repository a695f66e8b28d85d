#include "runtime/api/call.h"
#include "runtime/graph/capture.h"
#include "runtime/memory/pool.h"

namespace warplab::runtime {
namespace {

Outcome<AllocationKind> kind_at(Process& process, const cudaMemLocation* location,
                                cudaMemAllocationType type) {
  if (location == nullptr) return Refusal(cudaErrorInvalidValue);
  const bool on_device = location->type == cudaMemLocationTypeDevice;
  if (on_device && process.find_device(location->id) == nullptr)
    return Refusal(cudaErrorInvalidValue);
  if (type == cudaMemAllocationTypeManaged) return AllocationKind::Managed;
  if (type != cudaMemAllocationTypePinned || location->type == cudaMemLocationTypeInvalid)
    return Refusal(cudaErrorInvalidValue);
  return on_device ? AllocationKind::Device : AllocationKind::Pinned;
}

// For a location that kind_at has accepted.
Device& device_at(Device& current, const cudaMemLocation& location) {
  return location.type == cudaMemLocationTypeDevice ? current.process.devices[location.id]
                                                    : current;
}

Status capture_allocation(Device& device, void** pointer, u64 size, Stream& stream) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemAlloc};
  params.alloc = {
      .poolProps = {.allocType = cudaMemAllocationTypePinned,
                    .location = {cudaMemLocationTypeDevice, static_cast<int>(device.number)}},
      .bytesize = size};
  const auto action = make_action(device, params);
  if (!action) return action.error();
  *pointer = pointer_to(action->allocated->buffer->address);
  return capture_action(stream, *action);
}

Status capture_free(Device& device, void* pointer, Stream& stream) {
  cudaGraphNodeParams params{cudaGraphNodeTypeMemFree};
  params.free = {pointer};
  const auto action = make_action(device, params);
  return action ? capture_action(stream, *action) : action.error();
}

bool is_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

}  // namespace

Status Call::cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  const Stream* queue = device_.streams.find(stream);
  Device& owner = queue != nullptr ? queue->device : device_;
  return cudaMallocFromPoolAsync(pointer, size,
                                 owner.pools.current_for(AllocationKind::Device).handle(), stream);
}

// The memory exists at once. Only a tool tells a use that comes before its stream gets here.
Status Call::cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                     cudaStream_t stream) {
  WARPLAB_PROPAGATE(answer(pointer, nullptr));
  Pool* found = Pool::find(process_, pool);
  if (found == nullptr) return cudaErrorInvalidValue;
  const auto queue = device_.streams.use(stream);
  if (!queue) return queue.error();
  if (size == 0) return cudaSuccess;
  if ((*queue)->capturing()) return capture_allocation((*queue)->device, pointer, size, **queue);
  if (found->limit != 0 && (size > found->limit || found->used + size > found->limit))
    return cudaErrorMemoryAllocation;
  const auto owner = found->shared_from_this();
  const auto buffer = allocate_for_program(owner->device, owner->kind, size);
  if (!buffer) return buffer.error();
  owner->add(size);
  (*buffer)->pool = owner;
  for (const Device& other : process_.devices) {
    process_.memory.set_access(other.number, **buffer, owner->guests.contains(other.number));
  }
  if (process_.tools.needs.allocations_apart) {
    process_.tools.tell(&Tool::available_after, **buffer, Streams::submit(**queue, Marker{})->id);
  }
  return answer(pointer, pointer_to((*buffer)->address));
}

Status Call::cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (pointer == nullptr) return cudaSuccess;
  const auto queue = device_.streams.use(stream);
  if (!queue) return queue.error();
  if ((*queue)->capturing()) return capture_free(device_, pointer, **queue);
  const auto buffer = buffer_to_free(device_, pointer, false);
  if (!buffer) return buffer.error();
  if (!give_up(**buffer)) return cudaSuccess;
  return device_.streams.enqueue(stream, Control{[doomed = *buffer](Task& task) {
                                   task.device->process.memory.free(*doomed);
                                 }});
}

Status Call::cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (pool == nullptr || properties == nullptr) return cudaErrorInvalidValue;
  const auto kind = kind_at(process_, &properties->location, properties->allocType);
  if (!kind) return kind.error();
  return answer(pool, std::make_shared<Pool>(device_at(device_, properties->location), *kind,
                                             properties->maxSize)
                          ->give_to_program());
}

Status Call::cudaMemPoolDestroy(cudaMemPool_t pool) {
  return destroy_handle<Pool>(pool, cudaErrorInvalidValue);
}

Status Call::cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  Pool* found = Pool::find(process_, pool);
  if (found == nullptr) return cudaErrorInvalidValue;
  found->trim(kept_bytes);
  return cudaSuccess;
}

Status Call::cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const Pool* found = Pool::find(process_, pool);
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

Status Call::cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  Pool* found = Pool::find(process_, pool);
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

// A pool's own device always has full access.
Status Call::cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* grants,
                                  size_t count) {
  Pool* found = Pool::find(process_, pool);
  if (found == nullptr || (grants == nullptr && count != 0)) return cudaErrorInvalidValue;
  for (const cudaMemAccessDesc& grant : std::span(grants, count)) {
    if (grant.location.type == cudaMemLocationTypeDevice)
      WARPLAB_PROPAGATE(check_device(grant.location.id));
    const u32 guest = device_at(found->device, grant.location).number;
    if (guest == found->device.number) {
      if (grant.flags != cudaMemAccessFlagsProtReadWrite) return cudaErrorInvalidDevice;
      continue;
    }
    found->guests.erase(guest);
    if (grant.flags != cudaMemAccessFlagsProtNone) found->guests.insert(guest);
    process_.memory.set_access(guest, *found);
  }
  return cudaSuccess;
}

Status Call::cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                  cudaMemLocation* location) {
  const Pool* found = Pool::find(process_, pool);
  const auto asker = kind_at(process_, location, cudaMemAllocationTypePinned);
  if (found == nullptr || !asker) return cudaErrorInvalidValue;
  const bool is_allowed =
      *asker == AllocationKind::Device &&
      (std::cmp_equal(location->id, found->device.number) || found->guests.contains(location->id));
  const bool barred = found->kind == AllocationKind::Device && !is_allowed;
  return answer(flags, barred ? cudaMemAccessFlagsProtNone : cudaMemAccessFlagsProtReadWrite);
}

Status Call::cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                      cudaMemAllocationType type) {
  const auto kind = kind_at(process_, location, type);
  return kind ? answer(pool, device_at(device_, *location).pools.default_for(*kind).handle())
              : kind.error();
}

Status Call::cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                               cudaMemAllocationType type) {
  const auto kind = kind_at(process_, location, type);
  return kind ? answer(pool, device_at(device_, *location).pools.current_for(*kind).handle())
              : kind.error();
}

Status Call::cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type,
                               cudaMemPool_t pool) {
  Pool* found = Pool::find(process_, pool);
  if (found == nullptr || kind_at(process_, location, type) != found->kind)
    return cudaErrorInvalidValue;
  found->device.pools.make_current(*found);
  return cudaSuccess;
}

Status Call::cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(pool, process_.devices[device].pools.default_for(AllocationKind::Device).handle());
}

Status Call::cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(pool, process_.devices[device].pools.current_for(AllocationKind::Device).handle());
}

Status Call::cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  WARPLAB_PROPAGATE(check_device(device));
  cudaMemLocation location{cudaMemLocationTypeDevice, device};
  return cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, pool);
}

}  // namespace warplab::runtime
