#include "gpu/lines.h"

#include <algorithm>
#include <limits>

#include "gpu/banks.h"

namespace warplab::gpu {

LineList::LineList(const WarpAccess& access) {
  const auto lane_words = static_cast<u32>(low_bits(divide_up(access.bytes, kBankBytes)));
  bool rising = true;
  for (const unsigned lane : SetBits(access.mask)) {
    const u64 line = access.addresses[lane] / kLineBytes;
    const u32 words = lane_words << bank_of(access.addresses[lane]);
    if (count_ > 0 && lines_[count_ - 1].line == line) {
      lines_[count_ - 1].words |= words;
      continue;
    }
    rising = rising && (count_ == 0 || line > lines_[count_ - 1].line);
    lines_[count_++] = {line, words};
  }
  if (!rising) sort_and_join();
}

// Counting the smaller lines places each without a branch to mispredict.
void LineList::sort_and_join() {
  constexpr u64 kNarrow = u64{1} << 26;
  const u64 lowest = std::ranges::min(lines(), {}, &LineUse::line).line;
  if (std::ranges::max(lines(), {}, &LineUse::line).line - lowest < kNarrow) {
    std::array<i32, kWarpSize> keys;
    keys.fill(std::numeric_limits<i32>::max());
    for (u32 index = 0; index < count_; ++index)
      keys[index] = static_cast<i32>((lines_[index].line - lowest) * kWarpSize + index);
    const auto unsorted = lines_;
    for (u32 index = 0; index < count_; ++index) {
      u32 rank = 0;
      for (const i32 key : keys) rank += key < keys[index] ? 1 : 0;
      lines_[rank] = unsorted[index];
    }
  } else {
    std::ranges::sort(std::span(lines_).first(count_), {}, &LineUse::line);
  }
  u32 kept = 0;
  for (const LineUse use : lines()) {
    if (kept > 0 && lines_[kept - 1].line == use.line) {
      lines_[kept - 1].words |= use.words;
    } else {
      lines_[kept++] = use;
    }
  }
  count_ = kept;
}

u32 LineList::sectors() const {
  u32 total = 0;
  for (const LineUse& use : lines()) total += sector_count(sectors_of_words(use.words));
  return total;
}

u32 LineList::l1_cycles() const {
  constexpr u32 kLookupsPerCycle = 4;
  if (count_ <= 1) return count_;
  std::array<u8, kBanks> queues{};
  for (const LineUse& use : lines()) {
    for (const unsigned bank : SetBits(use.words)) ++queues[bank];
  }
  return std::max<u32>(std::ranges::max(queues), divide_up(count_, kLookupsPerCycle));
}

}  // namespace warplab::gpu
