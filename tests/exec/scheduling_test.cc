#include <gmock/gmock.h>

#include "exec/launch_state.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kStoreR0 = "mad.wide.u32 %d0, %g, 4, %out; st.global.u32 [%d0], %r0;";

// Each thread's %r0 after the body.
std::vector<u32> results(const std::string& body, const TestRun& how = {},
                         const std::string& declarations = "") {
  TestDevice device;
  const auto fault = device.run(kernel_with(body + kStoreR0, declarations), how);
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return device.output<u32>(how.grid.volume() * how.block.volume());
}

template <class Expected>
std::vector<u32> for_threads(u32 count, Expected expected) {
  std::vector<u32> values(count);
  for (u32 thread = 0; thread < count; ++thread) values[thread] = expected(thread);
  return values;
}

TEST(Scheduling, EveryThreadOfAnAwkwardGridRunsOnce) {
  EXPECT_EQ(results("add.u32 %r0, %g, 1;", {.grid = {7}, .block = {5, 3, 3}, .workers = 3}),
            for_threads(7 * 45, [](u32 g) { return g + 1; }));
}

TEST(Scheduling, EveryWorkerFindsRoomOnASmallCard) {
  constexpr unsigned kWorkers = 16;
  const memory::AddressSpace memory;
  TestDevice device;
  Launch::State launch(nullptr, {.grid = {100'000}, .resident_blocks = 40, .workers = kWorkers},
                       memory, device);
  for (unsigned worker = 0; worker < kWorkers; ++worker) {
    const auto [next, end] = launch.claim();
    EXPECT_LT(next, end);
  }
}

// Thread t of each block counts in bin t.
constexpr const char* kOwnBin = "mad.wide.u32 %d1, %t, 8, %out;";

TEST(Scheduling, AddsThatWorkersDeferAllArrive) {
  for (const char* type : {"u32", "u64"}) {
    TestDevice device(1024);
    const std::string add = std::string("red.global.add.") + type + " [%d1], 3;";
    ASSERT_FALSE(device.run(kernel_with(kOwnBin + add), {.grid = {500}, .workers = 3}));
    EXPECT_THAT(device.output<u64>(32), Each(1500));
  }
}

TEST(Scheduling, AThreadSeesItsOwnDeferredAdds) {
  // The first two blocks and the last write down twice the count.
  for (const bool compiles : {false, true}) {
    TestDevice device(1024);
    ASSERT_FALSE(device.run(kernel_with(std::string(kOwnBin) + R"(
      red.global.add.u32 [%d1], 1; setp.lt.u32 %p0, %ctaid.x, 2; setp.eq.or.u32 %p0, %ctaid.x, 499, %p0; @!%p0 exit;
      mad.wide.u32 %d2, %t, 8, %out; ld.global.u32 %r2, [%d2]; add.u32 %r2, %r2, %r2; st.global.u32 [%d2+4], %r2;)"),
                            {.grid = {500}, .compiles = compiles}));
    EXPECT_THAT(device.output<u64>(32), Each(u64{1000} << 32 | 500));
  }
}

TEST(Scheduling, MemoryBesideDeferredAddsStaysUsable) {
  // The bins are words 3 to 34. All blocks write on both sides, and the last reads across an edge.
  TestDevice device(1024);
  ASSERT_FALSE(device.run(kernel_with(R"(
    mad.wide.u32 %d1, %t, 4, %out; red.global.add.u32 [%d1+12], 1;
    st.global.u32 [%out+8], %ctaid.x; st.global.u32 [%d1+140], %ctaid.x;
    setp.ne.u32 %p0, %ctaid.x, 499; @%p0 exit;
    ld.global.v2.u32 {%r1, %r2}, [%out+8]; st.global.v2.u32 [%out], {%r1, %r2};)"),
                          {.grid = {500}}));
  EXPECT_THAT(device.output<u32>(4), ElementsAre(499, 500, 499, 500));
  EXPECT_EQ(device.output<u32>(36).back(), 499);
}

TEST(Scheduling, LanesReconvergeAfterABranch) {
  EXPECT_THAT(results(R"(
    and.b32 %r1, %t, 1; setp.eq.u32 %p0, %r1, 0;
    @%p0 bra EVEN; mov.u32 %r2, 1; bra JOIN;
    JOIN: activemask.b32 %r0; bra DONE;
    EVEN: mov.u32 %r2, 2; bra JOIN;
    DONE:)"),
              Each(0xffffffff));
}

TEST(Scheduling, LanesReconvergeAfterALoopAndKeepTheirCounts) {
  EXPECT_EQ(results(R"(
    mov.u32 %r1, 0;
    LOOP: add.u32 %r1, %r1, 1; setp.le.u32 %p0, %r1, %t; @%p0 bra LOOP;
    activemask.b32 %r2; xor.b32 %r0, %r1, %r2;)",
                    {.block = {64}}),
            for_threads(64, [](u32 t) { return ~(t + 1); }));
}

TEST(Scheduling, LanesThatContinueWaitForTheRestOfTheIteration) {
  EXPECT_THAT(results(R"(
    mov.u32 %r1, 0; mov.u32 %r0, -1;
    LOOP: activemask.b32 %r2; and.b32 %r0, %r0, %r2;
    add.u32 %r1, %r1, 1; setp.gt.u32 %p0, %r1, 4; @%p0 bra DONE;
    setp.lt.u32 %p1, %t, %r1; @%p1 bra LOOP;
    add.u32 %r3, %r3, 1; bra LOOP;
    DONE:)"),
              Each(0xffffffff));
}

TEST(Scheduling, ALoopWithTwoEntriesRuns) {
  EXPECT_EQ(results(R"(
    mov.u32 %r0, 0; and.b32 %r1, %t, 1; setp.eq.u32 %p0, %r1, 1; @%p0 bra B;
    A: add.u32 %r0, %r0, 1;
    B: add.u32 %r0, %r0, 10; setp.lt.u32 %p1, %r0, 30; @%p1 bra A;)"),
            for_threads(32, [](u32 t) { return t % 2 == 1 ? 32 : 33; }));
}

TEST(Scheduling, ABarrierDoesNotWaitForThreadsThatExited) {
  const auto values = results(R"(
    .shared .u32 cell;
    setp.ge.u32 %p0, %t, 40; @%p0 ret;
    setp.eq.u32 %p1, %t, 39; @%p1 st.shared.u32 [cell], 7;
    bar.sync 0; ld.shared.u32 %r0, [cell];)",
                              {.block = {96}});
  EXPECT_EQ(values, for_threads(96, [](u32 t) { return t < 40 ? 7 : 0; }));
}

TEST(Scheduling, ShufflesPairUpAcrossBranches) {
  EXPECT_EQ(results(R"(
    and.b32 %r1, %t, 1; setp.eq.u32 %p0, %r1, 0; @%p0 bra EVEN;
    add.u32 %r2, %t, 100; shfl.sync.bfly.b32 %r0, %r2, 1, 31, -1; bra DONE;
    EVEN: shfl.sync.bfly.b32 %r0, %t, 1, 31, -1;
    DONE:)"),
            for_threads(32, [](u32 t) { return t % 2 == 0 ? t + 101 : t - 1; }));
}

constexpr const char* kLockedIncrement = R"(
    SPIN: atom.global.cas.b32 %r1, [%out], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra SPIN;
    ld.volatile.global.u32 %r2, [%out+4]; add.u32 %r2, %r2, 1; st.volatile.global.u32 [%out+4], %r2;
    membar.gl;)";

TEST(Scheduling, ALockBetweenLanesWarpsAndBlocksIsFair) {
  TestDevice device;
  const auto body = std::string(kLockedIncrement) + "atom.global.exch.b32 %r1, [%out], 0;";
  EXPECT_FALSE(device.run(kernel_with(body), {.grid = {6}, .block = {96}, .workers = 2}));
  EXPECT_THAT(device.output<u32>(2), ElementsAre(0, 6 * 96));
}

TEST(Scheduling, ALockThatIsNeverReleasedIsAHang) {
  for (const unsigned workers : {1, 3}) {
    TestDevice device;
    const auto fault = device.run(kernel_with(kLockedIncrement), {.grid = {4}, .workers = workers});
    EXPECT_EQ(fault.value_or(Fault{}).kind, FaultKind::Hang);
  }
}

constexpr const char* kGridBarrier = R"(
    setp.ne.u32 %p0, %t, 0; @%p0 bra WAIT;
    atom.global.add.u32 %r1, [%out], 1;
    SPIN: ld.acquire.gpu.global.u32 %r1, [%out]; setp.lt.u32 %p1, %r1, %nctaid.x; @%p1 bra SPIN;
    WAIT: bar.sync 0;)";

TEST(Scheduling, AGridBarrierOpensWhenAllBlocksAreResident) {
  TestDevice device;
  EXPECT_FALSE(device.run(kernel_with(kGridBarrier),
                          {.grid = {300}, .block = {64}, .resident_blocks = 300, .workers = 3}));
  EXPECT_THAT(device.output<u32>(1), ElementsAre(300));
}

TEST(Scheduling, AGridBarrierOverTooManyBlocksIsAHang) {
  TestDevice device;
  const auto fault =
      device.run(kernel_with(kGridBarrier), {.grid = {9}, .resident_blocks = 8, .workers = 2});
  EXPECT_EQ(fault.value_or(Fault{}).kind, FaultKind::Hang);
  EXPECT_THAT(device.output<u32>(1), ElementsAre(8));
}

TEST(Scheduling, EachBlockMayWaitForTheOneBefore) {
  TestDevice device;
  EXPECT_FALSE(device.run(kernel_with(R"(
    mad.wide.u32 %d0, %ctaid.x, 4, %out; mov.u32 %r1, 0;
    setp.eq.u32 %p0, %ctaid.x, 0; @%p0 bra PUBLISH;
    SPIN: ld.volatile.global.u32 %r1, [%d0+-4]; setp.eq.u32 %p1, %r1, 0; @%p1 bra SPIN;
    PUBLISH: add.u32 %r1, %r1, 1; st.volatile.global.u32 [%d0], %r1;)"),
                          {.grid = {2000}, .resident_blocks = 16, .workers = 3}));
  EXPECT_EQ(device.output<u32>(2000), for_threads(2000, [](u32 block) { return block + 1; }));
}

TEST(Scheduling, AnEmptyEndlessLoopIsAHangButALongLoopIsNot) {
  TestDevice device;
  EXPECT_EQ(device.run(kernel_with("LOOP: bra LOOP;")).value_or(Fault{}).kind, FaultKind::Hang);
  EXPECT_THAT(results(R"(
    mov.u32 %r0, 0; LOOP: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 10000000; @%p0 bra LOOP;)"),
              Each(10'000'000));
}

TEST(Scheduling, ABarrierThatCannotFillIsAHang) {
  TestDevice device;
  const Fault fault =
      device.run(kernel_with("bar.sync 1, 128;"), {.block = {64}}).value_or(Fault{});
  EXPECT_EQ(fault.kind, FaultKind::Hang);
  EXPECT_THAT(fault.what, HasSubstr("barrier"));
}

TEST(Scheduling, BlocksOfAClusterShareTheirMemory) {
  EXPECT_EQ(results(R"(
    .shared .u32 cell;
    st.shared.u32 [cell], %ctaid.x;
    barrier.cluster.arrive; barrier.cluster.wait;
    xor.b32 %r1, %cluster_ctarank, 1; mapa.shared::cluster.u32 %r2, cell, %r1;
    ld.shared::cluster.u32 %r0, [%r2];
    barrier.cluster.arrive; barrier.cluster.wait;)",
                    {.grid = {4}, .cluster = Dim3{2}}),
            for_threads(128, [](u32 g) { return g / 32 ^ 1; }));
}

constexpr const char* kTriangle = R"(
.func (.param .b32 sum) triangle(.param .b32 n) {
  .reg .pred %p; .reg .b32 %r<3>;
  ld.param.b32 %r0, [n]; setp.eq.u32 %p, %r0, 0; @%p bra DONE;
  sub.u32 %r1, %r0, 1;
  { .param .b32 argument; .param .b32 result; st.param.b32 [argument], %r1;
    call (result), triangle, (argument); ld.param.b32 %r2, [result]; }
  add.u32 %r0, %r0, %r2;
  DONE: st.param.b32 [sum], %r0; ret;
})";
constexpr const char* kCallTriangle = R"(
  { .param .b32 argument; .param .b32 result; st.param.b32 [argument], %r1;
    call (result), triangle, (argument); ld.param.b32 %r0, [result]; })";

TEST(Scheduling, ThreadsRecurseToDifferentDepths) {
  EXPECT_EQ(results(std::string("mov.u32 %r1, %t;") + kCallTriangle, {.block = {70}}, kTriangle),
            for_threads(70, [](u32 t) { return t * (t + 1) / 2; }));
}

TEST(Scheduling, EndlessRecursionOverflowsTheStack) {
  TestDevice device;
  const auto fault =
      device.run(kernel_with(std::string("mov.u32 %r1, -1;") + kCallTriangle, kTriangle));
  EXPECT_EQ(fault.value_or(Fault{}).kind, FaultKind::StackOverflow);
}

}  // namespace
}  // namespace warplab::exec
