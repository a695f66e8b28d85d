#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "gpu/banks.h"
#include "gpu/sectors.h"

namespace warplab::gpu {
namespace {

WarpAccess floats(i64 stride) { return WarpAccess::strided(0, stride * 4, kAllLanes, 4); }

TEST(Sectors, StrideWastesWhatItSkips) {
  EXPECT_EQ(count_sectors(floats(1)), 4);
  EXPECT_EQ(efficiency(floats(1), 4, kSectorBytes), 1);
  EXPECT_EQ(count_sectors(floats(8)), 32);
  EXPECT_EQ(efficiency(floats(8), 32, kSectorBytes), 0.125);
  EXPECT_EQ(count_lines(floats(32)), 32);
  EXPECT_EQ(efficiency(floats(32), 32, kLineBytes), 0.03125);
  EXPECT_EQ(ideal_sectors(kAllLanes, 4, 32), 4);
  EXPECT_EQ(ideal_sectors(kAllLanes, 4, 1), 1);
}

TEST(Sectors, DoNotDependOnTheOrderOfLanes) {
  const WarpAccess falling = WarpAccess::strided(188, -4, kAllLanes, 4);
  EXPECT_EQ(count_sectors(falling), 4);
  EXPECT_EQ(count_lines(falling), 2);
}

TEST(Sectors, LocalMemoryIsCoalescedWhenLanesUseTheSameOffset) {
  EXPECT_EQ(count_local_sectors(WarpAccess::strided(16, 0, kAllLanes, 4)), 4);
  EXPECT_EQ(count_local_sectors(WarpAccess::strided(16, 0, kAllLanes, 16)), 16);
  EXPECT_EQ(count_local_sectors(floats(1)), 32);
}

TEST(Banks, AConflictServesLanesOneAfterAnother) {
  EXPECT_EQ(shared_cost(floats(32), SharedOperation::Load), (SharedCost{32, 31, 1, 32}));
  EXPECT_EQ(shared_cost(floats(33), SharedOperation::Load), (SharedCost{1, 0, 1, 1}));
  const auto wavefronts = wavefront_of_each_lane(floats(2), SharedOperation::Load);
  EXPECT_EQ(wavefronts[15], 0);
  EXPECT_EQ(wavefronts[16], 1);
}

TEST(Banks, RandomWordsCostWhatServingEachLaneTakes) {
  std::mt19937 random;
  for (int trial = 0; trial < 3000; ++trial) {
    // Few words, so that lanes share them, and far enough apart for the shortcut to mix them up.
    const u64 spacing = std::array{4, 64, 8192}[trial % 3];
    WarpAccess access{.mask = trial % 2 == 0 ? kAllLanes : static_cast<u32>(random()) | 1};
    for (u64& address : access.addresses) address = random() % 28 * spacing;
    for (const auto operation : {SharedOperation::Load, SharedOperation::Atomic}) {
      ASSERT_EQ(shared_cost(access, operation).wavefronts,
                std::ranges::max(wavefront_of_each_lane(access, operation)) + 1);
    }
  }
}

}  // namespace
}  // namespace warplab::gpu
