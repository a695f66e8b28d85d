// Allocations, what a pointer is, and virtual memory.
#include "runtime/driver/driver_call.h"
#include "runtime/memory/physical_memory.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// Answers for memory that CUDA does not know too. False if there is no such attribute.
bool describe_pointer(Process& process, const Buffer* buffer, CUpointer_attribute attribute,
                      u64 address, void* value) {
  const Buffer unknown{
      {.kind = AllocationKind::Registered, .device = static_cast<u32>(cudaInvalidDeviceId)}};
  const Buffer& known = buffer != nullptr ? *buffer : unknown;
  const auto give = [value](auto result) {
    std::memcpy(value, &result, sizeof result);
    return true;
  };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return give(buffer == nullptr || known.context != 0
                      ? known.context
                      : process.devices[known.device].primary_context->number());
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      if (buffer == nullptr) return give(0U);
      return give(known.host_visible() && !known.is_managed() ? CU_MEMORYTYPE_HOST
                                                              : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return give(buffer != nullptr ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return give(known.host_visible() ? address : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return give(known.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return give(unsigned{known.is_managed()});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return give(known.device);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return give(false);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return give(known.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return give(known.size);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return give(buffer != nullptr && known.is_mapped(address, 1));
  }
  return false;
}

bool are_whole_blocks(u64 address, u64 size) {
  return size != 0 && (address | size) % kBlockBytes == 0;
}

std::shared_ptr<Buffer> reservation_at(Process& process, u64 address, u64 size) {
  auto buffer = process.memory.find(address);
  return buffer && buffer->is_reservation && are_whole_blocks(address, size) &&
                 buffer->contains(address, size)
             ? buffer
             : nullptr;
}

// The mappings that make up a range exactly; none if they do not.
std::vector<Range> pieces_of(const Buffer* reservation, u64 address, u64 size) {
  std::vector<Range> pieces;
  for (const u64 end = address + size; reservation != nullptr && address != end;
       address += pieces.back().size) {
    const auto found = reservation->pieces.find(address);
    if (found == reservation->pieces.end() || address > end) return {};
    pieces.push_back({address, found->second->storage->size});
  }
  return pieces;
}

}  // namespace

Status DriverCall::cuMemAlloc(void** pointer, size_t size) {
  return size == 0 ? cudaErrorInvalidValue : cudaMalloc(pointer, size);
}

Status DriverCall::cuMemAllocPitch(void** pointer, size_t* pitch, size_t width, size_t height,
                                   unsigned element_bytes) {
  if ((element_bytes != 4 && element_bytes != 8 && element_bytes != 16) || width == 0 ||
      height == 0)
    return cudaErrorInvalidValue;
  return cudaMallocPitch(pointer, pitch, width, height);
}

Status DriverCall::cuMemAllocManaged(void** pointer, size_t size, unsigned flags) {
  return size == 0 ? cudaErrorInvalidValue : cudaMallocManaged(pointer, size, flags);
}

Status DriverCall::cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr pointer) {
  const auto buffer = process_.memory.find(pointer);
  if (!buffer) return cudaErrorSymbolNotFound;
  answer_if_wanted(start, buffer->address);
  answer_if_wanted(size, buffer->size);
  return cudaSuccess;
}

Status DriverCall::cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                                         CUdeviceptr pointer) {
  const auto buffer = process_.memory.find(pointer);
  if (!buffer || (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !buffer->host_visible()))
    return cudaErrorInvalidValue;
  return cuPointerGetAttributes(1, &attribute, &value, pointer);
}

Status DriverCall::cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes,
                                          void** values, CUdeviceptr pointer) {
  if (attributes == nullptr || values == nullptr) return cudaErrorInvalidValue;
  const auto buffer = process_.memory.find(pointer);
  for (unsigned index = 0; index < count; ++index) {
    if (values[index] == nullptr) return cudaErrorInvalidValue;
    if (describe_pointer(process_, buffer.get(), attributes[index], pointer, values[index]))
      continue;
    return explain(cudaErrorInvalidValue,
                   tr("warplab does not know pointer attribute {}", "warplab 不支持指针属性 {}",
                      static_cast<int>(attributes[index])));
  }
  return cudaSuccess;
}

Status DriverCall::cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* kind) {
  return kind == nullptr ? cudaErrorInvalidValue : answer(bytes, kBlockBytes);
}

// The address that is wanted is only a hint.
Status DriverCall::cuMemAddressReserve(CUdeviceptr* pointer, size_t size, size_t alignment,
                                       CUdeviceptr /*wanted*/, unsigned long long flags) {
  if (pointer == nullptr || !are_whole_blocks(0, size) || std::popcount(alignment) > 1 ||
      flags != 0)
    return cudaErrorInvalidValue;
  process_.listen_for_faults();
  const auto buffer =
      process_.memory.reserve(device_.number, size, std::max<u64>(alignment, kBlockBytes));
  return buffer ? answer(pointer, buffer->address) : cudaErrorMemoryAllocation;
}

Status DriverCall::cuMemAddressFree(CUdeviceptr pointer, size_t size) {
  const auto buffer = reservation_at(process_, pointer, size);
  if (!buffer || buffer->size != size || !buffer->pieces.empty()) return cudaErrorInvalidValue;
  process_.memory.free(*buffer);
  return cudaSuccess;
}

Status DriverCall::cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                               const CUmemAllocationProp* kind, unsigned long long flags) {
  if (handle == nullptr || kind == nullptr || kind->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
      !are_whole_blocks(0, size) || flags != 0)
    return cudaErrorInvalidValue;
  if (kind->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    return explain(cudaErrorNotSupported, tr("warplab creates such memory only on a device",
                                             "warplab 只能在设备上创建这种内存"));
  }
  WARPLAB_PROPAGATE(check_device(kind->location.id));
  const auto created = std::make_shared<PhysicalMemory>(process_.devices[kind->location.id]);
  created->kind = *kind;
  created->kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  created->storage =
      process_.memory.allocate(created->device.number, AllocationKind::Internal, size);
  return created->storage ? answer(handle, created->give_to_program()) : cudaErrorMemoryAllocation;
}

Status DriverCall::cuMemRelease(CUmemGenericAllocationHandle handle) {
  return destroy_handle<PhysicalMemory>(handle, cudaErrorInvalidValue);
}

Status DriverCall::cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* kind,
                                                          CUmemGenericAllocationHandle handle) {
  const PhysicalMemory* found = PhysicalMemory::find(process_, handle);
  return found == nullptr ? cudaErrorInvalidValue : answer(kind, found->kind);
}

Status DriverCall::cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
                            CUmemGenericAllocationHandle handle, unsigned long long flags) {
  const auto buffer = reservation_at(process_, pointer, size);
  PhysicalMemory* found = PhysicalMemory::find(process_, handle);
  if (!buffer || found == nullptr || offset != 0 || flags != 0 || size > found->storage->size)
    return cudaErrorInvalidValue;
  const auto next = buffer->pieces.lower_bound(pointer);
  if (buffer->is_mapped(pointer, 1) ||
      (next != buffer->pieces.end() && next->first - pointer < size))
    return cudaErrorInvalidValue;
  if (found->is_mapped || size != found->storage->size) {
    process_.end_as_unsupported(tr(
        "the program calls cuMemMap for part of some memory, or for memory that is mapped already, "
        "which warplab does not support",
        "程序用 cuMemMap 映射某块内存的一部分，或映射已被映射的内存，而 warplab 不支持这种用法"));
  }
  found->is_mapped = true;
  buffer->pieces[pointer] = found->shared_from_this();
  if (!found->has_contents) return cudaSuccess;
  // As a copy, so that tools know the bytes to be set.
  WARPLAB_PROPAGATE(
      cudaMemcpy(pointer_to(pointer), found->storage->bytes, size, cudaMemcpyHostToDevice));
  return cudaStreamSynchronize(nullptr);
}

Status DriverCall::cuMemUnmap(CUdeviceptr pointer, size_t size) {
  const auto buffer = reservation_at(process_, pointer, size);
  const std::vector<Range> pieces = pieces_of(buffer.get(), pointer, size);
  if (pieces.empty()) return cudaErrorInvalidValue;
  process_.scheduler.drain();
  for (const Range piece : pieces) {
    for (const Device& device : process_.devices)
      process_.memory.set_access(device.number, *buffer, piece, false);
    const auto memory = std::move(buffer->pieces.extract(piece.address).mapped());
    memory->is_mapped = false;
    memory->has_contents = memory->owned_by_program();
    if (memory->has_contents)
      std::memcpy(memory->storage->bytes, buffer->at(piece.address), piece.size);
    process_.platform.pages->discard({address_of(buffer->at(piece.address)), piece.size});
  }
  return cudaSuccess;
}

Status DriverCall::cuMemSetAccess(CUdeviceptr pointer, size_t size, const CUmemAccessDesc* grants,
                                  size_t count) {
  const auto buffer = reservation_at(process_, pointer, size);
  const std::vector<Range> pieces = pieces_of(buffer.get(), pointer, size);
  if (pieces.empty() || grants == nullptr) return cudaErrorInvalidValue;
  for (const CUmemAccessDesc& grant : std::span(grants, count)) {
    if (grant.location.type != CU_MEM_LOCATION_TYPE_DEVICE) return cudaErrorInvalidValue;
    WARPLAB_PROPAGATE(check_device(grant.location.id));
    for (const Range piece : pieces)
      process_.memory.set_access(grant.location.id, *buffer, piece,
                                 grant.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE);
  }
  return cudaSuccess;
}

}  // namespace warplab::runtime
