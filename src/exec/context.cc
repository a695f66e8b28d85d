#include "exec/context.h"

#include <utility>

#include "exec/waiting/synchronize.h"

namespace warplab::exec {
namespace {

constexpr int kRoundsPerTurn = 64;

}  // namespace

Context::Context(const Kernel& running, const LaunchConfig& launch,
                 const memory::AddressSpace& memory, Environment& host, Workspace& space,
                 Observer* watcher)
    : kernel(running),
      config(launch),
      environment(host),
      workspace(space),
      observer(watcher),
      dice(launch.shuffle.value_or(0)),
      entry(running.entry_of(running.program().functions[0])),
      entry_values(running.program().functions[0].slot_count),
      caches_(space.caches.data()),
      scratch_stride_(round_up(space.threads(), kWarpSize) * sizeof(u64) + 64),
      memory_(memory) {
  space.scratch.grow_to(scratch_stride_ * kScratchRegisters);
  scratch_ = space.scratch.data();
  if (running.backend() != nullptr) backend = running.backend()->join(*this);
}

void Context::enter(Group& next) {
  group = &next;
  first_slot_ = next.frame.first_slot;
  values_ = next.values.data() + first_slot_;
  frame_ = block->registers.from(first_slot_);
  refresh_limit();
}

bool Context::run(Block& resumed) {
  if (budget <= 0 || fault) return false;
  if (stopped_at_ == nullptr) {
    switch_to(resumed);
    begin_turn();
  }
  take_fuel();
  const bool ended = run_rounds();
  return_fuel();
  return ended;
}

WARPLAB_INLINE bool Context::run_rounds() {
  const Handler* const handlers = kernel.handlers();
  Groups& groups = block->groups;
  const Op* op = std::exchange(stopped_at_, nullptr);
  for (; round_ < kRoundsPerTurn; ++round_) {
    if (op == nullptr) {
      events_before_round_ = block->events;
      groups.resume_yielded();
    }
    while (true) {
      while (op != nullptr) op = handlers[op->id](op, *this);
      if (fault || stopped_at_ != nullptr) return false;
      Group* next = groups.take_next();
      if (next == nullptr) break;
      enter(*next);
      op = next->pc;
    }
    // Spinning threads try again at once if others in the block have done something meanwhile.
    if (groups.yielded().empty() || block->events == events_before_round_ ||
        fuel_ + unbudgeted_fuel_ <= 0)
      break;
  }
  return true;
}

const Op* Context::pause_at(const Op* target) {
  group->pc = target;
  block->groups.make_runnable(*group);
  return nullptr;
}

const Op* Context::wait_at(const Op* op) {
  group->pc = op;
  ++block->events;
  block->groups.make_waiting(*group);
  wake_released(*block);
  return nullptr;
}

const Op* Context::yield_at(const Op* target) {
  if (!group->spinning && fuel_ + unbudgeted_fuel_ > 0) {
    if (target >= limit_) return pause_at(target);
    stopped_at_ = target;
    return nullptr;
  }
  group->pc = target;
  group->spinning = false;
  block->groups.make_yielded(*group);
  return nullptr;
}

void Context::note_poll(const Op* op, const Window& window, u64 address, u64 seen) {
  const u64 poller = (config.grid_id << 42) + block->linear_index * kMaxThreads + threads().first();
  const u64 signature = (address * 0x9e3779b97f4a7c15 + seen) * 0xbf58476d1ce4e5b9 + poller;
  if (std::exchange(cache(op).polled, signature) == signature) group->spinning = true;
  if (window.host_visible) note_progress();
}

const lower::Location& View::location(const lower::Instruction& instruction) const {
  const auto& locations = kernel.program().locations;
  const lower::Location& innermost = locations[instruction.location];
  if (innermost.in_user_code) return innermost;
  for (auto call = group->calls.rbegin(); call != group->calls.rend(); ++call) {
    const lower::Location& outer = locations[call->op->instruction->location];
    if (outer.in_user_code) return outer;
  }
  return innermost;
}

const Op* Context::fail(const Op* op, FaultKind kind, std::string what, unsigned thread,
                        u64 address) {
  if (fault) return nullptr;
  // An op that only announces a basic block has no instruction of its own.
  const auto& instruction =
      op->instruction != nullptr ? *op->instruction : op->starts->instructions[0];
  fault = Fault{.kind = kind,
                .what = std::move(what),
                .where = location(instruction).source,
                .block = block->index,
                .thread = config.block.position(thread),
                .address = address};
  return nullptr;
}

}  // namespace warplab::exec
