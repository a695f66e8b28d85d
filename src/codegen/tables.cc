#include "codegen/value.h"

#include <algorithm>

namespace warplab::codegen {
namespace {

i64 minus(i64 a, i64 b) { return static_cast<i64>(static_cast<u64>(a) - static_cast<u64>(b)); }

void analyse_strips(Table& table, std::size_t width) {
  const std::vector<i64>& offsets = table.offsets;
  for (std::size_t first = 0; first < offsets.size(); first += width)
    table.starts.push_back(offsets[first]);
  const i64 step = table.starts.size() > 1 ? table.starts[1] : 0;
  const auto breaks_step = [&](i64 a, i64 b) { return minus(b, a) != step; };
  if (std::ranges::adjacent_find(table.starts, breaks_step) == table.starts.end())
    table.step = step;
  for (std::size_t thread = width; thread < offsets.size(); ++thread) {
    if (minus(offsets[thread], table.starts[thread / width]) != offsets[thread % width]) return;
  }
  table.lanes = offsets;
  table.lanes.resize(width);
}

}  // namespace

const Table* Tables::intern(std::vector<i64> offsets) {
  if (std::ranges::all_of(offsets, [](i64 offset) { return offset == 0; })) return nullptr;
  const auto [entry, is_new] = tables_.try_emplace(offsets);
  Table& table = entry->second;
  if (!is_new) return &table;
  table.offsets = offsets;
  table.ascends = std::ranges::is_sorted(offsets);
  std::ranges::sort(offsets);
  table.lowest = offsets.front();
  table.highest = offsets.back();
  table.is_small = table.range() < u64{1} << 30;
  table.spacing = table.range();
  for (std::size_t at = 0; at < offsets.size(); ++at) {
    table.used_bits |= offsets[at];
    if (at != 0) table.spacing = std::min<u64>(table.spacing, minus(offsets[at], offsets[at - 1]));
  }
  analyse_strips(table, strip_lanes_);
  return &table;
}

}  // namespace warplab::codegen
