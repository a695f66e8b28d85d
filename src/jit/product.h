#pragma once

#include <string>
#include <vector>

#include "lower/program.h"

// What src/codegen gives back: machine code, and what the interpreter needs to take turns with it.
namespace warplab::jit {

// How compiled code keeps a register.
struct Holding {
  static constexpr i32 kUniform = -1;
  static constexpr i32 kVarying = -2;

  u32 slot = 0;
  lower::Width width = lower::Width::Wide;
  // One of those, or for an affine value an index into Product::tables.
  i32 table = kVarying;
  // Bits of its base that the code counts on.
  u64 known_zeros = 0;
  u64 known_ones = 0;
  // Those are all its bits, and the base in memory may be another group's.
  bool is_stale = false;

  void serialize(auto& archive) { archive(slot, width, table, known_zeros, known_ones, is_stale); }
};

struct AccessNote {
  u32 op = 0;
  // An index into Frame::windows.
  u32 window = 0;
  i32 table = Holding::kVarying;
  u32 bytes = 0;
  bool is_store = false;
  bool observed = false;

  void serialize(auto& archive) { archive(op, window, table, bytes, is_store, observed); }
};

// Consecutive ops of one node, which the code runs as a whole or hands to the interpreter.
struct SegmentNote {
  u32 node = 0;
  u32 first_op = 0;
  u32 end_op = 0;
  // The code never runs it itself.
  bool is_interpreted = false;
  std::vector<Holding> inputs;
  std::vector<Holding> outputs;
  // Those that are live after it, and that it does not write.
  std::vector<Holding> others;
  std::vector<AccessNote> accesses;

  void serialize(auto& archive) {
    archive(node, first_op, end_op, is_interpreted, inputs, outputs, others, accesses);
  }
};

struct Product {
  // It runs at any multiple of the page size. `start` is the offset of its Entry.
  std::string image;
  u64 start = 0;
  // Each thread's offset from the first's.
  std::vector<std::vector<u64>> tables;
  std::vector<SegmentNote> segments;
  // By node, where threads may wait or enter.
  std::vector<std::vector<Holding>> holdings;
  // The nodes at which it can be entered, in order.
  std::vector<u32> entries;
  u32 windows = 0;

  void serialize(auto& archive) {
    archive(image, start, tables, segments, holdings, entries, windows);
  }
};

}  // namespace warplab::jit
