#include "lower/lower.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::lower {
namespace {

// `left` counts the instructions after it in its block.
const char* flaw_of(const Program& program, const Function& function,
                    const Instruction& instruction, std::size_t left) {
  const bool ends_block = instruction.is(Opcode::Bra, Opcode::Brx, Opcode::Ret, Opcode::Exit);
  if (ends_block != (left == 0)) return "a block must end at its one terminator";
  if (instruction.targets.empty() == instruction.is(Opcode::Bra, Opcode::Brx))
    return "only branches have targets, and all do";
  if (std::ranges::any_of(instruction.targets,
                          [&](u32 to) { return to >= function.blocks.size(); }))
    return "a target is no block";
  if (instruction.callee >= program.functions.size()) return "the callee is no function";
  if (instruction.location >= program.locations.size()) return "the location is not in the table";
  const auto is_stray = [&](const Operand& operand) {
    return operand.is_register() &&
           (operand.reg >= function.register_count || operand.slot >= function.slot_count);
  };
  if (std::ranges::any_of(instruction.results, is_stray) ||
      std::ranges::any_of(instruction.sources, is_stray))
    return "a register lies outside its function's";
  return nullptr;
}

}  // namespace

std::optional<std::string> find_flaw(const Program& program) {
  for (const Function& function : program.functions) {
    for (const BasicBlock& block : function.blocks) {
      std::size_t left = block.instructions.size();
      if (left == 0) return fmt::format("{}: a block is empty", function.name);
      for (const Instruction& instruction : block.instructions) {
        if (const char* flaw = flaw_of(program, function, instruction, --left))
          return fmt::format("{}: `{}`: {}", function.name, dump(instruction), flaw);
      }
    }
  }
  return std::nullopt;
}

}  // namespace warplab::lower
