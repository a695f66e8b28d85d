#pragma once

#include <deque>

#include "debug/history/event.h"

namespace warplab::debug {

// The latest events of a program, in the order in which they happened. Going back through them
// swaps old values into the program's own memory, and going forward swaps them out again, so
// nothing is ever run twice.
class History {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20;

  // Events are numbered from the start of the program.
  u64 begin() const { return first_; }
  u64 end() const { return first_ + events_.size(); }
  bool is_whole() const { return first_ == 0 && !has_gap_; }
  const Event& operator[](u64 number) const { return events_[number - first_]; }

  // Leaves memory as it was just after that event. Only at the last may more be added.
  void go_to(u64 number);
  // Whether that store only copies a cell's value to it again, or is an atomic that leaves it as it
  // was. It goes there.
  bool only_repeats(u64 number, const Cell& cell);

  void add_place(const std::shared_ptr<BlockRun>& block, const ThreadSet& threads, Stack stack);
  // These two come before the bytes change.
  void add_access(const std::shared_ptr<BlockRun>& block, const exec::Access& access);
  void add_host_store(const memory::AddressSpace& memory, u64 address, u64 size, Alarm maker);
  void add_exit(const std::shared_ptr<BlockRun>& block, const ThreadSet& threads);
  void add_alarm(const std::shared_ptr<BlockRun>& block, Alarm alarm);
  void end_block(const std::shared_ptr<BlockRun>& block);

  // Memory that starts unset, and that only events write to.
  void add_allocation(u64 address, u64 size);
  void remove_allocation(u64 address) { allocations_.erase(address); }
  // The first event after the allocation that holds the address, if that is still kept.
  std::optional<u64> birth_of(u64 address) const;

  // All that it has ever taken, forgotten or not.
  u64 bytes_so_far() const { return bytes_so_far_; }
  // Forgets the oldest events.
  void trim_to(std::size_t bytes);
  // For when memory has changed without events.
  void forget_all();
  // Call it when a launch starts, since patterns are known by their addresses.
  void forget_patterns() { patterns_.clear(); }

 private:
  // Holds what some consecutive events point to.
  struct Chunk {
    u64 first_event = 0;
    std::size_t cost = 0;
    std::vector<std::unique_ptr<std::byte[]>> pages;
    std::vector<std::unique_ptr<std::byte[]>> large;
    std::vector<std::shared_ptr<BlockRun>> blocks;
    std::vector<std::unique_ptr<Alarm>> alarms;
  };

  // Call it first for each event.
  void make_room(const std::shared_ptr<BlockRun>& block);
  void forget_oldest();
  void charge(std::size_t bytes);
  std::byte* allocate(std::size_t bytes);
  template <class T>
  T* keep(std::span<const T> values);
  const Alarm* keep(Alarm alarm);
  // It keeps a copy of the event's threads.
  void add(Event event);
  const u64* keep_offsets(const exec::Access& access, const ThreadSet& threads, unsigned count);

  std::deque<Event> events_;
  u64 first_ = 0;
  bool has_gap_ = false;
  // The events from here on are undone.
  u64 applied_ = 0;
  std::deque<Chunk> chunks_;
  std::size_t cost_ = 0;
  u64 bytes_so_far_ = 0;
  // By address, each one's size and first event.
  std::map<u64, std::pair<u64, u64>> allocations_;
  std::span<std::byte> free_;
  std::vector<std::unique_ptr<std::byte[]>> spare_pages_;
  // What the newest chunk already holds.
  const ThreadSet* threads_ = nullptr;
  std::map<const exec::Pattern*, const u64*> patterns_;
};

}  // namespace warplab::debug
