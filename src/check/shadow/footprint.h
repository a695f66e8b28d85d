#pragma once

#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "check/shadow/span.h"
#include "exec/memory/addresses.h"
#include "exec/values/thread_set.h"

namespace warplab::check {

// A pattern of addresses for a whole block, which outlives its launch.
class Shape {
 public:
  explicit Shape(std::span<const i64> offsets);

  // By thread.
  std::span<const i64> offsets() const { return offsets_; }
  const exec::ThreadSet& threads() const { return threads_; }
  // The least distance between two threads' addresses.
  u64 spacing() const { return spacing_; }
  // The stretches that are covered if each thread takes `size` bytes, counted from the lowest.
  std::span<const Span> runs(u32 size) const;

 private:
  std::vector<i64> offsets_;
  exec::ThreadSet threads_;
  u64 spacing_ = ~u64{0};
  mutable std::map<u32, std::vector<Span>> runs_by_size_;
};

// Equal shapes are one object.
class Shapes {
 public:
  // Null once too many are kept.
  const Shape* intern(std::span<const i64> offsets);

 private:
  std::unordered_multimap<std::size_t, std::unique_ptr<Shape>> shapes_;
  std::size_t offsets_kept_ = 0;
};

// ThreadSet::for_each, with a plain loop over each full warp.
template <class Visit>
WARPLAB_INLINE void for_each_thread(const exec::ThreadSet& threads, Visit visit) {
  for (const unsigned warp : threads.warps()) {
    const unsigned first = warp * exec::kWarpSize;
    if (threads.lanes(warp) == exec::kAllLanes) {
      for (std::size_t lane = 0; lane < exec::kWarpSize; ++lane) visit(first + lane);
    } else {
      for (const unsigned lane : SetBits(threads.lanes(warp))) visit(first + lane);
    }
  }
}

inline bool is_single(const exec::ThreadSet& threads) {
  return std::has_single_bit(threads.warp_mask()) &&
         std::has_single_bit(threads.lanes(*threads.warps()));
}

// The bytes of one array that some threads touch in one instruction.
struct Footprint {
  const exec::ThreadSet& threads;
  // They are all of their block.
  bool whole_block = false;
  // Bytes for each thread.
  u32 size = 0;
  // From the start of the array.
  exec::Addresses offsets;
  // Null if the offsets follow no pattern.
  const Shape* shape = nullptr;
  // From the lowest byte to the highest.
  Span span;

  // Of addresses in an array whose first byte is at `origin`.
  WARPLAB_INLINE static Footprint from(u64 origin, const exec::ThreadSet& threads, u32 size,
                                       exec::Addresses addresses, Span span,
                                       bool whole_block = false, const Shape* shape = nullptr) {
    addresses.base -= origin;
    return {threads, whole_block, size, addresses, shape, {span.begin - origin, span.end - origin}};
  }

  // What is added to the shape's offsets.
  u64 base() const {
    // A shape counts from thread 0.
    if (whole_block) return offsets.base & offsets.mask;
    const unsigned first = threads.first();
    return offsets[first] - shape->offsets()[first];
  }
  bool has_private_shape() const { return shape != nullptr && shape->spacing() >= size; }
  // Whether it is plain that no two threads touch the same byte.
  bool is_private() const { return has_private_shape() || is_single(threads); }
  // If so, runs never overlap. Otherwise a byte lies in one run for each thread that touches it.
  bool has_merged_runs() const { return shape != nullptr && whole_block; }

  // Asks the CPU for `place_of(offset)` of all threads at once, if they may be far apart.
  template <class PlaceOf>
  void prefetch(PlaceOf place_of) const {
    constexpr u64 kFitsInCache = u64{1} << 20;
    if (shape != nullptr || span.size() <= kFitsInCache) return;
    threads.for_each([&](unsigned thread) { __builtin_prefetch(place_of(offsets[thread])); });
  }

  // Visits stretches without gaps, which together are the footprint: the rows of a tile, say.
  template <class Visit>
  void for_each_run(Visit visit) const {
    if (has_merged_runs()) {
      const u64 lowest = span.begin;
      for (const Span run : shape->runs(size)) visit(Span{lowest + run.begin, lowest + run.end});
      return;
    }
    Span run{offsets[threads.first()], offsets[threads.first()]};
    threads.for_each([&, at = offsets, bytes = size](unsigned thread) {
      if (at[thread] != run.end) visit(std::exchange(run, {at[thread]}));
      run.end = at[thread] + bytes;
    });
    visit(run);
  }
};

}  // namespace warplab::check
