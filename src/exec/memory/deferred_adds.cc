#include "exec/memory/deferred_adds.h"

#include <algorithm>
#include <utility>

namespace warplab::exec {
namespace {

bool may_signal(const Op& op) {
  if (op.instruction == nullptr) return false;
  const lower::Instruction& instruction = *op.instruction;
  if (instruction.is(Opcode::Fence, Opcode::Membar, Opcode::External)) return true;
  if (instruction.space() == Space::Shared) return false;
  return op.polls || (instruction.is(Opcode::Atom) && !instruction.results_unused) ||
         releases(instruction.form.order());
}

}  // namespace

bool DeferredAdds::suits(std::span<const Op> ops) { return std::ranges::none_of(ops, may_signal); }

std::optional<Window> DeferredAdds::find_table(const Window& window, const Addresses& addresses,
                                               const ThreadSet& threads, u32 word_bytes,
                                               unsigned workers) {
  // A lone worker gains less, and may stop often.
  const u64 largest = workers == 1 ? 64 << 10 : 4 << 20;
  const auto is_too_large = [&] { return count_ != 0 && highest_ - lowest_ >= largest; };
  if (table_.size != 0 || is_too_large() || window.space != Space::Global || window.host_visible)
    return {};
  threads.for_each([&](unsigned thread) {
    lowest_ = std::min(lowest_, addresses[thread]);
    highest_ = std::max(highest_, addresses[thread]);
    ++count_;
  });
  const u64 first = lowest_ / word_bytes * word_bytes;
  const u64 size = round_up(highest_ + 1, word_bytes) - first;
  if (is_too_large() || count_ < std::max(count_to_start_, size / word_bytes) ||
      !window.holds(first, size))
    return {};
  return Window{first, size, window.at(first)};
}

void DeferredAdds::start(const Window& table, u32 word_bytes, std::shared_ptr<const void> owner) {
  table_ = table;
  word_bytes_ = word_bytes;
  owner_ = std::move(owner);
  sums_.grow_to(table.size);
  count_to_start_ = 2 * count_;
}

template <class Word>
void DeferredAdds::apply_words() {
  auto* words = reinterpret_cast<Word*>(table_.bytes);
  auto* sums = reinterpret_cast<Word*>(sums_.data());
  for (std::size_t at = 0; at < table_.size / sizeof(Word); ++at) {
    if (sums[at] != 0) __atomic_fetch_add(&words[at], std::exchange(sums[at], 0), __ATOMIC_SEQ_CST);
  }
}

void DeferredAdds::apply() { word_bytes_ == sizeof(u64) ? apply_words<u64>() : apply_words<u32>(); }

void DeferredAdds::stop() {
  apply();
  table_ = {};
}

Window DeferredAdds::beside_table(Window window, u64 address) const {
  if (table_.size == 0 || !window.holds(table_.address, 1)) return window;
  if (address < table_.address) {
    window.size = table_.address - window.address;
    return window;
  }
  const u64 skipped = table_.address + table_.size - window.address;
  return {window.address + skipped, window.size - skipped, window.bytes + skipped};
}

Window DeferredAdds::sums(u32 word_bytes) const {
  if (word_bytes != word_bytes_) return {};
  // Like shared memory, they belong to one worker.
  return {table_.address, table_.size, sums_.data(), Space::Shared};
}

}  // namespace warplab::exec
