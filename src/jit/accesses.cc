#include "jit/accesses.h"

#include <algorithm>

#include "exec/transfer.h"

namespace warplab::jit {
namespace {

using enum x86::Inst::Id;
using exec::kRunLength;

}  // namespace

// Where each run's first lane finds the group's address.
const std::vector<x86::Mem>& Accesses::places_of(std::size_t index) {
  const auto [known, is_new] = places_.try_emplace(index);
  std::vector<x86::Mem>& places = known->second;
  if (!is_new) return places;
  const AccessGroup& group = plan_.groups[index];
  const Pattern& pattern = *group.address.pattern;
  for (i32 run = 0; run < round_.runs; ++run) {
    if (const auto gap = gap_before(pattern, run)) {
      places.push_back(places.back().cloneAdjusted(*gap));
      continue;
    }
    const x86::Gp pointer = as_.newGpq();
    as_.mov(pointer, scalars_.origin(index));
    as_.add(pointer, run_offset(pattern, run));
    places.push_back(x86::ptr(pointer));
  }
  prefetch(index, places);
  return places;
}

// From the run before, if that is short and the same in every round.
std::optional<i64> Accesses::gap_before(const Pattern& pattern, i32 run) const {
  constexpr i64 kLongestGap = 1 << 24;
  if (run == 0) return std::nullopt;
  const std::vector<i64>& offsets = pattern.run_offsets;
  const i64 gap = offsets[run] - offsets[run - 1];
  for (std::size_t at = run; at < offsets.size(); at += round_.runs) {
    if (offsets[at] - offsets[at - 1] != gap) return std::nullopt;
  }
  return std::abs(gap) < kLongestGap ? std::optional(gap) : std::nullopt;
}

x86::Gp Accesses::run_offset(const Pattern& pattern, i32 run) {
  x86::Gp& offset = run_offsets_[{&pattern, run}];
  if (!offset.isValid()) {
    offset = scalars_.address_of(&pattern.run_offsets[run]);
    as_.mov(offset, x86::qword_ptr(offset, round_.first_run, 3));
  }
  return offset;
}

// An access tends to move by the same step from block to block, or round a loop.
void Accesses::prefetch(std::size_t index, const std::vector<x86::Mem>& places) {
  const AccessGroup& group = plan_.groups[index];
  if (!exec::is_worth_prefetching(group.window) || group.window.space != exec::Space::Global ||
      is_near_prefetched(group))
    return;
  const x86::Gp ahead = as_.newGpq();
  as_.mov(ahead, scalars_.movement(index));
  for (i32 run = 0; run < round_.runs; run += 2) {
    x86::Mem line = places[run].cloneAdjusted(group.highest);
    line.setIndex(ahead);
    as_.prefetcht0(line);
  }
  prefetched_.push_back(&group);
}

bool Accesses::is_near_prefetched(const AccessGroup& group) const {
  return std::ranges::any_of(prefetched_, [&](const AccessGroup* other) {
    return other->address.pattern == group.address.pattern &&
           exec::are_neighbours(*group.address.pattern, group.traced, other->traced);
  });
}

// One register, with each lane's element from `place_of(lane)`.
template <class PlaceOf>
x86::Ymm Accesses::read_each(bool wide, PlaceOf place_of) {
  const i32 bytes = wide ? 8 : 4;
  const std::array halves{as_.newXmm(), as_.newXmm()};
  for (i32 next = 0; const x86::Xmm& lanes : halves) {
    for (i32 lane = 0; lane < 16 / bytes; ++lane) {
      x86::Mem element = place_of(next++);
      element.setSize(bytes);
      if (lane == 0) {
        as_.emit(wide ? kIdVmovsd : kIdVmovss, lanes, element);
      } else {
        wide ? as_.vmovhpd(lanes, lanes, element) : as_.vinsertps(lanes, lanes, element, lane << 4);
      }
    }
  }
  return code_.join(halves[0], halves[1]);
}

x86::Ymm Accesses::read_strided(const x86::Mem& first, i64 stride, bool wide) {
  if (stride == (wide ? 8 : 4)) return round_.read(first);
  if (stride == 0) return code_.broadcast(first, wide);
  return read_each(wide, [&](i32 lane) { return first.cloneAdjusted(lane * stride); });
}

void Accesses::load(const Step& step) {
  const i64 stride = *step.sources[0].pattern->run_stride;
  i64 displacement = step.displacement;
  for (const Symbol& result : step.results) {
    const bool wide = result.width == Width::Wide;
    Lanes& lanes = round_.node(result.node);
    for (const x86::Mem& place : places_of(step.group)) {
      lanes.push_back(read_strided(place.cloneAdjusted(displacement), stride, wide));
      if (wide)
        lanes.push_back(read_strided(place.cloneAdjusted(displacement + stride * 4), stride, true));
    }
    displacement += wide ? 8 : 4;
  }
}

// An address is in range if neither its distance from the start nor from the end is negative.
// Idle lanes read the window's first element. AVX2's own gather is slower on many CPUs.
void Accesses::gather(const Step& step) {
  const bool wide = step.results[0].width == Width::Wide;
  const x86::Gp reach = scalars_.address_of(&piece_.reaches[step.group]);
  x86::Ymm start = code_.broadcast(x86::ptr(reach, offsetof(Reach, first_base)), true);
  if (step.displacement != 0)
    start = code_.apply(kIdVpsubq, start,
                        round_.lanes_of({.addend = static_cast<u64>(step.displacement)})[0]);
  const x86::Ymm last = code_.broadcast(x86::ptr(reach, offsetof(Reach, bases)), true);
  const x86::Ymm forbidden = round_.lanes_of({.addend = u64{1} << 63 | (wide ? 7 : 3)})[0];
  const x86::Mem distances = code_.new_words(kRunLength);
  for (i32 part = 0; const x86::Ymm& addresses : round_.wide_lanes_of(step.sources[0], false)) {
    const x86::Ymm distance =
        code_.apply(kIdVpand, code_.apply(kIdVpsubq, addresses, start), round_.wide_mask()[part]);
    as_.vptest(code_.apply(kIdVpor, distance, code_.apply(kIdVpsubq, last, distance)), forbidden);
    as_.jnz(scalars_.give_up);
    as_.vmovups(distances.cloneAdjusted(i64{kVectorBytes} * part++), distance);
  }
  const x86::Gp bytes = as_.newGpq();
  as_.mov(bytes, x86::qword_ptr(reach, offsetof(Reach, first_base)));
  as_.add(bytes, x86::qword_ptr(reach, offsetof(Reach, to_host)));
  for (i32 part = 0; part < round_.parts(step.results[0].width); ++part) {
    round_.node(step.results[0].node).push_back(read_each(wide, [&](i32 lane) {
      const x86::Gp distance = as_.newGpq();
      as_.mov(distance, distances.cloneAdjusted(i64{part * 4 + lane} * 8));
      return x86::ptr(bytes, distance);
    }));
  }
}

}  // namespace warplab::jit
