#include "debug/history/history.h"

#include <algorithm>

#include "support/language.h"

namespace warplab::debug {
namespace {

constexpr std::size_t kPageBytes = 64 << 10;
constexpr std::size_t kChunkBytes = 256 << 10;

// Visits the runs of bytes of which a store keeps another version, as (first, count). Where there
// is no memory, as after a free, `first` is null.
template <class Visit>
void for_each_piece(const Event& event, Visit visit) {
  const Store& store = *event.store;
  if (event.block == nullptr) {
    const auto mapping = store.memory->find(store.begin);
    const bool exists = mapping && mapping->contains(store.begin, store.size);
    return visit(exists ? mapping->at(store.begin) : nullptr, store.size);
  }
  const BlockRun& block = *event.block;
  const auto visit_at = [&](u64 address, u64 size) {
    const std::span<std::byte> rest = block.memory_at(store.space, address);
    visit(rest.size() >= size ? rest.data() : nullptr, size);
  };
  if (store.is_dense && store.space == Space::Local) {
    const std::span<std::byte> rows = block.local_rows(store.begin, store.end);
    return visit(rows.data(), rows.size());
  }
  if (store.is_dense) return visit_at(store.begin, store.end - store.begin);
  event.threads->for_each([&](unsigned thread) {
    const u64 address = store.addresses[thread];
    if (store.space != Space::Local) return visit_at(address, store.size);
    for (u64 byte = 0; byte < store.size; ++byte)
      visit(block.local_byte(address + byte, thread), 1);
  });
}

// Threads may share an address, so undoing takes them in the opposite order.
void swap_versions(const Event& event, bool undoes) {
  if (event.kind != Event::Kind::Store || event.store->other == nullptr) return;
  std::vector<std::pair<std::span<std::byte>, std::byte*>> pieces;
  std::byte* other = event.store->other;
  for_each_piece(event, [&](std::byte* first, u64 count) {
    if (first != nullptr) pieces.emplace_back(std::span(first, count), other);
    other += count;
  });
  if (undoes) std::ranges::reverse(pieces);
  for (const auto& [bytes, kept] : pieces) std::swap_ranges(bytes.begin(), bytes.end(), kept);
}

std::pair<u64, u64> lowest_and_highest(const exec::Addresses& addresses, const ThreadSet& threads) {
  if (addresses.is_uniform()) return {addresses[0], addresses[0]};
  if (addresses.pattern != nullptr) {
    const exec::Range range = addresses.pattern->range_over(threads);
    const u64 lowest = (addresses.base + range.lowest) & addresses.mask;
    const u64 highest = (addresses.base + range.highest) & addresses.mask;
    if (lowest <= highest) return {lowest, highest};
  }
  std::pair<u64, u64> found{~u64{0}, 0};
  threads.for_each([&](unsigned thread) {
    found = {std::min(found.first, addresses[thread]), std::max(found.second, addresses[thread])};
  });
  return found;
}

}  // namespace

ThreadSet writers_of(const Event& event, const Cell& cell) {
  if (event.kind != Event::Kind::Store) return {};
  const Store& store = *event.store;
  const u64 end = cell.address + cell.size;
  if (store.space != cell.space || store.end <= cell.address || store.begin >= end ||
      (cell.space != Space::Global && event.block != cell.block.get())) {
    return {};
  }
  if (event.block == nullptr) return only_thread(0);
  const ThreadSet owners =
      cell.space == Space::Local ? *event.threads & only_thread(cell.thread) : *event.threads;
  return owners.where([&](unsigned thread) {
    return store.addresses[thread] < end && store.addresses[thread] + store.size > cell.address;
  });
}

std::string among(const ThreadSet& writers) {
  if (writers.count() < 2) return "";
  return tr("; {} threads wrote to it in that one step, and any of them may have decided its value",
            "；这一步中有 {} 个线程写了它，其中任何一个都可能决定它的值", writers.count());
}

void History::go_to(u64 number) {
  while (applied_ > number + 1) swap_versions((*this)[--applied_], true);
  while (applied_ < number + 1) swap_versions((*this)[applied_++], false);
}

bool History::only_repeats(u64 number, const Cell& cell) {
  const Event& store = (*this)[number];
  if (!(cell.is_copy || store.store->is_atomic) || number == first_) return false;
  const auto bytes_after = [&](u64 event) {
    go_to(event);
    std::vector<std::byte> bytes;
    if (cell.space != Space::Local) {
      const std::span<std::byte> rest = store.block->memory_at(cell.space, cell.address);
      bytes.assign(rest.data(), rest.data() + std::min<u64>(cell.size, rest.size()));
      return bytes;
    }
    for (u64 at = cell.address; at < std::min<u64>(cell.address + cell.size, cell.block->local_top);
         ++at)
      bytes.push_back(*cell.block->local_byte(at, cell.thread));
    return bytes;
  };
  const std::vector<std::byte> before = bytes_after(number - 1);
  return before == bytes_after(number);
}

void History::make_room(const std::shared_ptr<BlockRun>& block) {
  if (chunks_.empty() || chunks_.back().cost >= kChunkBytes) {
    trim_to(kMostBytes);
    chunks_.push_back({end()});
    free_ = {};
    threads_ = nullptr;
    patterns_.clear();
  }
  std::vector<std::shared_ptr<BlockRun>>& blocks = chunks_.back().blocks;
  if (!block || (!blocks.empty() && blocks.back() == block)) return;
  blocks.push_back(block);
  charge(sizeof(BlockRun));
}

void History::trim_to(std::size_t bytes) {
  while (cost_ > bytes && chunks_.size() > 1) forget_oldest();
}

void History::forget_all() {
  make_room(nullptr);
  charge(kChunkBytes);
  make_room(nullptr);
  trim_to(0);
  allocations_.clear();
  has_gap_ = true;
}

void History::forget_oldest() {
  const u64 kept = chunks_[1].first_event;
  // Of the places that a block's threads have passed, only the last of each matters.
  std::map<BlockRun*, ThreadSet> placed;
  for (u64 number = kept; number-- != first_;) {
    const Event& event = (*this)[number];
    BlockRun* block = event.block;
    if (block == nullptr || (!block->is_live() && block->last_event < kept)) continue;
    if (event.kind == Event::Kind::Exit) block->long_gone |= *event.threads;
    if (event.kind != Event::Kind::Place) continue;
    ThreadSet fresh = *event.threads;
    fresh -= placed[block];
    placed[block] |= fresh;
    block->old_stacks.resize(block->threads());
    fresh.for_each([&](unsigned thread) {
      block->old_stacks[thread].assign(event.stack.begin(), event.stack.end());
    });
  }
  events_.erase(events_.begin(), events_.begin() + static_cast<std::ptrdiff_t>(kept - first_));
  first_ = kept;
  cost_ -= chunks_.front().cost;
  std::ranges::move(chunks_.front().pages, std::back_inserter(spare_pages_));
  chunks_.pop_front();
}

void History::charge(std::size_t bytes) {
  chunks_.back().cost += bytes;
  cost_ += bytes;
  bytes_so_far_ += bytes;
}

std::byte* History::allocate(std::size_t bytes) {
  bytes = round_up(bytes, 8);
  Chunk& chunk = chunks_.back();
  if (bytes > kPageBytes / 2) {
    charge(bytes);
    return chunk.large.emplace_back(new std::byte[bytes]).get();
  }
  if (bytes > free_.size()) {
    if (spare_pages_.empty()) spare_pages_.emplace_back(new std::byte[kPageBytes]);
    free_ = {chunk.pages.emplace_back(std::move(spare_pages_.back())).get(), kPageBytes};
    spare_pages_.pop_back();
    charge(kPageBytes);
  }
  return std::exchange(free_, free_.subspan(bytes)).data();
}

template <class T>
T* History::keep(std::span<const T> values) {
  auto* kept = reinterpret_cast<T*>(allocate(values.size_bytes()));
  std::uninitialized_copy(values.begin(), values.end(), kept);
  return kept;
}

const Alarm* History::keep(Alarm alarm) {
  charge(sizeof alarm + alarm.text.size() + alarm.details.size() + alarm.where.file.size());
  return chunks_.back().alarms.emplace_back(std::make_unique<Alarm>(std::move(alarm))).get();
}

void History::add(Event event) {
  if (event.threads != nullptr) {
    if (threads_ == nullptr || *threads_ != *event.threads)
      threads_ = keep(std::span(event.threads, 1));
    event.threads = threads_;
    event.block->last_event = end();
  }
  events_.push_back(event);
  applied_ = end();
  charge(sizeof event);
}

void History::add_place(const std::shared_ptr<BlockRun>& block, const ThreadSet& threads,
                        Stack stack) {
  make_room(block);
  add({Event::Kind::Place, block.get(), &threads, {keep(stack), stack.size()}});
}

const u64* History::keep_offsets(const exec::Access& access, const ThreadSet& threads,
                                 unsigned count) {
  const exec::Addresses& addresses = access.addresses;
  if (addresses.is_uniform()) return nullptr;
  if (addresses.pattern == nullptr) {
    const unsigned first = threads.first();
    return keep(std::span(addresses.offsets + first, threads.last() + 1 - first)) - first;
  }
  const u64*& known = patterns_[addresses.pattern];
  if (known == nullptr) known = keep(std::span(addresses.offsets, count));
  return known;
}

void History::add_access(const std::shared_ptr<BlockRun>& block, const exec::Access& access) {
  make_room(block);
  const ThreadSet& threads = access.threads;
  const auto [lowest, highest] = lowest_and_highest(access.addresses, threads);
  Store store{access.space, access.size, access.addresses, lowest, highest + access.size};
  store.addresses.offsets = keep_offsets(access, threads, block->threads());
  store.addresses.pattern = nullptr;
  store.is_atomic = access.kind == exec::AccessKind::Atomic;
  if (access.kind == exec::AccessKind::Read)
    return add({Event::Kind::Load, block.get(), &threads, {}, keep<Store>({&store, 1})});

  const u64 each_bytes = u64{threads.count()} * access.size;
  u64 dense_bytes = store.end - store.begin;
  bool exists = store.end > store.begin;
  if (store.space == Space::Local) {
    exists &= store.end <= block->local_top;
    if (exists) dense_bytes = block->local_rows(store.begin, store.end).size();
  } else {
    exists &= block->memory_at(store.space, store.begin).size() >= dense_bytes;
  }
  store.is_dense = exists && dense_bytes <= 4 * each_bytes;
  std::byte* next = store.other = allocate(store.is_dense ? dense_bytes : each_bytes);
  add({Event::Kind::Store, block.get(), &threads, {}, keep<Store>({&store, 1})});
  for_each_piece(events_.back(), [&](const std::byte* first, u64 count) {
    if (first != nullptr) std::memcpy(next, first, count);
    next += count;
  });
}

void History::add_host_store(const memory::AddressSpace& memory, u64 address, u64 size,
                             Alarm maker) {
  const auto mapping = memory.find(address);
  if (!mapping || !mapping->contains(address, size)) return;
  // With no kernel before it there is no going back past it, and with a large one there is no room.
  const bool follows_kernel =
      std::ranges::any_of(chunks_, [](const Chunk& chunk) { return !chunk.blocks.empty(); });
  const bool is_kept = follows_kernel && size <= kMostBytes / 2;
  if (follows_kernel && !is_kept) forget_all();
  make_room(nullptr);
  Store store{.size = size, .begin = address, .end = address + size, .memory = &memory};
  if (is_kept) store.other = keep<std::byte>({mapping->at(address), size});
  add({.kind = Event::Kind::Store,
       .store = keep<Store>({&store, 1}),
       .alarm = keep(std::move(maker))});
}

void History::add_allocation(u64 address, u64 size) { allocations_[address] = {size, end()}; }

std::optional<u64> History::birth_of(u64 address) const {
  auto found = allocations_.upper_bound(address);
  if (found == allocations_.begin()) return std::nullopt;
  const auto [size, birth] = (--found)->second;
  return address - found->first < size && birth >= first_ ? std::optional(birth) : std::nullopt;
}

void History::add_exit(const std::shared_ptr<BlockRun>& block, const ThreadSet& threads) {
  make_room(block);
  add({Event::Kind::Exit, block.get(), &threads});
}

void History::add_alarm(const std::shared_ptr<BlockRun>& block, Alarm alarm) {
  make_room(block);
  const ThreadSet alone = only_thread(alarm.thread);
  add({.kind = Event::Kind::Alarm,
       .block = block.get(),
       .threads = block ? &alone : nullptr,
       .alarm = keep(std::move(alarm))});
}

void History::end_block(const std::shared_ptr<BlockRun>& block) {
  make_room(block);
  block->end(allocate(block->bytes_to_keep()));
}

}  // namespace warplab::debug
