#include "exec/binding/short_branch.h"

#include <algorithm>

#include "exec/context.h"

namespace warplab::exec {
namespace {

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

std::optional<ShortBranch> ShortBranch::ending(const lower::Function& function, u32 index,
                                               std::span<const u32> predecessors) {
  const lower::Instruction& branch = function.blocks[index].terminator();
  if (!branch.is(Opcode::Bra) || branch.is_jump() || branch.sources[0].width != Width::Predicate)
    return std::nullopt;
  ShortBranch found;
  found.side_ = branch.targets[0] == index + 1 ? 0 : 1;
  // Threads that come another way would have to join those in the body.
  if (branch.targets[found.side_] != index + 1 || predecessors[index + 1] != 1) return std::nullopt;
  u32 last = index + 1;
  while (function.falls_through(last, predecessors)) ++last;
  const auto body = std::span(function.blocks).subspan(index + 1, last - index);
  const lower::Instruction& jump = body.back().terminator();
  const u32 join = branch.targets[1 - found.side_];
  if (!jump.is_jump() || jump.targets[0] != join || join <= last ||
      std::ranges::any_of(body, may_suspend))
    return std::nullopt;

  Outputs outputs = function.blocks[join].live_in;
  std::erase_if(outputs, [&](lower::LiveSlot live) {
    return std::ranges::none_of(body, [&](const auto& block) { return writes(block, live.slot); });
  });
  if (outputs.size() > Detour::kMostValues) return std::nullopt;
  found.outputs_ = std::make_shared<const Outputs>(std::move(outputs));
  return found;
}

Op ShortBranch::opened_by(Op branch) const {
  branch.run = for_this_cpu<run_short_branch>();
  branch.mode.variant = side_;
  branch.attachment = outputs_;
  return branch;
}

Op ShortBranch::closed_by(Op jump) const {
  jump.run = for_this_cpu<run_rejoin>();
  jump.attachment = outputs_;
  return jump;
}

}  // namespace warplab::exec
