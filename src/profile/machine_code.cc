#include "profile/machine_code.h"

#include <algorithm>
#include <numeric>

#include "profile/values.h"

namespace warplab::profile {
namespace {

using lower::BasicBlock;
using lower::Function;
using lower::Instruction;
using lower::Operand;
using ptx::Space;

// The longest body that ptxas predicates, in machine instructions.
constexpr u32 kMostPredicated = 7;
// A launch gets this many even if its code names fewer.
constexpr u32 kFewestRegisters = 16;

AtomicForm atomic_form(const Instruction& atomic, const Values& values, const gpu::Gpu& card) {
  const bool exchanges = atomic.has("cas") || atomic.has("exch");
  if (exchanges) return AtomicForm::Plain;
  const bool shared = atomic.space() == Space::Shared;
  if (is_floating(atomic)) return shared ? AtomicForm::Looping : AtomicForm::Plain;
  if (shared && ptx::bit_width(atomic.type().value_or(ptx::Type::B32)) == 64) {
    return AtomicForm::Looping;
  }
  const Operand* amount = &atomic.sources.back();
  if (const Instruction* writer = values.definition(*amount); writer && writer->opcode() == "mov") {
    amount = writer->sources.data();
  }
  const bool adds_one = atomic.has("add") && !amount->is_register() && amount->bits == 1;
  if (shared && adds_one && atomic.results_unused && card.compute_capability() >= 80) {
    return AtomicForm::Counting;
  }
  const bool combines =
      !atomic.has("inc") && !atomic.has("dec") && !values.varies(atomic.sources[0]);
  return combines ? AtomicForm::Combining : AtomicForm::Plain;
}

bool is_logic(const Instruction& instruction) {
  return is_any(instruction, {"and", "or", "xor", "not"});
}

// Whether one machine instruction does the work of both.
bool folds_into(const Instruction& first, const Instruction& second) {
  if (is_floating(first) || is_floating(second)) return false;
  if (is_logic(second)) return is_logic(first) || first.opcode() == "setp";
  if (is_any(second, {"add", "sub"})) {
    return is_any(first, {"add", "sub", "mul", "shl", "neg"}) && !first.has("hi");
  }
  return is_any(second, {"shl", "mul"}) && first.opcode() == "cvt";
}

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

bool is_local_access(const Instruction& instruction) {
  return is_any(instruction, {"ld", "st"}) && instruction.space() == Space::Local;
}

bool indexes_local_memory(const Function& function, const Values& values) {
  for (const BasicBlock& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.opcode() == "call") return true;
      if (is_local_access(instruction) &&
          values.split(instruction.sources[0]).reg != SplitAddress::kNoRegister) {
        return true;
      }
    }
  }
  return false;
}

bool only_exits(const BasicBlock& block) {
  return block.instructions.size() == 1 && block.terminator().opcode() == "exit";
}

// Turns branches around short bodies into predicates, and guards into predicated exits.
class Predication {
 public:
  Predication(const Function& function, MachineCode& code)
      : blocks_(function.blocks), code_(code), predecessors_(blocks_.size()) {
    for (const BasicBlock& block : blocks_) {
      for (const u32 target : block.terminator().targets) ++predecessors_[target];
    }
  }

  void run() {
    for (u32 index = 0; index < blocks_.size(); ++index) {
      const Instruction& branch = blocks_[index].terminator();
      if (branch.opcode() != "bra" || branch.targets.size() != 2) continue;
      const u32 near = std::min(branch.targets[0], branch.targets[1]);
      const u32 far = std::max(branch.targets[0], branch.targets[1]);
      MachineInstruction& machine = code_.instructions[branch.id];
      if (near > index && only_exits(blocks_[far]) && !branch.synthetic) continue;
      if (near > index && predicate_bodies(index, near, far)) {
        machine.cost = {};
      } else {
        machine.branches = !branch.synthetic;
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
    if (predecessors_[index] != 1 || last.opcode() != "bra" || last.targets.size() != 1) return {};
    u32 length = 0;
    for (const Instruction& instruction : body.instructions) {
      if (is_any(instruction, {"call", "$external", "bar", "barrier", "shfl", "vote"})) return {};
      if (&instruction != &last) length += code_.instructions[instruction.id].cost.instructions;
    }
    return length <= kMostPredicated ? std::optional(last.targets[0]) : std::nullopt;
  }

  const std::vector<BasicBlock>& blocks_;
  MachineCode& code_;
  std::vector<u32> predecessors_;
};

void merge_across_predicates(const Function& function, const Values& values, MachineCode& code) {
  const auto continues = [&](const BasicBlock& block) { return code.blocks[block.id].continues; };
  for (auto first = function.blocks.begin(); first != function.blocks.end();) {
    const auto end = std::find_if_not(first + 1, function.blocks.end(), continues);
    if (end - first > 1) merge_shared_accesses({first, end}, values, code);
    first = end;
  }
}

// Lowering shares slots between values much as ptxas shares registers.
u32 estimate_registers(const exec::Kernel& kernel) {
  // Below this, ptxas works harder to stay at the 32 that allow full occupancy.
  constexpr u32 kSqueezable = 44;
  u32 most = 0;
  for (const Function& function : kernel.program().functions) {
    std::vector<u32> words(function.slot_count);
    for (const BasicBlock& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (instruction.space() == Space::Parameter) continue;
        for (const Operand& result : instruction.results) {
          if (result.is_register()) words[result.slot] = static_cast<u32>(result.width);
        }
      }
    }
    most = std::max(most, std::accumulate(words.begin(), words.end(), 0U));
  }
  if (most <= kSqueezable) most = std::clamp(most, kFewestRegisters, 2 * kFewestRegisters);
  return std::min(most, kernel.info().max_registers.value_or(gpu::kMaxRegistersPerThread));
}

bool keeps_locals_in_registers(const Function& function, const Values& values,
                               const std::optional<Assembled>& assembled) {
  if (assembled && assembled->local_bytes == 0) return true;
  if (assembled && assembled->local_bytes >= function.frame_bytes) return false;
  return function.frame_bytes / 4 < gpu::kMaxRegistersPerThread &&
         !indexes_local_memory(function, values);
}

}  // namespace

MachineCode::MachineCode(const exec::Kernel& kernel, const gpu::Gpu& card,
                         std::optional<Assembled> assembled)
    : registers(assembled ? std::max(assembled->registers, kFewestRegisters)
                          : estimate_registers(kernel)),
      registers_counted(assembled.has_value()),
      instructions(kernel.program().instruction_count),
      blocks(kernel.program().block_count) {
  for (const Function& function : kernel.program().functions) {
    const Values values(function);
    const bool locals_in_registers = keeps_locals_in_registers(function, values, assembled);
    for (const BasicBlock& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        MachineInstruction& machine = instructions[instruction.id];
        machine.vanishes = locals_in_registers && is_local_access(instruction);
        if (!machine.vanishes) machine.cost = cost_of(instruction, card);
        machine.moves_matrix_rows = is_any(instruction, {"ldmatrix", "wmma"});
        machine.bypasses_l1 = instruction.has("cg") || is_coherent(instruction);
        if (is_any(instruction, {"atom", "red"})) {
          machine.atomic_form = atomic_form(instruction, values, card);
          machine.is_floating_atomic = is_floating(instruction);
        } else if (instruction.opcode() == "mbarrier") {
          machine.atomic_form = AtomicForm::Combining;
        }
      }
      merge_shared_accesses({&block, 1}, values, *this);
      fold_instructions(block, values, *this);
    }
    Predication(function, *this).run();
    merge_across_predicates(function, values, *this);
    schedule(function, card, *this);
    find_polling(function, values, *this);
  }
}

}  // namespace warplab::profile
