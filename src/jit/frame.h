#pragma once

#include "exec/values/pattern.h"

// What compiled code works on. Its registers are the interpreter's own: the bases of the running
// group's values, and the block's register file.
namespace warplab::jit {

struct alignas(128) WarpMasks {
  std::array<exec::LaneMask, exec::kMaxWarps> of{};
};

// The memory that some accesses went to last.
struct KnownWindow {
  u64 address = 0;
  u64 size = 0;
  std::byte* bytes = nullptr;
  u64 is_global = 0;
};

inline constexpr u32 kSharedWindowIndex = 0;
// So that offsets fit in 32 bits, where gathers are quickest.
inline constexpr u64 kLargestWindow = u64{1} << 30;
inline constexpr std::size_t kMostAccesses = 128;
inline constexpr u32 kFromTheStart = ~u32{0};

struct Frame {
  // The code's only way out. It returns false once the code must return.
  using Call = bool (*)(Frame*, u32 segment);

  WarpMasks running;
  WarpMasks live;
  // For `interpret`, the running threads that the code has not got to; for `note_divergence`, those
  // that go the other way.
  WarpMasks rest;
  // By node, the threads that wait there.
  WarpMasks* waiting = nullptr;
  exec::Value* values = nullptr;
  std::byte* registers = nullptr;
  std::byte* local = nullptr;
  const std::byte* parameters = nullptr;
  KnownWindow* windows = nullptr;
  // By Op::id, where an access began the last time.
  u64* trails = nullptr;
  i32* fuel = nullptr;
  std::array<u32, 3> block_index{};
  std::array<u32, 3> grid_size{};
  u64 blocks = 0;
  // Set by a store to global memory.
  u64 made_progress = 0;
  // For `interpret`, as in exec::Context.
  u32 reported_until = 0;

  Call interpret = nullptr;
  // The interpreter goes on from the segment's first op.
  Call leave = nullptr;
  // Tells the observer of the segment's accesses, whose bases are in `addresses`. False asks for
  // `interpret` instead.
  Call report = nullptr;
  Call note_divergence = nullptr;
  std::array<u64, kMostAccesses> addresses{};
};

// Runs from a node that is an entry, or from kFromTheStart. Returns whether all threads have ended.
using Entry = bool (*)(Frame*, u32 node);

}  // namespace warplab::jit
