#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "memory/address_space.h"
#include "memory/allocation.h"
#include "memory/range_allocator.h"
#include "runtime/memory/advice.h"
#include "runtime/memory/reservation.h"

namespace warplab::runtime {

class PhysicalMemory;
class Pool;
class Tools;
using memory::AllocationKind;

// An allocation, with what only the runtime needs to know of it.
struct Buffer : memory::Allocation {
  // Keeps `bytes` valid for queued work.
  std::shared_ptr<void> backing;
  // The start of the mapping that it lies in, and the room that it takes there.
  u64 mapping = 0;
  u64 footprint = 0;
  bool shares_mapping = false;
  bool dense = false;

  unsigned host_flags = 0;
  AdviceMap advice;
  std::shared_ptr<Pool> pool;
  // A graph's node owns it. A free only ends its use, until the graph's next launch.
  bool graph_owned = false;
  // The program has freed it, though the memory stays: the free is queued, or a graph owns it.
  bool given_up = false;
  // The one that was current when the program allocated it.
  u64 context = 0;

  // From cuMemAddressReserve: only addresses, of which `pieces` are mapped, by their start.
  bool is_reservation = false;
  std::map<u64, std::shared_ptr<PhysicalMemory>> pieces;

  // Whether all of these bytes, which it contains, have memory behind them.
  bool is_mapped(u64 first, u64 count) const;
};

// All the memory that kernels can reach, in one space of addresses. Each device has a page table,
// which holds its own memory, the host's, and what it has been given access to.
class DeviceMemory {
 public:
  DeviceMemory(Pages& pages, const Tools& tools) : pages_(pages), tools_(tools) {}
  void add_device(u64 capacity);

  // Takes kind, size, variable, constant and device from `wanted`. Null means out of memory.
  std::shared_ptr<Buffer> allocate(memory::Allocation wanted, u64 alignment = 1);
  std::shared_ptr<Buffer> allocate(u32 device, AllocationKind kind, u64 size) {
    return allocate({.kind = kind, .size = size, .device = device});
  }
  // Lends the program's own memory to the device. Null if any of it is already known.
  std::shared_ptr<Buffer> adopt(u32 device, void* host, u64 size, std::string variable = {});
  // Does nothing if the buffer has been freed.
  void free(const Buffer& buffer);
  void free_all_but_variables(u32 device, std::optional<u64> context = {});

  // Addresses that take none of the card's memory, and that no device reaches yet.
  std::shared_ptr<Buffer> reserve(u32 device, u64 size, u64 alignment);
  // Lets a device reach a mapped piece of those, or stops it.
  void set_access(u32 device, const Buffer& reservation, Range piece, bool allowed);
  // The same for the memory of a pool that is on another device.
  void set_access(u32 device, const Pool& pool);
  void set_access(u32 device, const Buffer& buffer, bool allowed);
  // And for all other memory of `peer`. False if that is how it already was.
  bool set_peer_access(u32 device, u32 peer, bool allowed);

  std::shared_ptr<Buffer> find(u64 address) const;
  bool has_host_visible() const;
  // Whether it is, was or could become an address of ours: not the program's own memory.
  bool is_reserved(u64 address) const {
    return reserved().contains(address) || pages_.is_lent(address);
  }

  Range reserved() const { return reservation_.range(); }
  // A huge page costs less to fault in than its small ones, but 2 MiB for one byte. So a buffer
  // gets them once a launch is given it that has a thread for each small page.
  void expect_launch(std::span<const std::byte> parameters, u64 threads);

  u64 allocations_made() const { return allocations_; }
  bool has_queued_frees() const;
  u64 free_bytes(u32 device) const { return cards_[device].free_bytes; }
  u64 heap_bytes(u32 device) const { return cards_[device].heap_bytes; }
  const memory::AddressSpace& page_table(u32 device) const { return cards_[device].page_table; }
  // PyTorch's kernels may look a little past a tensor, where its cache always has memory. So what
  // lies apart has slack after it, which only their page table reaches.
  const memory::AddressSpace& frameworks_page_table(u32 device) const;

 private:
  bool map(Buffer& buffer, u64 size);
  void enter(const Buffer& buffer, const memory::Mapping& mapping, u64 slack = 0);
  bool pack(Buffer& buffer);
  void unmap(const Buffer& buffer);
  std::shared_ptr<Buffer> remember(std::shared_ptr<Buffer> buffer);

  struct Card {
    u64 free_bytes = 0;
    u64 heap_bytes = 0;
    memory::AddressSpace page_table;
    // The same with slack; kept only while allocations lie apart.
    memory::AddressSpace frameworks_table;
    std::set<u32> peers;
    // The room left in shared mappings. Each kind has its own, and variables theirs.
    std::map<std::pair<AllocationKind, bool>, memory::RangeAllocator> room;
  };

  void add_entry(Card& card, memory::Mapping mapping, u64 slack = 0) const;
  static void remove_entry(Card& card, u64 address);

  Pages& pages_;
  const Tools& tools_;
  Reservation reservation_{pages_};
  std::deque<Card> cards_;
  u64 allocations_ = 0;
  std::map<u64, std::shared_ptr<Buffer>> buffers_;
};

}  // namespace warplab::runtime
