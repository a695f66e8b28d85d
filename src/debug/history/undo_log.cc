#include "debug/history/undo_log.h"

#include <algorithm>
#include <ranges>

namespace warplab::debug {

void UndoLog::keep(u64 block, std::span<std::byte> bytes) {
  const auto is_full = [](const Page& page) {
    return page.old_bytes.size() + page.pieces.size() * sizeof(Piece) >= kPageBytes;
  };
  if (pages_.empty() || is_full(pages_.back())) {
    if (spare_pages_.empty()) spare_pages_.emplace_back();
    pages_.push_back(std::move(spare_pages_.back()));
    spare_pages_.pop_back();
  }
  Page& page = pages_.back();
  page.pieces.push_back({block, bytes});
  page.old_bytes.insert(page.old_bytes.end(), bytes.begin(), bytes.end());
}

void UndoLog::forget_before(u64 block) {
  for (; !pages_.empty() && pages_.front().pieces.back().block < block; pages_.pop_front()) {
    Page& page = spare_pages_.emplace_back(std::move(pages_.front()));
    page.pieces.clear();
    page.old_bytes.clear();
  }
}

void UndoLog::undo_from(u64 block) {
  for (const Page& page : std::views::reverse(pages_)) {
    const std::byte* old = page.old_bytes.data() + page.old_bytes.size();
    for (const Piece& piece : std::views::reverse(page.pieces)) {
      if (piece.block < block) return;
      old -= piece.place.size();
      std::copy_n(old, piece.place.size(), piece.place.begin());
    }
  }
}

}  // namespace warplab::debug
