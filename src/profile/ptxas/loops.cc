// What ptxas does to loops that nvcc has left to it.
#include "profile/ptxas/loops.h"

#include <algorithm>
#include <cstdlib>

#include "profile/ptxas/machine_code.h"

namespace warplab::profile {
namespace {

bool writes(const Instruction& instruction, const Operand& operand) {
  return operand.is_register() &&
         std::ranges::any_of(instruction.results, [&](const Operand& each) {
           return each.is_register() && each.reg == operand.reg;
         });
}

const Instruction* last_writer(const BasicBlock& block, const Operand& operand) {
  const Instruction* found = nullptr;
  for (const Instruction& instruction : block.instructions) {
    if (writes(instruction, operand)) found = &instruction;
  }
  return found;
}

bool changes_in(Loop loop, const Operand& operand) {
  return std::ranges::any_of(loop,
                             [&](const BasicBlock& block) { return last_writer(block, operand); });
}

// nvcc unrolls a loop of unknown length four times. ptxas unrolls it again if it is short, and if
// its test is on the counter itself.
bool is_unrolled_again(const BasicBlock& body, const MachineCode& code) {
  constexpr u32 kMostInstructions = 48;
  u32 length = 0;
  for (const Instruction& instruction : body.instructions) {
    if (instruction.has(ptx::kSuspends)) return false;
    length += code.instructions[instruction.id].cost.instructions;
  }
  const Instruction& branch = body.terminator();
  if (length > kMostInstructions || branch.sources.empty()) return false;
  const Instruction* test = last_writer(body, branch.sources[0]);
  if (test == nullptr || !test->is(Opcode::Setp) || last_writer(body, test->sources[1]))
    return false;
  const Instruction* step = last_writer(body, test->sources[0]);
  // A loop that still goes one by one was meant to.
  return step != nullptr && step->is(Opcode::Add) && writes(*step, step->sources[0]) &&
         !step->sources[1].is_register() && std::abs(static_cast<i32>(step->sources[1].bits)) > 1;
}

// It stores what it has computed from a value that it read, unless another thread has been faster.
bool retries(const Instruction& atomic, Loop loop) {
  return atomic.is(Opcode::Atom) && atomic.has(Mod::Cas) && atomic.space() != ptx::Space::Shared &&
         changes_in(loop, atomic.sources[1]);
}

}  // namespace

std::vector<Loop> loops_of(const Function& function) {
  const Loop blocks(function.blocks);
  std::vector<Loop> loops;
  for (u32 index = 0; index < blocks.size(); ++index) {
    for (const u32 start : blocks[index].terminator().targets) {
      if (start <= index) loops.push_back(blocks.subspan(start, index - start + 1));
    }
  }
  return loops;
}

void optimise_loops(const Function& function, MachineCode& code) {
  for (const Loop loop : loops_of(function)) {
    for (const Instruction& instruction : instructions_of(loop)) {
      MachineInstruction& machine = code.instructions[instruction.id];
      machine.retries |= retries(instruction, loop);
      if (machine.cost.divides_integers && !changes_in(loop, instruction.sources.back())) {
        machine.cost = without_reciprocal(instruction, machine.cost);
      }
    }
    if (loop.size() == 1 && is_unrolled_again(loop.front(), code)) {
      code.blocks[loop.front().id].rounds_together = 4;
    }
  }
}

}  // namespace warplab::profile
