#include "runtime/api/api.h"
#include "runtime/api/managed.h"
#include "runtime/context.h"
#include "runtime/graph/capture.h"
#include "runtime/memory/program_buffers.h"

namespace warplab::runtime::api {
namespace {

constexpr u64 kPitchAlignment = 512;

cudaError_t allocate(void** pointer, AllocationKind kind, u64 size, unsigned host_flags = 0) {
  WARPLAB_PROPAGATE(answer(pointer, nullptr));
  WARPLAB_PROPAGATE(check_unsafe_call());
  if (size == 0) return cudaSuccess;
  const auto buffer = allocate_for_program(kind, size);
  if (!buffer) return buffer.error();
  (*buffer)->host_flags = host_flags;
  return answer(pointer, pointer_to((*buffer)->address));
}

// As on a GPU, it first waits for the device.
cudaError_t release(Buffer& buffer) {
  const bool goes = give_up(buffer);
  const cudaError_t status = context().streams.synchronize_device();
  if (goes) context().memory.free(buffer);
  return status;
}

cudaError_t free_pointer(void* pointer, bool host_memory) {
  WARPLAB_PROPAGATE(check_unsafe_call());
  if (pointer == nullptr) return cudaSuccess;
  const auto buffer = buffer_to_free(pointer, host_memory);
  return buffer ? release(**buffer) : buffer.error();
}

std::shared_ptr<Buffer> find_host_buffer(const void* pointer) {
  auto buffer = context().memory.find(address_of(pointer));
  return buffer && buffer->host_visible() && !is_managed(*buffer) ? buffer : nullptr;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(pointer, AllocationKind::Device, size);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pointer == nullptr || pitch == nullptr) return cudaErrorInvalidValue;
  cudaPitchedPtr plane{};
  const cudaError_t status = api::cudaMalloc3D(&plane, {width, height, 1});
  *pointer = plane.ptr;
  *pitch = plane.pitch;
  return status;
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  const u64 pitch = round_up(extent.width, kPitchAlignment);
  WARPLAB_PROPAGATE(answer(volume, cudaPitchedPtr{nullptr, pitch, extent.width, extent.height}));
  u64 size = 0;
  if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size)) {
    return cudaErrorMemoryAllocation;
  }
  if (size == 0) volume->pitch = 0;
  return allocate(&volume->ptr, AllocationKind::Device, size);
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned int flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return cudaErrorInvalidValue;
  return allocate(pointer, AllocationKind::Managed, size);
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return api::cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned int flags) {
  constexpr unsigned kKnown =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  if ((flags & ~kKnown) != 0) return cudaErrorInvalidValue;
  return allocate(pointer, AllocationKind::Pinned, size, flags & cudaHostAllocWriteCombined);
}

cudaError_t cudaFree(void* pointer) { return free_pointer(pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_pointer(pointer, true); }

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned int flags) {
  constexpr unsigned kKnown = cudaHostRegisterPortable | cudaHostRegisterMapped |
                              cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  DeviceMemory& memory = context().memory;
  if (pointer == nullptr || size == 0 || (flags & ~kKnown) != 0 ||
      memory.is_reserved(address_of(pointer)))
    return cudaErrorInvalidValue;
  if (!is_host_mapped(pointer, size)) return cudaErrorInvalidValue;
  return memory.adopt(pointer, size) ? cudaSuccess : cudaErrorHostMemoryAlreadyRegistered;
}

cudaError_t cudaHostUnregister(void* pointer) {
  const auto buffer = find_host_buffer(pointer);
  if (!buffer) return cudaErrorHostMemoryNotRegistered;
  if (buffer->kind != AllocationKind::Registered || buffer->address != address_of(pointer))
    return cudaErrorInvalidValue;
  return release(*buffer);
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned int flags) {
  return flags == 0 && find_host_buffer(on_host) ? answer(on_device, on_host)
                                                 : cudaErrorInvalidValue;
}

cudaError_t cudaHostGetFlags(unsigned int* flags, void* pointer) {
  const auto buffer = find_host_buffer(pointer);
  return buffer ? answer(flags, buffer->host_flags | cudaHostAllocMapped) : cudaErrorInvalidValue;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  answer_if_wanted(free_bytes, context().memory.free_bytes());
  answer_if_wanted(total_bytes, context().gpu.memory.bytes);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  void* same = const_cast<void*>(pointer);
  const auto buffer = context().memory.find(address_of(pointer));
  if (!buffer)
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                                    nullptr, same});
  if (!buffer->host_visible())
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeDevice, 0, same, nullptr});
  const cudaMemoryType type = is_managed(*buffer) ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
  return answer(attributes, cudaPointerAttributes{type, 0, same, same});
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  const auto buffer = context().program.variable(symbol);
  return buffer ? answer(pointer, pointer_to((*buffer)->address)) : buffer.error();
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  const auto buffer = context().program.variable(symbol);
  return buffer ? answer(size, (*buffer)->size) : buffer.error();
}

}  // namespace warplab::runtime::api
