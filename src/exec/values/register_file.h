#pragma once

#include "exec/op.h"
#include "exec/values/buffer.h"

namespace warplab::exec {

// Where consecutive slots keep their lanes. Each has separate room for each width, since threads in
// different functions may use one slot in different ways.
struct Slots {
  static constexpr std::size_t kNarrowOffset = kMaxWarps * sizeof(LaneMask);

  std::byte* first = nullptr;
  std::size_t stride = 0;
  std::size_t wide_offset = 0;

  // One mask for each warp.
  LaneMask* masks(u32 slot) const { return reinterpret_cast<LaneMask*>(first + slot * stride); }
  // `Lane` is u32 or u64.
  template <class Lane>
  Lane* lanes(u32 slot) const {
    return reinterpret_cast<Lane*>(first + slot * stride +
                                   (sizeof(Lane) == 4 ? kNarrowOffset : wide_offset));
  }
};

// The lanes of a block's varying registers, by slot and then by thread.
class RegisterFile {
 public:
  explicit RegisterFile(unsigned threads);

  // Moves the lanes: pointers taken before are stale.
  void reserve(std::size_t slots) { storage_.reserve(slots * stride_); }

  Slots from(u32 slot) const { return {storage_.data() + slot * stride_, stride_, wide_offset_}; }
  LaneMask* masks(u32 slot) const { return from(0).masks(slot); }
  template <class Lane>
  Lane* lanes(u32 slot) const {
    return from(0).lanes<Lane>(slot);
  }

  u64 read(u32 slot, Width width, Value value, unsigned thread) const {
    if (!value.is_varying()) {
      const u64 bits = value.base + (value.is_uniform() ? 0 : value.pattern->offsets[thread]);
      return width == Width::Wide     ? bits
             : width == Width::Narrow ? static_cast<u32>(bits)
                                      : bits & 1;
    }
    if (width == Width::Predicate) return masks(slot)[thread / kWarpSize] >> thread % kWarpSize & 1;
    return width == Width::Wide ? lanes<u64>(slot)[thread] : lanes<u32>(slot)[thread];
  }

  void write(u32 slot, Width width, unsigned thread, u64 bits) const {
    if (width == Width::Wide) {
      lanes<u64>(slot)[thread] = bits;
    } else if (width == Width::Narrow) {
      lanes<u32>(slot)[thread] = static_cast<u32>(bits);
    } else {
      const LaneMask lane = 1U << thread % kWarpSize;
      write_mask(slot, thread / kWarpSize, lane, (bits & 1) != 0 ? lane : 0);
    }
  }

  void write_mask(u32 slot, unsigned warp, LaneMask active, LaneMask bits) const {
    LaneMask& mask = masks(slot)[warp];
    mask = (mask & ~active) | (bits & active);
  }

  // Writes out a uniform or affine value for these threads.
  void spell_out(u32 slot, Width width, Value value, const ThreadSet& threads) const {
    spell_out_(*this, slot, width, value, threads);
  }
  void copy(u32 to, u32 from, Width width, const ThreadSet& threads) const;

  // Makes `ours` the value of two sets of threads together.
  void merge(u32 slot, Width width, Value& ours, const ThreadSet& our_threads, Value theirs,
             const ThreadSet& their_threads) const {
    const u64 significant = width == Width::Wide ? ~u64{0} : low_bits(32);
    if (ours.pattern == theirs.pattern && ((ours.base ^ theirs.base) & significant) == 0) return;
    if (!theirs.is_varying()) spell_out(slot, width, theirs, their_threads);
    if (!ours.is_varying()) spell_out(slot, width, ours, our_threads);
    ours = Value::varying();
  }

 private:
  Buffer storage_;
  std::size_t wide_offset_;
  std::size_t stride_;
  void (*spell_out_)(const RegisterFile&, u32, Width, Value, const ThreadSet&);
};

}  // namespace warplab::exec
