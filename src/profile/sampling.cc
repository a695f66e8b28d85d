#include "profile/sampling.h"

#include <algorithm>

#include "lower/search.h"
#include "profile/ptxas/instruction_kinds.h"

namespace warplab::profile {
namespace {

bool may_poll(const Instruction& instruction) {
  if (instruction.space() == ptx::Space::Shared || instruction.results_unused) return false;
  return instruction.is(Opcode::Atom) || (instruction.is(Opcode::Ld) && is_coherent(instruction));
}

}  // namespace

Sample Sample::of(const lower::Program& program, u64 blocks, u64 wanted) {
  if (wanted == 0 || wanted >= blocks) return {blocks, blocks, 1};
  const bool waits = any_instruction(program, may_poll);
  constexpr u64 kMostRuns = 8;
  u64 runs = waits ? 1 : kMostRuns;
  while (wanted % runs != 0) --runs;
  return {blocks, wanted, runs};
}

void add_sampling_gate(Function& function) {
  const auto returns = [](const Instruction& instruction) { return instruction.is(Opcode::Ret); };
  if (std::ranges::any_of(instructions_of(function.blocks), returns)) return;
  for (BasicBlock& block : function.blocks) {
    for (u32& target : block.terminator().targets) ++target;
  }
  const Operand chosen = function.new_register(lower::Width::Predicate);
  const u32 location = function.blocks.front().instructions.front().location;
  const auto way_out = static_cast<u32>(function.blocks.size() + 1);
  BasicBlock gate;
  gate.instructions = {
      {.form = Opcode::Probe, .results = {chosen}, .location = location, .synthetic = true},
      {.form = Opcode::Bra,
       .sources = {chosen},
       .targets = {1, way_out},
       .location = location,
       .synthetic = true}};
  function.blocks.insert(function.blocks.begin(), std::move(gate));
  function.blocks.emplace_back().instructions.push_back(
      {.form = Opcode::Exit, .location = location, .synthetic = true});
}

}  // namespace warplab::profile
