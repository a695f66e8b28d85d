#pragma once

#include <optional>

#include "exec/groups.h"
#include "exec/kernel.h"

namespace warplab::jit {

// A kernel with its direct calls inlined, as far as they are not recursive and it stays small.
struct Outline {
  // One call of one function, with the stack that the interpreter would have there.
  struct Activation {
    const lower::Function* function = nullptr;
    exec::Frame frame;
    std::vector<exec::Call> calls;
    // The callers' slots that are live meanwhile.
    std::vector<u32> kept;
    u32 caller = 0;
    // By basic block.
    std::vector<u32> nodes;

    u32 end_slot() const { return frame.first_slot + function->slot_count; }
  };

  struct Node {
    u32 activation = 0;
    const lower::BasicBlock* block = nullptr;
    const exec::Op* first = nullptr;
    // What its call leads to, if it has one that is inlined.
    std::optional<u32> callee;
    bool is_entry = false;
  };

  explicit Outline(const exec::Kernel& kernel);

  std::vector<Activation> activations;
  std::vector<Node> nodes;
  u32 slots = 0;
  u32 local_bytes = 0;
  std::size_t instructions = 0;

 private:
  void add_nodes(const exec::Kernel& kernel, u32 activation);
  std::optional<u32> add_call(const exec::Kernel& kernel, u32 caller, const exec::Op& call);
};

// The basic blocks of the kernel's own function at which the interpreter may hand a block over.
std::vector<u32> entry_blocks(const lower::Function& kernel);

}  // namespace warplab::jit
