#pragma once

#include <list>

#include "check/shadow/access_log.h"
#include "check/shadow/cells.h"
#include "check/shadow/claims.h"

namespace warplab::check {

// Who has read and written one array. A period is a stretch that comes after all before it: a
// launch, or in shared memory the time between two barriers.
//
// While no two accesses of the period can conflict, they are only logged. Their ranges mostly show
// that; where ranges interleave, as tiles do, Claims decide. Once an access might conflict, the log
// is spread into Cells, and threads go one by one until the period ends.
class AccessHistory {
 public:
  // All that is remembered of one period.
  struct Period {
    // One of these two is empty.
    AccessLog log;
    std::vector<Cells::Stamped> stamps;
    bool logging = true;
    bool interleaves = false;
    Span all_written;
    Span not_atomic;

    u64 bytes() const { return log.bytes() + stamps.size() * sizeof(Cells::Stamped); }
  };

  explicit AccessHistory(u64 size) : size_(size), claims_(size), cells_(size) {}

  // Unless `forget`, work in another stream may yet conflict with the earlier periods.
  void begin_period(Tick now, bool forget);
  // Gives up the knowledge that the period's accesses come after the earlier ones.
  void merge_periods();
  Tick period() const { return period_; }

  // Nothing if it would take more bytes, or if cells hold parts of words.
  std::optional<Period> save(u64 most_bytes) const;
  // Fills a period that has just begun with the same accesses, so many ticks later.
  void repeat(const Period& saved, Tick delay);

  // For a plain access. Returns false if it must go into the cells.
  WARPLAB_INLINE bool try_log(const Footprint& footprint, const Act& act) {
    if (mode_ != Mode::LogsPlain) return false;
    if (act.stamp.writes != 0 || footprint.shape == nullptr ||
        footprint.span.overlaps(all_written_)) {
      return try_log_carefully(footprint, act);
    }
    if (log_is_full(footprint, false)) return can_leave_out(footprint);
    log_.add(footprint, act);
    return true;
  }

  // The same for atomics that order nothing, while the period has nothing else. It is for shared
  // memory, whose periods are neither kept nor merged.
  bool try_log_update(const Footprint& footprint, const Act& act);

  // Takes back what try_log has done since, if nothing else has happened.
  struct Position {
    AccessLog::Position log;
    Span all_written;
    bool interleaves = false;
  };
  Position position() const { return {log_.position(), all_written_, interleaves_}; }
  void go_back_to(const Position& earlier);

  // Spreads the log.
  Cells& cells() {
    if (mode_ != Mode::InCells) spread_log();
    return cells_;
  }
  // Call for each access that goes into the cells. Returns false if no stamp there can conflict.
  // An `atomic` access is one that conflicts with no other such.
  bool note_in_cells(Span span, bool writes, bool atomic);

 private:
  using Entry = AccessLog::Entry;
  // Where the period's accesses are kept. A log holds only plain ones, or only atomics.
  enum class Mode : u8 { LogsPlain, LogsUpdates, InCells };

  static constexpr u64 kSmallestLogBytes = u64{128} << 10;

  // What cannot be left out may take nearly the room that cells would.
  bool log_is_full(const Footprint& next, bool writes) const {
    if (log_.bytes() < std::max(kSmallestLogBytes, size_ + size_ / 4)) return false;
    return log_.bytes() >= 5 * size_ || (!writes && next.shape != nullptr && can_leave_out(next));
  }
  bool can_leave_out(const Footprint& read) const;
  bool try_log_carefully(const Footprint& footprint, const Act& act);
  bool repeats_entry(const Footprint& footprint, Stamp stamp) const;
  bool ranges_may_conflict(const Footprint& footprint, const Act& act);
  bool try_claim(const Footprint& footprint, const Act& act);
  bool claim(const Footprint& footprint, const Act& act, std::span<const Entry> before);
  void retire_log();
  void drop_retired(std::list<AccessLog>::iterator old);
  void spread_log();

  u64 size_;
  Tick period_ = 0;
  Mode mode_ = Mode::LogsPlain;
  AccessLog log_;
  // Those of earlier periods, oldest first.
  std::list<AccessLog> retired_;
  u64 retired_bytes_ = 0;
  u64 retired_writers_ = 0;

  // The ranges of the log's first `summed_` entries; the rest are compared one by one.
  std::size_t summed_ = 0;
  Span read_;
  Span written_;
  // Of the whole period. Most reads need look no further.
  Span all_written_;
  // What the cells hold of the period, but for atomics.
  Span not_atomic_;

  // They hold the log's first `claimed_` entries.
  Claims claims_;
  std::size_t claimed_ = 0;
  // Claims have been needed in this period.
  bool interleaves_ = false;
  Cells cells_;
};

}  // namespace warplab::check
