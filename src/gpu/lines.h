#pragma once

#include <span>

#include "gpu/sectors.h"

// One warp's access to global memory as the caches see it: 128-byte lines of four sectors.
namespace warplab::gpu {

struct LineUse {
  // The address divided by 128.
  u64 line = 0;
  // A bit for each of its 32 words that some lane touches.
  u32 words = 0;
};

// A bit for each sector with any of these words in it.
constexpr u32 sectors_of_words(u32 words) {
  // The top bit of each byte says whether the byte is 0, and the product gathers those four.
  const u32 tops = (((words & 0x7f7f'7f7f) + 0x7f7f'7f7f) | words) & 0x8080'8080;
  return tops * 0x20'4081 >> 28;
}
// A bit for each sector whose words are all there.
constexpr u32 whole_sectors_of_words(u32 words) { return ~sectors_of_words(~words) & 0xf; }
constexpr u32 words_of_sectors(u32 sectors) { return ((sectors * 0x20'4081) & 0x0101'0101) * 0xff; }
// Faster than std::popcount where the processor's own instruction may not be assumed.
constexpr u32 sector_count(u32 sectors) { return 0x4332'3221'3221'2110 >> (4 * sectors) & 0xf; }

class LineList {
 public:
  explicit LineList(const WarpAccess& access);

  // In rising order.
  std::span<const LineUse> lines() const { return {lines_.data(), count_}; }
  u32 sectors() const;
  // Cycles in L1, which looks up four lines at a time and has the banks of shared memory.
  u32 l1_cycles() const;

 private:
  void sort_and_join();

  std::array<LineUse, kWarpSize> lines_;
  u32 count_ = 0;
};

}  // namespace warplab::gpu
