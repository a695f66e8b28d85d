#include "lower/data_flow.h"

#include <algorithm>

namespace warplab::lower {

DataFlow::DataFlow(const Function& function)
    : readers_(function.register_count), writers_(function.register_count) {
  for (u32 block = 0; block < function.blocks.size(); ++block) {
    for (const Instruction& instruction : function.blocks[block].instructions) {
      if (instruction.is(Opcode::Probe)) continue;
      const auto note = [&](std::span<const Operand> operands, Steps& steps) {
        for (u32 index = 0; index < operands.size(); ++index) {
          if (!operands[index].is_register()) continue;
          steps[operands[index].reg].push_back({&instruction, block, index});
        }
      };
      note(instruction.sources, readers_);
      note(instruction.results, writers_);
    }
    for (const u32 target : function.blocks[block].terminator().targets) {
      if (target <= block) loops_.emplace_back(target, block);
    }
  }
}

bool DataFlow::is_in_loop(u32 block) const {
  return std::ranges::any_of(
      loops_, [&](const auto& loop) { return loop.first <= block && block <= loop.second; });
}

bool DataFlow::leaves_loop_of(const Step& branch, u32 block) const {
  return std::ranges::any_of(loops_, [&](const auto& loop) {
    const auto holds = [&](u32 any) { return loop.first <= any && any <= loop.second; };
    return holds(block) && holds(branch.block) &&
           !std::ranges::all_of(branch.instruction->targets, holds);
  });
}

bool touches_memory(const Instruction& instruction) {
  return std::ranges::any_of(instruction.sources, &Operand::is_address);
}

const Function& function_of(const Program& program, const Instruction& instruction) {
  const auto first_id = [](const Function& each) { return each.blocks[0].instructions[0].id; };
  return *std::prev(std::ranges::upper_bound(program.functions, instruction.id, {}, first_id));
}

}  // namespace warplab::lower
