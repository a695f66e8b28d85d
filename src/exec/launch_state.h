#pragma once

#include <algorithm>
#include <atomic>

#include "exec/launch.h"
#include "support/spin_lock.h"

namespace warplab::exec {

// What the workers of one launch share: which clusters are left, and whether any can still move.
class Launch::State {
 public:
  struct Claim {
    u64 next = 0;
    u64 end = 0;
  };

  State(std::shared_ptr<Kernel> launched, LaunchConfig launch_config,
        const memory::AddressSpace& device_memory, Environment& host);

  void join();
  void leave();

  // Some consecutive clusters to run: none if all have started, or the card is full.
  Claim claim();
  // How many clusters the card holds at once.
  u64 capacity() const { return std::max<u64>(config.resident_blocks / cluster_shape.volume(), 1); }
  void finish(u64 clusters);
  u64 finished_blocks() const { return finished_ * cluster_shape.volume(); }

  // Keeps the fault of the lowest cluster. Clusters after it do not start.
  void report(Fault fault, u64 cluster);
  bool has_fault() const { return faulty_cluster_ != kNone; }
  bool may_start(u64 cluster) const { return cluster < faulty_cluster_; }
  const std::optional<Fault>& fault() const { return fault_; }

  // Hang detection. The epoch advances whenever a worker has changed something. A worker that saw
  // all its clusters repeat themselves within one epoch says so, once; when all have, it is a hang.
  u64 epoch() const { return epoch_; }
  void advance_epoch();
  void declare_stuck(u64 in_epoch);
  bool all_are_stuck() const;

  const std::shared_ptr<Kernel> kernel;
  const LaunchConfig config;
  const memory::AddressSpace& memory;
  Environment& environment;
  const Dim3 cluster_shape;
  // The grid, counted in clusters.
  const Dim3 cluster_grid;

 private:
  static constexpr u64 kNone = ~u64{0};

  mutable SpinLock lock_;
  u64 claimed_ = config.first_cluster;
  std::atomic<u64> finished_ = config.first_cluster;
  std::atomic<u64> faulty_cluster_ = kNone;
  std::optional<Fault> fault_;
  std::atomic<u64> epoch_ = 0;
  unsigned workers_ = 0;
  unsigned stuck_workers_ = 0;
};

}  // namespace warplab::exec
