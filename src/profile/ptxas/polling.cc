// Finds the loops in which a block waits for another, and the writes that end them.
#include <algorithm>

#include "profile/ptxas/loops.h"
#include "profile/ptxas/machine_code.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {
namespace {

bool reaches_other_blocks(const Instruction& instruction) {
  if (!instruction.is(Opcode::Ld, Opcode::St, Opcode::Atom, Opcode::Red)) return false;
  return instruction.space() == ptx::Space::Global || instruction.space() == ptx::Space::Generic;
}

// A compare-and-swap of values that change is an update, and takes no lock.
Polling polling_of(const Instruction& access, const Values& values) {
  if (access.results_unused || access.results.empty()) return Polling::None;
  if (access.is(Opcode::Ld)) return is_coherent(access) ? Polling::Flag : Polling::None;
  if (!values.constant(access.sources.back())) return Polling::None;
  return access.has(Mod::Cas, Mod::Exch) ? Polling::Lock : Polling::None;
}

// A loop that waits reads one place, and touches global memory in no other way.
Polling loop_polling(Loop loop, const Values& values) {
  std::vector<Polling> found;
  for (const Instruction& instruction : instructions_of(loop)) {
    if (reaches_other_blocks(instruction)) found.push_back(polling_of(instruction, values));
  }
  return found.size() == 1 ? found.front() : Polling::None;
}

}  // namespace

void find_polling(const Function& function, const Values& values, MachineCode& code) {
  std::vector<Polling> kinds;
  for (const Loop loop : loops_of(function)) kinds.push_back(loop_polling(loop, values));
  std::erase(kinds, Polling::None);
  if (kinds.empty()) return;
  // Compilers peel a loop's first round, so accesses of the same kind outside it count too.
  for (const Instruction& instruction : instructions_of(function.blocks)) {
    if (!reaches_other_blocks(instruction)) continue;
    MachineInstruction& machine = code.instructions[instruction.id];
    const Polling polling = polling_of(instruction, values);
    if (std::ranges::find(kinds, polling) != kinds.end()) {
      machine.polling = polling;
      machine.retries = false;
    } else {
      machine.signals =
          instruction.is(Opcode::St) ? is_coherent(instruction) : !instruction.is(Opcode::Ld);
    }
  }
}

}  // namespace warplab::profile
