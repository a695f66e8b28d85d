#include "runtime/memory/program_buffers.h"

#include <algorithm>

#include "runtime/card.h"
#include "runtime/context.h"
#include "runtime/memory/host_faults.h"
#include "runtime/memory/pool.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

std::string why_not_freeable(const Buffer* buffer, u64 address, bool host_memory) {
  if (buffer == nullptr && !context().memory.is_reserved(address)) {
    return tr("{:#x} is ordinary host memory, which CUDA did not allocate",
              "{:#x} 是普通的主机内存，并非由 CUDA 分配", address);
  }
  if (buffer == nullptr || buffer->given_up) {
    return tr("{:#x} is not a live allocation; it may have been freed already",
              "{:#x} 不是有效的分配，可能已被释放过", address);
  }
  if (buffer->address != address) {
    return tr("{:#x} is {} bytes into an allocation, and not its start",
              "{:#x} 位于某块分配内偏移 {} 字节处，而不是它的起点", address,
              address - buffer->address);
  }
  if (!buffer->variable.empty())
    return tr("{:#x} is a variable, which is never freed", "{:#x} 是变量，不能释放", address);
  if (buffer->kind == AllocationKind::Pinned) {
    if (host_memory) return {};
    return tr("{:#x} is pinned host memory, which cudaFreeHost frees",
              "{:#x} 是锁页主机内存，应使用 cudaFreeHost 释放", address);
  }
  if (buffer->kind == AllocationKind::Device || buffer->kind == AllocationKind::Managed) {
    if (!host_memory) return {};
    return tr("{:#x} is device or managed memory, which cudaFree frees",
              "{:#x} 是设备内存或托管内存，应使用 cudaFree 释放", address);
  }
  return tr("{:#x} did not come from an allocation call on the host",
            "{:#x} 不是由主机端的分配调用得到的", address);
}

}  // namespace

Outcome<std::shared_ptr<Buffer>> buffer_to_free(void* pointer, bool host_memory) {
  const u64 address = address_of(pointer);
  auto buffer = context().memory.find(address);
  // A pool's memory is freed the same way wherever it lies.
  if (buffer && buffer->pool) host_memory = buffer->kind == AllocationKind::Pinned;
  std::string reason = why_not_freeable(buffer.get(), address, host_memory);
  if (!reason.empty()) return Refusal(explain(cudaErrorInvalidValue, std::move(reason), address));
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

Outcome<std::shared_ptr<Buffer>> allocate_for_program(AllocationKind kind, u64 size) {
  Context& device = context();
  if (device.settings.command != report::Command::Check) explain_host_faults();
  if (auto buffer = device.memory.allocate(kind, size)) return buffer;
  if (size < device.gpu.memory.bytes && device.memory.has_queued_frees()) {
    device.streams.drain();
    if (auto buffer = device.memory.allocate(kind, size)) return buffer;
  }
  if (kind == AllocationKind::Pinned || kind == AllocationKind::Managed) {
    return Refusal(explain(cudaErrorMemoryAllocation, tr("this machine cannot provide {} bytes",
                                                         "本机无法提供 {} 字节的内存", size)));
  }
  const auto holds = [size](const gpu::Gpu& card) { return size < card.memory.bytes; };
  if (!holds(device.gpu) && std::ranges::any_of(gpu::catalogue(), holds)) {
    return Refusal(lacking(cudaErrorMemoryAllocation,
                           tr("an allocation of {} bytes", "分配 {} 字节", size), holds));
  }
  return Refusal(
      explain(cudaErrorMemoryAllocation,
              tr("{} bytes are wanted, and the {} has {} free", "需要 {} 字节，而 {} 只剩 {} 字节",
                 size, device.gpu.name, device.memory.free_bytes())));
}

}  // namespace warplab::runtime
