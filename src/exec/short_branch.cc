#include "exec/short_branch.h"

#include <algorithm>

#include "exec/context.h"

namespace warplab::exec {
namespace {

// The registers that the body writes and that are read after it.
using Outputs = std::vector<lower::LiveSlot>;

// Mode::variant is 0 if the body runs where the predicate is true.
WARPLAB_INLINE const Op* run_short_branch(const Op* op, Context& context) {
  const Value predicate = context.value(op->sources[0]);
  if (predicate.is_uniform()) return context.go_to(op, op->targets[~predicate.base & 1]);
  // A queued group might be due to join the body's threads, which would change what is counted.
  if (context.block->groups.has_runnable() && context.kernel.instrumentation().basic_blocks)
    return op->fallback(op, context);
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

// The jump that ends the body, if the ops after `branch` are one that leads straight to `join`.
Op* find_body_end(std::span<Op> after_branch, const Op* join) {
  for (Op& op : after_branch) {
    if (op.instruction == nullptr) continue;
    if (op.instruction->may_suspend()) return nullptr;
    if (!op.instruction->targets.empty()) {
      const bool jumps = op.instruction->mnemonic == "bra" && op.sources.empty();
      return jumps && op.targets[0] == join && join > &op ? &op : nullptr;
    }
    if (op.instruction->mnemonic == "exit" || op.instruction->mnemonic == "ret") return nullptr;
  }
  return nullptr;
}

Outputs outputs_of(std::span<const Op> body, const lower::BasicBlock& join) {
  Outputs outputs = join.live_in;
  std::erase_if(outputs, [&](lower::LiveSlot live) {
    return std::ranges::none_of(body, [&](const Op& op) {
      return std::ranges::find(op.results, live.slot, &Operand::slot) != op.results.end();
    });
  });
  return outputs;
}

}  // namespace

void bind_short_branches(std::span<Op> function) {
  for (std::size_t index = 0; index < function.size(); ++index) {
    Op& branch = function[index];
    if (branch.instruction == nullptr || branch.instruction->mnemonic != "bra" ||
        branch.sources.empty() || branch.sources[0].width != Width::Predicate) {
      continue;
    }
    const Op* body = &branch + 1;
    const unsigned side = branch.targets[0] == body ? 0 : 1;
    const Op* join = branch.targets[1 - side];
    Op* end =
        branch.targets[side] == body ? find_body_end(function.subspan(index + 1), join) : nullptr;
    if (end == nullptr) continue;
    Outputs outputs = outputs_of({body, end}, *join->starts);
    if (outputs.size() > Detour::kMostValues) continue;
    branch.run = for_this_cpu<run_short_branch>();
    branch.mode.variant = static_cast<u8>(side);
    end->run = for_this_cpu<run_rejoin>();
    branch.attachment = end->attachment = std::make_shared<const Outputs>(std::move(outputs));
  }
}

}  // namespace warplab::exec
