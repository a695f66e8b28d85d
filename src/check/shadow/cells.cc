#include "check/shadow/cells.h"

namespace warplab::check {
namespace {

// Extends `kept` by the bytes of `stamp`, if one stamp can say who took each.
bool absorb(Stamp& kept, Stamp stamp, u32 size) {
  if (kept.bytes == 0 || kept.tick != stamp.tick || kept.site != stamp.site) return false;
  const auto held = static_cast<u32>(kept.bytes);
  const unsigned first = std::countr_zero(static_cast<u32>(stamp.bytes));
  if (kept.side_by_side != 0 || kept.thread != stamp.thread) {
    const bool extends = first == static_cast<unsigned>(std::bit_width(held)) &&
                         (kept.side_by_side != 0 || static_cast<u32>(std::popcount(held)) == size);
    if (!extends || kept.thread + (first - std::countr_zero(held)) / size != stamp.thread) {
      return false;
    }
    kept.side_by_side = 1;
  }
  kept.bytes |= stamp.bytes;
  return true;
}

}  // namespace

void Cells::record_harmless(const Footprint& footprint, Act act) {
  const auto ignore = [](unsigned, Stamp, u64, const Cell&) {};
  if (footprint.size != kWordBytes || act.stores()) return record(footprint, act, ignore);

  const Horizon horizon = act.horizon;
  const exec::Addresses offsets = footprint.offsets;
  Stamp stamp = act.stamp;
  stamp.bytes = low_bits(kWordBytes);
  footprint.threads.for_each([&](unsigned thread) WARPLAB_INLINE_LAMBDA {
    const u64 offset = offsets[thread];
    stamp.thread = thread;
    if (offset % kWordBytes == 0) return push(cell_of(offset / kWordBytes), stamp, horizon);
    act.stamp.thread = thread;
    record(Span{offset, offset + kWordBytes}, act, ignore);
  });
}

void Cells::record_read_unless_known(const Footprint& footprint, const Act& act) {
  if (known_.empty()) {
    bytes_read_ += u64{footprint.threads.count()} * footprint.size;
    if (bytes_read_ < size_) return record_harmless(footprint, act);
    element_bytes_ = footprint.size;
    known_.resize(size_ / element_bytes_);
  }
  if (footprint.size != element_bytes_) return record_harmless(footprint, act);

  const unsigned shift = std::countr_zero(element_bytes_);
  const exec::Addresses offsets = footprint.offsets;
  const auto known = known_.begin();
  exec::ThreadSet news;
  for_each_thread(footprint.threads, [&](std::size_t thread) WARPLAB_INLINE_LAMBDA {
    if (!known[static_cast<std::ptrdiff_t>(offsets[thread] >> shift)]) news.add_thread(thread);
  });
  if (news.empty()) return;

  news.for_each([&](unsigned thread) {
    const u64 offset = offsets[thread];
    const Stamp latest = cell_of(offset / kWordBytes).latest;
    const u64 bytes = low_bits(std::min(element_bytes_, kWordBytes)) << offset % kWordBytes;
    if ((latest.bytes & bytes) == bytes && latest.tick >= act.horizon.period &&
        latest.tick < act.horizon.turn) {
      known_[offset >> shift] = true;
    }
  });
  record_harmless({.threads = news, .size = footprint.size, .offsets = offsets}, act);
}

void Cells::remember_part(Cell& cell, Stamp stamp, u32 size, const Act& act) {
  if (!act.stores()) {
    if (!absorb(cell.latest, stamp, size)) push(cell, stamp, act.horizon);
    return;
  }
  for (Stamp* earlier : {&cell.store, &cell.latest, &cell.farthest}) {
    // The bytes of a stamp for several threads say which took which, so they stay together.
    if (earlier->side_by_side == 0) earlier->bytes &= ~stamp.bytes;
  }
  if (absorb(cell.store, stamp, size)) return;
  if (distance(cell.store, stamp, act.horizon) != 0) push(cell, cell.store, act.horizon);
  cell.store = stamp;
}

void Cells::add_page(u64 page) {
  if (page >= pages_.size()) pages_.resize(page + 1);
  pages_[page] = std::make_unique<Cell[]>(
      std::min(kPageWords, divide_up(size_, kWordBytes) - page * kPageWords));
}

}  // namespace warplab::check
