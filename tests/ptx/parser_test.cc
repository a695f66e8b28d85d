#include "ptx/parser.h"

#include <gmock/gmock.h>

namespace warplab::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Module parsed(const std::string& text) {
  auto module = parse(text);
  EXPECT_TRUE(module) << module.error().message;
  return module ? std::move(*module) : Module{};
}

Module with_body(const std::string& body) { return parsed(".entry k() {" + body + "}"); }

TEST(Parser, SkipsMetadataThatItDoesNotKnow) {
  const Module module = parsed(R"(
    .version 99.9
    .target sm_90a, debug
    .some_future_directive 1, "two"
    .section .debug_info { .b8 1, 2 .b32 .debug_abbrev }
    .visible .entry k() .maxntid 64, 2 .future 3 { .pragma "nounroll"; .later stuff
      ret; })");
  EXPECT_EQ(module.target, 90);
  EXPECT_TRUE(module.debug);
  EXPECT_THAT(module.functions.at(0).directives.at("maxntid"), ElementsAre(64, 2));
  EXPECT_EQ(module.functions[0].instructions.size(), 1);
}

TEST(Parser, ReadsLiteralsAndConstantExpressions) {
  const Module module =
      with_body("op 010, 0x1fU, 0b11, -5, (1<<4)+2*3, WARP_SZ, 0f3F800000, -1.5e1;");
  std::vector<u64> values;
  for (const Operand& operand : module.functions.at(0).instructions.at(0).operands) {
    values.push_back(operand.bits);
  }
  EXPECT_THAT(values, ElementsAre(8, 31, 3, -5, 22, 32, 0x3f800000, std::bit_cast<u64>(-15.0)));
}

TEST(Parser, ReadsGuardsVectorsAndAddresses) {
  const Module module = with_body("@!%p ld.shared::cta.v2.u32 {%a, _}, [tile+-8];");
  const Instruction& load = module.functions.at(0).instructions.at(0);
  EXPECT_EQ(load.mnemonic, "ld.shared::cta.v2.u32");
  EXPECT_TRUE(load.guard.value_or(Operand{}).negated);
  EXPECT_EQ(load.operands.at(0).items.at(1).kind, Operand::Kind::Sink);
  EXPECT_EQ(load.operands.at(1).items.at(0).name, "tile");
  EXPECT_EQ(load.operands[1].items[0].bits, -8);
}

TEST(Parser, MarksAnUnreadableInstructionAndGoesOn) {
  const Module module = with_body("future %a, <<what>>; ret;");
  EXPECT_TRUE(module.functions.at(0).instructions.at(0).malformed);
  EXPECT_EQ(module.functions[0].instructions.at(1).mnemonic, "ret");
}

TEST(Parser, DoesNotReadPartOfADecimal) {
  for (const std::string literal : {"1.5.2", "1.5f", "2e"}) {
    EXPECT_TRUE(with_body("op " + literal + ";").functions.at(0).instructions.at(0).malformed)
        << literal;
  }
}

TEST(Parser, FlattensInitializersAndSizesOpenArrays) {
  const Module module =
      parsed(".global .attribute(.managed) .u8 a[] = {{1, 2}, 0xFF00(generic(b)+4)};");
  const Variable& array = module.variables.at(0);
  EXPECT_TRUE(array.managed);
  EXPECT_EQ(array.size(), 3);
  EXPECT_EQ(array.initializers.at(2).byte_mask, 0xff00);
  EXPECT_EQ(array.initializers[2].value.name, "b");
  EXPECT_EQ(array.initializers[2].value.bits, 4);
}

TEST(Parser, ResolvesEscapesInFileNames) {
  EXPECT_EQ(parsed(R"(.file 1 "/a b" "\344\270\255\"x.cu")").files.at(1), "/a b/中\"x.cu");
}

TEST(Parser, NamesTheLineOfAnError) {
  EXPECT_THAT(parse(".version 8.0\n\nnonsense").error().message, HasSubstr("line 3"));
}

TEST(Parser, RefusesEveryTruncationOfAKernel) {
  const std::string text =
      ".entry k(.param .u64 p) { /* c */ .reg .b32 %r<2>; L: @%p add.s32 %r1, [a+4], 1; }";
  for (std::size_t length = 7; length < text.size(); ++length) {
    EXPECT_FALSE(parse(text.substr(0, length))) << length;
  }
}

TEST(Parser, RefusesDeclarationsThatWouldTakeAgesToLower) {
  EXPECT_TRUE(parse(".entry k() { .reg .b32 %r<1048576>; }"));
  for (const std::string declaration : {".reg .v2 .b32 %r<600000>;", ".param .b8 p[4000000000];"}) {
    EXPECT_THAT(parse(".entry k() {" + declaration + "}").error().message,
                HasSubstr("k declares more than the limit of 1048576 registers"));
  }
}

TEST(Parser, RefusesDeepNestingByName) {
  for (const char opening : {'(', '[', '{', '-'}) {
    const auto module = parse(".entry k() {\nop " + std::string(100'000, opening) + "; }");
    EXPECT_THAT(module.error().message, HasSubstr("line 2: nested deeper than the limit of 256"));
  }
  EXPECT_TRUE(parse(".entry k() {" + std::string(256, '{') + std::string(257, '}')));
  EXPECT_FALSE(parse(".entry k() {" + std::string(257, '{') + std::string(258, '}')));
}

}  // namespace
}  // namespace warplab::ptx
