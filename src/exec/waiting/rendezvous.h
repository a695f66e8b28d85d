#pragma once

#include <memory>

#include "exec/op.h"

namespace warplab::exec {

// What the lanes of one warp bring to a shuffle, vote or other collective.
struct WarpInputs {
  static constexpr unsigned kMaxSources = 3;

  std::array<std::array<u64, kWarpSize>, kMaxSources> sources;
  // The mask that each lane passed.
  std::array<LaneMask, kWarpSize> members;
};

using LaneResults = std::array<u64, 2>;

// One lane's results. `present` holds the lanes whose inputs are valid.
using Collective = LaneResults (*)(Mode, const WarpInputs&, unsigned lane, LaneMask present);

enum class Shuffle : u8 { Up, Down, Butterfly, Index };

// The lane that `lane` reads, or -1 if that is outside its segment and it keeps its own value.
WARPLAB_INLINE i32 shuffle_source(Shuffle kind, unsigned lane, u32 operand, u32 control) {
  const auto self = static_cast<i32>(lane);
  const auto distance = static_cast<i32>(operand & 31);
  const auto segment = static_cast<i32>(control >> 8 & 31);
  const i32 bound = (self & segment) | (static_cast<i32>(control & 31) & ~segment);
  const i32 source = kind == Shuffle::Up          ? self - distance
                     : kind == Shuffle::Down      ? self + distance
                     : kind == Shuffle::Butterfly ? self ^ distance
                                                  : (self & segment) | (distance & ~segment);
  const i32 overshoot = kind == Shuffle::Up ? bound - source : source - bound;
  return overshoot <= 0 ? source : -1;
}

enum class BarrierReduction : u8 { None, Count, All, Any };

struct Barrier {
  ThreadSet arrived;
  // Those of them that did more than `bar.arrive`.
  ThreadSet waiting;
  // 0 for the whole block.
  unsigned expected_warps = 0;
  BarrierReduction reduction = BarrierReduction::None;
  unsigned true_votes = 0;
};

// Threads of one block that wait for others, and what they will get when released.
struct Rendezvous {
  // Those that PTX can name, and after them one for each warpgroup.
  static constexpr unsigned kNamedBarriers = 16;
  static constexpr unsigned kBarriers = kNamedBarriers + kMaxWarps / kWarpsPerGroup;

  struct Mailboxes {
    std::array<WarpInputs, kMaxWarps> inputs;
    std::array<const Op*, kMaxThreads> ops;
    std::array<LaneResults, kMaxThreads> results;
  };

  // Most blocks never need them.
  Mailboxes& mailboxes() {
    if (!mailboxes_) mailboxes_ = std::make_unique<Mailboxes>();
    return *mailboxes_;
  }
  // Only while some threads wait at a collective.
  const Mailboxes& mailboxes() const { return *mailboxes_; }

  void clear() {
    for (const unsigned id : SetBits(barriers_in_use)) barriers[id] = {};
    barriers_in_use = 0;
    for (ThreadSet* set : {&at_collective, &arrived_in_cluster, &waiting_for_cluster, &released}) {
      if (!set->empty()) *set = {};
    }
  }

  std::array<Barrier, kBarriers> barriers;
  u32 barriers_in_use = 0;
  ThreadSet at_collective;
  ThreadSet arrived_in_cluster;
  ThreadSet waiting_for_cluster;
  // Free to go on, with their results in the mailboxes.
  ThreadSet released;

 private:
  std::unique_ptr<Mailboxes> mailboxes_;
};

}  // namespace warplab::exec
