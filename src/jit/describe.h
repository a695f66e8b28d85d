#pragma once

#include <map>

#include "exec/launch.h"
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

// The instructions that read a launch's constant by which some thread's index is multiplied or
// divided, such as the length of a row. Only with its value are the threads' addresses a pattern.
std::vector<const lower::Instruction*> find_factors(const lower::Function& kernel);

// Nothing for a parameter that is missing, or that must be a pointer.
std::optional<u64> value_of_factor(const lower::Instruction& factor,
                                   const exec::LaunchConfig& config);

// Where the instruction reads a whole parameter, its offset.
std::optional<u64> parameter_offset(const lower::Instruction& instruction);

}  // namespace warplab::jit
