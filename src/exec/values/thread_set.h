#pragma once

#include <array>
#include <utility>

#include "exec/values/simd.h"

namespace warplab::exec {

inline constexpr unsigned kMaxWarps = 32;
inline constexpr unsigned kWarpsPerGroup = 4;
inline constexpr unsigned kMaxThreads = kWarpSize * kMaxWarps;

// Some of a block's threads. Thread `t` is lane `t % 32` of warp `t / 32`.
class ThreadSet {
 public:
  static ThreadSet first_threads(unsigned count) {
    ThreadSet set;
    for (unsigned warp = 0; warp * kWarpSize < count; ++warp) {
      set.add(warp, static_cast<LaneMask>(low_bits(count - warp * kWarpSize)));
    }
    return set;
  }

  bool empty() const { return warps_ == 0; }
  // The warps with at least one thread in the set.
  SetBits warps() const { return SetBits(warps_); }
  u32 warp_mask() const { return warps_; }
  LaneMask lanes(unsigned warp) const { return lanes_[warp]; }

  // For these two, the set must not be empty.
  unsigned first() const {
    const unsigned warp = *warps();
    return warp * kWarpSize + *SetBits(lanes_[warp]);
  }

  unsigned last() const {
    const unsigned warp = std::bit_width(warps_) - 1;
    return warp * kWarpSize + std::bit_width(lanes_[warp]) - 1;
  }

  WARPLAB_INLINE unsigned count() const {
    unsigned total = 0;
    for (const unsigned warp : warps()) total += std::popcount(lanes_[warp]);
    return total;
  }

  bool includes(const ThreadSet& other) const {
    for (const unsigned warp : other.warps()) {
      if ((other.lanes_[warp] & ~lanes_[warp]) != 0) return false;
    }
    return true;
  }

  void add(unsigned warp, LaneMask lanes) {
    lanes_[warp] |= lanes;
    warps_ |= static_cast<u32>(lanes != 0) << warp;
  }
  // The masks from `count` on must be empty.
  WARPLAB_INLINE void assign(const std::array<LaneMask, kMaxWarps>& masks, unsigned count) {
    lanes_ = masks;
    u32 present = 0;
    warps_ = static_cast<u32>(low_bits(count));
    for_each_in_span([&](unsigned warp) WARPLAB_INLINE_LAMBDA {
      present |= masks[warp] != 0 ? kLaneBit[warp] : 0;
    });
    warps_ = present;
  }
  bool contains(unsigned thread) const {
    return (lanes(thread / kWarpSize) >> thread % kWarpSize & 1) != 0;
  }
  void add_thread(unsigned thread) { add(thread / kWarpSize, 1U << thread % kWarpSize); }
  void remove(unsigned warp, LaneMask lanes) {
    lanes_[warp] &= ~lanes;
    warps_ &= ~(static_cast<u32>(lanes_[warp] == 0) << warp);
  }

  // Moves the lanes that `masks[warp]` names into `into`, which must be empty.
  // It reads the masks of all warps.
  template <class Masks>
  WARPLAB_INLINE void move_lanes(Masks masks, ThreadSet& into) {
    u32 staying = 0;
    u32 moved = 0;
    for_each_in_span([&](unsigned warp) WARPLAB_INLINE_LAMBDA {
      const LaneMask leaving = lanes_[warp] & masks[warp];
      const LaneMask rest = lanes_[warp] ^ leaving;
      into.lanes_[warp] = leaving;
      lanes_[warp] = rest;
      moved |= leaving != 0 ? kLaneBit[warp] : 0;
      staying |= rest != 0 ? kLaneBit[warp] : 0;
    });
    warps_ = staying;
    into.warps_ = moved;
  }
  WARPLAB_INLINE void take_all(ThreadSet& from) {
    from.for_each_in_span([&](unsigned warp) WARPLAB_INLINE_LAMBDA {
      lanes_[warp] |= from.lanes_[warp];
      from.lanes_[warp] = 0;
    });
    warps_ |= from.warps_;
    from.warps_ = 0;
  }

  // The union of `masks[warp]` over the set's lanes, and of its complement.
  template <class Masks>
  WARPLAB_INLINE std::pair<LaneMask, LaneMask> any_set_and_clear(Masks masks) const {
    LaneMask set = 0;
    LaneMask clear = 0;
    for_each_in_span([&](unsigned warp) WARPLAB_INLINE_LAMBDA {
      set |= lanes_[warp] & masks[warp];
      clear |= lanes_[warp] & ~masks[warp];
    });
    return {set, clear};
  }

  ThreadSet& operator|=(const ThreadSet& other) {
    for (const unsigned warp : other.warps()) lanes_[warp] |= other.lanes_[warp];
    warps_ |= other.warps_;
    return *this;
  }
  ThreadSet& operator-=(const ThreadSet& other) {
    u32 emptied = 0;
    for (const unsigned warp : SetBits(warps_ & other.warps_)) {
      lanes_[warp] &= ~other.lanes_[warp];
      emptied |= static_cast<u32>(lanes_[warp] == 0) << warp;
    }
    warps_ &= ~emptied;
    return *this;
  }
  ThreadSet operator&(const ThreadSet& other) const {
    ThreadSet both;
    for (const unsigned warp : SetBits(warps_ & other.warps_)) {
      both.add(warp, lanes_[warp] & other.lanes_[warp]);
    }
    return both;
  }
  WARPLAB_INLINE bool operator==(const ThreadSet& other) const {
    LaneMask differing = warps_ ^ other.warps_;
    for_each_in_span([&](unsigned warp)
                         WARPLAB_INLINE_LAMBDA { differing |= lanes_[warp] ^ other.lanes_[warp]; });
    return differing == 0;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const unsigned warp : warps()) {
      for (const unsigned lane : SetBits(lanes_[warp])) visit(warp * kWarpSize + lane);
    }
  }

  ThreadSet in_warp(unsigned warp) const {
    ThreadSet part;
    part.add(warp, lanes_[warp]);
    return part;
  }
  template <class IsWanted>
  ThreadSet where(IsWanted is_wanted) const {
    ThreadSet wanted;
    for_each([&](unsigned thread) {
      if (is_wanted(thread)) wanted.add_thread(thread);
    });
    return wanted;
  }

  // Visits threads in order until `visit` returns false.
  template <class Visit>
  bool all_of(Visit visit) const {
    for (const unsigned warp : warps()) {
      for (const unsigned lane : SetBits(lanes_[warp])) {
        if (!visit(warp * kWarpSize + lane)) return false;
      }
    }
    return true;
  }

 private:
  // Visits every warp up to the last in the set, and some beyond, a vector of them at a time.
  template <class Visit>
  WARPLAB_INLINE void for_each_in_span(Visit visit) const {
    constexpr unsigned kTogether = 8;
    if (warps_ >> kTogether == 0) {
      WARPLAB_VECTORIZE_BY_8
      for (unsigned warp = 0; warp < kTogether; ++warp) visit(warp);
    } else {
      WARPLAB_VECTORIZE_BY_8
      for (unsigned warp = 0; warp < kMaxWarps; ++warp) visit(warp);
    }
  }

  u32 warps_ = 0;
  std::array<LaneMask, kMaxWarps> lanes_{};
};

}  // namespace warplab::exec
