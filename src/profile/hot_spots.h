#pragma once

#include <algorithm>
#include <vector>

#include "support/bits.h"

namespace warplab::profile {

// Updates to one place in L2 must queue. This finds the longest such queue among
// the blocks that run together, and adds those up over the launch.
class HotSpots {
 public:
  void start_launch() {
    start_wave();
    earlier_waves_ = 0;
  }
  void start_wave() {
    earlier_waves_ += longest_;
    longest_ = 0;
    ++wave_;
  }

  void add(u64 place, double sectors) {
    Queue& queue = queues_[place % kQueues];
    if (queue.wave != wave_) queue = {.wave = wave_};
    queue.sectors += sectors;
    longest_ = std::max(longest_, queue.sectors);
  }

  double queued_sectors() const { return earlier_waves_ + longest_; }

 private:
  // A prime, so that no stride in a program falls on few of them.
  static constexpr u64 kQueues = 4093;

  struct Queue {
    u64 wave = 0;
    double sectors = 0;
  };

  std::vector<Queue> queues_{kQueues};
  u64 wave_ = 0;
  double longest_ = 0;
  double earlier_waves_ = 0;
};

}  // namespace warplab::profile
