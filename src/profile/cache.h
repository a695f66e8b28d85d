#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "support/bits.h"

namespace warplab::profile {

// A cache of 128-byte lines that keeps one until enough others have been brought in since its last
// use. Blocks run one after another here but side by side on a GPU, so between two uses by one
// block its neighbours are taken to have brought in as much as it did.
class Cache {
 public:
  struct Line {
    u64 used_at : 56 = 0;
    u64 dirty_sectors : 8 = 0;
    u32 tag = 0;
    u32 valid_words = 0;
  };
  class Visit;

  static u64 bytes_for(u64 most_lines) {
    return std::bit_ceil(divide_up(most_lines, kWays)) * sizeof(Set);
  }
  // `storage` is zeroed, aligned to a set, and as large as bytes_for() says.
  explicit Cache(std::span<std::byte> storage)
      : sets_(reinterpret_cast<Set*>(storage.data())),
        set_mask_(storage.size() / sizeof(Set) - 1),
        set_bits_(std::bit_width(set_mask_)) {}

  void empty(u64 capacity_lines) {
    capacity_ = capacity_lines;
    now_ += (set_mask_ + 1) * kWays + 1;
    emptied_at_ = now_;
  }
  u64 lines_brought_in() const { return now_ - emptied_at_; }

  // The host's own caches are too small for these, so it pays to ask ahead.
  void prefetch(u64 line) const { __builtin_prefetch(&sets_[place_of(line).set], 1); }

 private:
  static constexpr u32 kWays = 4;
  // The line that was used last comes first.
  struct alignas(64) Set {
    Line lines[kWays];
  };

  struct Place {
    u64 set;
    u32 tag;
  };

  Place place_of(u64 line) const {
    const u64 mixed = (line >> set_bits_) * 0x9e37'79b9'7f4a'7c15;
    const u64 set = (line + (mixed >> 44)) & set_mask_;
    // Shuffling the sets keeps the rows of a matrix from crowding one set of the host's cache.
    return {set ^ set >> 5, static_cast<u32>(mixed >> 32)};
  }

  // Swaps the line with this tag to the front, or else the oldest. Which way that is cannot be
  // predicted, so the loop does not branch.
  static void bring_forward(Set& set, u32 tag) {
    u64 least = ~u64{0};
    for (u32 way = 0; way < kWays; ++way) {
      const Line& line = set.lines[way];
      const u64 rank = line.tag == tag ? 0 : u64{line.used_at} + 1;
      least = std::min(least, rank * kWays + way);
    }
    std::swap(set.lines[0], set.lines[least % kWays]);
  }

  Set* sets_;
  u64 set_mask_;
  u32 set_bits_;
  u64 capacity_ = 0;
  // Counts lines brought in.
  u64 now_ = 0;
  u64 emptied_at_ = 0;
};

// One block's use of a cache.
class Cache::Visit {
 public:
  Visit() = default;
  // The block itself is one of the `neighbours`.
  Visit(Cache& cache, u64 neighbours)
      : cache_(&cache), arrived_at_(cache.now_), share_(cache.capacity_ / neighbours) {}

  const Cache& cache() const { return *cache_; }

  // A line that was not there comes back with nothing valid in it.
  [[gnu::always_inline]] Line& find(u64 line) const {
    const auto [index, tag] = cache_->place_of(line);
    Set& set = cache_->sets_[index];
    Line& first = set.lines[0];
    if (first.tag != tag) bring_forward(set, tag);
    const u64 age = cache_->now_ - first.used_at;
    const bool is_kept =
        age <= share_ || (first.used_at <= arrived_at_ && age <= cache_->capacity_);
    if (first.tag != tag || !is_kept) return first = {.used_at = ++cache_->now_, .tag = tag};
    first.used_at = cache_->now_;
    return first;
  }

 private:
  Cache* cache_ = nullptr;
  u64 arrived_at_ = 0;
  // The lines that it can bring in before one that it has used is gone.
  u64 share_ = 0;
};

}  // namespace warplab::profile
