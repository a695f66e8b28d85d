#include "lower/lower.h"

#include <gmock/gmock.h>

#include <cstring>

namespace warplab::lower {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

// By default as an observer sees it, with nothing moved for speed.
Program lowered(const std::string& ptx,
                const Instrumentation& instrumentation = {.basic_blocks = true}) {
  const auto image = Image::link({ptx}).value();
  return lower_kernel(*image, image->find_kernel("k").value_or(KernelInfo{}), instrumentation)
      .value();
}

std::string kernel(const std::string& body) {
  return ".entry k() { .reg .pred %p; .reg .b32 %r<200>; .reg .b64 %d;" + body + "\n}";
}

std::vector<std::string> mnemonics(const Program& program) {
  std::vector<std::string> all;
  for (const BasicBlock& block : program.functions[0].blocks) {
    for (const Instruction& instruction : block.instructions)
      all.push_back(instruction.form.spelling());
  }
  return all;
}

TEST(Lowering, FusesAMultiplyAndAddOnlyWithoutARoundingMode) {
  EXPECT_THAT(mnemonics(lowered(kernel("mul.f32 %r2, %r0, %r1; add.f32 %r3, %r2, %r1;"))),
              ElementsAre("fma.rn.f32", "exit"));
  EXPECT_THAT(mnemonics(lowered(kernel("mul.rn.f32 %r2, %r0, %r1; add.f32 %r3, %r2, %r1;"))),
              Not(Contains("fma.rn.f32")));
}

TEST(Lowering, DoesNotFuseAcrossAChangeToAFactor) {
  EXPECT_THAT(
      mnemonics(lowered(kernel("mul.f32 %r2, %r0, %r1; mov.b32 %r0, 0; add.f32 %r3, %r2, %r0;"))),
      Not(Contains("fma.rn.f32")));
}

TEST(Lowering, HoistsWhatAllBlocksShareAndFusesAddresses) {
  const std::string body =
      "mov.u32 %r0, %ctaid.x; shl.b32 %r1, %r0, 8; mov.u32 %r2, %tid.x; add.s32 %r3, %r1, %r2;";
  EXPECT_THAT(mnemonics(lowered(kernel(body), {})),
              ElementsAre("$special", "$prologue_end", "bra", "$special", "mad.lo.s32", "exit"));
}

TEST(Lowering, ThePlainModeKeepsEveryInstruction) {
  const std::string body =
      kernel("mov.u32 %r0, %tid.x; shl.b32 %r1, %r0, 2; add.s32 %r2, %r1, 1; mov.b32 %r3, %r2;");
  EXPECT_THAT(mnemonics(lowered(body, {.plain_definitions = true})),
              ElementsAre("$special", "mov.u32", "shl.b32", "add.s32", "mov.b32", "exit"));
  EXPECT_THAT(mnemonics(lowered(body, {})), Not(Contains("mov.b32")));
}

TEST(Lowering, DumpsAGuardAsABranch) {
  EXPECT_EQ(
      dump(lowered(kernel("@%p st.global.u32 [%d+8], 7;"))),
      "k:\nB0:\n  bra p0, B1, B2\nB1:\n  st.global.u32 [d201+8], 0x7\n  bra B2\nB2:\n  exit\n");
}

TEST(Lowering, TheVerifierNamesWhatAPassBroke) {
  Program program = lowered(kernel("@%p trap;"));
  EXPECT_EQ(find_flaw(program), std::nullopt);
  program.functions[0].blocks[0].terminator().targets[1] = 9;
  EXPECT_EQ(find_flaw(program), "k: `bra p0, B1, B9`: a target is no block");

  const auto image = Image::link({kernel("")}).value();
  const auto cut_short = [](Function& function) {
    function.blocks[0].terminator().form = Opcode::Trap;
  };
  EXPECT_THAT(
      lower_kernel(*image, *image->find_kernel("k"), {.rewrites = {cut_short}}).error().message,
      testing::HasSubstr("a block must end at its one terminator"));
}

TEST(Lowering, ReusesTheSlotsOfDeadRegisters) {
  std::string chain = "mov.u32 %r0, 1;";
  for (int step = 1; step < 200; ++step) {
    chain += "add.u32 %r" + std::to_string(step) + ", %r" + std::to_string(step - 1) + ", 1;";
  }
  EXPECT_LE(lowered(kernel(chain)).functions[0].slot_count, 3);
}

TEST(Lowering, OnlyTheLastBlockOfALoopBranchesBack) {
  const Program program = lowered(kernel(R"(
    bra LOOP; DONE: ret;
    LOOP: add.u32 %r0, %r0, 1; @%p bra LOOP; add.u32 %r0, %r0, 2; @%p bra DONE;
    add.u32 %r0, %r0, 3; bra LOOP;)"));
  const auto& blocks = program.functions[0].blocks;
  std::vector<std::size_t> branching_back;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    for (const u32 target : blocks[index].terminator().targets) {
      if (target <= index) branching_back.push_back(index);
    }
  }
  EXPECT_THAT(branching_back, ElementsAre(blocks.size() - 2));
  EXPECT_EQ(blocks.back().terminator().opcode(), Opcode::Exit);
}

TEST(Lowering, FollowsInlinedCodeOutOfToolkitHeaders) {
  const Program program = lowered(kernel(R"(
    .loc 1 10 3
    .loc 2 500 1, function_name $s, inlined_at 1 10 3
    .loc 2 600 1, function_name $t, inlined_at 2 500 1
    trap;)") + "\n.file 1 \"a.cu\"\n.file 2 \"/opt/cuda/targets/x86_64-linux/include/x.hpp\"");
  const Location& location =
      program.locations[program.functions[0].blocks[0].instructions[0].location];
  EXPECT_EQ(location.source, (SourceLine{"a.cu", 10, 3}));
  EXPECT_TRUE(location.in_user_code);
}

constexpr const char* kSharedArrays = R"(
  .extern .shared .align 4 .b8 first[]; .extern .shared .align 8 .b8 second[];
  .shared .b8 unused[100];
  .entry k() { .shared .b8 flag[1]; .shared .align 8 .b8 tile[24]; .reg .b32 %r;
    mov.u32 %r, first; mov.u32 %r, second; })";

TEST(Lowering, PacksSharedArraysAndGivesDynamicOnesOneBase) {
  const Program program = lowered(kSharedArrays);
  EXPECT_EQ(program.shared.static_bytes, 32);
  EXPECT_EQ(program.shared.variables.at(1).address, kReservedSharedBytes + 8);
  for (const int index : {0, 1}) {
    EXPECT_EQ(program.functions[0].blocks[0].instructions[index].sources[0].bits,
              kReservedSharedBytes + 32);
  }
}

TEST(Lowering, SpreadingSharedArraysKeepsTheirBanks) {
  const auto arrays = lowered(kSharedArrays, {.spread_shared = true}).shared.variables;
  EXPECT_GT(arrays.at(1).address - arrays[0].address, 1 << 20);
  EXPECT_EQ(arrays[1].address % 128, arrays[1].packed_address % 128);
}

TEST(Linking, ASymbolsNameMayStartLikeARegisters) {
  const Program program =
      lowered(".shared .u32 %cell; .func %helper() { st.shared.u32 [%cell], 1; }" +
              kernel("call %helper, ();"));
  EXPECT_EQ(program.functions.size(), 2);
  EXPECT_EQ(program.shared.static_bytes, 4);
}

TEST(Linking, ResolvesPublicNamesAndKeepsPrivateOnesApart) {
  const auto image = Image::link({".global .u32 own; .extern .global .u32 shared; "
                                  ".visible .global .u64 pointer = generic(shared)+4;",
                                  ".global .u32 own; .visible .global .u32 shared;"})
                         .value();
  for (std::size_t index = 0; index < image->variables().size(); ++index) {
    image->place(index, 0x1000 * (index + 1));
  }
  EXPECT_NE(image->find_variable("own", 0), image->find_variable("own", 1));
  const auto bytes = image->initial_bytes(1).value();
  u64 pointer = 0;
  ASSERT_EQ(bytes.size(), sizeof pointer);
  std::memcpy(&pointer, bytes.data(), sizeof pointer);
  EXPECT_EQ(pointer, image->find_variable("shared")->address + 4);
}

TEST(Linking, AlignsAKernelsParameters) {
  const auto image = Image::link(
      {".entry k(.param .u8 a, .param .u64 .ptr .align 1 b, .param .align 16 .b8 c[20]) {}"});
  const KernelInfo info = image.value()->find_kernel("k").value_or(KernelInfo{});
  EXPECT_EQ(info.parameters.at(1).offset, 8);
  EXPECT_EQ(info.parameters.at(2).offset, 16);
  EXPECT_EQ(info.parameter_bytes, 36);
}

}  // namespace
}  // namespace warplab::lower
