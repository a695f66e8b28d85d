#pragma once

#include <algorithm>

#include "check/order/timeline.h"
#include "check/sites.h"

namespace warplab::check {

inline constexpr u32 kWordBytes = 4;
inline constexpr unsigned kTickBits = 33;

// An access to some bytes of one word. The tick tells the launch and the block.
struct Stamp {
  u64 tick : kTickBits = 0;
  u64 site : Sites::kBits = 0;
  u64 thread : 10 = 0;
  // A bit for each byte; none in an empty stamp.
  u64 bytes : kWordBytes = 0;
  u64 writes : 1 = 0;
  // Neighbouring threads each took an element of this word, starting with `thread`.
  u64 side_by_side : 1 = 0;

  unsigned thread_at(unsigned byte, u32 element_bytes) const {
    if (side_by_side == 0) return thread;
    return thread + (byte - std::countr_zero(static_cast<u32>(bytes))) / element_bytes;
  }
  bool operator==(const Stamp&) const = default;
};

// Tells stamps that the running block's threads already come after from the rest.
struct Horizon {
  // All before it is ordered.
  Tick period = 0;
  // From here on stamps are the block's own, and those before `barrier` are ordered.
  Tick turn = 0;
  Tick barrier = 0;

  bool has_passed(Tick tick) const {
    const bool before_barrier = tick - turn < std::max(barrier, turn) - turn;
    return (unsigned{tick < period} | unsigned{before_barrier}) != 0;
  }
};

// What an instruction does, and when.
struct Act {
  Stamp stamp;
  Horizon horizon;
  // It is an atomic that reads and writes, which hides no earlier access.
  bool updates = false;

  bool stores() const { return stamp.writes != 0 && !updates; }
};

}  // namespace warplab::check
