#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include "runtime/api/call.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

Status set_flags(Device& device, unsigned flags) {
  if (flags > cudaDeviceMask || std::popcount(flags & cudaDeviceScheduleMask) > 1)
    return cudaErrorInvalidValue;
  return answer(&device.options.flags, flags | cudaDeviceMapHost);
}

std::string bus_of(const Device& device) {
  return fmt::format("{:02X}:00", properties_of(device.gpu, device.number).pciBusID);
}

Status set_persisting_l2(Device& device, u64 bytes) {
  const auto has_it = [](const gpu::Gpu& card) { return card.memory.persisting_l2_bytes != 0; };
  const gpu::Gpu& card = device.gpu;
  if (!has_it(card))
    return device.lacking(cudaErrorUnsupportedLimit, tr("persisting L2 accesses", "L2 持久化访问"),
                          has_it);
  device.options.persisting_l2_bytes = std::min<u64>(bytes, card.memory.persisting_l2_bytes);
  return cudaSuccess;
}

}  // namespace

Status Call::cudaGetLastError() { return std::exchange(thread_.last_error, cudaSuccess); }

Status Call::cudaPeekAtLastError() { return thread_.last_error; }

Status Call::cudaRuntimeGetVersion(int* version) { return answer(version, kind_.version); }

Status Call::cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }

Status Call::cudaGetDeviceCount(int* count) { return answer(count, process_.devices.size()); }

Status Call::cudaGetDevice(int* device) { return answer(device, device_.number); }

Status Call::cudaSetDevice(int device) {
  if (device > 0 && std::cmp_less(device, report::kMostGpus) &&
      check_device(device) != cudaSuccess) {
    return explain(cudaErrorInvalidDevice,
                   tr("there is no device {}; --gpus {} would simulate enough",
                      "没有设备 {}；可用 --gpus {} 模拟足够多的显卡", device, device + 1));
  }
  WARPLAB_PROPAGATE(check_device(device));
  DriverContext& primary = *process_.devices[device].primary_context;
  primary.used_by_runtime = true;
  thread_.replace_context(primary.number());
  return answer(&thread_.device, device);
}

Status Call::cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return wanted == nullptr ? cudaErrorInvalidValue : answer(device, 0);
}

Status Call::cudaSetValidDevices(int* devices, int count) {
  if (count < 0 || (count > 0 && devices == nullptr)) return cudaErrorInvalidValue;
  for (const int device : std::span(devices, count)) WARPLAB_PROPAGATE(check_device(device));
  return cudaSuccess;
}

Status Call::cudaInitDevice(int device, unsigned int device_flags, unsigned int flags) {
  WARPLAB_PROPAGATE(check_device(device));
  return (flags & cudaInitDeviceFlagsAreValid) != 0
             ? set_flags(process_.devices[device], device_flags)
             : cudaSuccess;
}

Status Call::cudaSetDeviceFlags(unsigned int flags) { return set_flags(device_, flags); }

Status Call::cudaGetDeviceFlags(unsigned int* flags) {
  return answer(flags, device_.options.flags);
}

Status Call::cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(properties, properties_of(process_.devices[device].gpu, device));
}

Status Call::cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  const auto known = attribute_of(process_.devices[device].gpu, attribute, device);
  return known ? answer(value, *known) : cudaErrorInvalidValue;
}

Status Call::cudaDeviceGetPCIBusId(char* text, int size, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  if (text == nullptr || size <= 0) return cudaErrorInvalidValue;
  *fmt::format_to_n(text, size - 1, "0000:{}.0", bus_of(process_.devices[device])).out = '\0';
  return cudaSuccess;
}

Status Call::cudaDeviceGetByPCIBusId(int* device, const char* text) {
  if (text == nullptr) return cudaErrorInvalidValue;
  // The domain before it and the function after it are optional.
  const std::string_view id = text;
  for (const Device& each : process_.devices) {
    if (id.ends_with(bus_of(each)) || id.ends_with(bus_of(each) + ".0"))
      return answer(device, each.number);
  }
  return cudaErrorInvalidDevice;
}

Status Call::cudaDeviceSynchronize() {
  WARPLAB_PROPAGATE(process_.captures.check_device_wide_wait(device_));
  return device_.streams.synchronize_device();
}

Status Call::cudaDeviceReset() {
  WARPLAB_PROPAGATE(check_outside_host_function());
  device_.reset();
  return cudaSuccess;
}

Outcome<u64> Device::limit(cudaLimit which) const {
  switch (which) {
    case cudaLimitStackSize:
      return options.stack_bytes;
    case cudaLimitPrintfFifoSize:
      return options.printf_bytes;
    case cudaLimitMallocHeapSize:
      return options.heap_bytes;
    case cudaLimitDevRuntimePendingLaunchCount:
      return options.pending_launches;
    case cudaLimitMaxL2FetchGranularity:
      return options.l2_fetch_bytes;
    case cudaLimitPersistingL2CacheSize:
      return options.persisting_l2_bytes.value_or(u64{gpu.memory.persisting_l2_bytes} * 3 / 10);
    case cudaLimitDevRuntimeSyncDepth:
      return Refusal(cudaErrorUnsupportedLimit);
  }
  return Refusal(cudaErrorInvalidValue);
}

Status Call::cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  const auto found = device_.limit(limit);
  return found ? answer(value, *found) : found.error();
}

Status Call::cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  constexpr u64 kStackAlignment = 16;
  constexpr u64 kLargestStack = gpu::kMaxLocalBytesPerThread - 1024;
  constexpr u64 kSmallestHeap = u64{4} << 20;
  constexpr u64 kHeapStep = u64{64} << 10;
  constexpr u64 kLargestL2Fetch = 128;
  const u64 free_bytes = process_.memory.free_bytes(device_.number);
  DeviceOptions& options = device_.options;
  switch (limit) {
    case cudaLimitStackSize:
      if (value > kLargestStack) break;
      // Every thread that the card can hold gets one.
      if (u64{value} * device_.gpu.sm.max_threads() * device_.gpu.multiprocessors > free_bytes)
        return cudaErrorMemoryAllocation;
      return answer(&options.stack_bytes, round_up(value, kStackAlignment));
    case cudaLimitPrintfFifoSize:
      if (!options.printf_in_use) return answer(&options.printf_bytes, value);
      return explain(cudaErrorInvalidValue,
                     tr("the buffer of printf cannot be resized once a kernel has used it",
                        "核函数用过 printf 之后，就不能再改变它的缓冲区大小"));
    case cudaLimitMallocHeapSize:
      if (!options.heap_in_use) {
        const u64 wanted = std::max(std::min<u64>(value, free_bytes), kSmallestHeap);
        return answer(&options.heap_bytes, round_up(wanted, kHeapStep));
      }
      return explain(cudaErrorInvalidValue,
                     tr("the heap cannot be resized once a kernel has used it",
                        "核函数用过堆之后，就不能再改变堆的大小"));
    case cudaLimitDevRuntimePendingLaunchCount:
      return answer(&options.pending_launches, value);
    case cudaLimitMaxL2FetchGranularity:
      if (value > kLargestL2Fetch) break;
      return answer(&options.l2_fetch_bytes, value);
    case cudaLimitPersistingL2CacheSize:
      return set_persisting_l2(device_, value);
    case cudaLimitDevRuntimeSyncDepth:
      if (device_.gpu.major < 9) return cudaSuccess;
      return explain(cudaErrorUnsupportedLimit,
                     tr("kernels can no longer wait for their children, so this limit is gone",
                        "核函数已不能再等待其子核函数，因此该限制已被取消"));
  }
  return cudaErrorInvalidValue;
}

Status Call::cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer(preference, device_.options.cache);
}

Status Call::cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  if (static_cast<unsigned>(preference) > cudaFuncCachePreferEqual) return cudaErrorInvalidValue;
  return answer(&device_.options.cache, preference);
}

Status Call::cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(banks, cudaSharedMemBankSizeFourByte);
}

// Banks have had one width since Maxwell.
Status Call::cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return static_cast<unsigned>(banks) > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue
                                                                       : cudaSuccess;
}

// There is no cache here, and no profiler outside warplab to tell.
Status Call::cudaCtxResetPersistingL2Cache() { return cudaSuccess; }

Status Call::cudaProfilerStart() { return cudaSuccess; }

Status Call::cudaProfilerStop() { return cudaSuccess; }

// Every device can reach every other, as over NVLink.

Status Call::cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  WARPLAB_PROPAGATE(check_device(device));
  WARPLAB_PROPAGATE(check_device(peer));
  return answer(can_access, device != peer);
}

Status Call::cudaDeviceEnablePeerAccess(int peer, unsigned int flags) {
  WARPLAB_PROPAGATE(check_device(peer));
  if (std::cmp_equal(peer, device_.number)) return cudaErrorPeerAccessUnsupported;
  if (flags != 0) return cudaErrorInvalidValue;
  return process_.memory.set_peer_access(device_.number, peer, true)
             ? cudaSuccess
             : cudaErrorPeerAccessAlreadyEnabled;
}

Status Call::cudaDeviceDisablePeerAccess(int peer) {
  WARPLAB_PROPAGATE(check_device(peer));
  process_.scheduler.drain();
  return process_.memory.set_peer_access(device_.number, peer, false)
             ? cudaSuccess
             : cudaErrorPeerAccessNotEnabled;
}

Status Call::cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int from, int to) {
  WARPLAB_PROPAGATE(check_device(from));
  WARPLAB_PROPAGATE(check_device(to));
  if (from == to) return cudaErrorInvalidDevice;
  if (attribute < cudaDevP2PAttrPerformanceRank ||
      attribute > cudaDevP2PAttrOnlyPartialNativeAtomicSupported)
    return cudaErrorInvalidValue;
  return answer(value, attribute >= cudaDevP2PAttrAccessSupported &&
                           attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
}

}  // namespace warplab::runtime
