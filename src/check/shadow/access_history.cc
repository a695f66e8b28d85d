#include "check/shadow/access_history.h"

namespace warplab::check {
namespace {

// How many of the latest entries are compared with an access by their own ranges, and how many are
// searched for the same threads on the same bytes.
constexpr std::size_t kComparedEntries = 4;
constexpr std::size_t kSearchedEntries = 16;

std::span<const AccessLog::Entry> latest(std::span<const AccessLog::Entry> entries,
                                         std::size_t count) {
  return entries.last(std::min(count, entries.size()));
}

}  // namespace

void AccessHistory::begin_period(Tick now, bool forget) {
  if (forget) {
    retired_.clear();
    retired_bytes_ = retired_writers_ = 0;
  } else if (!log_.entries().empty()) {
    retire_log();
  }
  log_.clear();
  claims_.clear();
  cells_.begin_period();
  period_ = now;
  mode_ = Mode::LogsPlain;
  summed_ = claimed_ = 0;
  interleaves_ = false;
  read_ = written_ = all_written_ = not_atomic_ = {};
}

void AccessHistory::retire_log() {
  retired_bytes_ += log_.bytes();
  retired_writers_ += log_.has_writes() ? 1 : 0;
  retired_.push_back(std::exchange(log_, {}));

  // Whatever races with a launch also races with a later one that does the same. Iterations that
  // swap two arrays repeat the launch before last.
  auto twin = std::prev(retired_.end());
  for (int step = 0; step < 2 && twin != retired_.begin(); ++step) {
    if (!retired_.back().repeats(*--twin)) continue;
    drop_retired(twin);
    break;
  }

  // The oldest make room, but never the latest, nor the latest that wrote.
  const u64 most_bytes = std::max(kSmallestLogBytes, size_ / 2);
  for (auto old = retired_.begin(); retired_bytes_ > most_bytes && &*old != &retired_.back();) {
    const auto next = std::next(old);
    if (!old->has_writes() || retired_writers_ > 1) drop_retired(old);
    old = next;
  }
}

// The next period takes over its memory.
void AccessHistory::drop_retired(std::list<AccessLog>::iterator old) {
  retired_bytes_ -= old->bytes();
  retired_writers_ -= old->has_writes() ? 1 : 0;
  log_ = std::move(*old);
  retired_.erase(old);
}

std::optional<AccessHistory::Period> AccessHistory::save(u64 most_bytes) const {
  if (log_.bytes() > most_bytes) return std::nullopt;
  Period saved{log_, {}, mode_ == Mode::LogsPlain, interleaves_, all_written_, not_atomic_};
  if (saved.logging) return saved;
  auto stamps = cells_.whole_words_since(period_, most_bytes / sizeof(Cells::Stamped));
  if (!stamps) return std::nullopt;
  saved.stamps = std::move(*stamps);
  return saved;
}

void AccessHistory::repeat(const Period& saved, Tick delay) {
  if (saved.logging) {
    log_ = saved.log;
    log_.postpone(delay, period_);
  } else {
    cells().record_again(saved.stamps, delay, period_);
  }
  interleaves_ = saved.interleaves;
  all_written_ = saved.all_written;
  not_atomic_ = saved.not_atomic;
}

void AccessHistory::go_back_to(const Position& earlier) {
  log_.go_back_to(earlier.log);
  all_written_ = earlier.all_written;
  interleaves_ = earlier.interleaves;
  // These are worked out from the log when they are next needed.
  claims_.clear();
  summed_ = claimed_ = 0;
  read_ = written_ = {};
}

void AccessHistory::merge_periods() {
  if (mode_ == Mode::LogsPlain) spread_log();
  period_ = 0;
  all_written_ = not_atomic_ = {0, size_};
}

// Wide reads that fill the log have covered the array several times over, so more of them say
// little that is new, unless reads and writes have interleaved.
bool AccessHistory::can_leave_out(const Footprint& read) const {
  if (interleaves_) return false;
  const u64 threads = read.whole_block ? read.shape->offsets().size() : read.threads.count();
  return log_.entries().size() * threads * read.size >= 2 * size_;
}

bool AccessHistory::try_log_carefully(const Footprint& footprint, const Act& act) {
  if (!AccessLog::can_hold(footprint)) return false;
  if (repeats_entry(footprint, act.stamp)) return true;
  const bool writes = act.stamp.writes != 0;
  const bool in_doubt = ranges_may_conflict(footprint, act);
  if (log_is_full(footprint, writes)) {
    return !writes && !in_doubt && footprint.shape != nullptr && can_leave_out(footprint);
  }
  if (in_doubt && !try_claim(footprint, act)) return false;
  log_.add(footprint, act);
  if (writes) all_written_.cover(footprint.span);
  return true;
}

bool AccessHistory::try_log_update(const Footprint& footprint, const Act& act) {
  constexpr u64 kMostBytes = u64{4} << 20;
  const bool is_first = mode_ == Mode::LogsPlain && log_.entries().empty();
  if (!(is_first || mode_ == Mode::LogsUpdates) || log_.bytes() >= kMostBytes) return false;
  mode_ = Mode::LogsUpdates;
  log_.add(footprint, act);
  all_written_.cover(footprint.span);
  return true;
}

// As in a loop that does `sum[i] += x`. Parts of a word push each other out of its cell, so for
// them a repeat is not idle.
bool AccessHistory::repeats_entry(const Footprint& footprint, Stamp stamp) const {
  if (footprint.size < kWordBytes) return false;
  const std::span<const Entry> last_two = latest(log_.entries(), 2);
  for (auto entry = last_two.rbegin(); entry != last_two.rend(); ++entry) {
    const bool is_alike =
        entry->span == footprint.span && log_.threads_of(*entry) == footprint.threads;
    if (!is_alike || !log_.covers(*entry, footprint)) break;
    if (entry->stamp == stamp) return true;
  }
  return false;
}

bool AccessHistory::ranges_may_conflict(const Footprint& footprint, const Act& act) {
  const bool writes = act.stamp.writes != 0;
  const Span span = footprint.span;
  if (!writes && !span.overlaps(all_written_)) return false;
  if (writes && !footprint.is_private()) return true;

  const std::span<const Entry> entries = log_.entries();
  for (; summed_ + kComparedEntries < entries.size(); ++summed_) {
    (entries[summed_].stamp.writes != 0 ? written_ : read_).cover(entries[summed_].span);
  }
  if (span.overlaps(written_) || (writes && span.overlaps(read_))) return true;
  return std::ranges::any_of(entries.subspan(summed_), [&](const Entry& entry) {
    if ((!writes && entry.stamp.writes == 0) || !entry.span.overlaps(span)) return false;
    if (entry.turn != act.horizon.turn) return true;
    // Each thread comes back to its own element, as in `x[i] += 1`.
    const bool same_elements = footprint.has_private_shape() && entry.shape == footprint.shape &&
                               entry.base == footprint.base() && entry.size == footprint.size;
    return !same_elements &&
           !(is_single(footprint.threads) && log_.threads_of(entry) == footprint.threads);
  });
}

bool AccessHistory::try_claim(const Footprint& footprint, const Act& act) {
  const std::span<const Entry> entries = log_.entries();
  for (; claimed_ < entries.size(); ++claimed_) {
    log_.unpack(entries[claimed_], [&](const Footprint& logged, const Act& logged_act) {
      claim(logged, logged_act, entries.first(claimed_));
    });
  }
  // The access is about to be the next entry.
  ++claimed_;
  interleaves_ = true;
  return claim(footprint, act, entries);
}

// Claims do not know their threads, so threads that come back to their bytes are found in the log.
bool AccessHistory::claim(const Footprint& footprint, const Act& act,
                          std::span<const Entry> before) {
  const bool writes = act.stamp.writes != 0;
  bool after_own_read = false;
  for (const Entry& entry : latest(before, kSearchedEntries)) {
    if (entry.turn != act.horizon.turn || !log_.covers(entry, footprint)) continue;
    // Whatever conflicts with this access has conflicted with that one.
    if (!writes || entry.stamp.writes != 0) return true;
    after_own_read = true;
  }
  return writes ? claims_.write(footprint, after_own_read) : claims_.read(footprint);
}

void AccessHistory::spread_log() {
  const auto replay = [&](const AccessLog& log) {
    for (const Entry& entry : log.entries()) {
      log.unpack(entry, [&](const Footprint& footprint, Act act) {
        act.updates = mode_ == Mode::LogsUpdates;
        cells_.record_harmless(footprint, act);
      });
    }
  };
  for (; !retired_.empty(); retired_.pop_front()) replay(retired_.front());
  retired_bytes_ = retired_writers_ = 0;
  replay(log_);
  if (mode_ == Mode::LogsPlain) {
    for (const Entry& entry : log_.entries()) not_atomic_.cover(entry.span);
  }
  if (log_.bytes() > kSmallestLogBytes) log_ = {};
  log_.clear();
  mode_ = Mode::InCells;
}

bool AccessHistory::note_in_cells(Span span, bool writes, bool atomic) {
  const bool meets_a_write = writes || span.overlaps(all_written_);
  const bool may_conflict = meets_a_write && (!atomic || span.overlaps(not_atomic_));
  if (writes) all_written_.cover(span);
  if (!atomic) not_atomic_.cover(span);
  return may_conflict;
}

}  // namespace warplab::check
