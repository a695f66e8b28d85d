// Branches, and the ways in which a thread ends or lets others run.
#include "exec/instructions/table.h"
#include "exec/waiting/synchronize.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

const Op* run_exit(const Op* /*op*/, Context& context) {
  Block& block = *context.block;
  const bool no_one_waits = block.groups.none_queued() && block.cluster.blocks.size() == 1;
  if (no_one_waits && context.observer == nullptr) {
    block.live = {};
  } else {
    retire(context, context.threads());
  }
  block.groups.retire(*context.group);
  return nullptr;
}

const Op* run_jump(const Op* op, Context& context) { return context.go_to(op, op->targets[0]); }

// Some of the running threads leave for `target`.
void diverge(Context& context, const ThreadSet& leaving, const Op* target) {
  if (target->run == run_exit) {
    retire(context, leaving);
    context.group->threads -= leaving;
  } else {
    context.block->groups.send(*context.group, leaving, target);
  }
  context.refresh_limit();
}

WARPLAB_INLINE ThreadSet threads_where(const Context& context, const Operand& predicate,
                                       bool wanted) {
  const MaskRows rows = context.mask_rows(predicate);
  const LaneMask flip = wanted ? 0 : kAllLanes;
  ThreadSet found;
  for (const unsigned warp : context.threads().warps()) {
    found.add(warp, (rows[warp] ^ flip) & context.threads().lanes(warp));
  }
  return found;
}

WARPLAB_INLINE const Op* run_varying_branch(const Op* op, Context& context) {
  const auto [any_true, any_false] =
      context.threads().any_set_and_clear(context.mask_rows(op->sources[0]));
  if (any_false == 0 || op->targets[0] == op->targets[1]) return context.go_to(op, op->targets[0]);
  if (any_true == 0) return context.go_to(op, op->targets[1]);

  const bool true_is_later = op->targets[0] > op->targets[1];
  const ThreadSet leaving = threads_where(context, op->sources[0], true_is_later);
  diverge(context, leaving, op->targets[true_is_later ? 0 : 1]);
  context.note_divergence(op, leaving);
  return context.go_to(op, op->targets[true_is_later ? 1 : 0]);
}

const Op* run_branch(const Op* op, Context& context) {
  const Value predicate = context.value(op->sources[0]);
  if (!predicate.is_uniform()) return op->general(op, context);
  return context.go_to(op, op->targets[~predicate.base & 1]);
}

const Op* run_indexed_branch(const Op* op, Context& context) {
  const auto& targets = op->attached<std::vector<const Op*>>();
  while (true) {
    const unsigned first = context.threads().first();
    const u64 index = context.read(op->sources[0], first);
    if (index >= targets.size()) {
      return context.fail(op, FaultKind::IllegalInstruction,
                          tr("a jump past the end of its table", "跳转超出了跳转表的范围"), first);
    }
    const ThreadSet alike = context.threads().where(
        [&](unsigned thread) { return context.read(op->sources[0], thread) == index; });
    if (alike == context.threads()) return context.go_to(op, targets[index]);
    diverge(context, alike, targets[index]);
  }
}

const Op* run_trap(const Op* op, Context& context) {
  return context.fail(op, FaultKind::Trap, tr("it executed a trap", "执行了 trap 指令"),
                      context.threads().first());
}

const Op* run_sleep(const Op* op, Context& context) {
  context.group->spinning = true;
  return op + 1;
}

// Warps that are together part, and those ahead then mostly run on. It happens ever more seldom in
// each block, so that long loops stay quick and a hang comes to be seen.
const Op* run_drift(const Op* op, Context& context) {
  constexpr u32 kDriftsPerHalving = 16;
  constexpr u32 kHalvingsWhenAhead = 4;
  Block& block = *context.block;
  const u32 halvings =
      block.drifts / kDriftsPerHalving + (block.groups.yielded().empty() ? 0 : kHalvingsWhenAhead);
  if ((context.dice.roll() & low_bits(std::min(halvings, 32U))) != 0) return op + 1;
  const u32 running = context.threads().warp_mask();
  u32 warps = running;
  while (std::popcount(running) > 1 && (warps == 0 || warps == running))
    warps = running & static_cast<u32>(context.dice.roll());
  ++block.drifts;
  context.drifted = true;
  context.pause_at(op + 1);
  block.groups.hold_back(warps);
  return nullptr;
}

// See exec/turns.h.
const Op* run_turn(const Op* op, Context& context) {
  const u32 running = context.threads().warp_mask();
  if (std::has_single_bit(running)) return op + 1;
  const bool last_leads = op->instruction->sources[0].bits != 0;
  context.drifted = true;
  context.pause_at(op + 1);
  context.block->groups.hold_back(~(last_leads ? std::bit_floor(running) : running & -running));
  return nullptr;
}

// The prologue's results serve later blocks too, unless some are in this block's register file.
const Op* run_prologue_end(const Op* op, Context& context) {
  if (std::ranges::none_of(context.group->values, &Value::is_varying)) {
    context.entry = op + 1;
    context.entry_values = context.group->values;
  }
  return op + 1;
}

const Op* run_probe(const Op* op, Context& context) {
  if (context.observer != nullptr) context.observer->on_probe(context, *op);
  return context.fault ? nullptr : op + 1;
}

bool bind_branch(Binder& binder) {
  if (binder.sources().empty()) return binder.use(run_jump);
  binder.op.general = for_this_cpu<run_varying_branch>();
  return binder.expect({}, {Width::Predicate}) && binder.use(run_branch);
}

// For instructions that only tune a GPU's caches, registers or scheduling.
bool bind_hint(Binder& binder) {
  binder.ignore_the_rest();
  return binder.results().empty() && binder.use(run_nothing);
}

}  // namespace

constinit const InstructionRows kControlInstructions{
    {Opcode::Probe, bind_handler<run_probe>},
    {Opcode::PrologueEnd, bind_handler<run_prologue_end>},
    {Opcode::Applypriority, bind_hint},
    {Opcode::Bra, bind_branch},
    {Opcode::Brkpt, bind_handler<run_trap>},
    {Opcode::Brx,
     [](Binder& binder) {
       return binder.expect({}, {Width::Narrow}) && binder.use(run_indexed_branch);
     }},
    {Opcode::Discard, bind_hint},
    {Opcode::Drift,
     [](Binder& binder) {
       return binder.use(binder.op.instruction->sources.empty() ? run_drift : run_turn);
     }},
    {Opcode::Exit, bind_handler<run_exit>},
    {Opcode::Griddepcontrol, bind_hint},
    {Opcode::Nanosleep, taking<bind_handler<run_sleep>, Mod::U32>},
    {Opcode::Pmevent, bind_hint},
    {Opcode::Prefetch, bind_hint},
    {Opcode::Prefetchu, bind_hint},
    {Opcode::Setmaxnreg, bind_hint},
    {Opcode::Trap, bind_handler<run_trap>},
};

}  // namespace warplab::exec
