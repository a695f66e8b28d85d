#pragma once

#include <string>
#include <vector>

#include "exec/values/simd.h"
#include "lower/program.h"

namespace warplab::lower {
void serialize(auto& archive, Bound& bound) {
  archive(bound.source, bound.mask, bound.lowest, bound.highest);
}
}  // namespace warplab::lower

// What src/codegen is told of a kernel: its calls inlined, and its launch's constants filled in.
// Slots and local addresses count from the kernel's own frame.
namespace warplab::jit {

using lower::Width;

struct Place {
  u32 slot = 0;
  Width width = Width::Wide;
  bool is_constant = false;
  // A constant's value, or what is added to an address.
  u64 bits = 0;

  void serialize(auto& archive) { archive(slot, width, is_constant, bits); }
};

// An observer's `$probe`, which only zeroes its results while its bounds hold.
struct Probe {
  std::vector<Place> results;
  std::vector<Place> sources;
  std::vector<lower::Bound> bounds;

  void serialize(auto& archive) { archive(results, sources, bounds); }
};

struct Step {
  enum class Kind : u8 {
    // With the lane function `function`.
    Compute,
    Nothing,
    Copy,
    // These have an offset or an axis in `number`. A parameter's bytes may be its source instead.
    Parameter,
    BlockIndex,
    GridSize,
    // `table` has each thread's value.
    ThreadTable,
    Load,
    Store,
    // It does nothing if all the block's live threads are running.
    Barrier,
    // The op's own handler runs it. The second gives all threads one result.
    Interpret,
    InterpretOnce,
  };

  Kind kind = Kind::Interpret;
  // Op::id. The first is the probe's, if one comes before.
  u32 first_op = 0;
  u32 op = 0;
  Probe probe;
  std::vector<Place> results;
  std::vector<Place> sources;
  std::string function;
  // For Compute, the op's Mode.
  u64 number = 0;
  std::vector<u32> table;
  ptx::Space space = ptx::Space::Generic;
  u32 element_bytes = 0;
  bool extends_sign = false;
  bool observed = false;

  void serialize(auto& archive) {
    archive(kind, first_op, op, probe, results, sources, function, number, table, space,
            element_bytes, extends_sign, observed);
  }
};

// A basic block, in one inlined call. Nodes are in the order in which the interpreter's groups run.
struct Node {
  // A branch has two targets: if its predicate is true, and if false.
  enum class Ending : u8 { Jump, Branch, Exit, Leave };

  std::vector<Step> steps;
  Ending ending = Ending::Leave;
  // The op that ends it. The interpreter goes on from there after a Leave.
  u32 last_op = 0;
  Place predicate;
  std::vector<u32> targets;
  // The copies that a call or a return makes.
  std::vector<Step> passes;
  std::vector<u32> live_in;
  // Before its last op.
  std::vector<u32> live_at_end;
  u32 local_top = 0;
  // The interpreter may hand over a block here.
  bool is_entry = false;
  // Its first op is `exit`.
  bool only_exits = false;

  void serialize(auto& archive) {
    archive(steps, ending, last_op, predicate, targets, passes, live_in, live_at_end, local_top,
            is_entry, only_exits);
  }
};

struct Description {
  std::vector<Node> nodes;
  // Zeroes the registers that may be read before they are written.
  std::vector<Step> start;
  u32 slots = 0;
  u32 threads = 0;
  // As in exec::Slots.
  u64 slot_stride = 0;
  u64 wide_offset = 0;
  // Shared addresses from lower::kReservedSharedBytes up to this are valid in every launch.
  u32 shared_end = 0;
  exec::SimdLevel simd = exec::SimdLevel::Baseline;
  bool gathers_quickly = false;
  // It orders no stores for other workers, so they may go past the caches until the runner ends.
  bool may_stream = false;
  // It may take what holds for most blocks for granted, and leave the others to the interpreter.
  bool speculates = false;
  bool reports_divergence = false;

  void serialize(auto& archive) {
    archive(nodes, start, slots, threads, slot_stride, wide_offset, shared_end, simd,
            gathers_quickly, may_stream, speculates, reports_divergence);
  }
};

}  // namespace warplab::jit
