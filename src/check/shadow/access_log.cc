#include "check/shadow/access_log.h"

namespace warplab::check {

u32 AccessLog::add_threads(const exec::ThreadSet& threads) {
  if (thread_sets_.empty() || thread_sets_.back() != threads) {
    thread_sets_.push_back(threads);
    bytes_ += sizeof threads;
  }
  return static_cast<u32>(thread_sets_.size() - 1);
}

u64 AccessLog::add_offsets(const Footprint& footprint) {
  std::array<u32, exec::kMaxThreads> packed;
  std::size_t count = 0;
  exec::Addresses from_lowest = footprint.offsets;
  from_lowest.base -= footprint.span.begin;
  for_each_thread(footprint.threads,
                  [&](std::size_t thread) { packed[count++] = from_lowest[thread]; });
  offsets_.insert(offsets_.end(), packed.begin(), packed.begin() + count);
  bytes_ += count * sizeof(u32);
  return offsets_.size() - count;
}

void AccessLog::go_back_to(const Position& earlier) {
  entries_.resize(earlier.entries);
  thread_sets_.resize(earlier.thread_sets);
  offsets_.resize(earlier.offsets);
  bytes_ = earlier.bytes;
  has_writes_ = earlier.has_writes;
}

void AccessLog::postpone(Tick delay, Tick period) {
  for (Entry& entry : entries_) {
    entry.stamp.tick += delay;
    entry.turn += delay;
    entry.barrier += delay;
  }
  period_ = period;
}

bool AccessLog::covers(const Entry& entry, const Footprint& footprint) const {
  if (entry.shape != footprint.shape || entry.size != footprint.size ||
      (entry.span & footprint.span) != footprint.span ||
      !threads_of(entry).includes(footprint.threads)) {
    return false;
  }
  if (entry.shape != nullptr) return entry.base == footprint.base();
  const u32* next = &offsets_[entry.base];
  return threads_of(entry).all_of([&](unsigned thread) {
    const u64 offset = entry.span.begin + *next++;
    return !footprint.threads.contains(thread) || offset == footprint.offsets[thread];
  });
}

bool AccessLog::repeats(const AccessLog& other) const {
  const auto alike = [](const Entry& a, const Entry& b) {
    return a.span == b.span && a.shape == b.shape && a.base == b.base && a.threads == b.threads &&
           a.size == b.size && a.stamp.writes == b.stamp.writes;
  };
  return std::ranges::equal(entries_, other.entries_, alike) &&
         thread_sets_ == other.thread_sets_ && offsets_ == other.offsets_;
}

Footprint AccessLog::footprint_of(const Entry& entry, std::span<u64> room) const {
  Footprint footprint{.threads = threads_of(entry),
                      .whole_block = entry.threads == kAllOfShape,
                      .size = entry.size,
                      .shape = entry.shape,
                      .span = entry.span};
  if (entry.shape != nullptr) {
    footprint.offsets = {entry.base, reinterpret_cast<const u64*>(entry.shape->offsets().data())};
    return footprint;
  }
  const u32* next = &offsets_[entry.base];
  for_each_thread(footprint.threads, [&](std::size_t thread) { room[thread] = *next++; });
  footprint.offsets = {entry.span.begin, room.data()};
  return footprint;
}

}  // namespace warplab::check
