#pragma once

#include <set>

#include "codegen/registers.h"

namespace warplab::codegen {

// The earliest node that has threads always runs first, as with the interpreter's groups. This says
// where the other threads may be meanwhile, given the branches at which threads may part.
struct Waiting {
  Waiting(const jit::Description& description, const std::vector<bool>& diverges);

  // All by node. Where threads may wait while it runs:
  std::vector<std::set<u32>> at;
  // The slots that those threads will read.
  std::vector<Slots> needed;
  // The slots that may be written while threads wait there, so that one base cannot serve both.
  std::vector<Slots> overwritten;
};

Slots slots_of(const jit::Description& description, llvm::ArrayRef<u32> list);

}  // namespace warplab::codegen
