#pragma once

#include <driver_types.h>

#include <array>
#include <map>
#include <memory>
#include <set>

#include "runtime/handle.h"
#include "runtime/memory/device_memory.h"

namespace warplab::runtime {

// The accounts of a memory pool. The memory itself comes straight from DeviceMemory.
class Pool : public Handled<Pool, cudaMemPool_t> {
 public:
  Pool(Device& owner, AllocationKind memory_kind, u64 most_bytes)
      : Handled(owner), kind(memory_kind), limit(most_bytes) {}

  void add(u64 bytes);
  // Gives up what it has reserved and does not use, down to `kept_bytes`.
  void trim(u64 kept_bytes);

  const AllocationKind kind;
  // 0 for none.
  const u64 limit;
  // The three reuse policies, in the order of cudaMemPoolAttr.
  std::array<int, 3> policies{1, 1, 1};
  u64 release_threshold = 0;
  u64 used = 0;
  u64 used_peak = 0;
  u64 reserved = 0;
  u64 reserved_peak = 0;
  // The other devices that may use its memory.
  std::set<u32> guests;
};

// The pools that a device uses when the program names none.
class Pools {
 public:
  explicit Pools(Device& device) : device_(device) {}

  Pool& default_for(AllocationKind kind);
  Pool& current_for(AllocationKind kind);
  void make_current(const Pool& pool) { choices_[pool.kind].current = pool.handle(); }
  void reset() { choices_.clear(); }

 private:
  struct Choice {
    std::shared_ptr<Pool> standard;
    cudaMemPool_t current = nullptr;
  };

  Device& device_;
  std::map<AllocationKind, Choice> choices_;
};

}  // namespace warplab::runtime
