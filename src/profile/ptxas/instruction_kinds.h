#pragma once

#include <ranges>
#include <span>

#include "lower/program.h"

namespace warplab::profile {

using lower::BasicBlock;
using lower::Function;
using lower::Instruction;
using lower::Operand;
using ptx::Mod;
using ptx::Opcode;
using ptx::Space;

inline auto instructions_of(std::span<const BasicBlock> blocks) {
  return blocks | std::views::transform(&BasicBlock::instructions) | std::views::join;
}

// Whether its type is a floating-point one.
inline bool is_floating(const Instruction& instruction) {
  return instruction.has(Mod::F32x2) ||
         (instruction.type() && ptx::is_floating(*instruction.type()));
}

// A load or store that is meant to talk to other threads.
inline bool is_coherent(const Instruction& instruction) {
  return instruction.is(Opcode::Ld, Opcode::St) && instruction.form.order() != ptx::Order::Weak;
}

// __syncthreads and its kin, but not __syncwarp.
inline bool is_block_barrier(const Instruction& instruction) {
  return instruction.is(Opcode::Bar, Opcode::Barrier) && !instruction.has(Mod::Warp);
}

}  // namespace warplab::profile
