#include "jit/outline.h"
#include "lower/search.h"

#include <algorithm>

namespace warplab::jit {
namespace {

constexpr std::size_t kMostInlinedInstructions = 6000;
// Far below what would overflow the stack.
constexpr u32 kMostInlinedStack = 32 << 10;

std::size_t size_of(const lower::Function& function) {
  return std::ranges::distance(instructions_of(function));
}

}  // namespace

Outline::Outline(const exec::Kernel& kernel) {
  const lower::Function& function = kernel.program().functions[0];
  activations.push_back({&function, {.local_top = function.frame_bytes}});
  add_nodes(kernel, 0);
  for (const u32 block : entry_blocks(function)) nodes[activations[0].nodes[block]].is_entry = true;
}

void Outline::add_nodes(const exec::Kernel& kernel, u32 activation) {
  const lower::Function& function = *activations[activation].function;
  instructions += size_of(function);
  slots = std::max(slots, activations[activation].end_slot());
  local_bytes = std::max(local_bytes, activations[activation].frame.local_top);
  for (const lower::BasicBlock& block : function.blocks) {
    const auto node = static_cast<u32>(nodes.size());
    activations[activation].nodes.push_back(node);
    nodes.push_back({activation, &block, kernel.start_of(block.id)});
    const std::size_t count = block.instructions.size();
    if (count < 2 || !block.instructions[count - 2].is(lower::Opcode::Call)) continue;
    const exec::Op* first = nodes[node].first;
    if (first->instruction == nullptr) ++first;
    const std::optional<u32> callee = add_call(kernel, activation, first[count - 2]);
    nodes[node].callee = callee;
    if (callee) add_nodes(kernel, *callee);
  }
}

std::optional<u32> Outline::add_call(const exec::Kernel& kernel, u32 caller, const exec::Op& call) {
  if (!call.supported || !call.instruction->callee) return std::nullopt;
  const lower::Function& function = kernel.program().functions[*call.instruction->callee];
  for (u32 outer = caller; outer != 0; outer = activations[outer].caller) {
    if (activations[outer].function == &function) return std::nullopt;
  }
  const Activation& from = activations[caller];
  Activation added{
      &function,
      {from.end_slot(), from.frame.local_top, from.frame.local_top + function.frame_bytes},
      from.calls,
      from.kept,
      caller};
  if (instructions + size_of(function) > kMostInlinedInstructions ||
      added.frame.local_top > kMostInlinedStack ||
      call.sources.size() < function.parameters.size()) {
    return std::nullopt;
  }
  added.calls.push_back({&call, from.frame});
  for (const lower::LiveSlot live : call.targets[0]->starts->live_in) {
    if (std::ranges::count(call.results, live.slot, &exec::Operand::slot) == 0)
      added.kept.push_back(from.frame.first_slot + live.slot);
  }
  activations.push_back(std::move(added));
  return activations.size() - 1;
}

std::vector<u32> entry_blocks(const lower::Function& kernel) {
  std::vector<u32> entries{0};
  for (u32 index = 0; index < kernel.blocks.size(); ++index) {
    const lower::BasicBlock& block = kernel.blocks[index];
    // Later blocks of a launch start after the prologue.
    const bool is_prologue = std::ranges::count(block.instructions, lower::Opcode::PrologueEnd,
                                                &lower::Instruction::opcode) != 0;
    for (const u32 target : block.terminator().targets) {
      if (target <= index || is_prologue) entries.push_back(target);
    }
  }
  return entries;
}

}  // namespace warplab::jit
