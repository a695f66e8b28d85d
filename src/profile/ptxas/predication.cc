// ptxas turns branches around short bodies into predicates, and guards into predicated exits.
#include <algorithm>

#include "profile/ptxas/machine_code.h"

namespace warplab::profile {
namespace {

// The longest body that ptxas predicates, in machine instructions.
constexpr u32 kMostPredicated = 7;

bool only_exits(const BasicBlock& block) {
  return block.instructions.size() == 1 && block.terminator().is(Opcode::Exit);
}

class Predication {
 public:
  Predication(const Function& function, MachineCode& code)
      : blocks_(function.blocks), code_(code), predecessors_(function.count_predecessors()) {}

  void run() {
    for (u32 index = 0; index < blocks_.size(); ++index) {
      const Instruction& branch = blocks_[index].terminator();
      if (!branch.is(Opcode::Bra) || branch.targets.size() != 2) continue;
      const u32 near = std::min(branch.targets[0], branch.targets[1]);
      const u32 far = std::max(branch.targets[0], branch.targets[1]);
      MachineInstruction& machine = code_.instructions[branch.id];
      if (near > index && only_exits(blocks_[far]) && !branch.synthetic) continue;
      if (near > index && predicate_bodies(index, near, far)) {
        machine.cost = {};
      } else {
        machine.branches = !branch.synthetic;
        machine.cost.extra_slots = machine.branches ? 1 : 0;
      }
    }
  }

 private:
  bool predicate_bodies(u32 from, u32 near, u32 far) {
    const std::optional<u32> join = block_after_short_body(near);
    if (!join || (join != far && join != block_after_short_body(far))) return false;
    for (const u32 body : {near, far}) {
      if (body == join) continue;
      code_.blocks[blocks_[body].id].issued_with = blocks_[from].id;
      code_.instructions[blocks_[body].terminator().id].cost = {};
    }
    const bool in_a_row = near == from + 1 && far == near + 1 && *join <= far + 1 && *join >= far;
    if (in_a_row && predecessors_[*join] == 2) {
      for (u32 index = near; index <= *join; ++index)
        code_.blocks[blocks_[index].id].continues = true;
    }
    return true;
  }

  std::optional<u32> block_after_short_body(u32 index) const {
    const BasicBlock& body = blocks_[index];
    const Instruction& last = body.terminator();
    if (predecessors_[index] != 1 || !last.is(Opcode::Bra) || last.targets.size() != 1) return {};
    u32 length = 0;
    for (const Instruction& instruction : body.instructions) {
      if (instruction.is(Opcode::Call, Opcode::External, Opcode::Bar, Opcode::Barrier, Opcode::Shfl,
                         Opcode::Vote))
        return {};
      if (&instruction != &last) length += code_.instructions[instruction.id].cost.instructions;
    }
    return length <= kMostPredicated ? std::optional(last.targets[0]) : std::nullopt;
  }

  const std::vector<BasicBlock>& blocks_;
  MachineCode& code_;
  std::vector<u32> predecessors_;
};

}  // namespace

void predicate_branches(const Function& function, MachineCode& code) {
  Predication(function, code).run();
}

}  // namespace warplab::profile
