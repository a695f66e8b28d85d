#include "exec/memory/undo_log.h"

#include <algorithm>
#include <atomic>
#include <ranges>

namespace warplab::exec {
namespace {

bool are_side_by_side(const u64* run, u64 size) {
  u64 strays = 0;
  for (unsigned lane = 1; lane < kRunLength; ++lane) strays |= (run[lane] - run[lane - 1]) ^ size;
  return strays == 0;
}

// Whether the first warp has several threads, of which the first two are not neighbours in memory.
bool start_apart(const Addresses& addresses, const ThreadSet& threads, u64 size) {
  const unsigned warp = *threads.warps();
  const LaneMask others = threads.lanes(warp) & (threads.lanes(warp) - 1);
  if (others == 0) return false;
  const u64 step = addresses[warp * kWarpSize + *SetBits(others)] - addresses[threads.first()];
  return step != size && step != -size;
}

}  // namespace

// The turn is taken between reading and storing, so the first at any byte has seen no other's
// store.
void UndoLog::keep(u64 block, const Addresses& addresses, const ThreadSet& threads, u32 size) {
  static std::atomic<u64> turns = 0;
  keep_stretches(block, addresses, threads, size);
  const u64 turn = ++turns;
  for (Page& page : std::views::reverse(pages_)) {
    for (Piece& piece : std::views::reverse(page.pieces)) {
      if (piece.turn != 0) return;
      piece.turn = turn;
    }
  }
}

// Only the bytes that are stored: another worker may be writing the ones between.
void UndoLog::keep_stretches(u64 block, const Addresses& addresses, const ThreadSet& threads,
                             u32 size) {
  if (addresses.is_uniform()) return void(keep_bytes(block, addresses[0], size));
  u64 begin = addresses[threads.first()];
  if (start_apart(addresses, threads, size) && keep_scattered(block, addresses, threads, size))
    return;
  u64 end = begin;
  const auto keep_stretch = [&] {
    if (begin == end || keep_bytes(block, begin, end - begin)) return;
    for (u64 address = begin; address != end; address += size) keep_bytes(block, address, size);
  };
  const auto add = [&](unsigned lowest_thread, u64 count) WARPLAB_INLINE_LAMBDA {
    const u64 address = addresses[lowest_thread];
    if (address + count * size == begin) return void(begin = address);
    if (address != end) {
      keep_stretch();
      begin = address;
    }
    end = address + count * size;
  };
  const i64 stride = addresses.pattern != nullptr ? addresses.pattern->run_stride.value_or(0) : 0;
  for (const unsigned warp : threads.warps()) {
    for (unsigned lane = 0; lane < kWarpSize; lane += kRunLength) {
      const unsigned first = warp * kWarpSize + lane;
      const auto lanes = static_cast<LaneMask>(threads.lanes(warp) >> lane & low_bits(kRunLength));
      const bool is_whole = lanes == low_bits(kRunLength);
      if (is_whole && stride == -i64{size}) {
        add(first + kRunLength - 1, kRunLength);
      } else if (is_whole &&
                 (stride == size || are_side_by_side(addresses.offsets + first, size))) {
        add(first, kRunLength);
      } else {
        for (const unsigned each : SetBits(lanes)) add(first + each, 1);
      }
    }
  }
  keep_stretch();
}

const memory::Mapping* UndoLog::mapping_of(u64 address, u64 size) {
  auto known = mappings_.upper_bound(address);
  if (known == mappings_.end() || known->second->address > address) {
    const auto found = memory_.find(address);
    if (!found) return nullptr;
    known = mappings_.emplace(found->address + found->size, found).first;
  }
  return known->second->contains(address, size) ? known->second.get() : nullptr;
}

UndoLog::Page& UndoLog::page_with_room() {
  if (pages_.empty() || pages_.back().bytes() >= kPageBytes) {
    if (spare_pages_.empty()) spare_pages_.emplace_back();
    pages_.push_back(std::move(spare_pages_.back()));
    spare_pages_.pop_back();
  }
  return pages_.back();
}

// False, with nothing done, unless they all lie near the first and in its mapping.
bool UndoLog::keep_scattered(u64 block, const Addresses& addresses, const ThreadSet& threads,
                             u32 size) {
  const u64 first = addresses[threads.first()];
  const memory::Mapping* mapping = mapping_of(first, size);
  if (mapping == nullptr) return false;
  std::array<i32, kMaxThreads> distances;
  std::size_t count = 0;
  const auto is_near = [&, at = addresses, start = mapping->address,
                        last = mapping->size - size](unsigned thread) {
    const auto distance = static_cast<i64>(at[thread] - first);
    return (distances[count++] = static_cast<i32>(distance)) == distance &&
           at[thread] - start <= last;
  };
  if (!threads.all_of(is_near)) return false;

  Page& page = page_with_room();
  std::byte* const origin = mapping->at(first);
  page.pieces.push_back({block, {origin, size}, count});
  page.distances.insert(page.distances.end(), distances.begin(), distances.begin() + count);
  page.old_bytes.resize(page.old_bytes.size() + count * size);
  std::byte* old = std::to_address(page.old_bytes.end()) - count * size;
  const auto copy_each = [&](auto bytes) {
    for (const i32 distance : std::span(distances).first(count))
      old = std::copy_n(origin + distance, u32{bytes}, old);
  };
  // A call would cost more than the commonest copies.
  size == 1   ? copy_each(std::integral_constant<u32, 1>())
  : size == 4 ? copy_each(std::integral_constant<u32, 4>())
              : copy_each(size);
  return true;
}

bool UndoLog::keep_bytes(u64 block, u64 address, u64 size) {
  if (locate(Space::Generic, address).space != Space::Global) return true;
  const memory::Mapping* mapping = mapping_of(address, size);
  if (mapping == nullptr) return false;
  Page& page = page_with_room();
  std::byte* const first = mapping->at(address);
  page.pieces.push_back({block, {first, first + size}});
  page.old_bytes.insert(page.old_bytes.end(), first, first + size);
  return true;
}

void UndoLog::forget_before(u64 block) {
  for (; !pages_.empty() && pages_.front().pieces.back().block < block; pages_.pop_front()) {
    Page& page = spare_pages_.emplace_back(std::move(pages_.front()));
    page.pieces.clear();
    page.old_bytes.clear();
    page.distances.clear();
  }
}

void UndoLog::undo_from(u64 block, std::span<const UndoLog* const> all) {
  struct Undone {
    u64 turn;
    std::span<std::byte> place;
    const std::byte* old;
  };
  std::vector<Undone> undone;
  for (const UndoLog* log : all) {
    for (const Page& page : log->pages_) {
      const std::byte* old = page.old_bytes.data();
      auto distance = page.distances.begin();
      for (const Piece& piece : page.pieces) {
        const std::size_t size = piece.place.size();
        for (u64 index = 0; index < std::max<u64>(piece.scattered, 1); ++index, old += size) {
          std::byte* first = piece.place.data() + (piece.scattered != 0 ? *distance++ : 0);
          if (piece.block >= block) undone.push_back({piece.turn, {first, size}, old});
        }
      }
    }
  }
  std::ranges::sort(undone, std::greater(), &Undone::turn);
  for (const auto& [turn, place, old] : undone) std::copy_n(old, place.size(), place.begin());
}

}  // namespace warplab::exec
