#include "exec/launch.h"

#include <algorithm>

#include "exec/launch_state.h"
#include "support/language.h"

namespace warplab::exec {
namespace {

// Large claims keep workers off each other's cache lines; small ones at the end balance the load.
u64 claim_size(u64 remaining, u64 capacity, unsigned workers) {
  // A lone worker gains nothing from them, and should soon get back to blocks that wait.
  if (workers == 1) return std::clamp<u64>(remaining / 64, 1, 64);
  // Each must find room on the card, or it would leave.
  return std::max<u64>(std::min({remaining / 8, capacity, u64{512} * workers}) / workers, 1);
}

}  // namespace

Launch::State::State(std::shared_ptr<Kernel> launched, LaunchConfig launch_config,
                     const memory::AddressSpace& device_memory, Environment& host)
    : kernel(std::move(launched)),
      config(std::move(launch_config)),
      memory(device_memory),
      environment(host),
      cluster_shape(config.cluster.value_or(Dim3{})),
      cluster_grid{config.grid.x / cluster_shape.x, config.grid.y / cluster_shape.y,
                   config.grid.z / cluster_shape.z} {}

void Launch::State::join() {
  const SpinLock::Guard guard(lock_);
  ++workers_;
}

void Launch::State::leave() {
  const SpinLock::Guard guard(lock_);
  --workers_;
  ++epoch_;
  stuck_workers_ = 0;
}

Launch::State::Claim Launch::State::claim() {
  const SpinLock::Guard guard(lock_);
  const u64 end = std::min(cluster_grid.volume(), config.end_cluster);
  const u64 remaining = may_start(claimed_) ? end - claimed_ : 0;
  // Claimed clusters count as resident, so a cluster never waits for an earlier one without room.
  const u64 room = capacity() - (claimed_ - finished_);
  const u64 wanted = config.shuffle ? 1 : claim_size(remaining, capacity(), config.workers);
  const u64 first = claimed_;
  claimed_ += std::min({wanted, remaining, room});
  return {first, claimed_};
}

void Launch::State::finish(u64 clusters) { finished_ += clusters; }

void Launch::State::report(Fault fault, u64 cluster) {
  const SpinLock::Guard guard(lock_);
  if (cluster >= faulty_cluster_) return;
  faulty_cluster_ = cluster;
  fault_ = std::move(fault);
}

void Launch::State::advance_epoch() {
  const SpinLock::Guard guard(lock_);
  ++epoch_;
  stuck_workers_ = 0;
}

void Launch::State::declare_stuck(u64 in_epoch) {
  const SpinLock::Guard guard(lock_);
  if (in_epoch == epoch_) ++stuck_workers_;
}

bool Launch::State::all_are_stuck() const {
  const SpinLock::Guard guard(lock_);
  return stuck_workers_ == workers_;
}

Launch::Launch(std::shared_ptr<Kernel> kernel, LaunchConfig config,
               const memory::AddressSpace& memory, Environment& environment)
    : state_(std::make_unique<State>(std::move(kernel), std::move(config), memory, environment)) {}

Launch::~Launch() = default;

void Launch::work(Observer* observer) {
  Worker worker(*this, observer);
  while (worker.resume() == Stop::Waiting) state_->environment.idle();
}

void Launch::cancel() {
  state_->report({.kind = FaultKind::Cancelled, .what = tr("cancelled", "已取消")}, 0);
}

u64 Launch::finished_blocks() const { return state_->finished_blocks(); }

const std::optional<Fault>& Launch::fault() const { return state_->fault(); }

}  // namespace warplab::exec
