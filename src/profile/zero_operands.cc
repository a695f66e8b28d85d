#include "profile/zero_operands.h"

#include <algorithm>

#include "profile/ptxas/instruction_kinds.h"

namespace warplab::profile {

u32 slow_path_instructions(const Instruction& instruction) {
  const bool exact = instruction.is(Opcode::Div, Opcode::Sqrt) && is_floating(instruction) &&
                     !instruction.has(Mod::Approx, Mod::Full);
  if (!exact || !instruction.sources[0].is_register()) return 0;
  const bool wide = instruction.has(Mod::F64);
  if (instruction.is(Opcode::Div)) return wide ? 70 : 36;
  return wide ? 15 : 8;
}

void add_zero_probes(Function& function) {
  for (BasicBlock& block : function.blocks) {
    if (std::ranges::none_of(block.instructions, slow_path_instructions)) continue;
    std::vector<Instruction> probed;
    for (Instruction& instruction : block.instructions) {
      if (slow_path_instructions(instruction) != 0) {
        probed.push_back({.form = Opcode::Probe,
                          .sources = {instruction.sources[0]},
                          .location = instruction.location,
                          .synthetic = true});
      }
      probed.push_back(std::move(instruction));
    }
    block.instructions = std::move(probed);
  }
}

bool finds_zero(const exec::Context& context, const exec::Op& probe) {
  const exec::Operand& operand = probe.sources[0];
  const u64 magnitude = low_bits(operand.width == lower::Width::Wide ? 63 : 31);
  const unsigned warp = context.threads().first() / exec::kWarpSize;
  for (const unsigned lane : SetBits(context.threads().lanes(warp))) {
    if ((context.read(operand, warp * exec::kWarpSize + lane) & magnitude) == 0) return true;
  }
  return false;
}

}  // namespace warplab::profile
