#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "support/bits.h"

namespace warplab::debug {

// The bytes that one worker's latest blocks have overwritten. Block numbers must not fall.
class UndoLog {
 public:
  void keep(u64 block, std::span<std::byte> bytes);
  // It may keep a few more than it must.
  void forget_before(u64 block);
  void undo_from(u64 block);
  std::size_t bytes() const { return pages_.size() * kPageBytes; }

 private:
  static constexpr std::size_t kPageBytes = 64 << 10;

  struct Piece {
    u64 block = 0;
    std::span<std::byte> place;
  };
  struct Page {
    std::vector<Piece> pieces;
    std::vector<std::byte> old_bytes;
  };

  std::deque<Page> pages_;
  std::vector<Page> spare_pages_;
};

}  // namespace warplab::debug
