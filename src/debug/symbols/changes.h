#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/bits.h"

namespace warplab::debug {

// The lines, from `first` to the end of that line's block, on which statements start that assign to
// a variable or step it. It stops where another has its name.
std::vector<u32> lines_that_change(std::string_view name, std::span<const std::string> code,
                                   u32 first, bool is_parameter = false);

}  // namespace warplab::debug
