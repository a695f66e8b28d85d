#pragma once

#include "gpu/warp.h"

// What one warp's access to shared memory costs.
namespace warplab::gpu {

inline constexpr u32 kBanks = 32;
inline constexpr u32 kBankBytes = 4;

constexpr u32 bank_of(u64 address) { return address / kBankBytes % kBanks; }

// Atomic stands for 32-bit integer atomics, whose lanes queue even at equal addresses.
enum class SharedOperation : u8 { Load, Store, Atomic };

struct SharedCost {
  // Passes through the banks.
  u32 wavefronts = 0;
  // The wavefronts that a conflict-free access of this width would not have needed.
  u32 conflicts = 0;
  // Nsight Compute's ideal: the lanes' bytes packed into 128-byte passes, at most `wavefronts`.
  u32 ideal_wavefronts = 0;
  // The n of "n-way conflict": the longest queue at any bank. 1 means no conflict.
  u32 ways = 0;

  bool operator==(const SharedCost&) const = default;
};

// For accesses of up to 16 bytes a lane.
SharedCost shared_cost(const WarpAccess& access, SharedOperation operation);

// How many consecutive lanes are served together: 32, 16 or 8. Only those can conflict.
u32 lanes_per_group(const WarpAccess& access, SharedOperation operation);

// For each active lane, which of the access's wavefronts serves it, counting from 0.
std::array<u32, kWarpSize> wavefront_of_each_lane(const WarpAccess& access,
                                                  SharedOperation operation);

}  // namespace warplab::gpu
