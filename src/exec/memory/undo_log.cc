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
  const u64 step = addresses[std::min(threads.first() + 1, threads.last())] - begin;
  if (step != size && step != -u64{size} && keep_scattered(block, addresses, threads, size)) return;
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
  if (pages_.empty() ||
      pages_.back().old_bytes.size() + pages_.back().pieces.size() * sizeof(Piece) >= kPageBytes) {
    if (spare_pages_.empty()) spare_pages_.emplace_back();
    pages_.push_back(std::move(spare_pages_.back()));
    spare_pages_.pop_back();
  }
  return pages_.back();
}

// False, with nothing done, unless all lie in one mapping.
bool UndoLog::keep_scattered(u64 block, const Addresses& addresses, const ThreadSet& threads,
                             u32 size) {
  const memory::Mapping* mapping = mapping_of(addresses[threads.first()], size);
  const auto is_inside = [&](unsigned thread) {
    return mapping->contains(addresses[thread], size);
  };
  if (mapping == nullptr || !threads.all_of(is_inside)) return false;
  Page& page = page_with_room();
  const std::size_t count = threads.count();
  page.pieces.resize(page.pieces.size() + count);
  page.old_bytes.resize(page.old_bytes.size() + count * size);
  Piece* piece = std::to_address(page.pieces.end() - count);
  std::byte* old = std::to_address(page.old_bytes.end() - count * size);
  threads.for_each([&](unsigned thread) {
    *piece = {block, {mapping->at(addresses[thread]), size}};
    const std::byte* bytes = piece++->place.data();
    // A call would cost more than the commonest copy.
    old =
        size == sizeof(u32) ? std::copy_n(bytes, sizeof(u32), old) : std::copy_n(bytes, size, old);
  });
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
  }
}

void UndoLog::undo_from(u64 block, std::span<const UndoLog* const> all) {
  std::vector<std::pair<const Piece*, const std::byte*>> undone;
  for (const UndoLog* log : all) {
    for (const Page& page : log->pages_) {
      const std::byte* old = page.old_bytes.data();
      for (const Piece& piece : page.pieces) {
        if (piece.block >= block) undone.emplace_back(&piece, old);
        old += piece.place.size();
      }
    }
  }
  std::ranges::sort(undone, std::greater(), [](const auto& each) { return each.first->turn; });
  for (const auto& [piece, old] : undone)
    std::copy_n(old, piece->place.size(), piece->place.begin());
}

}  // namespace warplab::exec
