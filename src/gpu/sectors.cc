#include "gpu/sectors.h"

#include <algorithm>

namespace warplab::gpu {
namespace {

using LaneValues = std::array<u64, kWarpSize>;

// How many distinct values `address / unit` takes.
u32 count_units(const WarpAccess& access, u32 unit) {
  const int shift = std::countr_zero(unit);
  LaneValues units;
  u32 count = 0;
  bool rising = true;
  for (const unsigned lane : SetBits(access.mask)) {
    const u64 value = access.addresses[lane] >> shift;
    if (count > 0 && value == units[count - 1]) continue;
    rising = rising && (count == 0 || value > units[count - 1]);
    units[count++] = value;
  }
  if (rising) return count;
  std::sort(units.begin(), units.begin() + count);
  return static_cast<u32>(std::unique(units.begin(), units.begin() + count) - units.begin());
}

}  // namespace

u32 count_sectors(const WarpAccess& access) { return count_units(access, kSectorBytes); }
u32 count_lines(const WarpAccess& access) { return count_units(access, kLineBytes); }

u32 count_atomic_sectors(const WarpAccess& access) {
  LaneValues sorted;
  u32 lanes = 0;
  for (const unsigned lane : SetBits(access.mask)) sorted[lanes++] = access.addresses[lane];
  std::sort(sorted.begin(), sorted.begin() + lanes);

  u32 total = 0;
  u32 hits = 0;
  u32 most_hits_in_sector = 0;
  for (u32 i = 0; i < lanes; ++i) {
    if (i > 0 && sorted[i] / kSectorBytes != sorted[i - 1] / kSectorBytes) {
      total += most_hits_in_sector;
      most_hits_in_sector = 0;
    }
    hits = i > 0 && sorted[i] == sorted[i - 1] ? hits + 1 : 1;
    most_hits_in_sector = std::max(most_hits_in_sector, hits);
  }
  return total + most_hits_in_sector;
}

u32 distinct_bytes(const WarpAccess& access) {
  return count_units(access, access.bytes) * access.bytes;
}

double efficiency(const WarpAccess& access, u32 units, u32 unit_bytes) {
  return units == 0 ? 1 : static_cast<double>(distinct_bytes(access)) / (units * unit_bytes);
}

u32 count_local_sectors(const WarpAccess& access) {
  WarpAccess first_words{.mask = access.mask};
  for (const unsigned lane : SetBits(access.mask)) {
    first_words.addresses[lane] = local_address(access.addresses[lane], lane);
  }
  // Each further word of a wide access repeats the pattern one line on.
  return count_sectors(first_words) * divide_up(access.bytes, 4);
}

}  // namespace warplab::gpu
