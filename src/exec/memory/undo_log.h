#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "exec/memory/addresses.h"
#include "memory/address_space.h"

namespace warplab::exec {

// The global bytes that one worker's latest blocks have overwritten. Block numbers must not fall.
class UndoLog {
 public:
  explicit UndoLog(const memory::AddressSpace& memory) : memory_(memory) {}

  // Call it before the threads store. It passes over addresses that are not global memory's.
  void keep(u64 block, const Addresses& addresses, const ThreadSet& threads, u32 size);
  // It may keep a few more than it must.
  void forget_before(u64 block);
  std::size_t bytes() const { return pages_.size() * kPageBytes; }

  // These are all the workers', which may have stored to the same bytes.
  static void undo_from(u64 block, std::span<const UndoLog* const> all);

 private:
  static constexpr std::size_t kPageBytes = 64 << 10;

  struct Piece {
    u64 block = 0;
    std::span<std::byte> place;
    // If not 0, it stands for so many places of that size, each at the page's next distance from
    // it.
    u64 scattered = 0;
    // Among the stores of all workers.
    u64 turn = 0;
  };
  struct Page {
    std::vector<Piece> pieces;
    std::vector<std::byte> old_bytes;
    std::vector<i32> distances;

    std::size_t bytes() const {
      return pieces.size() * sizeof(Piece) + old_bytes.size() + distances.size() * sizeof(i32);
    }
  };

  void keep_stretches(u64 block, const Addresses& addresses, const ThreadSet& threads, u32 size);
  bool keep_scattered(u64 block, const Addresses& addresses, const ThreadSet& threads, u32 size);
  const memory::Mapping* mapping_of(u64 address, u64 size);
  Page& page_with_room();
  // False if they are not all in one mapping.
  bool keep_bytes(u64 block, u64 address, u64 size);

  const memory::AddressSpace& memory_;
  // By their ends. Their memory stays for as long as they are held.
  std::map<u64, std::shared_ptr<const memory::Mapping>> mappings_;
  std::deque<Page> pages_;
  std::vector<Page> spare_pages_;
};

}  // namespace warplab::exec
