#pragma once

#include "exec/context.h"

// How threads wait for each other. These note arrivals and move threads to Rendezvous::released;
// a handler then calls Context::wait_at, and its threads go on when they are among the released.
namespace warplab::exec {

// Makes the released threads runnable and hands them their results.
void wake_released(Block& block);

struct BarrierArrival {
  unsigned id = 0;
  // 0 for the whole block.
  unsigned expected_threads = 0;
  bool waits = true;
  BarrierReduction reduction = BarrierReduction::None;
  unsigned true_votes = 0;
};

void arrive_at_barrier(const Op* op, Context& context, const ThreadSet& threads,
                       const BarrierArrival& arrival);
u64 reduce_votes(BarrierReduction reduction, unsigned true_votes, unsigned threads);

void arrive_in_cluster(Context& context);

// The op has a Collective attached, and its last source is the mask.
void read_warp_inputs(const Op* op, const Context& context, unsigned warp, WarpInputs& inputs);
// Whether the running threads would pass a collective without waiting.
bool has_all_members(const Op* op, const Context& context);
void arrive_at_collective(const Op* op, Context& context);
// Lets lanes go on whose mask names others that will never come. PTX leaves that undefined.
// Returns whether there were any.
bool release_stranded_lanes(Context& context);

// Takes running threads out of their block, and releases those who waited only for them.
void retire(Context& context, const ThreadSet& threads);

}  // namespace warplab::exec
