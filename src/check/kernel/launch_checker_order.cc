// The members of LaunchChecker that hear of fences, barriers, warp operations and waits.
#include "check/kernel/launch_checker.h"
#include "exec/copies_in_flight.h"

namespace warplab::check {
namespace {

using exec::kWarpSize;
using exec::LaneMask;
using exec::ThreadSet;

constexpr unsigned kClusterBarrier = exec::Rendezvous::kBarriers;

// __syncthreads() and its kin, which all threads must reach through the same instruction.
bool is_aligned_block_barrier(const lower::Instruction& barrier) {
  const bool aligned = barrier.is(Opcode::Bar) || barrier.has(Mod::Aligned);
  return aligned && barrier.sources.size() == 1 + barrier.results.size();
}

// Phases take turns with a few signals, so that an early arrival at the next adds nothing to this.
Signals::Key barrier_key(const BlockState& block, unsigned id, unsigned phases_ago = 0) {
  constexpr unsigned kSignals = 4;
  return signal_key(block.order.serial(),
                    id * kSignals + (block.phases[id] - phases_ago) % kSignals);
}

// What `width` became in the control operand of a shuffle.
bool is_valid_width(u64 control) {
  const u32 width = kWarpSize - (static_cast<u32>(control) >> 8);
  return width <= kWarpSize && std::has_single_bit(width);
}

}  // namespace

void LaunchChecker::on_fence(const exec::View& context, const lower::Instruction& fence) {
  const Entered entered(state_, context);
  const Tick now = state_.device.timeline.advance();
  state_.block->order.fence(context.threads(),
                            {now, fence.form.scope() == ptx::Scope::Block ? 0 : now});
  state_.signals_host |= fence.form.scope() == ptx::Scope::System;
  if (fence.has(Mod::Proxy) && !fence.has(Mod::MapProxy)) state_.block->unfenced_stores.clear();
}

void LaunchChecker::on_barrier_arrival(const exec::View& context, const lower::Instruction& barrier,
                                       unsigned id, const ThreadSet& threads) {
  if (barrier.has(Mod::Arrive)) {
    const Entered entered(state_, context);
    state_.splits_barriers = true;
    return state_.block->order.release_together(
        state_.device.signals, barrier_key(*state_.block, id), threads, context.block->live,
        state_.device.timeline.advance());
  }
  if (id != 0 || !is_aligned_block_barrier(barrier)) return;
  BlockState::Arrival& first = state_.state_of(*context.block).arrival;
  if (first.barrier == nullptr && threads == context.block->live) return;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, barrier);
  if (first.barrier == nullptr) first = {&barrier, context.group->calls, site, threads.first()};
  if (first.barrier == &barrier && first.calls == context.group->calls) return;
  state_.note_divergence();
  threads.for_each([&](unsigned thread) {
    if (Suspect* suspect =
            state_.suspect(Cause::DifferentBarriers, site, thread, nullptr, first.site)) {
      suspect->other = state_.actor(first.site, first.thread);
    }
  });
}

void LaunchChecker::on_barrier_release(const exec::View& context, unsigned id,
                                       const ThreadSet& arrived, const ThreadSet& released) {
  const Entered entered(state_, context);
  BlockState& block = *state_.block;
  Signals& signals = state_.device.signals;
  const ThreadSet& live = context.block->live;
  const Tick now = state_.device.timeline.advance();
  const Signals::Key key = barrier_key(block, id);
  ++block.phases[id];
  if (id == 0) block.arrival.barrier = nullptr;
  block.poll.count = 0;
  block.dynamic_writers.clear();
  block.recent.clear();
  block.diverged_last = std::exchange(block.diverges, false);
  state_.has_barriers = true;
  if (state_.primary && !(block.after_primary & arrived).empty()) block.after_primary |= released;
  if (released.includes(live) && released.includes(arrived)) {
    block.order.pass_barrier(now);
    // The other blocks of a cluster have passed no barrier.
    if (state_.in_clusters) return;
    for (Region& region : block.shared) region.history.begin_period(now, true);
    return;
  }
  block.order.release_together(signals, key, released, live, now);
  if (const auto link = signals.acquire(key, now)) {
    released.for_each(
        [&](unsigned thread) { block.order.acquire(thread, link->acquired_in_full()); });
  }
}

void LaunchChecker::arrive_in_cluster(const exec::View& context, ClusterArrival arrival) {
  BlockState& block = *state_.block;
  Signals& signals = state_.device.signals;
  const Signals::Key key =
      barrier_key(state_.state_of(*context.block->cluster.blocks[0]), kClusterBarrier);
  const Tick now = state_.device.timeline.advance();
  block.went_on |= arrival != ClusterArrival::AndWaits;
  state_.splits_barriers |= block.went_on;
  if (arrival != ClusterArrival::Relaxed) {
    return block.order.release_together(signals, key, context.threads(), context.block->live, now);
  }
  context.threads().for_each([&](unsigned thread) { block.order.release(signals, key, thread); });
}

void LaunchChecker::on_cluster_release(const exec::View& context) {
  const Entered entered(state_, context);
  const auto& blocks = context.block->cluster.blocks;
  const Tick now = state_.device.timeline.advance();
  BlockState& first = state_.state_of(*blocks[0]);
  const Signals::Key key = barrier_key(first, kClusterBarrier);
  ++first.phases[kClusterBarrier];
  bool all_stand_still = true;
  for (const auto& each : blocks) {
    all_stand_still &= !std::exchange(state_.state_of(*each).went_on, false);
  }
  if (!all_stand_still) return;
  for (const auto& each : blocks) {
    BlockState& block = state_.state_of(*each);
    block.order.pass_barrier(now);
    block.order.release(state_.device.signals, key, 0, {now, now});
    block.dynamic_writers.clear();
    for (Region& region : block.shared) region.history.begin_period(now, true);
  }
}

void LaunchChecker::leave_cluster_barrier(const exec::View& context) {
  const BlockState& first = state_.state_of(*context.block->cluster.blocks[0]);
  const auto link = state_.device.signals.acquire(barrier_key(first, kClusterBarrier, 1),
                                                  state_.device.timeline.now());
  if (!link) return;
  BlockOrder& order = state_.block->order;
  if (context.threads().includes(context.block->live)) {
    return order.acquire_in_all_threads(link->acquired_in_full());
  }
  context.threads().for_each(
      [&](unsigned thread) { order.acquire(thread, link->acquired_in_full()); });
}

// A copy counts as an access of its thread both when it begins and now, when it ends.
void LaunchChecker::await_copies(const exec::View& context, const exec::Op& probe) {
  using Queue = exec::CopyBatch::Queue;
  if (!context.block->cluster.copies) return;
  const auto queue = static_cast<Queue>(probe.sources[1].constant.base);
  std::optional<u64> newest;
  if (probe.sources.size() > 2) newest = probe.sources[2].constant.base;
  copy_ends_ = true;
  for (const exec::CopyBatch& batch : context.block->cluster.copies->batches()) {
    const ThreadSet threads = batch.threads & context.threads();
    if (threads.empty() || !batch.is_awaited(*context.block, queue, newest)) continue;
    std::array<u64, exec::kMaxThreads> addresses;
    ThreadSet gathered;
    u32 size = 0;
    const auto report = [&] {
      const ThreadSet own = std::exchange(gathered, {}) & threads;
      if (own.empty()) return;
      on_access(context, {*batch.instruction,
                          queue == Queue::Plain ? AccessKind::Write : AccessKind::Read,
                          exec::Space::Shared,
                          size,
                          own,
                          {0, addresses.data()}});
    };
    for (const auto& piece : batch.pieces) {
      // A box is many pieces of one thread.
      if (!gathered.empty() && gathered.last() >= piece.thread) report();
      size = std::max(piece.size, piece.bytes_read);
      addresses[piece.thread] = piece.shared_address;
      gathered.add_thread(piece.thread);
    }
    report();
  }
  copy_ends_ = false;
}

void LaunchChecker::check_product_step(const exec::View& context, const exec::Op& probe) {
  const auto is_early = [&](unsigned thread) {
    return context.read(probe.sources[2], thread) > context.read(probe.sources[3], thread);
  };
  const bool uniform =
      context.value(probe.sources[2]).is_uniform() && context.value(probe.sources[3]).is_uniform();
  if (uniform && !is_early(0)) return;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, *probe.instruction);
  context.threads().for_each([&](unsigned thread) {
    if (is_early(thread))
      state_.suspect(static_cast<Cause>(probe.sources[1].constant.base), site, thread);
  });
}

void LaunchChecker::on_collective_arrival(const exec::View& context, const exec::Op& op) {
  const exec::Value named = context.value(op.sources.back());
  if (op.instruction->is(Opcode::Shfl)) check_width(context, op);
  if (named.is_uniform() && static_cast<LaneMask>(named.base) == exec::kAllLanes) return;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, *op.instruction);
  for (const unsigned warp : context.threads().warps()) {
    const LaneMask here = context.threads().lanes(warp);
    std::array<LaneMask, kWarpSize> masks{};
    for (const unsigned lane : SetBits(here)) {
      masks[lane] = static_cast<LaneMask>(context.read(op.sources.back(), warp * kWarpSize + lane));
    }
    for (const unsigned lane : SetBits(here)) {
      const LaneMask mask = masks[lane];
      const LaneMask others = named.is_uniform() ? 0 : mask & here;
      LaneMask differing = 0;
      for (const unsigned other : SetBits(others)) {
        if (((masks[other] ^ mask) & context.block->live.lanes(warp)) != 0)
          differing |= 1U << other;
      }
      const bool is_named = (mask >> lane & 1) != 0;
      if (is_named && differing == 0) continue;
      if (Suspect* suspect = state_.suspect(is_named ? Cause::MasksDiffer : Cause::NotInMask, site,
                                            warp * kWarpSize + lane)) {
        suspect->mask = mask;
        suspect->missing = differing;
      }
    }
  }
}

void LaunchChecker::check_width(const exec::View& context, const exec::Op& shuffle) {
  const exec::Value control = context.value(shuffle.sources[2]);
  if (control.is_uniform() && is_valid_width(control.base)) return;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, *shuffle.instruction);
  if (state_.device.sites[site].in_library()) return;
  context.threads().for_each([&](unsigned thread) {
    const u64 own = context.read(shuffle.sources[2], thread);
    if (is_valid_width(own)) return;
    if (Suspect* suspect = state_.suspect(Cause::BadWidth, site, thread)) {
      suspect->index = i64{kWarpSize} - (static_cast<i32>(own) >> 8);
    }
  });
}

void LaunchChecker::on_collective_release(const exec::View& context, const exec::Op& op,
                                          unsigned warp, LaneMask lanes) {
  const Entered entered(state_, context);
  const LaneMask waiting = context.block->rendezvous.at_collective.lanes(warp);
  if ((waiting & lanes) != 0) check_arrivals(context, warp, lanes, waiting);
  unset_.on_collective_release(warp, lanes, lanes | waiting);
  const Tick now = state_.device.timeline.advance();
  if (!op.instruction->is(Opcode::Bar)) return state_.block->order.exchange(warp, lanes, now);
  if (state_.primary && (state_.block->after_primary.lanes(warp) & lanes) != 0) {
    state_.block->after_primary.add(warp, lanes);
  }
  // A lane that has returned counts as having arrived, but only if the mask names it.
  const unsigned lane = *SetBits(lanes);
  const auto named = static_cast<LaneMask>(
      (waiting & lanes) != 0 ? context.block->rendezvous.mailboxes().inputs[warp].members[lane]
                             : context.read(op.sources.back(), warp * kWarpSize + lane));
  state_.block->order.join_lanes(warp, lanes, context.block->live.lanes(warp) | ~named, now);
}

// When nothing else can run, the executor lets lanes go on without those that they wait for.
void LaunchChecker::check_arrivals(const exec::View& context, unsigned warp, LaneMask lanes,
                                   LaneMask present) {
  const auto& mailboxes = context.block->rendezvous.mailboxes();
  for (const unsigned lane : SetBits(lanes)) {
    const unsigned thread = warp * kWarpSize + lane;
    const LaneMask mask = mailboxes.inputs[warp].members[lane];
    const LaneMask missing = mask & context.block->live.lanes(warp) & ~present;
    if (missing == 0) continue;
    state_.note_divergence();
    const SiteId site = state_.site(context, *mailboxes.ops[thread]->instruction);
    if (Suspect* suspect = state_.suspect(Cause::LaneNeverArrives, site, thread)) {
      suspect->mask = mask;
      suspect->missing = missing;
    }
  }
}

}  // namespace warplab::check
