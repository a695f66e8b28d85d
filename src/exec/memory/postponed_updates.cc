#include "exec/memory/postponed_updates.h"

#include <algorithm>

#include "exec/memory/transfer.h"

namespace warplab::exec {
namespace {

template <class T>
void update_all(AtomicUpdate update, auto operands) {
  for (const auto& [place, bits] : operands) {
    const u64 next = update(load_from<T>(place), static_cast<T>(bits), 0, Space::Global);
    store_to<T>(place, static_cast<T>(next));
  }
}

}  // namespace

void PostponedUpdates::keep(Context& context, const Op& op, AtomicUpdate update) {
  const Addresses addresses = context.addresses(op.sources[0]);
  const u32 size = op.instruction->bytes_moved();
  const std::size_t first = operands_.size();
  context.threads().for_each([&](unsigned thread) {
    const u64 address = addresses[thread];
    const Window window = context.window(&op, Space::Global, address);
    if (window.holds(address, size))
      operands_.push_back({window.at(address), context.read(op.sources[1], thread)});
  });
  batches_.push_back({context.block->linear_index, update, size, first, operands_.size() - first});
}

void PostponedUpdates::clear() {
  batches_.clear();
  operands_.clear();
}

void PostponedUpdates::apply(std::span<const PostponedUpdates* const> all) {
  std::vector<std::pair<const Batch*, std::span<const Operand>>> ordered;
  for (const PostponedUpdates* each : all) {
    for (const Batch& batch : each->batches_)
      ordered.emplace_back(&batch, std::span(each->operands_).subspan(batch.first, batch.count));
  }
  std::ranges::sort(ordered, {}, [](const auto& entry) {
    return std::pair(entry.first->block, entry.first->first);
  });
  for (const auto& [batch, operands] : ordered) {
    if (batch->size == sizeof(u16)) update_all<u16>(batch->update, operands);
    if (batch->size == sizeof(u32)) update_all<u32>(batch->update, operands);
    if (batch->size == sizeof(u64)) update_all<u64>(batch->update, operands);
  }
}

}  // namespace warplab::exec
