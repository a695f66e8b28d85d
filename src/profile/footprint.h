#pragma once

#include <vector>

#include "exec/observer.h"
#include "gpu/banks.h"
#include "gpu/lines.h"
#include "profile/ptxas/machine_code.h"
#include "report/profiles/profile.h"

namespace warplab::profile {

using exec::AccessKind;

// Totals over the warps that make an access.
struct AccessCounts {
  u64 requests = 0;
  // Sectors, or wavefronts in shared memory.
  u64 cost = 0;
  u64 ideal = 0;
  // The same with lanes that queue at one address counted again.
  u64 queued_cost = 0;
  u64 useful_bytes = 0;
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
  u32 warps = 0;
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
  gpu::SharedOperation shared_operation() const;
  gpu::WarpAccess of_warp(unsigned warp) const;
  // Local memory has a region of its own for each block, and this is within that.
  u64 origin_line() const;
  report::AccessSample sample(unsigned warp) const;
};

// It reuses the memory of `footprint`.
void measure(const MachineAccess& made, Footprint& footprint);

}  // namespace warplab::profile
