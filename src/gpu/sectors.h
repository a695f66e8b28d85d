#pragma once

#include "gpu/warp.h"

// What one warp's access to global or local memory costs.
namespace warplab::gpu {

inline constexpr u32 kSectorBytes = 32;
inline constexpr u32 kLineBytes = 128;

// Sectors moved by a load or a store.
u32 count_sectors(const WarpAccess& access);
u32 count_lines(const WarpAccess& access);

// Sectors for an atomic: each counts as often as its most contended address is hit.
u32 count_atomic_sectors(const WarpAccess& access);

// What the same lanes would need if packed together, and never more than `sectors`.
constexpr u32 ideal_sectors(u32 mask, u32 bytes, u32 sectors) {
  const u32 packed = divide_up(static_cast<u32>(std::popcount(mask)) * bytes, kSectorBytes);
  return packed < sectors ? packed : sectors;
}

// The bytes that at least one lane asks for.
u32 distinct_bytes(const WarpAccess& access);

// The share of `units` transfers of `unit_bytes` each that the lanes asked for, from 0 to 1.
double efficiency(const WarpAccess& access, u32 units, u32 unit_bytes);

// Local memory interleaves a warp's lanes word by word. Where byte `offset` of a lane's frame lies:
constexpr u64 local_address(u64 offset, u32 lane) {
  return offset / 4 * kLineBytes + u64{lane} * 4 + offset % 4;
}
// Sectors for an access whose addresses are offsets into each lane's own frame.
u32 count_local_sectors(const WarpAccess& access);

}  // namespace warplab::gpu
