#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "support/bits.h"

namespace warplab::codegen {

// How an integer differs from thread to thread: the interpreter's Pattern, known while compiling.
// A strip is as many neighbouring threads as one vector has lanes.
struct Table {
  // By thread, from the first one's value.
  std::vector<i64> offsets;
  i64 lowest = 0;
  i64 highest = 0;
  // The union of the offsets' bits, and the least distance between two.
  u64 used_bits = 0;
  u64 spacing = 0;
  bool ascends = false;
  // Sums with it stay far from overflowing an i64, and one of 32 bits wraps at most once.
  bool is_small = false;

  // Each strip's first offset.
  std::vector<i64> starts;
  std::optional<i64> step;
  // The offsets within a strip, if they are the same in all.
  std::vector<i64> lanes;

  u64 range() const { return static_cast<u64>(highest) - static_cast<u64>(lowest); }
};

// Equal tables are one object.
class Tables {
 public:
  explicit Tables(unsigned strip_lanes) : strip_lanes_(strip_lanes) {}

  // Null if all are 0.
  const Table* intern(std::vector<i64> offsets);

 private:
  unsigned strip_lanes_;
  std::map<std::vector<i64>, Table> tables_;
};

}  // namespace warplab::codegen
