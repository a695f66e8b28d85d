#pragma once

#include <utility>

#include "exec/observer.h"

namespace warplab::profile {

// How addresses move from one access to the next.
class Trail {
 public:
  struct Move {
    u64 step = 0;
    // It moved as far the time before, so it will probably do so again.
    bool is_steady = false;
    // The same threads were here last, so this is a loop. Otherwise it is a new block.
    bool loops = false;

    bool stands_still() const { return loops && is_steady && step == 0; }
  };

  Move follow(const exec::Access& access, u64 block) {
    const exec::Addresses& addresses = access.addresses;
    const bool is_regular = addresses.pattern != nullptr || addresses.is_uniform();
    const bool same_pattern = std::exchange(pattern_, addresses.pattern) == addresses.pattern;
    const u64 step = addresses.base - std::exchange(base_, addresses.base);
    const u64 thread = block * exec::kMaxThreads + access.threads.first();
    return {.step = step,
            .is_steady = std::exchange(step_, step) == step && is_regular && same_pattern,
            .loops = std::exchange(thread_, thread) == thread};
  }

 private:
  const exec::Pattern* pattern_ = nullptr;
  u64 base_ = 0;
  u64 step_ = 0;
  u64 thread_ = ~u64{0};
};

}  // namespace warplab::profile
