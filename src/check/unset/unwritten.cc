#include "check/unset/origins.h"

#include <bit>

namespace warplab::check {
namespace {

// The holes of one length.
struct Holes {
  u64 first = 0;
  u64 latest = 0;
  u64 count = 0;
  // The least distance from one to the next.
  u64 period = ~u64{0};
  // Each ends where something more strictly aligned than its own length could start.
  bool round_up = true;
};

bool is_padding(const Holes& holes, u64 length, u64 store_bytes) {
  constexpr u64 kLargestSmallStruct = 32;
  constexpr u64 kCacheLine = 128;
  if (holes.count < 2 || !holes.round_up || length >= kCacheLine) return false;
  // As for a counter with a line of its own.
  if (holes.period == kCacheLine / 2 || holes.period == kCacheLine) {
    if (holes.period - length <= 2 * sizeof(u64)) return true;
  }
  // One missing element at the end of each long row is more likely a bound that is off by one.
  return 2 * length < holes.period && (holes.period <= kLargestSmallStruct || length > store_bytes);
}

// Values that were computed from unset ones have been written, and are reported as such.
u64 end_of_hole(const Region& region, Span rest, const Origins& origins) {
  for (u64 at = rest.begin; at < rest.end;) {
    if (rest.end - at >= 8 && region.unset.get(at, 8) == repeated(kNeverWritten, 8)) {
      at += 8;
      continue;
    }
    const Marks mark = region.unset.get(at, 1);
    if (mark == kSet || origins.first_computed(mark) != kSet) return at;
    ++at;
  }
  return rest.end;
}

}  // namespace

std::optional<Unwritten> find_unwritten(const Region& region, const Rows& rows,
                                        const Origins& origins) {
  const auto [width, stride] = region.pitch;
  std::map<u64, Holes> by_length;
  for (u64 row = 0; row < rows.count(); ++row) {
    for (Span rest = rows[row]; (rest.begin = region.unset.find_unset(rest)) < rest.end;) {
      const u64 begin = rest.begin;
      u64 limit = rest.end;
      if (width < stride) limit = std::min(limit, begin / stride * stride + width);
      if (limit <= begin) {
        rest.begin = round_up(begin, stride);
        continue;
      }
      const u64 end = end_of_hole(region, {begin, limit}, origins);
      rest.begin = std::max(end, begin + 1);
      const u64 length = end - begin;
      if (length == 0 || (length < region.widest_store && length < rows.width)) continue;
      if (region.may_be_a_list && end == rows.hull().end && begin != rows.offset) continue;
      Holes& holes = by_length.try_emplace(length, begin).first->second;
      if (holes.count++ != 0) holes.period = std::min(holes.period, begin - holes.latest);
      holes.latest = begin;
      holes.round_up &= end % std::bit_ceil(length + 1) == 0;
    }
  }
  std::optional<Unwritten> found;
  for (const auto& [length, holes] : by_length) {
    if (is_padding(holes, length, region.widest_store)) continue;
    if (!found) found = {holes.first};
    *found = {std::min(found->first, holes.first), found->bytes + holes.count * length};
  }
  return found;
}

}  // namespace warplab::check
