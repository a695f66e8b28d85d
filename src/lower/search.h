#pragma once

#include <algorithm>

#include "lower/program.h"

namespace warplab::lower {

bool any_instruction(const Program& program, auto matches) {
  return std::ranges::any_of(program.functions, [&](const Function& function) {
    return std::ranges::any_of(function.blocks, [&](const BasicBlock& block) {
      return std::ranges::any_of(block.instructions, matches);
    });
  });
}

}  // namespace warplab::lower
