#pragma once

#include "lower/program.h"

namespace warplab::profile {

// Which blocks of a grid run.
class Sample {
 public:
  // A few runs of neighbours, spread over the grid. Blocks that may wait for earlier ones get a
  // single run from the start.
  static Sample of(const lower::Program& program, u64 blocks, u64 wanted);

  bool includes(u64 block) const {
    if (size_ == blocks_) return true;
    const u64 run = block / spacing_;
    const u64 within = block % spacing_ - (runs_ == 1 ? 0 : (spacing_ - run_length_) / 2);
    return run < runs_ && within < run_length_;
  }
  u64 size() const { return size_; }
  bool is_partial() const { return size_ != blocks_; }
  double scale() const { return static_cast<double>(blocks_) / static_cast<double>(size_); }

 private:
  Sample(u64 blocks, u64 wanted, u64 runs)
      : blocks_(blocks),
        runs_(runs),
        run_length_(wanted / runs),
        spacing_(blocks / runs),
        size_(run_length_ * runs) {}

  u64 blocks_;
  u64 runs_;
  u64 run_length_;
  u64 spacing_;
  u64 size_;
};

// For Instrumentation::rewrites. A kernel then starts with a probe, and its block exits at once
// unless the observer sets the probe's result.
void add_sampling_gate(lower::Function& function);

}  // namespace warplab::profile
