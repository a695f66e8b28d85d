#pragma once

#include "exec/context.h"

namespace warplab::exec {

// A source in square brackets, for handlers that go thread by thread.
class MemoryOperand {
 public:
  MemoryOperand(const Op* op, Context& context, std::size_t source, Space space, AccessKind kind)
      : op_(op), context_(context), operand_(op->sources[source]), space_(space), kind_(kind) {}

  u64 address(unsigned thread) const {
    const u64 sum = context_.read(operand_, thread) + operand_.displacement();
    return operand_.width == Width::Narrow ? static_cast<u32>(sum) : sum;
  }

  // Null after a fault. `alignment` is a power of two.
  std::byte* bytes(u64 at, unsigned thread, u64 size, u32 alignment) {
    if ((at & (alignment - 1)) == 0 && window_.holds(at, size)) return window_.at(at);
    const auto found = context_.checked_window(op_, space_, kind_, at, thread, size, alignment);
    if (!found) return nullptr;
    window_ = *found;
    if (kind_ != AccessKind::Read && window_.space == Space::Global) context_.note_progress();
    return window_.at(at);
  }

  void report(u32 size, const ThreadSet& threads, const Addresses& addresses) const {
    if (op_->observed) context_.report_access(op_, space_, kind_, size, threads, addresses);
  }
  void report(u32 size, const ThreadSet& threads) const {
    if (op_->observed) report(size, threads, context_.addresses(operand_));
  }
  // Reports one thread's access, and then gives its bytes.
  std::byte* reach(u64 at, unsigned thread, u32 size, u32 alignment) {
    if (op_->observed) {
      ThreadSet alone;
      alone.add_thread(thread);
      report(size, alone, Addresses{at});
    }
    return bytes(at, thread, size, alignment);
  }

 private:
  const Op* op_;
  Context& context_;
  const Operand& operand_;
  Space space_;
  AccessKind kind_;
  Window window_;
};

}  // namespace warplab::exec
