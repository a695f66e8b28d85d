#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "runtime/api/api.h"
#include "runtime/card.h"
#include "runtime/context.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"
#include "runtime/memory/array.h"
#include "runtime/memory/pool.h"
#include "support/language.h"

namespace warplab::runtime::api {
namespace {

u64 default_persisting_l2() { return u64{context().gpu.memory.persisting_l2_bytes} * 3 / 10; }

cudaError_t set_persisting_l2(u64 bytes) {
  const auto has_it = [](const gpu::Gpu& card) { return card.memory.persisting_l2_bytes != 0; };
  const gpu::Gpu& card = context().gpu;
  if (!has_it(card))
    return lacking(cudaErrorUnsupportedLimit, tr("persisting L2 accesses", "L2 持久化访问"),
                   has_it);
  context().options.persisting_l2_bytes = std::min<u64>(bytes, card.memory.persisting_l2_bytes);
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaGetLastError() { return std::exchange(this_thread().last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }

cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, runtime_version()); }

cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }

cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }

cudaError_t cudaSetDevice(int device) { return check_device(device); }

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return wanted == nullptr ? cudaErrorInvalidValue : answer(device, 0);
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  if (count < 0 || (count > 0 && devices == nullptr)) return cudaErrorInvalidValue;
  for (const int device : std::span(devices, count)) WARPLAB_PROPAGATE(check_device(device));
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned int device_flags, unsigned int flags) {
  WARPLAB_PROPAGATE(check_device(device));
  return (flags & cudaInitDeviceFlagsAreValid) != 0 ? api::cudaSetDeviceFlags(device_flags)
                                                    : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned int flags) {
  if (flags > cudaDeviceMask || std::popcount(flags & cudaDeviceScheduleMask) > 1)
    return cudaErrorInvalidValue;
  context().options.flags = flags | cudaDeviceMapHost;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned int* flags) {
  return answer(flags, context().options.flags);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(properties, properties_of(context().gpu));
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  const auto known = attribute_of(context().gpu, attribute);
  return known ? answer(value, *known) : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  if (text == nullptr || size <= 0) return cudaErrorInvalidValue;
  *fmt::format_to_n(text, size - 1, "0000:{:02X}:00.0", properties_of(context().gpu).pciBusID).out =
      '\0';
  return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  if (text == nullptr) return cudaErrorInvalidValue;
  // The domain before it and the function after it are optional.
  const std::string_view id = text;
  const std::string ours = fmt::format("{:02X}:00", properties_of(context().gpu).pciBusID);
  return id.ends_with(ours) || id.ends_with(ours + ".0") ? answer(device, 0)
                                                         : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceSynchronize() {
  WARPLAB_PROPAGATE(check_device_wide_wait());
  return context().streams.synchronize_device();
}

cudaError_t cudaDeviceReset() {
  WARPLAB_PROPAGATE(check_outside_host_function());
  Context& device = context();
  abandon_all_captures();
  device.streams.synchronize_device();
  Executable::destroy_all();
  Graph::destroy_all();
  MipmappedArray::destroy_all();
  Array::destroy_all();
  Pool::reset_all();
  device.textures.clear();
  device.streams.reset();
  device.memory.free_all_but_variables();
  device.program.reset();
  device.options = {};
  device.fault = device.sticky_error = cudaSuccess;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  const DeviceOptions& options = context().options;
  switch (limit) {
    case cudaLimitStackSize:
      return answer(value, options.stack_bytes);
    case cudaLimitPrintfFifoSize:
      return answer(value, options.printf_bytes);
    case cudaLimitMallocHeapSize:
      return answer(value, options.heap_bytes);
    case cudaLimitDevRuntimePendingLaunchCount:
      return answer(value, options.pending_launches);
    case cudaLimitMaxL2FetchGranularity:
      return answer(value, options.l2_fetch_bytes);
    case cudaLimitPersistingL2CacheSize:
      return answer(value, options.persisting_l2_bytes.value_or(default_persisting_l2()));
    case cudaLimitDevRuntimeSyncDepth:
      return cudaErrorUnsupportedLimit;
  }
  return cudaErrorInvalidValue;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  constexpr u64 kStackAlignment = 16;
  constexpr u64 kLargestL2Fetch = 128;
  DeviceOptions& options = context().options;
  switch (limit) {
    case cudaLimitStackSize:
      if (value > gpu::kMaxLocalBytesPerThread) break;
      return answer(&options.stack_bytes, round_up(value, kStackAlignment));
    case cudaLimitPrintfFifoSize:
      return answer(&options.printf_bytes, value);
    case cudaLimitMallocHeapSize:
      if (!options.heap_in_use)
        return answer(&options.heap_bytes, std::min(value, context().memory.free_bytes()));
      return explain(cudaErrorInvalidValue,
                     tr("the heap cannot be resized once a kernel has used it",
                        "核函数用过堆之后，就不能再改变堆的大小"));
    case cudaLimitDevRuntimePendingLaunchCount:
      return answer(&options.pending_launches, value);
    case cudaLimitMaxL2FetchGranularity:
      if (value > kLargestL2Fetch) break;
      return answer(&options.l2_fetch_bytes, value);
    case cudaLimitPersistingL2CacheSize:
      return set_persisting_l2(value);
    case cudaLimitDevRuntimeSyncDepth:
      if (context().gpu.major < 9) return cudaSuccess;
      return explain(cudaErrorUnsupportedLimit,
                     tr("kernels can no longer wait for their children, so this limit is gone",
                        "核函数已不能再等待其子核函数，因此该限制已被取消"));
  }
  return cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer(preference, context().options.cache);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  if (static_cast<unsigned>(preference) > cudaFuncCachePreferEqual) return cudaErrorInvalidValue;
  return answer(&context().options.cache, preference);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(banks, cudaSharedMemBankSizeFourByte);
}

// Banks have had one width since Maxwell.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return static_cast<unsigned>(banks) > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue
                                                                       : cudaSuccess;
}

// There is no cache here, and no profiler outside warplab to tell.
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }

cudaError_t cudaProfilerStart() { return cudaSuccess; }

cudaError_t cudaProfilerStop() { return cudaSuccess; }

// A device is not its own peer, and there is no other.
cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  WARPLAB_PROPAGATE(check_device(device));
  WARPLAB_PROPAGATE(check_device(peer));
  return answer(can_access, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int /*flags*/) {
  WARPLAB_PROPAGATE(check_device(peer));
  return cudaErrorPeerAccessUnsupported;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  WARPLAB_PROPAGATE(check_device(peer));
  return cudaErrorPeerAccessNotEnabled;
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attribute*/, int /*from*/,
                                      int /*to*/) {
  return cudaErrorInvalidDevice;
}

}  // namespace warplab::runtime::api
