#include "runtime/memory/pool.h"

#include <algorithm>

#include "runtime/device.h"

namespace warplab::runtime {
namespace {

// An H100's pools grow in steps of this size.
constexpr u64 kGrowthBytes = u64{32} << 20;

}  // namespace

Pool& Pools::default_for(AllocationKind kind) {
  auto& standard = choices_[kind].standard;
  if (!standard) standard = std::make_shared<Pool>(device_, kind, 0);
  return *standard;
}

Pool& Pools::current_for(AllocationKind kind) {
  Pool* chosen = Pool::find(device_.process, choices_[kind].current);
  return chosen != nullptr ? *chosen : default_for(kind);
}

void Pool::add(u64 bytes) {
  used += bytes;
  reserved = std::max(reserved, round_up(used, kGrowthBytes));
  used_peak = std::max(used_peak, used);
  reserved_peak = std::max(reserved_peak, reserved);
}

void Pool::trim(u64 kept_bytes) {
  if (kept_bytes < reserved) reserved = round_up(std::max(used, kept_bytes), kGrowthBytes);
}

}  // namespace warplab::runtime
