#pragma once

#include <memory>
#include <vector>

#include "check/shadow/shapes.h"
#include "check/shadow/span.h"
#include "check/shadow/stamp.h"

namespace warplab::check {

// One instruction's plain read or write by many threads, at `base + shape->offsets[thread]`.
struct GroupAccess {
  // Its thread is that of the first of them.
  Stamp stamp;
  u32 size = 0;
  u64 block = 0;
  u64 base = 0;
  // Null if all use `base`.
  const Shape* shape = nullptr;
  Span span;
};

// Tells stamps that the running block's threads already come after from the rest.
struct Horizon {
  // All before it is ordered.
  Tick period = 0;
  // From here on stamps are the block's own, and those before `barrier` are ordered.
  Tick turn = 0;
  Tick barrier = 0;

  bool has_passed(Tick tick) const { return tick < period || (tick >= turn && tick < barrier); }
};

// Who has read and written one array, in two forms. Regular accesses whose ranges show that they
// cannot conflict are only logged, at a cost that does not depend on the number of threads. Once
// one might conflict, the log is spread into a Cell for each word, and threads go one by one.
class AccessHistory {
 public:
  explicit AccessHistory(u64 size) : size_(size) {}

  // What follows comes after everything so far. Unless `forget`, a third party may still not.
  void begin_period(Tick now, bool forget);
  // Gives up the knowledge that the period's accesses come after the earlier ones.
  void merge_periods();
  Tick period() const { return period_; }

  // Returns false if the threads must be recorded one by one.
  bool try_log(const GroupAccess& access, const exec::ThreadSet& threads);
  // Call before the members below.
  void spread_log() {
    if (!log_.empty()) replay_log();
    logging_ = false;
  }

  // Calls `suspect(earlier, byte, cell)` for each stamp that may conflict; `byte` is an offset.
  template <class Suspect>
  void record(u64 offset, u32 size, Stamp stamp, bool updates, const Horizon& horizon,
              Suspect suspect) {
    for (const u64 end = offset + size; offset < end;) {
      const u64 word = offset / kWordBytes;
      const u64 next = std::min(end, (word + 1) * kWordBytes);
      stamp.bytes = low_bits(next - offset) << offset % kWordBytes;
      Cell& cell = cell_of(word);
      const auto examine = [&](Stamp earlier) {
        const u32 common = earlier.bytes & stamp.bytes;
        if (common == 0 || horizon.has_passed(earlier.tick)) return;
        if (is_own(earlier, stamp, horizon)) return;
        suspect(earlier, word * kWordBytes + std::countr_zero(common), cell);
      };
      examine(cell.store);
      if ((stamp.writes | cell.latest.writes) != 0) examine(cell.latest);
      if ((stamp.writes | cell.farthest.writes) != 0) examine(cell.farthest);
      remember(cell, stamp, size, updates, horizon);
      offset = next;
    }
  }

  // The same for one whole word, where nothing may conflict but the stamps of `harmless_site`.
  // Otherwise it records nothing, and returns false.
  [[gnu::always_inline]] bool try_record_word(u64 word, Stamp stamp, bool updates,
                                              u64 harmless_site, const Horizon& horizon) {
    Cell& cell = cell_of(word);
    const auto is_quiet = [&](Stamp earlier) {
      return earlier.bytes == 0 || earlier.site == harmless_site ||
             horizon.has_passed(earlier.tick) || is_own(earlier, stamp, horizon);
    };
    const auto is_quiet_read = [&](Stamp earlier) {
      return (stamp.writes | earlier.writes) == 0 || is_quiet(earlier);
    };
    if (!is_quiet(cell.store) || !is_quiet_read(cell.latest) || !is_quiet_read(cell.farthest))
      return false;
    if (stamp.writes != 0 && !updates) {
      cell = {stamp};
    } else {
      push(cell, stamp, horizon);
    }
    return true;
  }

  // Visits the stamps on `span` as `(stamp, byte)` until `visit` returns true.
  template <class Visit>
  bool any_stamp(Span span, Visit visit) const {
    for (u64 offset = span.begin; offset < span.end;) {
      const u64 word = offset / kWordBytes;
      const u64 page = word / kPageWords;
      if (page >= pages_.size() || !pages_[page]) {
        offset = (page + 1) * kPageWords * kWordBytes;
        continue;
      }
      const u64 next = std::min(span.end, (word + 1) * kWordBytes);
      const u64 bytes = low_bits(next - offset) << offset % kWordBytes;
      for (const Stamp stamp : pages_[page][word % kPageWords].stamps()) {
        const auto common = static_cast<u32>(stamp.bytes & bytes);
        if (common != 0 && visit(stamp, word * kWordBytes + std::countr_zero(common))) return true;
      }
      offset = next;
    }
    return false;
  }

 private:
  static constexpr u64 kPageWords = 1024;

  struct Logged {
    Stamp stamp;
    u64 base = 0;
    const Shape* shape = nullptr;
    // An index into thread_sets_.
    u32 threads = 0;
    u32 size = 0;
  };

  static bool is_own(Stamp earlier, Stamp stamp, const Horizon& horizon) {
    return earlier.tick >= horizon.turn && earlier.thread == stamp.thread &&
           earlier.side_by_side == 0;
  }
  static unsigned distance(Stamp earlier, Stamp stamp, const Horizon& horizon) {
    if (earlier.bytes == 0 || horizon.has_passed(earlier.tick)) return 0;
    if (earlier.tick < horizon.turn) return 4;
    if (earlier.thread == stamp.thread) return 1;
    return (earlier.thread ^ stamp.thread) < exec::kWarpSize ? 2 : 3;
  }
  static void push(Cell& cell, Stamp stamp, const Horizon& horizon) {
    if (distance(cell.latest, stamp, horizon) >= distance(cell.farthest, stamp, horizon)) {
      cell.farthest = cell.latest;
    }
    cell.latest = stamp;
  }
  static void remember(Cell& cell, Stamp stamp, u32 size, bool updates, const Horizon& horizon) {
    const bool stores = stamp.writes != 0 && !updates;
    if (stamp.bytes != low_bits(kWordBytes)) {
      remember_part(cell, stamp, size, stores, horizon);
    } else if (stores) {
      cell = {stamp};
    } else {
      push(cell, stamp, horizon);
    }
  }
  static void remember_part(Cell& cell, Stamp stamp, u32 size, bool stores, const Horizon& horizon);

  Cell& cell_of(u64 word) {
    const u64 page = word / kPageWords;
    if (page >= pages_.size() || !pages_[page]) [[unlikely]]
      add_page(page);
    return pages_[page][word % kPageWords];
  }
  void add_page(u64 page);
  bool may_conflict(const GroupAccess& access, bool alone) const;
  void note_range(const GroupAccess& access, bool alone);
  void replay_log();
  void clear_log();

  u64 size_;
  Tick period_ = 0;
  bool logging_ = true;
  std::vector<Logged> log_;
  std::vector<exec::ThreadSet> thread_sets_;
  // How many entries are from earlier periods.
  std::size_t old_entries_ = 0;

  // The period's last few accesses, and the ranges of those before them.
  struct Recent {
    GroupAccess access;
    bool alone = false;
  };
  std::array<Recent, 4> recent_;
  std::size_t recent_count_ = 0;
  Span read_;
  Span written_;
  // Everything written in the period, recent or not: most reads need look no further.
  Span all_written_;

  std::vector<std::unique_ptr<Cell[]>> pages_;
};

}  // namespace warplab::check
