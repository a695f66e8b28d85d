#pragma once

#include <array>
#include <vector>

#include "check/order/signals.h"
#include "exec/values/thread_set.h"

namespace warplab::check {

// What each thread of one block comes after. An access is known by its thread and its tick, and
// each tick kept here covers the accesses made before it.
class BlockOrder {
 public:
  void restart(u64 serial, unsigned threads);
  u64 serial() const { return serial_; }
  Tick last_barrier() const { return barrier_; }
  bool has_fenced() const { return !fences_.empty(); }

  void pass_barrier(Tick now);
  void join_lanes(unsigned warp, exec::LaneMask lanes, exec::LaneMask live, Tick now);
  // A shuffle or vote orders no memory, but passes on what its lanes have read.
  void exchange(unsigned warp, exec::LaneMask lanes, Tick now);
  Tick last_exchange(unsigned warp) const { return exchanges_[warp]; }
  void fence(const exec::ThreadSet& threads, Reach reach);

  // Puts into the signal what the thread has fenced, or all that it comes after up to `reach`.
  void release(Signals& signals, Signals::Key key, unsigned thread, Reach reach = {});
  // The same for threads that arrive together at a barrier, with `live` those of the block.
  void release_together(Signals& signals, Signals::Key key, const exec::ThreadSet& threads,
                        const exec::ThreadSet& live, Tick now);
  void acquire(unsigned thread, Link link);
  void acquire_in_all_threads(Link link) { block_links_.add(link); }

  bool orders(const Moment& earlier, unsigned thread, Signals& signals, Need need) const;
  bool has_links(unsigned thread) const {
    return !block_links_.all().empty() || (!links_.empty() && !links_[thread].all().empty());
  }

 private:
  using LaneTicks = std::array<Tick, exec::kWarpSize>;

  u64 serial_ = 0;
  unsigned threads_ = 0;
  Tick barrier_ = 0;
  std::array<Tick, exec::kMaxWarps> warps_{};
  std::array<Tick, exec::kMaxWarps> exchanges_{};
  // The vectors are by thread, and stay empty in the many kernels that have no use for them.
  // This one is for lanes that synchronise without the rest of their warp.
  std::vector<LaneTicks> lanes_;
  std::vector<Reach> fences_;
  std::vector<Links> links_;
  // A barrier lets any thread release what another has fenced.
  Reach latest_fence_;
  Reach fence_before_barrier_;
  Links block_links_;
};

}  // namespace warplab::check
