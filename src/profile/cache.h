#pragma once

#include <algorithm>
#include <vector>

#include "support/bits.h"

namespace warplab::profile {

// A cache of 128-byte lines that keeps one until enough others have been brought in since its last
// use. Blocks run one after another here but side by side on a GPU, so between two uses by one
// block its neighbours are taken to have brought in as much as it did.
class Cache {
 public:
  struct Line {
    u64 used_at : 56 = 0;
    u64 dirty_sectors : 8 = 0;
    u32 tag = 0;
    u32 valid_words = 0;
  };

  // One block's view of the cache.
  struct Visitor {
    u64 arrived_at = 0;
    // With itself.
    u64 neighbours = 1;
  };

  explicit Cache(u64 most_lines)
      : set_bits_(std::bit_width(divide_up(most_lines, kWays) - 1)), sets_(u64{1} << set_bits_) {}

  void empty(u64 capacity_lines) {
    capacity_ = capacity_lines;
    now_ += sets_.size() * kWays + 1;
    emptied_at_ = now_;
  }
  u64 now() const { return now_; }
  u64 lines_brought_in() const { return now_ - emptied_at_; }

  // The host's own caches are too small for these, so it pays to ask for several lines ahead.
  void prefetch(u64 line) const { __builtin_prefetch(&sets_[place_of(line).set], 1); }

  // A line that was not there comes back with nothing valid in it.
  [[gnu::always_inline]] Line& find(u64 line, const Visitor& visitor) {
    const auto [index, tag] = place_of(line);
    Line* const ways = sets_[index].lines;
    // Which way holds it cannot be predicted, so these loops do not branch.
    u32 matches = 0;
    for (u32 way = 0; way < kWays; ++way) matches |= u32{ways[way].tag == tag} << way;
    if (matches != 0) {
      Line& held = ways[std::countr_zero(matches)];
      const u64 crowding = held.used_at > visitor.arrived_at ? visitor.neighbours : 1;
      if ((now_ - held.used_at) * crowding > capacity_)
        return held = {.used_at = ++now_, .tag = tag};
      held.used_at = now_;
      return held;
    }
    u64 oldest = ~u64{0};
    for (u32 way = 0; way < kWays; ++way)
      oldest = std::min(oldest, u64{ways[way].used_at} * kWays + way);
    return ways[oldest % kWays] = {.used_at = ++now_, .tag = tag};
  }

 private:
  static constexpr u32 kWays = 4;
  struct alignas(64) Set {
    Line lines[kWays];
  };

  struct Place {
    u64 set;
    u32 tag;
  };

  Place place_of(u64 line) const {
    const u64 mixed = (line >> set_bits_) * 0x9e37'79b9'7f4a'7c15;
    return {(line + (mixed >> 44)) & low_bits(set_bits_), static_cast<u32>(mixed >> 32)};
  }

  unsigned set_bits_;
  std::vector<Set> sets_;
  u64 capacity_ = 0;
  // Counts lines brought in.
  u64 now_ = 0;
  u64 emptied_at_ = 0;
};

}  // namespace warplab::profile
