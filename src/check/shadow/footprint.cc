#include "check/shadow/footprint.h"

#include <algorithm>
#include <string_view>

namespace warplab::check {
namespace {

std::vector<u64> sorted_from_lowest(std::span<const i64> offsets) {
  const auto lowest = static_cast<u64>(std::ranges::min(offsets));
  std::vector<u64> sorted;
  for (const i64 offset : offsets) sorted.push_back(static_cast<u64>(offset) - lowest);
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace

Shape::Shape(std::span<const i64> offsets)
    : offsets_(offsets.begin(), offsets.end()),
      threads_(exec::ThreadSet::first_threads(offsets.size())) {
  const std::vector<u64> sorted = sorted_from_lowest(offsets);
  for (std::size_t index = 1; index < sorted.size(); ++index) {
    spacing_ = std::min(spacing_, sorted[index] - sorted[index - 1]);
  }
}

std::span<const Span> Shape::runs(u32 size) const {
  std::vector<Span>& runs = runs_by_size_[size];
  if (!runs.empty()) return runs;
  for (const u64 offset : sorted_from_lowest(offsets_)) {
    if (runs.empty() || runs.back().end < offset) runs.push_back({offset});
    runs.back().end = offset + size;
  }
  return runs;
}

const Shape* Shapes::intern(std::span<const i64> offsets) {
  constexpr std::size_t kMostOffsets = std::size_t{1} << 21;
  const std::size_t hash = std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(offsets.data()), offsets.size_bytes()});
  for (auto [known, end] = shapes_.equal_range(hash); known != end; ++known) {
    if (std::ranges::equal(known->second->offsets(), offsets)) return known->second.get();
  }
  if (offsets_kept_ >= kMostOffsets) return nullptr;
  offsets_kept_ += offsets.size();
  return shapes_.emplace(hash, std::make_unique<Shape>(offsets))->second.get();
}

}  // namespace warplab::check
