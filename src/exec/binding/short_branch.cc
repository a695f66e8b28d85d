#include "exec/binding/short_branch.h"

#include <algorithm>

#include "exec/context.h"

namespace warplab::exec {
namespace {

// The registers that the body writes and that are read after it.
using Outputs = std::vector<lower::LiveSlot>;

WARPLAB_INLINE const Op* run_short_branch(const Op* op, Context& context) {
  const Value predicate = context.value(op->sources[0]);
  if (predicate.is_uniform()) return context.go_to(op, op->targets[~predicate.base & 1]);
  const unsigned side = op->mode.variant;
  MaskRows skips = context.mask_rows(op->sources[0]);
  if (side == 0) skips.flip = ~skips.flip;

  ThreadSet& threads = context.group->threads;
  Detour& detour = context.detour;
  threads.move_lanes(skips, detour.skipping);
  if (threads.empty()) {
    threads.take_all(detour.skipping);
    return context.go_to(op, op->targets[1 - side]);
  }
  context.note_divergence(op, detour.skipping);
  Value* kept = detour.values.data();
  for (const auto [slot, width] : op->attached<Outputs>()) {
    *kept++ = context.group->values[context.group->frame.first_slot + slot];
  }
  return op->targets[side];
}

WARPLAB_INLINE const Op* run_rejoin(const Op* op, Context& context) {
  Detour& detour = context.detour;
  if (detour.skipping.empty()) return context.go_to(op, op->targets[0]);
  Group& group = *context.group;
  const Value* skipped = detour.values.data();
  for (const auto [slot, width] : op->attached<Outputs>()) {
    const u32 absolute = group.frame.first_slot + slot;
    context.block->registers.merge(absolute, width, group.values[absolute], group.threads,
                                   *skipped++, detour.skipping);
  }
  group.threads.take_all(detour.skipping);
  return context.go_to(op, op->targets[0]);
}

bool writes(const lower::BasicBlock& block, u32 slot) {
  return std::ranges::any_of(block.instructions, [&](const lower::Instruction& instruction) {
    return std::ranges::count(instruction.results, slot, &lower::Operand::slot) != 0;
  });
}

bool may_suspend(const lower::BasicBlock& block) {
  return std::ranges::any_of(block.instructions, [](const lower::Instruction& instruction) {
    return instruction.has(ptx::kSuspends);
  });
}

}  // namespace

bool open_short_branch(Op& op, const lower::Function& function, u32 index,
                       std::span<const u32> predecessors) {
  const lower::Instruction& branch = function.blocks[index].terminator();
  if (!branch.is(Opcode::Bra) || branch.is_jump() || branch.sources[0].width != Width::Predicate)
    return false;
  // 0 if the body runs where the predicate is true.
  const u8 side = branch.targets[0] == index + 1 ? 0 : 1;
  // Threads that come another way would have to join those in the body.
  if (branch.targets[side] != index + 1 || predecessors[index + 1] != 1) return false;
  u32 last = index + 1;
  while (function.falls_through(last, predecessors)) ++last;
  const auto body = std::span(function.blocks).subspan(index + 1, last - index);
  const lower::Instruction& jump = body.back().terminator();
  const u32 join = branch.targets[1 - side];
  if (!jump.is_jump() || jump.targets[0] != join || join <= last ||
      std::ranges::any_of(body, may_suspend))
    return false;

  Outputs outputs = function.blocks[join].live_in;
  std::erase_if(outputs, [&](lower::LiveSlot live) {
    return std::ranges::none_of(body, [&](const auto& block) { return writes(block, live.slot); });
  });
  if (outputs.size() > Detour::kMostValues) return false;
  op.run = for_this_cpu<run_short_branch>();
  op.mode.variant = side;
  op.attachment = std::make_shared<const Outputs>(std::move(outputs));
  return true;
}

void close_short_branch(Op& jump, const Op& branch) {
  jump.run = for_this_cpu<run_rejoin>();
  jump.attachment = branch.attachment;
}

}  // namespace warplab::exec
