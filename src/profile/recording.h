#pragma once

#include <deque>

#include "profile/known_footprints.h"
#include "profile/memory_system.h"
#include "profile/trail.h"

namespace warplab::profile {

// What two threads write must lie this far apart, or they would take it from each other.
inline constexpr std::size_t kHostLineBytes = 128;

// One instruction's accesses to one state space.
struct AccessSite {
  const lower::Instruction* instruction = nullptr;
  ptx::Space space = ptx::Space::Global;
  exec::AccessKind kind = exec::AccessKind::Read;
  // The user's line that led here.
  const lower::Location* location = nullptr;
  AccessCounts counts;
  // Summed over warps: the cycles of its own wavefronts and retries.
  u64 replay_cycles = 0;
  u32 worst_excess = 0;
  std::optional<report::AccessSample> worst;
  Trail trail;
  // Those that a loop wrote again, round after round.
  u64 rewritten_sectors = 0;
  // Some address in global memory that it went to, and whether it ever went to another.
  u64 first_address = 0;
  bool has_one_address = true;

  // The rest is the CardModel's, which may have a thread of its own.
  alignas(kHostLineBytes) Traffic traffic;
  // Summed over warps.
  u64 stall_cycles = 0;
  // Summed over blocks: waiting for another block to write.
  u64 polling_cycles = 0;
};

struct BasicBlockCounts {
  u64 warps = 0;
  u64 threads = 0;
  u64 divergent_branches = 0;
  // If it ends in a barrier: the waits of all warps there.
  u64 barrier_cycles = 0;
  // For code in a header: the user's line that first led here.
  const lower::Location* caller = nullptr;
};

// A sample of the warps at a division or a root.
struct ZeroSample {
  u64 visits = 0;
  u64 warps = 0;
  u64 with_zero = 0;
};

struct BlockTimes {
  u64 longest_warp_instructions = 0;
  // From WarpClocks, with each block starting as soon as the card has room.
  u64 total_block_cycles = 0;
  u64 longest_block_cycles = 0;
  u64 last_block_end = 0;
};

// All that a launch did, before it is turned into a profile.
struct Recording : BlockTimes {
  // By id.
  std::vector<BasicBlockCounts> basic_blocks;
  std::deque<AccessSite> sites;
  // By the id of the division or root.
  std::vector<ZeroSample> zeros;
};

// What is costly to set up, and so is kept from launch to launch.
struct Instruments {
  explicit Instruments(const gpu::Gpu& card) : memory(card) {}

  KnownFootprints footprints;
  alignas(kHostLineBytes) MemorySystem memory;
};

struct Placement {
  u32 multiprocessors = 1;
  u64 blocks = 1;
  u32 blocks_per_multiprocessor = 1;

  u64 concurrent_blocks() const {
    return std::min(blocks, u64{multiprocessors} * blocks_per_multiprocessor);
  }
  u64 waves() const { return divide_up(blocks, concurrent_blocks()); }
};

}  // namespace warplab::profile
