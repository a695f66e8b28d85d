#pragma once

#include <driver_types.h>

#include <array>
#include <memory>

#include "runtime/handle.h"
#include "runtime/memory/device_memory.h"

namespace warplab::runtime {

// The accounts of a memory pool. The memory itself comes straight from DeviceMemory.
class Pool : public Handled<Pool, cudaMemPool_t> {
 public:
  Pool(AllocationKind memory_kind, u64 most_bytes) : kind(memory_kind), limit(most_bytes) {}

  static Pool& default_for(AllocationKind kind);
  static Pool& current_for(AllocationKind kind);
  void make_current();
  static void reset_all();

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
};

}  // namespace warplab::runtime
