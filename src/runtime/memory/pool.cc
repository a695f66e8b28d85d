#include "runtime/memory/pool.h"

#include <algorithm>
#include <map>

namespace warplab::runtime {
namespace {

// An H100's pools grow in steps of this size.
constexpr u64 kGrowthBytes = u64{32} << 20;

struct Choice {
  std::shared_ptr<Pool> standard;
  cudaMemPool_t current = nullptr;
};

std::map<AllocationKind, Choice>& choices() {
  static std::map<AllocationKind, Choice> by_kind;
  return by_kind;
}

}  // namespace

Pool& Pool::default_for(AllocationKind kind) {
  auto& standard = choices()[kind].standard;
  if (!standard) standard = std::make_shared<Pool>(kind, 0);
  return *standard;
}

Pool& Pool::current_for(AllocationKind kind) {
  Pool* chosen = find(choices()[kind].current);
  return chosen != nullptr ? *chosen : default_for(kind);
}

void Pool::make_current() { choices()[kind].current = handle(); }

void Pool::reset_all() {
  destroy_all();
  choices().clear();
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
