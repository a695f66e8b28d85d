#include "check/order/block_order.h"

#include <algorithm>

namespace warplab::check {
namespace {

using exec::kWarpSize;
using exec::LaneMask;

// Gives each of the lanes all that any of them knows.
template <class Knowledge>
void share(std::vector<Knowledge>& by_thread, unsigned warp, LaneMask lanes) {
  Knowledge all;
  for (const unsigned lane : SetBits(lanes)) all.extend(by_thread[warp * kWarpSize + lane]);
  for (const unsigned lane : SetBits(lanes)) by_thread[warp * kWarpSize + lane] = all;
}

}  // namespace

void BlockOrder::restart(u64 serial, unsigned threads) {
  serial_ = serial;
  threads_ = round_up(threads, kWarpSize);
  lanes_.clear();
  fences_.clear();
  links_.clear();
  latest_fence_ = fence_before_barrier_ = {};
  block_links_.clear();
}

void BlockOrder::pass_barrier(Tick now) {
  barrier_ = now;
  fence_before_barrier_ = latest_fence_;
  for (const Links& links : links_) block_links_.extend(links);
  links_.clear();
}

void BlockOrder::join_lanes(unsigned warp, LaneMask lanes, LaneMask live, Tick now) {
  if (!fences_.empty()) share(fences_, warp, lanes);
  if (!links_.empty()) share(links_, warp, lanes);
  if ((live & ~lanes) == 0) {
    warps_[warp] = now;
    return;
  }
  lanes_.resize(threads_);
  LaneTicks* const rows = &lanes_[std::size_t{warp} * kWarpSize];
  LaneTicks joined{};
  for (const unsigned lane : SetBits(lanes)) {
    for (unsigned other = 0; other < kWarpSize; ++other) {
      joined[other] = std::max(joined[other], rows[lane][other]);
    }
  }
  for (const unsigned lane : SetBits(lanes | ~live)) joined[lane] = now;
  for (const unsigned lane : SetBits(lanes)) rows[lane] = joined;
}

void BlockOrder::exchange(unsigned warp, LaneMask lanes, Tick now) {
  exchanges_[warp] = now;
  if (!links_.empty()) share(links_, warp, lanes);
}

void BlockOrder::fence(const exec::ThreadSet& threads, Reach reach) {
  fences_.resize(threads_);
  threads.for_each([&](unsigned thread) {
    fences_[thread].extend(reach);
    if (!links_.empty()) links_[thread].fence(reach);
  });
  block_links_.fence(reach);
  latest_fence_.extend(reach);
}

void BlockOrder::release_together(Signals& signals, Signals::Key key,
                                  const exec::ThreadSet& threads, const exec::ThreadSet& live,
                                  Tick now) {
  for (const unsigned warp : threads.warps()) {
    join_lanes(warp, threads.lanes(warp), live.lanes(warp), now);
    release(signals, key, warp * kWarpSize + *SetBits(threads.lanes(warp)), {now, now});
  }
}

void BlockOrder::release(Signals& signals, Signals::Key key, unsigned thread, Reach reach) {
  reach.extend(fence_before_barrier_);
  if (!fences_.empty()) reach.extend(fences_[thread]);
  Signals::Signal* signal = reach.block == 0 ? nullptr : signals.open(key);
  if (signal == nullptr) return;

  const unsigned warp = thread / kWarpSize;
  const auto include = [&](unsigned who, Tick known) {
    if (known > barrier_) signals.release(*signal, serial_, who, reach.before(known));
  };
  signals.release(*signal, serial_, Signals::kWholeBlock, reach.before(barrier_));
  include(Signals::whole_warp(warp), warps_[warp]);
  include(thread, reach.block);
  for (unsigned lane = 0; lane < kWarpSize && !lanes_.empty(); ++lane) {
    include(warp * kWarpSize + lane, lanes_[thread][lane]);
  }
  signal->links.extend(block_links_);
  if (!links_.empty()) signal->links.extend(links_[thread]);
}

void BlockOrder::acquire(unsigned thread, Link link) {
  links_.resize(threads_);
  links_[thread].add(link);
}

bool BlockOrder::orders(const Moment& earlier, unsigned thread, Signals& signals, Need need) const {
  if (earlier.block == serial_) {
    if (earlier.thread == thread || earlier.tick < barrier_) return true;
    const unsigned warp = thread / kWarpSize;
    if (earlier.thread / kWarpSize == warp) {
      if (earlier.tick < warps_[warp]) return true;
      if (!lanes_.empty() && earlier.tick < lanes_[thread][earlier.thread % kWarpSize]) return true;
    }
  }
  return (!links_.empty() && signals.orders(earlier, serial_, links_[thread].all(), need)) ||
         signals.orders(earlier, serial_, block_links_.all(), need);
}

}  // namespace warplab::check
