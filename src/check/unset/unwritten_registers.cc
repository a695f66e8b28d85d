#include "check/unset/unwritten_registers.h"

#include <set>

#include "lower/data_flow.h"
#include "lower/transforms.h"

namespace warplab::check {

std::vector<UnwrittenRegister> find_unwritten_registers(const lower::Function& function) {
  // A register that is live on entry is the first to have its slot.
  lower::Function placed = function;
  lower::assign_slots(placed);
  std::set<u32> slots;
  for (const lower::LiveSlot& live : placed.blocks[0].live_in) slots.insert(live.slot);
  for (const lower::Operand& parameter : placed.parameters) slots.erase(parameter.slot);
  if (slots.empty() || function.count_predecessors()[0] != 0) return {};

  const DataFlow flow(function);
  std::vector<UnwrittenRegister> found;
  for (const lower::BasicBlock& block : placed.blocks) {
    for (const lower::Instruction& instruction : block.instructions) {
      for (const auto* operands : {&instruction.sources, &instruction.results}) {
        for (const lower::Operand& operand : *operands) {
          if (!operand.is_register() || slots.erase(operand.slot) == 0) continue;
          found.push_back({operand, instruction.location, !flow.writers_of(operand).empty()});
        }
      }
    }
  }
  return found;
}

}  // namespace warplab::check
