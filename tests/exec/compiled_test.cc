// Compiled code guesses from the first block that runs. Here a later block proves it wrong.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numeric>

#include "exec/event_log.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

constexpr u32 kBlockThreads = 64;
constexpr u32 kGridBlocks = 8;
constexpr u32 kGridWords = kBlockThreads * kGridBlocks;

struct Ended {
  std::vector<u32> words;
  std::optional<Fault> fault;
};

Ended outcome_of(const std::string& body, const std::vector<u32>& input, bool compiles,
                 EventLog* log = nullptr) {
  TestDevice device(2 * kGridWords * sizeof(u32));
  device.set_input(input);
  const auto fault = device.run(kernel_with(body, ".shared .align 4 .b8 cells[1024];"),
                                {.grid = {kGridBlocks},
                                 .block = {kBlockThreads},
                                 .instrumentation = {.memory_accesses = log != nullptr,
                                                     .allows_compiling = true,
                                                     .plain_definitions = !compiles},
                                 .observer = log,
                                 .compiles = compiles});
  return {device.output<u32>(2 * kGridWords), fault};
}

// Requires the plain definitions' outcome, and that a wrong guess reports no access twice.
Ended compiled_outcome(const std::string& body, const std::vector<u32>& input) {
  EventLog expected_log;
  EventLog actual_log;
  const Ended expected = outcome_of(body, input, false, &expected_log);
  Ended actual = outcome_of(body, input, true);
  EXPECT_EQ(actual.words, expected.words);
  EXPECT_EQ(actual.fault.value_or(Fault{}).what, expected.fault.value_or(Fault{}).what);
  EXPECT_EQ(outcome_of(body, input, true, &actual_log).words, expected.words);
  EXPECT_EQ(actual_log.numbers, expected_log.numbers);
  return actual;
}

std::vector<u32> counting(std::size_t count) {
  std::vector<u32> words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

const std::string kLoadOwnWord = "mad.wide.u32 %d0, %g, 4, %in; ld.global.u32 %r0, [%d0];";
const std::string kStoreOwnWord = "mad.wide.u32 %d9, %g, 4, %out; st.global.u32 [%d9], %r0;";

TEST(Compiled, AnOverrunInTheLastBlockNamesItsThread) {
  const auto [words, fault] = compiled_outcome(
      kLoadOwnWord + "add.u32 %r0, %r0, 1;" + kStoreOwnWord, counting(kGridWords - 3));
  ASSERT_TRUE(fault);
  EXPECT_EQ(fault->block.x, kGridBlocks - 1);
  EXPECT_EQ(fault->thread.x, kBlockThreads - 3);
}

// With AVX-512 each is one instruction, which LLVM can get wrong.
TEST(Compiled, BitsAreChosenUnderACondition) {
  for (const char* sources : {"%r0, %r1", "%r1, %r0"}) {
    for (const char* kept : {"%r0", "%r1"}) {
      const std::string choose = fmt::format(
          "mul.lo.u32 %r0, %r0, 0x9e3779b9; mul.lo.u32 %r1, %r0, %r0; setp.lt.s32 %p0, %r0, 0;"
          "bfi.b32 %r2, {}, 0, 11; selp.b32 %r0, %r2, {}, %p0;",
          sources, kept);
      EXPECT_FALSE(
          compiled_outcome(kLoadOwnWord + choose + kStoreOwnWord, counting(kGridWords)).fault);
    }
  }
}

TEST(Compiled, AGatherFaultsOutsideItsWindowOrOffItsAlignment) {
  for (const auto& [offset, kind] : {std::pair{4 * kGridWords, FaultKind::IllegalAddress},
                                     {~3U, FaultKind::IllegalAddress},
                                     {2U, FaultKind::MisalignedAddress}}) {
    std::vector<u32> offsets(kGridWords, 8);
    offsets[5 * kBlockThreads + 41] = offset;
    const auto [words, fault] = compiled_outcome(
        kLoadOwnWord +
            "mad.wide.s32 %d1, %r0, 1, %in; ld.global.u32 %r0, [%d1]; add.u32 %r0, %r0, 1;" +
            kStoreOwnWord,
        offsets);
    ASSERT_TRUE(fault);
    EXPECT_EQ(fault->kind, kind);
    EXPECT_EQ(fault->thread.x, 41);
  }
}

TEST(Compiled, AGathersNeighboursAreCheckedToo) {
  for (const u32 offset : {0U, 4U, 400U, 4 * kGridWords - 12, 4 * kGridWords - 8}) {
    for (const u32 step : {0, 4, 12}) {
      std::vector<u32> offsets(kGridWords);
      for (u32 thread = 0; thread < kGridWords; ++thread) offsets[thread] = 4 + thread % 64 * step;
      offsets[5 * kBlockThreads + 41] = offset;
      const auto [words, fault] = compiled_outcome(
          kLoadOwnWord +
              "mad.wide.s32 %d1, %r0, 1, %in; ld.global.u32 %r0, [%d1]; ld.global.u32 %r1, [%d1+8];"
              "ld.global.u16 %r2, [%d1+-2]; mad.lo.u32 %r0, %r0, 3, %r1; mad.lo.u32 %r0, %r0, 3, "
              "%r2;" +
              kStoreOwnWord,
          offsets);
      EXPECT_EQ(fault.has_value(), offset == 0 || offset + 12 > 4 * kGridWords) << offset;
    }
  }
}

TEST(Compiled, AnOutputTooLargeForTheCachesArrivesWhole) {
  constexpr u32 kWords = 8 << 20;
  // Only the first and the last of these start at a line.
  for (const auto& [first, step] : {std::pair{0U, 1}, {3U, 1}, {kWords - 1, -1}}) {
    TestDevice device((kWords + 3) * sizeof(u32));
    const std::string body = fmt::format(
        "mad.lo.s32 %r1, %g, {}, {}; mad.wide.s32 %d9, %r1, 4, %out; st.global.u32 [%d9], %g;",
        step, first);
    ASSERT_FALSE(
        device.run(kernel_with(body), {.grid = {kWords / 256}, .block = {256}, .compiles = true}));
    const std::vector<u32> words = device.output<u32>(kWords + 3);
    u32 right = 0;
    for (u32 thread = 0; thread < kWords; ++thread) right += words[first + thread * step] == thread;
    EXPECT_EQ(right, kWords);
  }
}

TEST(Compiled, AnIndexIsCheckedAgainstItsOwnBlocksArray) {
  // Each block's array starts 256 bytes after the last one's.
  for (const char* type : {"s32", "u32"}) {
    for (const u32 index : {0U, 191U, 192U, 0U - 320, 0U - 321, 1U << 30, 1U << 31}) {
      std::vector<u32> indices(kGridWords, 3);
      indices[5 * kBlockThreads + 41] = index;
      const auto [words, fault] = compiled_outcome(
          kLoadOwnWord +
              fmt::format("mad.wide.u32 %d2, %ctaid.x, 256, %in; mad.wide.{} %d1, %r0, 4, %d2;",
                          type) +
              "ld.global.u32 %r0, [%d1]; add.u32 %r0, %r0, 1;" + kStoreOwnWord,
          indices);
      const bool is_valid = index < 192 || (type[0] == 's' && index == 0U - 320);
      EXPECT_EQ(fault.has_value(), !is_valid) << type << " " << index;
    }
  }
}

TEST(Compiled, AWarpStillReadsBeforeItWrites) {
  // The two ranges lie apart in the first block, and are a word apart from the fifth on.
  const auto [words, fault] = compiled_outcome(
      R"(mad.lo.u32 %r1, %t, 4, cells; st.shared.u32 [%r1], %t; bar.sync 0;
         setp.lt.u32 %p0, %ctaid.x, 4; selp.u32 %r2, 512, 4, %p0; bar.sync 0;
         add.u32 %r3, %r1, %r2; ld.shared.u32 %r4, [%r1]; add.u32 %r4, %r4, 100; st.shared.u32 [%r3], %r4;
         bar.sync 0; ld.shared.u32 %r0, [%r1];)" +
          kStoreOwnWord,
      counting(1));
  EXPECT_EQ(words[kGridWords - 1], kBlockThreads - 2 + 100);
}

TEST(Compiled, AnIndexMayWrapInOneBlockOnly) {
  for (const char* type : {"s32", "u32"}) {
    for (const u32 start : {0x7fffff10U, 0xffffff10U}) {
      const auto [words, fault] = compiled_outcome(
          fmt::format("add.u32 %r1, %g, {}; mul.wide.{} %d1, %r1, 3; add.u64 %d1, %d1, %d1;"
                      "mad.wide.u32 %d2, %g, 8, %out; st.global.u64 [%d2], %d1;",
                      start, type),
          counting(1));
      EXPECT_FALSE(fault);
    }
  }
}

TEST(Compiled, AFactorMayDifferFromBlockToBlock) {
  const auto [words, fault] = compiled_outcome(
      "mov.u32 %r1, %ctaid.x; add.u32 %r1, %r1, 1; mul.lo.u32 %r2, %t, %r1;"
      "mad.wide.u32 %d0, %r2, 4, %in; ld.global.u32 %r0, [%d0]; add.u32 %r0, %r0, %r0;" +
          kStoreOwnWord,
      counting(kGridWords));
  EXPECT_EQ(words[kGridWords - 1], 2 * (kBlockThreads - 1) * kGridBlocks);
}

TEST(Compiled, ANanHalfwayThroughLeavesNoLaneAddedTwice) {
  std::vector<u32> halves(2 * kGridWords, 0x4000'0000);
  halves[2 * (3 * kBlockThreads + 50) + 1] = 0x7ff0'0001;
  const auto [words, fault] = compiled_outcome(
      R"(mad.wide.u32 %d0, %g, 8, %in; cvt.rn.f64.u32 %d1, %t; mov.u32 %r1, 3;
         AGAIN: ld.global.f64 %d2, [%d0]; add.f64 %d3, %d2, %d2; add.f64 %d1, %d1, %d3;
         sub.u32 %r1, %r1, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra AGAIN;
         mad.wide.u32 %d4, %g, 8, %out; st.global.f64 [%d4], %d1;)",
      halves);
  EXPECT_EQ(words[2 * (3 * kBlockThreads + 50) + 1], 0x7ff8'0001);
}

}  // namespace
}  // namespace warplab::exec
