#pragma once

#include "check/rehearsal/understudy.h"

namespace warplab::check {

// Checks a launch on several workers, in rounds, for as long as there is nothing to find. A round's
// accesses then go into the shadows in the order of their blocks, as one worker would have put
// them. At any doubt the whole round is undone, and the rest is left to the launch's own checker.
class Rehearsal {
 public:
  // Besides, it must have no clusters, and use global atomics only to accumulate.
  static bool suits(const LaunchState& launch, const lower::Program& program);

  Rehearsal(LaunchState& launch, const exec::Kernel& kernel, const exec::LaunchConfig& config,
            const memory::AddressSpace& memory, unsigned workers);
  ~Rehearsal();

  u64 blocks_in_round() const { return blocks_in_round_; }
  void work(unsigned worker, exec::Launch& run);
  // Returns how many of the launch's blocks are done.
  u64 settle();

 private:
  using Parts = std::vector<const Understudy::Notes*>;

  bool find_starts(u64 blocks);
  bool record_accesses();
  bool is_plainly_harmless(const Parts& parts, const Understudy::Summary& all) const;
  void record_harmless(const Parts& parts) const;
  // Gives `take(footprint, act)` those of one allocation in order, until it returns false.
  template <class Take>
  bool replay(const Parts& parts, Take take) const;
  void note_effects(const Understudy::Notes& notes) const;
  void plan_next_round();

  LaunchState& launch_;
  DeviceState& device_ = launch_.device;
  const exec::Kernel& kernel_;
  const exec::LaunchConfig& config_;
  std::vector<std::unique_ptr<DeviceState>> stages_;
  std::vector<std::unique_ptr<Understudy>> understudies_;
  u64 done_ = 0;
  u64 blocks_in_round_;
  // The first tick of each of the round's blocks, and then that of the next.
  std::vector<Tick> starts_;
};

}  // namespace warplab::check
