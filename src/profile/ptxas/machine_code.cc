#include "profile/ptxas/machine_code.h"

#include <algorithm>

#include "gpu/occupancy.h"
#include "gpu/warp.h"
#include "profile/ptxas/values.h"

namespace warplab::profile {
namespace {

// A launch gets this many even if its code names fewer.
constexpr u32 kFewestRegisters = 16;

AtomicForm atomic_form(const Instruction& atomic, const Values& values, const gpu::Gpu& card) {
  if (atomic.has(Mod::Cas, Mod::Exch)) return AtomicForm::Plain;
  const bool shared = atomic.space() == Space::Shared;
  if (is_floating(atomic)) return shared ? AtomicForm::Looping : AtomicForm::Plain;
  if (shared && ptx::bit_width(atomic.type().value_or(ptx::Type::B32)) == 64) {
    return AtomicForm::Looping;
  }
  const bool adds_one = atomic.has(Mod::Add) && values.constant(atomic.sources.back()) == 1U;
  if (shared && adds_one && atomic.results_unused && card.compute_capability() >= 80) {
    return AtomicForm::Counting;
  }
  const bool combines = !atomic.has(Mod::Inc, Mod::Dec) && !values.varies(atomic.sources[0]);
  return combines ? AtomicForm::Combining : AtomicForm::Plain;
}

bool is_local_access(const Instruction& instruction) {
  return instruction.is(Opcode::Ld, Opcode::St) && instruction.space() == Space::Local;
}

bool indexes_local_memory(const Function& function, const Values& values) {
  return std::ranges::any_of(instructions_of(function.blocks), [&](const Instruction& each) {
    if (each.is(Opcode::Call)) return true;
    return is_local_access(each) && values.split(each.sources[0]).reg != SplitAddress::kNoRegister;
  });
}

void merge_across_predicates(const Function& function, const Values& values, MachineCode& code) {
  const auto continues = [&](const BasicBlock& block) { return code.blocks[block.id].continues; };
  for (auto first = function.blocks.begin(); first != function.blocks.end();) {
    const auto end = std::find_if_not(first + 1, function.blocks.end(), continues);
    if (end - first > 1) merge_shared_accesses({first, end}, values, code);
    first = end;
  }
}

u32 register_limit(const lower::KernelInfo& kernel, const gpu::Gpu& card) {
  const std::optional<Dim3> block =
      kernel.max_threads ? kernel.max_threads : kernel.required_threads;
  const u32 most = kernel.max_registers.value_or(gpu::kMaxRegistersPerThread);
  if (!block) return most;
  const auto threads = round_up(static_cast<u32>(block->volume()), gpu::kWarpSize);
  // ptxas ignores a number of blocks that could never fit.
  const u32 blocks = kernel.min_blocks.value_or(1);
  const bool fits = blocks <= card.sm.max_blocks && blocks * threads <= card.sm.max_threads();
  return std::min(most, gpu::register_budget(fits ? blocks * threads : threads));
}

u32 estimate_registers(const RegisterPressure& pressure) {
  // Below this, ptxas works harder to stay at the 32 that allow full occupancy.
  constexpr u32 kSqueezable = 40;
  const u32 needed = pressure.registers_needed();
  return needed <= kSqueezable ? std::clamp(needed, kFewestRegisters, 2 * kFewestRegisters)
                               : needed;
}

// What the stack holds beyond the arrays. Functions that stay calls keep theirs in the same frame.
u32 counted_spills(const lower::Program& program, const Assembled& assembled) {
  u32 arrays = 0;
  for (const Function& function : program.functions) arrays += round_up(function.frame_bytes, 8U);
  // A smaller frame than the kernel's own arrays means that those live in registers.
  if (assembled.local_bytes < program.functions.front().frame_bytes) arrays = 0;
  return (assembled.local_bytes - std::min(arrays, assembled.local_bytes)) / 4;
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
    : pressure(kernel.program()),
      registers_counted(assembled.has_value()),
      instructions(kernel.program().instruction_count),
      blocks(kernel.program().block_count) {
  if (assembled) {
    registers = std::max(assembled->registers, kFewestRegisters);
    spilled_words = counted_spills(kernel.program(), *assembled);
  } else {
    const u32 limit = register_limit(kernel.info(), card);
    registers = std::min(estimate_registers(pressure), limit);
    spilled_words = pressure.words_spilled_at(limit);
  }
  for (const Function& function : kernel.program().functions) {
    const Values values(function);
    const bool locals_in_registers = keeps_locals_in_registers(function, values, assembled);
    for (const BasicBlock& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        MachineInstruction& machine = instructions[instruction.id];
        machine.vanishes = locals_in_registers && is_local_access(instruction);
        if (!machine.vanishes) machine.cost = cost_of(instruction, card);
        machine.moves_matrix_rows = instruction.is(Opcode::Ldmatrix, Opcode::Wmma, Opcode::Wgmma);
        machine.moves_boxes = instruction.has(Mod::Tensor);
        machine.bypasses_l1 = instruction.has(Mod::Cg, Mod::Tensor) || is_coherent(instruction);
        if (instruction.is(Opcode::Atom, Opcode::Red)) {
          machine.atomic_form = atomic_form(instruction, values, card);
          machine.is_floating_atomic = is_floating(instruction);
        } else if (instruction.is(Opcode::Mbarrier)) {
          machine.atomic_form = AtomicForm::Combining;
        }
      }
      merge_shared_accesses({&block, 1}, values, *this);
      find_store_rows(block, values, *this);
      fold_instructions(block, values, *this);
    }
    optimise_loops(function, *this);
    predicate_branches(function, *this);
    merge_across_predicates(function, values, *this);
    schedule(function, card, *this);
    find_polling(function, values, *this);
  }
}

}  // namespace warplab::profile
