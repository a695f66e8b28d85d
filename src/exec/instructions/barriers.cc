// Block and cluster barriers, and memory fences.
#include <atomic>

#include "exec/instructions/table.h"
#include "exec/waiting/synchronize.h"

namespace warplab::exec {
namespace {

// Mode::variant is the BarrierReduction.
constexpr u32 kWaits = 1;
constexpr u32 kHasCount = 2;

unsigned count_votes(const Op* op, const Context& context, const ThreadSet& threads) {
  if (op->results.empty()) return 0;
  const MaskRows votes = context.mask_rows(op->sources.back());
  unsigned count = 0;
  for (const unsigned warp : threads.warps())
    count += std::popcount(votes[warp] & threads.lanes(warp));
  return count;
}

void arrive(const Op* op, Context& context, const ThreadSet& threads) {
  const unsigned first = threads.first();
  const bool has_count = (op->mode.flags & kHasCount) != 0;
  arrive_at_barrier(op, context, threads,
                    {.id = static_cast<unsigned>(context.read(op->sources[0], first) %
                                                 Rendezvous::kNamedBarriers),
                     .expected_threads =
                         has_count ? static_cast<unsigned>(context.read(op->sources[1], first)) : 0,
                     .waits = (op->mode.flags & kWaits) != 0,
                     .reduction = static_cast<BarrierReduction>(op->mode.variant),
                     .true_votes = count_votes(op, context, threads)});
}

const Op* run_barrier(const Op* op, Context& context) {
  if ((op->mode.flags & kHasCount) == 0 && context.value(op->sources[0]).is_uniform()) {
    arrive(op, context, context.threads());
  } else {
    // Each warp may name its own barrier, and one barrier may open several times.
    for (const unsigned warp : context.threads().warps()) {
      arrive(op, context, context.threads().in_warp(warp));
    }
  }
  if ((op->mode.flags & kWaits) != 0) return context.wait_at(op);
  wake_released(*context.block);
  context.refresh_limit();
  return op + 1;
}

// When the running group is the whole block, there is no one to wait for.
const Op* run_block_barrier(const Op* op, Context& context) {
  const Block& block = *context.block;
  if (!block.groups.none_queued() || block.rendezvous.barriers_in_use != 0) {
    return run_barrier(op, context);
  }
  if (context.observer != nullptr) {
    const Value number = context.value(op->sources[0]);
    if (!number.is_uniform()) return run_barrier(op, context);
    const auto id = static_cast<unsigned>(number.base % Rendezvous::kNamedBarriers);
    context.observer->on_barrier_arrival(context, *op->instruction, id, context.threads());
    context.observer->on_barrier_release(context, id, context.threads(), context.threads());
  }
  if (!op->results.empty()) {
    context.set(op->results[0], {reduce_votes(static_cast<BarrierReduction>(op->mode.variant),
                                              count_votes(op, context, context.threads()),
                                              context.threads().count())});
  }
  return op + 1;
}

const Op* run_warpgroup_barrier(const Op* op, Context& context) {
  for (const unsigned warp : context.threads().warps()) {
    arrive_at_barrier(op, context, context.threads().in_warp(warp),
                      {.id = Rendezvous::kNamedBarriers + warp / kWarpsPerGroup,
                       .expected_threads = kWarpsPerGroup * kWarpSize});
  }
  return context.wait_at(op);
}

const Op* run_cluster_arrive(const Op* op, Context& context) {
  arrive_in_cluster(context);
  context.refresh_limit();
  return op + 1;
}

const Op* run_cluster_wait(const Op* op, Context& context) {
  Rendezvous& rendezvous = context.block->rendezvous;
  // The barrier forgets its arrivals when it opens.
  const ThreadSet early = context.threads() & rendezvous.arrived_in_cluster;
  if (early.empty()) return op + 1;
  rendezvous.waiting_for_cluster |= early;
  rendezvous.released |= context.threads();
  rendezvous.released -= early;
  return context.wait_at(op);
}

const Op* run_fence(const Op* op, Context& context) {
  if (context.observer != nullptr) context.observer->on_fence(context, *op->instruction);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return op + 1;
}

bool bind_cluster_barrier(Binder& binder) {
  const auto action = binder.take_one_of({Mod::Arrive, Mod::Wait});
  binder.take_ordering();
  return action && binder.expect({}, {}) &&
         binder.use(*action == 0 ? run_cluster_arrive : run_cluster_wait);
}

bool bind_barrier(Binder& binder) {
  binder.ignore({Mod::Cta, Mod::Aligned});
  if (binder.take(Mod::Cluster)) return bind_cluster_barrier(binder);
  if (binder.take(Mod::Warpgroup)) return binder.use(run_warpgroup_barrier);
  const auto action = binder.take_one_of({Mod::Sync, Mod::Arrive, Mod::Red});
  if (!action) return false;
  std::span<Operand> numbers = binder.sources();
  if (*action == 2) {
    const auto reduction = binder.take_one_of({Mod::Popc, Mod::And, Mod::Or});
    const auto type = binder.take_type();
    if (!reduction || !type || binder.results().size() != 1 || numbers.empty() ||
        !binder.expect(binder.results()[0], width_of(*type)) ||
        !binder.expect(numbers.back(), Width::Predicate)) {
      return false;
    }
    binder.op.mode.variant = static_cast<u8>(*reduction + 1);
    numbers = numbers.first(numbers.size() - 1);
  }
  if (numbers.empty() || numbers.size() > 2 || !binder.expect_all(numbers, Width::Narrow))
    return false;
  binder.op.mode.flags = (*action == 1 ? 0 : kWaits) | (numbers.size() == 2 ? kHasCount : 0);
  return binder.use(binder.op.mode.flags == kWaits ? run_block_barrier : run_barrier);
}

// Every fence is carried out as the strongest.
bool bind_fence(Binder& binder) {
  binder.ignore_the_rest();
  return binder.use(run_fence);
}

}  // namespace

constinit const InstructionRows kBarrierInstructions{
    {Opcode::Bar, bind_barrier},
    {Opcode::Barrier, bind_barrier},
    {Opcode::Fence, bind_fence},
    {Opcode::Membar, bind_fence},
};

}  // namespace warplab::exec
