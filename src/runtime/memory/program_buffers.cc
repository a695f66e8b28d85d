#include <algorithm>

#include "runtime/memory/pool.h"
#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

std::string why_not_freeable(Device& device, const Buffer* buffer, u64 address, bool host_memory) {
  if (buffer == nullptr && !device.process.memory.is_reserved(address)) {
    return tr("is ordinary host memory, which CUDA did not allocate",
              "是普通的主机内存，并非由 CUDA 分配");
  }
  if (buffer == nullptr || buffer->given_up) {
    return tr("is not a live allocation; it may have been freed already",
              "不是有效的分配，可能已被释放过");
  }
  if (buffer->address != address) {
    return tr("is {} bytes into an allocation, and not its start",
              "位于某块分配内偏移 {} 字节处，而不是它的起点", address - buffer->address);
  }
  if (!buffer->variable.empty())
    return tr("is a variable, which is never freed", "是变量，不能释放");
  if (buffer->is_reservation)
    return tr("is a reserved range, which cuMemAddressFree frees",
              "是预留的地址范围，应使用 cuMemAddressFree 释放");
  if (buffer->kind == AllocationKind::Pinned) {
    if (host_memory) return {};
    return tr("is pinned host memory, which cudaFreeHost frees",
              "是锁页主机内存，应使用 cudaFreeHost 释放");
  }
  if (buffer->kind == AllocationKind::Device || buffer->kind == AllocationKind::Managed) {
    if (!host_memory) return {};
    return tr("is device or managed memory, which cudaFree frees",
              "是设备内存或托管内存，应使用 cudaFree 释放");
  }
  return tr("did not come from an allocation call on the host", "不是由主机端的分配调用得到的");
}

}  // namespace

Outcome<std::shared_ptr<Buffer>> buffer_to_free(Device& device, void* pointer, bool host_memory) {
  const u64 address = address_of(pointer);
  auto buffer = device.process.memory.find(address);
  // A pool's memory is freed the same way wherever it lies.
  if (buffer && buffer->pool) host_memory = buffer->kind == AllocationKind::Pinned;
  std::string reason = why_not_freeable(device, buffer.get(), address, host_memory);
  if (!reason.empty()) return Refusal(blame_pointer(address, std::move(reason)));
  return buffer;
}

bool give_up(Buffer& buffer) {
  buffer.given_up = true;
  if (buffer.pool) {
    buffer.pool->used -= buffer.size;
    buffer.pool->trim(buffer.pool->release_threshold);
  }
  return !buffer.graph_owned;
}

Outcome<std::shared_ptr<Buffer>> allocate_for_program(Device& device, AllocationKind kind, u64 size,
                                                      memory::Pitch pitch) {
  const memory::Allocation wanted{
      .kind = kind, .size = size, .device = device.number, .pitch = pitch};
  device.process.listen_for_faults();
  const auto allocate = [&] {
    auto buffer = device.process.memory.allocate(wanted);
    if (buffer) buffer->context = device.process.threads.current().context();
    return buffer;
  };
  if (auto buffer = allocate()) return buffer;
  if (size < device.gpu.memory.bytes && device.process.memory.has_queued_frees()) {
    device.process.scheduler.drain();
    if (auto buffer = allocate()) return buffer;
  }
  if (kind == AllocationKind::Pinned || kind == AllocationKind::Managed) {
    return Refusal(explain(cudaErrorMemoryAllocation, tr("this machine cannot provide {} bytes",
                                                         "本机无法提供 {} 字节的内存", size)));
  }
  const auto holds = [size](const gpu::Gpu& card) { return size < card.memory.bytes; };
  if (!holds(device.gpu) && std::ranges::any_of(gpu::catalogue(), holds)) {
    return Refusal(device.lacking(cudaErrorMemoryAllocation,
                                  tr("an allocation of {} bytes", "分配 {} 字节", size), holds));
  }
  return Refusal(
      explain(cudaErrorMemoryAllocation,
              tr("{} bytes are wanted, and the {} has {} free", "需要 {} 字节，而 {} 只剩 {} 字节",
                 size, device.gpu.name, device.process.memory.free_bytes(device.number))));
}

}  // namespace warplab::runtime
