#pragma once

#include "exec/op.h"

namespace warplab::exec {

// A branch around straight-line code, such as `if (i < n) ...`. The threads that skip the body wait
// beside the running group, which is far cheaper than splitting it and merging it again.

// `op` ends the block at `index`. Returns whether it is such a branch, and if so rebinds it.
bool open_short_branch(Op& op, const lower::Function& function, u32 index,
                       std::span<const u32> predecessors);
// Rebinds the jump that ends the body.
void close_short_branch(Op& jump, const Op& branch);

}  // namespace warplab::exec
