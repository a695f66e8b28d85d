#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "profile/ptxas/machine_code.h"

namespace warplab::profile {

// The cycles that each warp of a block would have taken so far if none ever waited for its turn.
class WarpClocks {
 public:
  void restart(u16 greatest_depth) {
    cycles_.fill(0);
    instructions_.fill(0);
    loads_.assign(greatest_depth + 2, {});
    running_ = nullptr;
    warps_ = 0;
    pending_ = pending_instructions_ = 0;
  }

  void enter(const MachineBlock& block, u32 warps) {
    const bool goes_round = &block == running_ && warps == warps_;
    round_ = goes_round ? round_ + 1 : 0;
    finish_basic_block(!goes_round || block.rounds_together == 1 ||
                       round_ % block.rounds_together == 0);
    if (warps != warps_) {
      hand_out();
      warps_ = warps;
    }
    running_ = &block;
    readings_ = 0;
  }

  void delay(u64 cycles) { pending_ += cycles; }

  // If the warps have to wait for this load, the cycles are added to `stalls`.
  void start_load(u16 depth, u32 latency, u32 requests_past_l1, u64& stalls) {
    Load& slowest = loads_[std::min<std::size_t>(depth, loads_.size() - 1)];
    slowest.requests += requests_past_l1;
    if (latency <= slowest.cycles) return;
    slowest.cycles = latency;
    slowest.stalls = &stalls;
  }

  // Call after latest().
  u64 most_instructions() const { return std::ranges::max(instructions_); }

  // They all go on when the last has arrived. Returns the sum of their waits.
  u64 synchronise(u32 warps) {
    const u64 last = latest(warps) + u64{gpu::kBarrierCyclesPerWarp} * std::popcount(warps);
    u64 waits = 0;
    for (const unsigned warp : SetBits(warps)) waits += last - std::exchange(cycles_[warp], last);
    return waits;
  }

  // When the running basic block began, with the delays that it has met since.
  u64 so_far() const {
    u64 now = 0;
    for (const unsigned warp : SetBits(warps_)) now = std::max(now, cycles_[warp]);
    return now + pending_;
  }

  // When it will end, if no more loads start.
  u64 projected() const { return running_ == nullptr ? so_far() : time_at(running_->end); }

  // Ends the running basic block.
  u64 latest(u32 warps) {
    finish_basic_block();
    hand_out();
    u64 last = 0;
    for (const unsigned warp : SetBits(warps)) last = std::max(last, cycles_[warp]);
    return last;
  }

  // The time at the running basic block's next reading of the clock.
  u64 read() {
    if (running_ == nullptr || running_->clock_readings.empty()) return so_far();
    const auto& readings = running_->clock_readings;
    return time_at(readings[std::min(readings_++, readings.size() - 1)]);
  }

 private:
  struct Load {
    u32 cycles = 0;
    u32 requests = 0;
    u64* stalls = nullptr;
  };

  u64 time_at(Progress at) const {
    u64 now = so_far() + at.cycles;
    for (u16 depth = 0; depth < at.depth; ++depth) now += loads_[depth].cycles;
    return now;
  }

  void finish_basic_block(bool waits = true) {
    if (running_ == nullptr) return;
    const Progress end = running_->end;
    pending_ += end.cycles;
    pending_instructions_ += running_->instructions;
    if (!waits) return;
    // A reading of the clock has seen the whole wait.
    u32 overlap = end.depth == 0 ? end.cycles : running_->overlapping_cycles;
    if (!running_->clock_readings.empty()) overlap = 0;
    loads_[0].cycles -= std::min(loads_[0].cycles, overlap);
    running_ = nullptr;
    if (end.depth == 0) return;
    for (Load& load : std::span(loads_).first(end.depth)) {
      const u64 wait = gpu::slowest_of(load.requests, load.cycles);
      pending_ += wait;
      if (wait != 0) *load.stalls += wait * std::popcount(warps_);
      load = {};
    }
    std::swap(loads_[0], loads_[end.depth]);
  }

  void hand_out() {
    for (const unsigned warp : SetBits(warps_)) {
      cycles_[warp] += pending_;
      instructions_[warp] += pending_instructions_;
    }
    pending_ = pending_instructions_ = 0;
  }

  std::array<u64, 32> cycles_{};
  std::array<u64, 32> instructions_{};
  // The slowest load under way at each depth.
  std::vector<Load> loads_;
  const MachineBlock* running_ = nullptr;
  std::size_t readings_ = 0;
  // The running warps, and the cycles that are yet to be added to each.
  u32 warps_ = 0;
  u64 pending_ = 0;
  u64 pending_instructions_ = 0;
  // How often they have gone round the running basic block.
  u32 round_ = 0;
};

}  // namespace warplab::profile
