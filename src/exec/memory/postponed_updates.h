#pragma once

#include <span>
#include <vector>

#include "exec/context.h"

namespace warplab::exec {

// One worker's atomic updates of global memory, whose results are unused. Those of all workers are
// made later in the order of their blocks, so that floats round as they would with one worker.
class PostponedUpdates {
 public:
  // It passes over addresses that are not global memory's.
  void keep(Context& context, const Op& op, AtomicUpdate update);
  void clear();
  std::size_t bytes() const { return operands_.size() * sizeof(Operand); }

  static void apply(std::span<const PostponedUpdates* const> all);

 private:
  struct Operand {
    std::byte* place = nullptr;
    u64 bits = 0;
  };
  struct Batch {
    u64 block = 0;
    AtomicUpdate update = nullptr;
    u32 size = 0;
    std::size_t first = 0;
    std::size_t count = 0;
  };

  std::vector<Batch> batches_;
  std::vector<Operand> operands_;
};

}  // namespace warplab::exec
