// One machine instruction often does the work of two in PTX.
#include "profile/ptxas/machine_code.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {
namespace {

using lower::BasicBlock;
using lower::Instruction;
using lower::Operand;

bool is_logic(const Instruction& instruction) {
  return is_any(instruction, {"and", "or", "xor", "not"});
}

bool folds_into(const Instruction& first, const Instruction& second) {
  if (is_floating(first) || is_floating(second)) return false;
  if (is_logic(second)) return is_logic(first) || first.opcode() == "setp";
  if (is_any(second, {"add", "sub"})) {
    return is_any(first, {"add", "sub", "mul", "shl", "neg"}) && !first.has("hi");
  }
  return is_any(second, {"shl", "mul"}) && first.opcode() == "cvt";
}

}  // namespace

void fold_instructions(const BasicBlock& block, const Values& values, MachineCode& code) {
  const u32 first_id = block.instructions.front().id;
  std::vector<bool> has_absorbed(block.instructions.size());
  for (const Instruction& instruction : block.instructions) {
    InstructionCost& cost = code.instructions[instruction.id].cost;
    if (instruction.opcode() == "add" && !instruction.sources[1].is_register() &&
        values.definition(instruction.results[0]) &&
        values.is_only_an_address(instruction.results[0])) {
      cost = {};
      continue;
    }
    for (const Operand& source : instruction.sources) {
      const Instruction* writer = values.definition(source);
      if (writer == nullptr || writer->id < first_id || writer->id >= instruction.id) continue;
      // A scaled index folds into every address that is made from it.
      const bool scales = writer->opcode() == "mul" && writer->has("wide");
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
