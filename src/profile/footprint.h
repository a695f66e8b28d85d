#pragma once

#include <vector>

#include "exec/observer.h"
#include "gpu/lines.h"
#include "profile/machine_code.h"
#include "report/profile.h"

namespace warplab::profile {

// Totals over the warps that make an access.
struct AccessCounts {
  u64 requests = 0;
  // Sectors, or wavefronts in shared memory.
  u64 cost = 0;
  u64 ideal = 0;
  // The same with lanes that queue at one address counted again.
  u64 queued_cost = 0;
  u64 conflicts = 0;
  // The loads of a compare-and-swap loop.
  u64 retry_wavefronts = 0;
  u64 lines = 0;
  u64 l1_cycles = 0;

  void add(const AccessCounts& other);
};

// What one access by a group of warps costs, before any cache is asked.
struct Footprint {
  AccessCounts counts;
  // For global and local memory, counted from origin_line().
  std::vector<gpu::LineUse> lines;
  // The warp furthest above its ideal.
  u32 worst_warp = 0;
  u32 worst_excess = 0;
  // The most cycles that L1 spends on any one warp.
  u32 longest_cycles = 0;
};

// An access as the machine code makes it.
struct MachineAccess {
  const exec::Access& access;
  const MachineInstruction& machine;

  u32 bytes() const { return machine.merged_bytes != 0 ? machine.merged_bytes : access.size; }
  gpu::WarpAccess of_warp(unsigned warp) const;
  // Local memory has a region of its own for each block, and this is within that.
  u64 origin_line() const;
  report::AccessSample sample(unsigned warp) const;
};

// Index arithmetic gives the same few patterns in every block, so each is costed once.
class Footprints {
 public:
  // Patterns last only as long as a launch.
  void start_launch() { forget(); }
  // Valid until the next call.
  const Footprint& of(const MachineAccess& made);

 private:
  struct Key {
    const exec::Pattern* pattern = nullptr;
    // The width, the kind, and the bits of the base that matter.
    u64 form = 0;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    exec::ThreadSet threads;
    Footprint footprint;
  };

  static constexpr unsigned kBucketBits = 13;

  void forget();

  // Only the first `used_` count. The others are kept for their memory.
  std::vector<Entry> entries_;
  u16 used_ = 0;
  // An open-addressed table of indices into `entries_`, plus 1. At most half is ever in use.
  std::array<u16, 1 << kBucketBits> buckets_{};
  Footprint irregular_;
};

}  // namespace warplab::profile
