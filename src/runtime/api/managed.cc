#include <algorithm>

#include "runtime/api/call.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

Outcome<std::shared_ptr<Buffer>> managed_range(Device& device, const void* pointer, u64 size) {
  const u64 address = address_of(pointer);
  auto buffer = device.process.memory.find(address);
  if (buffer && buffer->is_managed() && size != 0 && buffer->contains(address, size)) return buffer;
  return Refusal(explain(cudaErrorInvalidValue,
                         tr("the {} bytes at {:#x} are not within one managed allocation",
                            "{} 字节（位于 {:#x}）不在同一块托管内存之内", size, address),
                         address));
}

Outcome<cudaMemLocation> checked(Process& process, cudaMemLocation location) {
  switch (location.type) {
    case cudaMemLocationTypeDevice:
      if (!process.find_device(location.id)) return Refusal(cudaErrorInvalidDevice);
      return location;
    case cudaMemLocationTypeHost:
      return cudaMemLocation{cudaMemLocationTypeHost, 0};
    case cudaMemLocationTypeHostNuma:
    case cudaMemLocationTypeHostNumaCurrent:
      return cudaMemLocation{cudaMemLocationTypeHostNuma, 0};
    default:
      return Refusal(cudaErrorInvalidValue);
  }
}

int device_number(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid) return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

}  // namespace

Status Call::cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location,
                                  unsigned int flags, cudaStream_t stream) {
  const auto place = checked(process_, location);
  if (!place) return place.error();
  if (flags != 0) return cudaErrorInvalidValue;
  const auto buffer = managed_range(device_, pointer, size);
  if (!buffer) return buffer.error();
  (*buffer)->advice.change(address_of(pointer), size,
                           [&](Advice& advice) { advice.last_prefetch = *place; });
  return device_.streams.enqueue(stream, Prefetch{*buffer, address_of(pointer), size,
                                                  place->type == cudaMemLocationTypeDevice});
}

Status Call::cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                       cudaMemLocation* locations, size_t* first_of_location,
                                       size_t location_count, unsigned long long flags,
                                       cudaStream_t stream) {
  if (pointers == nullptr || sizes == nullptr || locations == nullptr ||
      first_of_location == nullptr || location_count == 0 || first_of_location[0] != 0 ||
      flags != 0) {
    return cudaErrorInvalidValue;
  }
  for (size_t index = 0, location = 0; index < count; ++index) {
    if (location + 1 < location_count && first_of_location[location + 1] == index) ++location;
    WARPLAB_PROPAGATE(
        cudaMemPrefetchAsync(pointers[index], sizes[index], locations[location], 0, stream));
  }
  return cudaSuccess;
}

// Discarded memory may hold anything, so it may as well hold what it did.
Status Call::cudaMemDiscardBatchAsync(void** pointers, size_t* sizes, size_t count,
                                      unsigned long long flags, cudaStream_t stream) {
  if (pointers == nullptr || sizes == nullptr || count == 0 || flags != 0)
    return cudaErrorInvalidValue;
  for (size_t index = 0; index < count; ++index) {
    if (const auto buffer = managed_range(device_, pointers[index], sizes[index]); !buffer)
      return buffer.error();
  }
  return device_.streams.enqueue(stream, Marker{});
}

Status Call::cudaMemDiscardAndPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                                 cudaMemLocation* locations,
                                                 size_t* first_of_location, size_t location_count,
                                                 unsigned long long flags, cudaStream_t stream) {
  return cudaMemPrefetchBatchAsync(pointers, sizes, count, locations, first_of_location,
                                   location_count, flags, stream);
}

Status Call::cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise what,
                           cudaMemLocation location) {
  if (what < cudaMemAdviseSetReadMostly || what > cudaMemAdviseUnsetAccessedBy)
    return cudaErrorInvalidValue;
  const auto buffer = managed_range(device_, pointer, size);
  if (!buffer) return buffer.error();
  const auto place = checked(process_, location);
  const bool about_access = what >= cudaMemAdviseSetAccessedBy;
  if (!place && (about_access || what == cudaMemAdviseSetPreferredLocation)) return place.error();
  (*buffer)->advice.change(address_of(pointer), size, [&](Advice& advice) {
    if (what <= cudaMemAdviseUnsetReadMostly)
      advice.read_mostly = what == cudaMemAdviseSetReadMostly;
    if (what == cudaMemAdviseSetPreferredLocation) advice.preferred = *place;
    if (what == cudaMemAdviseUnsetPreferredLocation) advice.preferred = {};
    if (!about_access) return;
    const bool accessed = what == cudaMemAdviseSetAccessedBy;
    if (place->type == cudaMemLocationTypeDevice) {
      const u32 bit = 1U << place->id;
      advice.accessed_by_devices = (advice.accessed_by_devices & ~bit) | (accessed ? bit : 0);
    } else {
      advice.accessed_by_host = accessed;
    }
  });
  return cudaSuccess;
}

Status Call::cudaMemRangeGetAttribute(void* data, size_t data_size, cudaMemRangeAttribute attribute,
                                      const void* pointer, size_t size) {
  const auto buffer = managed_range(device_, pointer, size);
  if (!buffer) return buffer.error();
  const bool is_list = attribute == cudaMemRangeAttributeAccessedBy;
  if (data == nullptr || data_size == 0 ||
      (is_list ? data_size % sizeof(int) != 0 : data_size != sizeof(int)))
    return cudaErrorInvalidValue;
  const Advice advice = (*buffer)->advice.common(address_of(pointer), size);
  int* value = static_cast<int*>(data);
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return answer(value, advice.read_mostly);
    case cudaMemRangeAttributePreferredLocation:
      return answer(value, device_number(advice.preferred));
    case cudaMemRangeAttributePreferredLocationType:
      return answer(value, advice.preferred.type);
    case cudaMemRangeAttributePreferredLocationId:
      return answer(value, advice.preferred.id);
    case cudaMemRangeAttributeLastPrefetchLocation:
      return answer(value, device_number(advice.last_prefetch));
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return answer(value, advice.last_prefetch.type);
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return answer(value, advice.last_prefetch.id);
    case cudaMemRangeAttributeAccessedBy: {
      std::vector<int> devices;
      if (advice.accessed_by_host) devices.push_back(cudaCpuDeviceId);
      for (const unsigned device : SetBits(advice.accessed_by_devices))
        devices.push_back(static_cast<int>(device));
      devices.resize(data_size / sizeof(int), cudaInvalidDeviceId);
      std::ranges::copy(devices, value);
      return cudaSuccess;
    }
  }
  return cudaErrorInvalidValue;
}

Status Call::cudaMemRangeGetAttributes(void** data, size_t* data_sizes,
                                       cudaMemRangeAttribute* attributes, size_t count,
                                       const void* pointer, size_t size) {
  if (data == nullptr || data_sizes == nullptr || attributes == nullptr)
    return cudaErrorInvalidValue;
  for (size_t index = 0; index < count; ++index) {
    WARPLAB_PROPAGATE(
        cudaMemRangeGetAttribute(data[index], data_sizes[index], attributes[index], pointer, size));
  }
  return cudaSuccess;
}

// Attaching restricts nothing on a card with concurrent managed access.
Status Call::cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                      unsigned int flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
    return cudaErrorInvalidValue;
  const auto buffer = managed_range(device_, pointer, std::max<u64>(size, 1));
  if (!buffer) return buffer.error();
  if ((*buffer)->address != address_of(pointer) || (size != 0 && size != (*buffer)->size)) {
    return explain(cudaErrorInvalidValue,
                   tr("only a whole allocation can be attached", "只能附加整块分配的内存"));
  }
  const Stream* found = device_.streams.find(stream);
  if (found != nullptr && found->is_legacy && flags == cudaMemAttachSingle)
    return cudaErrorInvalidValue;
  return device_.streams.enqueue(stream, Marker{});
}

}  // namespace warplab::runtime
