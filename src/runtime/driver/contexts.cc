// Starting the driver, its devices, and contexts.
#include <bit>

#include "runtime/driver/driver_call.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

bool are_context_flags(unsigned flags) {
  return flags <= CU_CTX_FLAGS_MASK && std::popcount(flags & CU_CTX_SCHED_MASK) <= 1;
}

}  // namespace

Status DriverCall::cuInit(unsigned flags) {
  return flags == 0 ? answer(&process_.driver_started, true) : cudaErrorInvalidValue;
}

Status DriverCall::cuGetErrorName(int status, const char** name) {
  WARPLAB_PROPAGATE(answer(name, driver_status_name(status)));
  return *name != nullptr ? cudaSuccess : cudaErrorInvalidValue;
}

Status DriverCall::cuGetErrorString(int status, const char** description) {
  WARPLAB_PROPAGATE(answer(description, driver_status_description(status)));
  return *description != nullptr ? cudaSuccess : cudaErrorInvalidValue;
}

Status DriverCall::cuDeviceGet(CUdevice* device, int number) {
  WARPLAB_PROPAGATE(check_device(number));
  return answer(device, number);
}

Status DriverCall::cuDeviceGetName(char* name, int size, CUdevice device) {
  cudaDeviceProp properties{};
  WARPLAB_PROPAGATE(cudaGetDeviceProperties(&properties, device));
  if (name == nullptr || size <= 0) return cudaErrorInvalidValue;
  *fmt::format_to_n(name, size - 1, "{}", properties.name).out = '\0';
  return cudaSuccess;
}

Status DriverCall::cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(uuid, properties_of(process_.devices[device].gpu, device).uuid);
}

Status DriverCall::cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  return answer(bytes, process_.devices[device].gpu.memory.bytes);
}

Status DriverCall::cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) return answer(value, 1);
  if (attribute == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
    return answer(value, process_.devices[device].gpu.major >= 9);
  return cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device);
}

Status DriverCall::cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  WARPLAB_PROPAGATE(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
  return cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}

Status DriverCall::cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  DriverContext& primary = *process_.devices[device].primary_context;
  WARPLAB_PROPAGATE(answer(context, primary.handle()));
  ++primary.retained;
  return cudaSuccess;
}

Status DriverCall::cuDevicePrimaryCtxRelease(CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  DriverContext& primary = *process_.devices[device].primary_context;
  if (primary.retained == 0) return cudaErrorDeviceUninitialized;
  --primary.retained;
  return primary.is_active() ? cudaSuccess : cuDevicePrimaryCtxReset(device);
}

Status DriverCall::cuDevicePrimaryCtxReset(CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  WARPLAB_PROPAGATE(check_outside_host_function());
  process_.devices[device].primary_context->clear();
  return cudaSuccess;
}

Status DriverCall::cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  WARPLAB_PROPAGATE(check_device(device));
  return are_context_flags(flags) ? answer(&process_.devices[device].primary_context->flags, flags)
                                  : cudaErrorInvalidValue;
}

Status DriverCall::cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active) {
  WARPLAB_PROPAGATE(check_device(device));
  const DriverContext& primary = *process_.devices[device].primary_context;
  WARPLAB_PROPAGATE(answer(flags, primary.flags));
  return answer(active, primary.is_active());
}

Status DriverCall::cuCtxCreate(CUcontext* context, CUctxCreateParams* share, unsigned flags,
                               CUdevice device) {
  if (share != nullptr && (share->numExecAffinityParams != 0 || share->cigParams != nullptr)) {
    process_.end_as_unsupported(
        tr("the program calls cuCtxCreate for a share of the GPU, which warplab does not support",
           "程序调用 cuCtxCreate 申请 GPU 的一部分，而 warplab 不支持这种用法"));
  }
  return create_context(context, flags, device);
}

Status DriverCall::create_context(CUcontext* context, unsigned flags, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  if (context == nullptr || !are_context_flags(flags)) return cudaErrorInvalidValue;
  const auto created = std::make_shared<DriverContext>(process_.devices[device]);
  created->flags = flags;
  ++created->device.created_contexts;
  return cuCtxPushCurrent(*context = created->give_to_program());
}

Status DriverCall::cuCtxDestroy(CUcontext context) {
  if (context == nullptr) return cudaErrorInvalidValue;
  WARPLAB_PROPAGATE(check_outside_host_function());
  DriverContext* found = DriverContext::find(process_, context);
  if (found == nullptr || found->is_primary()) return cudaErrorDeviceUninitialized;
  const auto kept = found->shared_from_this();
  kept->clear();
  --kept->device.created_contexts;
  kept->destroy();
  return thread_.context() == kept->number() ? cuCtxPopCurrent(nullptr) : cudaSuccess;
}

Status DriverCall::cuCtxPushCurrent(CUcontext context) {
  if (context == nullptr) return cudaErrorInvalidValue;
  if (DriverContext::find(process_, context) == nullptr) return cudaErrorDeviceUninitialized;
  // Programs that push and never pop exist, so the oldest entry makes room.
  if (thread_.context_depth + 1 == thread_.contexts.size()) {
    std::shift_left(thread_.contexts.begin() + 1, thread_.contexts.end(), 1);
  } else {
    ++thread_.context_depth;
  }
  return cuCtxSetCurrent(context);
}

Status DriverCall::cuCtxPopCurrent(CUcontext* context) {
  if (thread_.context_depth == 0) return cudaErrorDeviceUninitialized;
  answer_if_wanted(context, pointer_to(thread_.context()));
  --thread_.context_depth;
  const DriverContext* below = current_context();
  return answer(&thread_.device, below != nullptr ? below->device.number : 0);
}

Status DriverCall::cuCtxSetCurrent(CUcontext context) {
  if (context == nullptr)
    return thread_.context_depth == 0 ? cudaSuccess : cuCtxPopCurrent(nullptr);
  const DriverContext* found = DriverContext::find(process_, context);
  if (found == nullptr) return cudaErrorDeviceUninitialized;
  thread_.replace_context(found->number());
  return answer(&thread_.device, found->device.number);
}

Status DriverCall::cuCtxGetCurrent(CUcontext* context) {
  return answer(context, pointer_to(thread_.context()));
}

DriverContext* DriverCall::context_or_current(CUcontext context) const {
  return context == nullptr ? current_context() : DriverContext::find(process_, context);
}

Status DriverCall::device_of_context(CUdevice* device, CUcontext context) {
  const DriverContext* found = context_or_current(context);
  return found == nullptr ? cudaErrorDeviceUninitialized : answer(device, found->device.number);
}

Status DriverCall::cuCtxGetFlags(unsigned* flags) {
  return answer(flags, current_context()->flags);
}

Status DriverCall::cuCtxGetId(CUcontext context, unsigned long long* id) {
  const DriverContext* found = context_or_current(context);
  return found == nullptr ? cudaErrorDeviceUninitialized : answer(id, found->number());
}

Status DriverCall::cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  constexpr unsigned kWith64BitPointers = 3020;
  return context_or_current(context) == nullptr ? cudaErrorDeviceUninitialized
                                                : answer(version, kWith64BitPointers);
}

Status DriverCall::synchronize_context(CUcontext context) {
  DriverContext* found = context_or_current(context);
  if (found == nullptr) return cudaErrorDeviceUninitialized;
  WARPLAB_PROPAGATE(check_outside_host_function());
  WARPLAB_PROPAGATE(process_.captures.check_device_wide_wait(found->device));
  return found->device.streams.synchronize_device();
}

Status DriverCall::cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  CUdevice device = 0;
  WARPLAB_PROPAGATE(device_of_context(&device, peer));
  return cudaDeviceEnablePeerAccess(device, flags);
}

Status DriverCall::cuCtxDisablePeerAccess(CUcontext peer) {
  CUdevice device = 0;
  WARPLAB_PROPAGATE(device_of_context(&device, peer));
  return cudaDeviceDisablePeerAccess(device);
}

Status DriverCall::cuStreamGetCtx(CUstream stream, CUcontext* context) {
  const Stream* found = Stream::find(process_, stream);
  if (found != nullptr) return answer(context, pointer_to(found->context));
  if (device_.streams.find(stream) == nullptr) return cudaErrorInvalidResourceHandle;
  WARPLAB_PROPAGATE(check_driver(DriverNeeds::Context));
  return cuCtxGetCurrent(context);
}

}  // namespace warplab::runtime
