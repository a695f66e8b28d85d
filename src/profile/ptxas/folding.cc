// One machine instruction often does the work of two in PTX.
#include "profile/ptxas/machine_code.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {
namespace {

bool is_logic(const Instruction& instruction) {
  return instruction.is(Opcode::And, Opcode::Or, Opcode::Xor, Opcode::Not);
}

bool folds_into(const Instruction& first, const Instruction& second) {
  if (is_floating(first) || is_floating(second)) return false;
  if (is_logic(second)) return is_logic(first) || first.is(Opcode::Setp);
  if (second.is(Opcode::Add, Opcode::Sub)) {
    return first.is(Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl, Opcode::Neg) &&
           !first.has(Mod::Hi);
  }
  return second.is(Opcode::Shl, Opcode::Mul) && first.is(Opcode::Cvt);
}

}  // namespace

void fold_instructions(const BasicBlock& block, const Values& values, MachineCode& code) {
  const u32 first_id = block.instructions.front().id;
  std::vector<bool> has_absorbed(block.instructions.size());
  for (const Instruction& instruction : block.instructions) {
    InstructionCost& cost = code.instructions[instruction.id].cost;
    if (instruction.is(Opcode::Add) && !instruction.sources[1].is_register() &&
        values.definition(instruction.results[0]) &&
        values.is_only_an_address(instruction.results[0])) {
      cost = {};
      continue;
    }
    for (const Operand& source : instruction.sources) {
      const Instruction* writer = values.definition(source);
      if (writer == nullptr || writer->id >= instruction.id) continue;
      // A scaled index folds into every address that is made from it.
      const bool scales = writer->is(Opcode::Mul) && writer->has(Mod::Wide);
      if (!scales && writer->id < first_id) continue;
      if (!scales && (values.readers(source) != 1 || has_absorbed[writer->id - first_id])) continue;
      if (!folds_into(*writer, instruction)) continue;
      if (scales) cost = {.instructions = 1, .latency = cost.latency};
      code.instructions[writer->id].cost = {};
      has_absorbed[instruction.id - first_id] = true;
      break;
    }
  }
}

}  // namespace warplab::profile
