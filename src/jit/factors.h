#pragma once

#include "exec/launch.h"
#include "lower/program.h"

namespace warplab::jit {

// The instructions that read a launch's constant by which some thread's index is multiplied or
// divided, such as the length of a row. Only with its value are the threads' addresses a pattern.
std::vector<const lower::Instruction*> find_factors(const lower::Function& kernel);

// Nothing for a parameter that is missing, or that must be a pointer.
std::optional<u64> value_of_factor(const lower::Instruction& factor,
                                   const exec::LaunchConfig& config);

// Where the instruction reads a whole parameter, its offset.
std::optional<u64> parameter_offset(const lower::Instruction& instruction);

}  // namespace warplab::jit
