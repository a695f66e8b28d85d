#include "exec/values/pattern.h"

#include <algorithm>
#include <limits>
#include <string_view>

namespace warplab::exec {
namespace {

constexpr Range kEmptyRange{std::numeric_limits<i64>::max(), std::numeric_limits<i64>::min()};

void widen(Range& range, Range other) {
  range = {std::min(range.lowest, other.lowest), std::max(range.highest, other.highest)};
}

std::optional<i64> find_run_stride(std::span<const i64> offsets) {
  const auto step = [&](std::size_t thread) {
    return static_cast<u64>(offsets[thread]) - static_cast<u64>(offsets[thread - 1]);
  };
  const std::size_t in_full_runs = offsets.size() / kRunLength * kRunLength;
  if (in_full_runs == 0) return std::nullopt;
  for (std::size_t thread = 1; thread < in_full_runs; ++thread) {
    if (thread % kRunLength != 0 && step(thread) != step(1)) return std::nullopt;
  }
  return static_cast<i64>(step(1));
}

std::unique_ptr<Pattern> analyse(std::vector<i64> offsets, unsigned threads) {
  auto pattern = std::make_unique<Pattern>();
  pattern->warp_ranges.fill(kEmptyRange);
  for (unsigned thread = 0; thread < threads; ++thread) {
    const i64 offset = offsets[thread];
    widen(pattern->range, {offset, offset});
    widen(pattern->warp_ranges[thread / kWarpSize], {offset, offset});
    if (thread % kWarpSize != 0 && offset < offsets[thread - 1])
      pattern->rising_warps &= ~kLaneBit[thread / kWarpSize];
    pattern->used_bits |= static_cast<u64>(offset);
    pattern->odd_lanes[thread / kWarpSize] |= static_cast<u32>(offset & 1) << thread % kWarpSize;
  }
  pattern->run_stride = find_run_stride(std::span(offsets).first(threads));
  if (pattern->run_stride && threads % kWarpSize == 0) {
    for (unsigned first = 0; first < threads; first += kRunLength) {
      pattern->run_offsets.push_back(offsets[first]);
    }
  }
  pattern->narrow_offsets.assign(offsets.begin(), offsets.end());
  pattern->offsets = std::move(offsets);
  return pattern;
}

}  // namespace

const Pattern Value::kVarying{};

Range Pattern::range_over(const ThreadSet& threads) const {
  Range found = kEmptyRange;
  for (const unsigned warp : threads.warps()) {
    if (threads.lanes(warp) == kAllLanes) {
      widen(found, warp_ranges[warp]);
      continue;
    }
    if ((rising_warps >> warp & 1) != 0) {
      const i64* own = &offsets[std::size_t{warp} * kWarpSize];
      const LaneMask lanes = threads.lanes(warp);
      widen(found, {own[std::countr_zero(lanes)], own[std::bit_width(lanes) - 1]});
      continue;
    }
    for (const unsigned lane : SetBits(threads.lanes(warp))) {
      const i64 offset = offsets[warp * kWarpSize + lane];
      widen(found, {offset, offset});
    }
  }
  return found;
}

Value PatternPool::intern(std::span<const u64> values, unsigned bits) {
  const u64 base = values[0];
  std::vector<i64> offsets(round_up(threads_, kWarpSize));
  for (unsigned thread = 0; thread < threads_; ++thread) {
    offsets[thread] = sign_extend(values[thread] - base, bits);
  }
  if (std::ranges::all_of(offsets, [](i64 offset) { return offset == 0; })) return {base};

  const std::size_t hash = std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(offsets.data()), offsets.size() * sizeof(i64)});
  for (auto [known, end] = patterns_.equal_range(hash); known != end; ++known) {
    if (known->second->offsets == offsets) return {base, known->second.get()};
  }
  return {base, patterns_.emplace(hash, analyse(std::move(offsets), threads_))->second.get()};
}

}  // namespace warplab::exec
