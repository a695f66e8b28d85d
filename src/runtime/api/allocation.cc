#include <algorithm>

#include "runtime/api/call.h"

namespace warplab::runtime {
namespace {

constexpr u64 kPitchAlignment = 512;
// PyTorch counts its tensors in these.
constexpr u64 kTensorBlock = 512;

Status allocate(Device& device, void** pointer, AllocationKind kind, u64 size,
                unsigned host_flags = 0, memory::Pitch pitch = {}) {
  WARPLAB_PROPAGATE(answer(pointer, nullptr));
  WARPLAB_PROPAGATE(device.process.captures.check_unsafe_call());
  if (size == 0) return cudaSuccess;
  const auto buffer = allocate_for_program(device, kind, size, pitch);
  if (!buffer) return buffer.error();
  (*buffer)->host_flags = host_flags;
  return answer(pointer, pointer_to((*buffer)->address));
}

// As on a GPU, it first waits for the device.
Status release(Device& device, Buffer& buffer) {
  const bool goes = give_up(buffer);
  const Status status = device.process.devices[buffer.device].streams.synchronize_device();
  if (goes) device.process.memory.free(buffer);
  return status;
}

Status free_pointer(Device& device, void* pointer, bool host_memory) {
  Process& process = device.process;
  const bool is_tensor = !host_memory && process.keeps_tensors_apart();
  if (!is_tensor) WARPLAB_PROPAGATE(process.captures.check_unsafe_call());
  if (pointer == nullptr) return cudaSuccess;
  const auto buffer = buffer_to_free(device, pointer, host_memory);
  if (!buffer) return buffer.error();
  if (!is_tensor && !(*buffer)->pool) return release(device, **buffer);
  if (is_tensor) {
    u64& held = process.devices[(*buffer)->device].tensor_bytes;
    held -= std::min(held, round_up((*buffer)->size, kTensorBlock));
  }
  if (!give_up(**buffer)) return cudaSuccess;
  // Memory from a pool is freed at once, with no wait. So that a run goes as on a GPU, where the
  // pool keeps the pages, queued work may still use it; a tool sees the free where the program put
  // it.
  const auto step = [&process, freed = *buffer](Task&) { process.memory.free(*freed); };
  if (is_tensor || !process.tools.needs.allocations_apart) {
    device.streams.after_queued_work(step);
  } else {
    process.scheduler.submit(device, Control{step}, 0, {});
  }
  return cudaSuccess;
}

std::shared_ptr<Buffer> find_host_buffer(Device& device, const void* pointer) {
  auto buffer = device.process.memory.find(address_of(pointer));
  return buffer && buffer->host_visible() && !buffer->is_managed() ? buffer : nullptr;
}

}  // namespace

Status Call::cudaMalloc(void** pointer, size_t size) {
  WARPLAB_PROPAGATE(allocate(device_, pointer, AllocationKind::Device, size));
  if (process_.keeps_tensors_apart()) {
    device_.tensor_bytes += round_up(size, kTensorBlock);
    device_.peak_tensor_bytes = std::max(device_.peak_tensor_bytes, device_.tensor_bytes);
  }
  return cudaSuccess;
}

Status Call::cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pointer == nullptr || pitch == nullptr) return cudaErrorInvalidValue;
  cudaPitchedPtr plane{};
  const Status status = cudaMalloc3D(&plane, {width, height, 1});
  *pointer = plane.ptr;
  *pitch = plane.pitch;
  return status;
}

Status Call::cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  const u64 pitch = round_up(extent.width, kPitchAlignment);
  WARPLAB_PROPAGATE(answer(volume, cudaPitchedPtr{nullptr, pitch, extent.width, extent.height}));
  u64 size = 0;
  if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size)) {
    return cudaErrorMemoryAllocation;
  }
  if (size == 0) volume->pitch = 0;
  return allocate(device_, &volume->ptr, AllocationKind::Device, size, 0, {extent.width, pitch});
}

Status Call::cudaMallocManaged(void** pointer, size_t size, unsigned int flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return cudaErrorInvalidValue;
  return allocate(device_, pointer, AllocationKind::Managed, size);
}

Status Call::cudaMallocHost(void** pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

Status Call::cudaHostAlloc(void** pointer, size_t size, unsigned int flags) {
  constexpr unsigned kKnown =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  if ((flags & ~kKnown) != 0) return cudaErrorInvalidValue;
  return allocate(device_, pointer, AllocationKind::Pinned, size,
                  flags & cudaHostAllocWriteCombined);
}

Status Call::cudaFree(void* pointer) { return free_pointer(device_, pointer, false); }

Status Call::cudaFreeHost(void* pointer) { return free_pointer(device_, pointer, true); }

Status Call::cudaHostRegister(void* pointer, size_t size, unsigned int flags) {
  constexpr unsigned kKnown = cudaHostRegisterPortable | cudaHostRegisterMapped |
                              cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  WARPLAB_PROPAGATE(process_.captures.check_unsafe_call());
  DeviceMemory& memory = process_.memory;
  if (pointer == nullptr || size == 0 || (flags & ~kKnown) != 0 ||
      memory.is_reserved(address_of(pointer)))
    return cudaErrorInvalidValue;
  if (!process_.platform.pages->is_mapped({address_of(pointer), size}))
    return cudaErrorInvalidValue;
  return memory.adopt(device_.number, pointer, size) ? cudaSuccess
                                                     : cudaErrorHostMemoryAlreadyRegistered;
}

Status Call::cudaHostUnregister(void* pointer) {
  WARPLAB_PROPAGATE(process_.captures.check_unsafe_call());
  const auto buffer = find_host_buffer(device_, pointer);
  if (!buffer) return cudaErrorHostMemoryNotRegistered;
  if (buffer->kind != AllocationKind::Registered || buffer->address != address_of(pointer))
    return cudaErrorInvalidValue;
  return release(device_, *buffer);
}

Status Call::cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned int flags) {
  return flags == 0 && find_host_buffer(device_, on_host) ? answer(on_device, on_host)
                                                          : cudaErrorInvalidValue;
}

Status Call::cudaHostGetFlags(unsigned int* flags, void* pointer) {
  const auto buffer = find_host_buffer(device_, pointer);
  return buffer ? answer(flags, buffer->host_flags | cudaHostAllocMapped) : cudaErrorInvalidValue;
}

Status Call::cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  answer_if_wanted(free_bytes, process_.memory.free_bytes(device_.number));
  answer_if_wanted(total_bytes, device_.gpu.memory.bytes);
  return cudaSuccess;
}

Status Call::cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  void* same = const_cast<void*>(pointer);
  const auto buffer = process_.memory.find(address_of(pointer));
  if (!buffer)
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                                    nullptr, same});
  const int owner = static_cast<int>(buffer->device);
  if (!buffer->host_visible())
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeDevice, owner, same, nullptr});
  const cudaMemoryType type = buffer->is_managed() ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
  return answer(attributes, cudaPointerAttributes{type, owner, same, same});
}

Status Call::cudaGetSymbolAddress(void** pointer, const void* symbol) {
  const auto buffer = device_.program.variable(symbol);
  return buffer ? answer(pointer, pointer_to((*buffer)->address)) : buffer.error();
}

Status Call::cudaGetSymbolSize(size_t* size, const void* symbol) {
  const auto buffer = device_.program.variable(symbol);
  return buffer ? answer(size, (*buffer)->size) : buffer.error();
}

}  // namespace warplab::runtime
