#pragma once

#include <vector>

#include "check/shadow/footprint.h"
#include "check/shadow/stamp.h"

namespace warplab::check {

// Plain reads and writes of one array in one period, in order. An entry with a shape takes the same
// room for any number of threads; one without takes four more bytes for each.
class AccessLog {
 public:
  struct Entry {
    // Its thread is the first of them.
    Stamp stamp;
    Tick turn = 0;
    Span span;
    Tick barrier = 0;
    const Shape* shape = nullptr;
    // Footprint::base, or without a shape the index of the first thread's offset in offsets_.
    u64 base = 0;
    // An index into thread_sets_, or kAllOfShape.
    u32 threads = 0;
    u32 size = 0;
  };

  static bool can_hold(const Footprint& footprint) {
    return footprint.shape != nullptr || footprint.span.size() <= low_bits(32);
  }
  WARPLAB_INLINE void add(const Footprint& footprint, const Act& act) {
    Entry& entry = entries_.emplace_back();
    entry.stamp = act.stamp;
    entry.turn = act.horizon.turn;
    entry.span = footprint.span;
    entry.shape = footprint.shape;
    entry.size = footprint.size;
    entry.base = footprint.shape != nullptr ? footprint.base() : add_offsets(footprint);
    entry.threads = footprint.has_merged_runs() ? kAllOfShape : add_threads(footprint.threads);
    entry.barrier = act.horizon.barrier;
    period_ = act.horizon.period;
    bytes_ += sizeof(Entry);
    has_writes_ |= act.stamp.writes != 0;
  }
  void clear() { go_back_to({}); }
  // How far it has got, to take back what comes later.
  struct Position {
    std::size_t entries;
    std::size_t thread_sets;
    std::size_t offsets;
    u64 bytes;
    bool has_writes;
  };
  Position position() const {
    return {entries_.size(), thread_sets_.size(), offsets_.size(), bytes_, has_writes_};
  }
  void go_back_to(const Position& earlier);
  // Makes it the log of a later launch, whose period starts at `period`.
  void postpone(Tick delay, Tick period);

  std::span<const Entry> entries() const { return entries_; }
  bool has_writes() const { return has_writes_; }
  u64 bytes() const { return bytes_; }

  const exec::ThreadSet& threads_of(const Entry& entry) const {
    return entry.threads == kAllOfShape ? entry.shape->threads() : thread_sets_[entry.threads];
  }
  // Whether the entry gave the same bytes to the same threads, though it may have had others too.
  bool covers(const Entry& entry, const Footprint& footprint) const;

  // Whether the two read and write the same bytes in the same order.
  bool repeats(const AccessLog& other) const;

  // Calls `visit(footprint, act)` with what was added.
  template <class Visit>
  void unpack(const Entry& entry, Visit visit) const {
    std::array<u64, exec::kMaxThreads> offsets;
    visit(footprint_of(entry, offsets), Act{entry.stamp, {period_, entry.turn, entry.barrier}});
  }

 private:
  static constexpr u32 kAllOfShape = ~u32{0};

  u32 add_threads(const exec::ThreadSet& threads);
  u64 add_offsets(const Footprint& footprint);
  Footprint footprint_of(const Entry& entry, std::span<u64> room) const;

  std::vector<Entry> entries_;
  std::vector<exec::ThreadSet> thread_sets_;
  // Each counts from the start of its entry's span.
  std::vector<u32> offsets_;
  Tick period_ = 0;
  u64 bytes_ = 0;
  bool has_writes_ = false;
};

}  // namespace warplab::check
