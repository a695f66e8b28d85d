#include "profile/ptxas/instruction_kinds.h"

#include <algorithm>
#include <array>

namespace warplab::profile {

using lower::Instruction;

bool is_any(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, instruction.opcode()) != opcodes.end();
}

bool is_floating(const Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic;
  const std::string_view last = mnemonic.substr(mnemonic.rfind('.') + 1);
  return std::ranges::any_of(std::array{"f16", "f32", "f64", "bf16"},
                             [&](std::string_view type) { return last.starts_with(type); });
}

bool is_coherent(const Instruction& instruction) {
  return instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire") ||
         instruction.has("release");
}

bool is_block_barrier(const Instruction& instruction) {
  return is_any(instruction, {"bar", "barrier"}) && !instruction.has("warp");
}

}  // namespace warplab::profile
