#pragma once

#include <algorithm>
#include <concepts>
#include <ranges>

#include "lower/program.h"

namespace warplab::lower {

// In the order of the layout.
auto instructions_of(std::convertible_to<const Function&> auto& function) {
  return function.blocks | std::views::transform(&BasicBlock::instructions) | std::views::join;
}

bool any_instruction(const Program& program, auto matches) {
  return std::ranges::any_of(program.functions, [&](const Function& function) {
    return std::ranges::any_of(instructions_of(function), matches);
  });
}

}  // namespace warplab::lower
