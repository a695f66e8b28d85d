#pragma once

#include <array>
#include <string_view>

#include "support/bits.h"

namespace warplab::report {

// What a profile adds up for each source line and each launch.
enum class Counter : u8 {
  LoadRequests,
  StoreRequests,
  AtomRequests,
  RedRequests,
  LoadSectors,
  StoreSectors,
  AtomSectors,
  RedSectors,
  GlobalSectors,
  IdealGlobalSectors,
  // Of the sectors that a request moves, the bytes that its lanes asked for.
  UsefulGlobalBytes,
  // With the spills, which are modelled.
  LocalLoadSectors,
  LocalStoreSectors,
  SharedLoadWavefronts,
  SharedStoreWavefronts,
  SharedAtomWavefronts,
  SharedLoadConflicts,
  SharedStoreConflicts,
  SharedAtomConflicts,
  SharedWavefronts,
  IdealSharedWavefronts,
  FloatAdds,
  FloatMultiplies,
  FloatFmas,
  DoubleAdds,
  DoubleMultiplies,
  DoubleFmas,
  HalfOperations,
  TensorOperations,
  // Of a warp at a barrier of its block.
  BarrierArrivals,
  // From here on they are modelled: they rest on a guess at the machine code, or on the caches.
  SharedLoads,
  SharedStores,
  SharedAtoms,
  SpillLoadSectors,
  SpillStoreSectors,
  Instructions,
  ThreadInstructions,
  WorkingThreadInstructions,
  DivergentBranches,
  // Of the warps' instructions, those inside math functions that the host works out.
  LibraryInstructions,
  L1Sectors,
  L1Hits,
  L2ReadSectors,
  L2WriteSectors,
  DramReadBytes,
  DramWriteBytes,
};
inline constexpr std::size_t kCounters = static_cast<u8>(Counter::DramWriteBytes) + 1;

// Nsight Compute's name. The few that it lacks start with `warplab__`.
std::string_view metric_name(Counter counter);
constexpr bool is_counted(Counter counter) { return counter < Counter::SharedLoads; }

class Counters {
 public:
  double& operator[](Counter counter) { return values_[static_cast<u8>(counter)]; }
  double operator[](Counter counter) const { return values_[static_cast<u8>(counter)]; }
  void add(const Counters& other);

  double global_requests() const;
  double bank_conflicts() const;
  // Those of arrays and stacks, without the spills.
  double local_sectors() const;
  double spill_sectors() const;
  double dram_bytes() const;
  // A fused multiply-add is two.
  double float_operations() const;
  double double_operations() const;
  double operations() const;
  // Lanes that are active and not predicated off, for each instruction: at most 32.
  double working_lanes() const;
  // Actual over ideal; 1 where there are none.
  double sector_excess() const;
  double wavefront_excess() const;

  bool operator==(const Counters&) const = default;

 private:
  std::array<double, kCounters> values_{};
};

// 0 where the denominator is.
constexpr double ratio(double numerator, double denominator) {
  return denominator == 0 ? 0 : numerator / denominator;
}

}  // namespace warplab::report
