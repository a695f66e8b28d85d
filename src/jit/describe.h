#pragma once

#include <map>

#include "jit/description.h"
#include "jit/outline.h"

namespace warplab::jit {

// What one version of a kernel's code is compiled for.
struct Assumptions {
  Dim3 block;
  std::map<const lower::Instruction*, u64> factors;
  bool speculates = true;

  bool operator==(const Assumptions&) const = default;
};

Description describe(const exec::Kernel& kernel, const Outline& outline,
                     const Assumptions& assumptions);

// It waits for every thread of its block, or for some lanes of its warp.
bool is_block_barrier(const lower::Instruction& instruction);
bool is_collective(const lower::Instruction& instruction);

}  // namespace warplab::jit
