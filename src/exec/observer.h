#pragma once

#include "exec/memory/addresses.h"
#include "exec/view.h"

namespace warplab::exec {

class Context;

enum class AccessKind : u8 { Read, Write, Atomic };

// What an atomic leaves in memory, from the bits that were there and the instruction's operands.
// `space` is Global or Shared.
using AtomicUpdate = u64 (*)(u64 old, u64 b, u64 c, Space space);

// One instruction's access to one state space, by any number of warps.
struct Access {
  const lower::Instruction& instruction;
  AccessKind kind;
  // Never Generic. Shared and local addresses are within their own space. A texture read names the
  // global address of each thread's nearest texel.
  Space space;
  // Bytes for each thread.
  u32 size;
  const ThreadSet& threads;
  Addresses addresses;
};

// Watches one worker's share of a launch. The view tells which block and threads are running,
// and reads their registers. Events of different blocks interleave only where a block yields.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_block_start(const View& /*view*/) {}
  virtual void on_block_end(const View& /*view*/) {}
  virtual void on_exit(const View& /*view*/, const ThreadSet& /*threads*/) {}

  // Needs Instrumentation::memory_accesses. It comes before the access, which may then fault.
  virtual void on_access(const View& /*view*/, const Access& /*access*/) {}
  // The same from compiled code, in order but not at its moment. False, with nothing done, leaves
  // the access to the interpreter.
  virtual bool on_compiled_access(const View& view, const Access& access) {
    on_access(view, access);
    return true;
  }
  // After on_access, for an atomic of one operand whose result is unused. If true, it is left to
  // the observer: see PostponedUpdates.
  virtual bool postpones(Context& /*context*/, const Op& /*op*/, AtomicUpdate /*update*/) {
    return false;
  }
  virtual void on_fence(const View& /*view*/, const lower::Instruction& /*fence*/) {}

  // A `$probe` from Instrumentation::rewrites. It is the observer's own instruction, so it has a
  // handler's powers: it reads its sources and sets its results.
  virtual void on_probe(Context& /*context*/, const Op& /*probe*/) {}
  virtual bool keeps_output_of(const View& /*view*/, unsigned /*thread*/) { return true; }

  // Needs Instrumentation::basic_blocks.
  virtual void on_basic_block(const View& /*view*/, const lower::BasicBlock& /*block*/) {}
  // The lanes of these warps have gone both ways at a conditional branch.
  virtual void on_divergence(const View& /*view*/, const lower::Instruction& /*branch*/,
                             u32 /*warps*/) {}

  virtual void on_barrier_arrival(const View& /*view*/, const lower::Instruction& /*barrier*/,
                                  unsigned /*id*/, const ThreadSet& /*threads*/) {}
  // What `arrived` did before the barrier now comes before what `released` do after it.
  virtual void on_barrier_release(const View& /*view*/, unsigned /*id*/,
                                  const ThreadSet& /*arrived*/, const ThreadSet& /*released*/) {}
  // Every block of the running block's cluster has arrived at its barrier.
  virtual void on_cluster_release(const View& /*view*/) {}

  // The running threads reach a shuffle, vote, __syncwarp or the like. Its last source is the mask.
  virtual void on_collective_arrival(const View& /*view*/, const Op& /*op*/) {}
  // These lanes have all arrived, perhaps at different instructions, and go on.
  virtual void on_collective_release(const View& /*view*/, const Op& /*op*/, unsigned /*warp*/,
                                     LaneMask /*lanes*/) {}
};

}  // namespace warplab::exec
