#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "exec/values/thread_set.h"

namespace warplab::exec {

struct Range {
  i64 lowest = 0;
  i64 highest = 0;
};

// Lanes that a memory access moves with one vector instruction, if their addresses are regular.
inline constexpr unsigned kRunLength = 8;

// How a value differs between the threads of a block, relative to thread 0. Index arithmetic gives
// the same few patterns in every block, so each is analysed once and then shared.
struct Pattern {
  // One for each thread, padded to whole warps.
  std::vector<i64> offsets;
  std::vector<u32> narrow_offsets;
  Range range;
  std::array<Range, kMaxWarps> warp_ranges;
  // A bit for each warp whose offsets never fall.
  u32 rising_warps = ~u32{0};
  // The union of the offsets' bits; its low zeros give their alignment.
  u64 used_bits = 0;
  // The lanes with an odd offset: where a predicate differs from thread 0's.
  std::array<LaneMask, kMaxWarps> odd_lanes{};
  // The step from lane to lane within every full run, if there is just one.
  std::optional<i64> run_stride;
  // With a stride and only whole warps: the offset of each run's first lane. Otherwise empty.
  std::vector<i64> run_offsets;

  Range range_over(const ThreadSet& threads) const;
  // Wider, but quicker: it takes in the warps' other lanes.
  WARPLAB_INLINE Range range_of_warps(const ThreadSet& threads) const {
    Range found = warp_ranges[*threads.warps()];
    for (const unsigned warp : SetBits(threads.warp_mask() & (threads.warp_mask() - 1))) {
      found = {std::min(found.lowest, warp_ranges[warp].lowest),
               std::max(found.highest, warp_ranges[warp].highest)};
    }
    return found;
  }
};

// A register's value in all the threads of a group:
//   uniform  every thread holds `base`;
//   affine   thread t holds `base + pattern->offsets[t]`, wrapped to the register's width;
//   varying  each thread's value is in the register file.
struct Value {
  u64 base = 0;
  const Pattern* pattern = nullptr;

  static Value varying() { return {0, &kVarying}; }
  bool is_uniform() const { return pattern == nullptr; }
  bool is_varying() const { return pattern == &kVarying; }
  bool operator==(const Value&) const = default;

 private:
  static const Pattern kVarying;
};

// One worker's patterns for one shape of block. Equal patterns are one object.
class PatternPool {
 public:
  explicit PatternPool(unsigned threads) : threads_(threads) {}

  // The uniform or affine form of one value for each thread, `bits` wide.
  Value intern(std::span<const u64> values, unsigned bits);
  // Once it is, new values should stay varying.
  bool is_full() const { return patterns_.size() * threads_ >= kMaxOffsets; }

 private:
  static constexpr std::size_t kMaxOffsets = std::size_t{1} << 20;

  unsigned threads_;
  std::unordered_multimap<std::size_t, std::unique_ptr<Pattern>> patterns_;
};

}  // namespace warplab::exec
