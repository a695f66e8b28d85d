#include "runtime/kernel/kernel_traits.h"

#include <algorithm>

#include "lower/search.h"
#include "runtime/kernel/device_runtime.h"

namespace warplab::runtime {
namespace {

using lower::Instruction;
using lower::Mod;
using lower::Opcode;

bool is_strong_and_global(const Instruction& access) {
  if (access.space() == ptx::Space::Shared || access.space() == ptx::Space::Local) return false;
  if (access.is(Opcode::Atom, Opcode::Red, Opcode::Sured)) return true;
  return access.is(Opcode::Ld, Opcode::St) &&
         (access.form.order() != ptx::Order::Weak || access.has(Mod::Cv, Mod::Cg, Mod::Wt));
}

bool only_accumulates(const Instruction& access) {
  return !access.has(Mod::Exch, Mod::Cas) && (access.is(Opcode::Red, Opcode::Sured) ||
                                              (access.is(Opcode::Atom) && access.results_unused));
}

bool is_runtime_call(const Instruction& instruction) {
  return instruction.is(Opcode::External) && instruction.builtin != lower::Builtin::Printf &&
         instruction.builtin != lower::Builtin::AssertFail &&
         find_host_math(instruction.detail) == nullptr;
}

}  // namespace

bool calls_device_runtime(const lower::Program& program) {
  return any_instruction(program, is_runtime_call);
}

bool depends_on_block_order(const lower::Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return is_runtime_call(instruction) || is_strong_and_global(instruction) ||
           (instruction.is(Opcode::Cp) && instruction.has(Mod::Reduce));
  });
}

bool only_accumulates_globally(const lower::Program& program) {
  return !any_instruction(program, [](const Instruction& instruction) {
    return is_strong_and_global(instruction) &&
           (!only_accumulates(instruction) || instruction.is(Opcode::Sured) ||
            instruction.form.vector_length() != 1 || instruction.has(Mod::Async));
  });
}

bool may_talk_to_host(const lower::Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return instruction.has(Mod::Sys) || instruction.is(Opcode::Fence, Opcode::Membar) ||
           (is_strong_and_global(instruction) && !only_accumulates(instruction));
  });
}

bool has_loops(const lower::Program& program) {
  for (const lower::Function& function : program.functions) {
    for (u32 index = 0; index < function.blocks.size(); ++index) {
      const auto goes_back = [=](u32 target) { return target <= index; };
      if (std::ranges::any_of(function.blocks[index].terminator().targets, goes_back)) return true;
    }
  }
  return false;
}

bool reads_grid_id(const lower::Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return instruction.is(Opcode::Special) &&
           instruction.special.name == ptx::Special::Name::Gridid;
  });
}

}  // namespace warplab::runtime
