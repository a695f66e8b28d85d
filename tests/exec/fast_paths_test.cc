// Every vectorised or shortcut instruction must give the bits of its plain definition.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "exec/awkward_values.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

// Not a whole number of warps.
constexpr u32 kThreads = 90;
constexpr u32 kOperands = 3;

// Each writes register 0 of some kind from registers 1 to 3.
std::vector<std::string> lanewise_forms() {
  std::vector<std::string> forms;
  const auto add = [&](std::initializer_list<const char*> names,
                       std::initializer_list<const char*> tails) {
    for (const char* name : names) {
      for (const char* tail : tails) forms.push_back(std::string(name) + tail);
    }
  };
  add({"add.rn", "sub.rn", "mul.rn", "div.rn", "min", "max"},
      {".f32 %r0, %r1, %r2", ".ftz.f32 %r0, %r1, %r2", ".f64 %d0, %d1, %d2"});
  add({"add.rn", "sub.rn", "mul.rn", "min", "max"},
      {".f16 %h0, %h1, %h2", ".f16x2 %r0, %r1, %r2", ".bf16 %h0, %h1, %h2",
       ".bf16x2 %r0, %r1, %r2"});
  add({"fma.rn.f32", "fma.rn.ftz.f32", "fma.rm.f32", "fma.rn.f16x2", "fma.rn.bf16x2", "prmt.b32",
       "shf.l.wrap.b32", "shf.r.wrap.b32", "shf.l.clamp.b32", "shf.r.clamp.b32", "dp4a.s32.u32"},
      {" %r0, %r1, %r2, %r3"});
  add({"add.rz.f32", "copysign.f32", "div.full.f32", "div.approx.ftz.f32", "mul24.lo.s32",
       "mul24.lo.u32", "cvt.rn.f16x2.f32", "cvt.rn.bf16x2.f32"},
      {" %r0, %r1, %r2"});
  add({"add.rm", "sub.rp", "mul.rz", "div.rm", "div.rp"},
      {".f32 %r0, %r1, %r2", ".f64 %d0, %d1, %d2"});
  add({"sqrt.rp", "rcp.rz"}, {".f32 %r0, %r1", ".f64 %d0, %d1"});
  add({"fma.rz.f64", "fma.rp.f64"}, {" %d0, %d1, %d2, %d3"});
  add({"rcp.rn", "sqrt.rn", "neg", "abs"}, {".f32 %r0, %r1", ".ftz.f32 %r0, %r1", ".f64 %d0, %d1"});
  add({"rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2"},
      {".approx.f32 %r0, %r1", ".approx.ftz.f32 %r0, %r1"});
  add({"tanh.approx.f32", "popc.b32", "clz.b32", "brev.b32", "cvt.sat.f32.f32"}, {" %r0, %r1"});
  add({"rcp.approx.ftz.f64", "rsqrt.approx.f64"}, {" %d0, %d1"});
  add({"setp.lt", "setp.equ", "setp.ne", "setp.geu", "setp.nan"},
      {".f32 %p0, %r1, %r2", ".ftz.f32 %p0, %r1, %r2", ".f64 %p0, %d1, %d2"});
  add({"cvt.rni", "cvt.rzi", "cvt.rmi", "cvt.rpi"},
      {".f32.f32 %r0, %r1", ".ftz.s32.f32 %r0, %r1", ".u32.f32 %r0, %r1", ".s64.f32 %d0, %r1",
       ".f64.f64 %d0, %d1", ".s32.f64 %r0, %d1", ".u32.f64 %r0, %d1", ".s64.f64 %d0, %d1"});
  add({"cvt.rn.f32.s", "cvt.rn.f32.u"}, {"16 %r0, %h1", "32 %r0, %r1", "64 %r0, %d1"});
  add({"cvt.rn.f64.s", "cvt.rn.f64.u"}, {"16 %d0, %h1", "32 %d0, %r1", "64 %d0, %d1"});
  add({"cvt"},
      {".f64.f32 %d0, %r1", ".ftz.f64.f32 %d0, %r1", ".rn.f32.f64 %r0, %d1", ".f32.f16 %r0, %h1",
       ".f32.bf16 %r0, %h1", ".rn.f16.f32 %h0, %r1", ".rn.bf16.f32 %h0, %r1"});
  add({"fma.rn.f64 %d0, %d1, %d2, %d3", "copysign.f64 %d0, %d1, %d2",
       "lop3.b32 %r0, %r1, %r2, %r3, 0xca"},
      {""});
  return forms;
}

// Each writes %r0 from the warp's %r1 to %r3.
std::vector<std::string> matrix_forms() {
  std::vector<std::string> forms;
  for (const char* types :
       {"16.row.col.f32.f16.f16.f32", "16.row.col.f32.bf16.bf16.f32", "8.row.col.f32.tf32.tf32.f32",
        "32.row.col.f32.e4m3.e5m2.f32", "32.row.col.satfinite.s32.s8.u8.s32"}) {
    forms.push_back(
        fmt::format("mma.sync.aligned.m16n8k{} {{%r4, %r0, %r5, %r6}},"
                    "{{%r1, %r2, %r3, %r1}}, {{%r2, %r3}}, {{%r3, %r1, %r2, %r3}}",
                    types));
  }
  forms.emplace_back(
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, %r4}, {%r1, %r2}, {%r3}, {%r2, %r1}");
  return forms;
}

std::string kernel_of(const std::vector<std::string>& forms, u32 lanes, bool second_is_uniform) {
  std::string body = fmt::format(
      "mad.wide.u32 %d4, %t, {}, %in; ld.global.u64 %d1, [%d4]; ld.global.u64 %d2, [{}+8];"
      "ld.global.u64 %d3, [%d4+16]; mad.wide.u32 %d4, %t, 8, %out;"
      "shr.u32 %r4, {}, %laneid; and.b32 %r4, %r4, 1; setp.ne.u32 %p1, %r4, 0;",
      kOperands * 8, second_is_uniform ? "%in" : "%d4", lanes);
  for (u32 operand = 1; operand <= kOperands; ++operand) {
    body += fmt::format("cvt.u32.u64 %r{0}, %d{0}; cvt.u16.u32 %h{0}, %r{0};", operand);
  }
  for (std::size_t index = 0; index < forms.size(); ++index) {
    // Lanes that skip the instruction must keep what they had.
    const char kind = forms[index][forms[index].find("0,") - 1];
    const char* type = kind == 'p' ? "pred" : kind == 'h' ? "b16" : kind == 'r' ? "b32" : "b64";
    body += fmt::format("mov.{} %{}0, %{}1; @%p1 {};\n", type, kind, kind, forms[index]);
    if (kind == 'p') body += "selp.b32 %r0, 1, 0, %p0;";
    body += fmt::format("st.global.{} [%d4+{}], %{}0;", kind == 'p' ? "b32" : type,
                        index * kThreads * 8, kind == 'p' ? 'r' : kind);
  }
  return kernel_with(body);
}

std::vector<u64> run(const std::string& kernel, const std::vector<u64>& input, u32 threads,
                     std::size_t count, bool plain) {
  TestDevice device(count * sizeof(u64));
  device.set_input(input);
  const auto fault =
      device.run(kernel, {.block = {threads}, .instrumentation = {.plain_definitions = plain}});
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return device.output<u64>(count);
}

void compare_levels(const std::vector<std::string>& forms, u32 threads, u32 lanes, u64 seed) {
  std::mt19937_64 random(seed);
  const u64 kind = random() % kAwkwardKinds;
  std::vector<u64> input(std::size_t{threads} * kOperands);
  for (u64& word : input) word = awkward_word(random, kind);
  const std::string kernel = kernel_of(forms, lanes, random() % 8 == 0);
  const auto expected = run(kernel, input, threads, forms.size() * kThreads, true);
  for (const SimdLevel level : simd_levels()) {
    limit_simd_level(level);
    const auto actual = run(kernel, input, threads, expected.size(), false);
    if (actual == expected) continue;
    const std::size_t at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    const u64* operands = &input[at % kThreads * kOperands];
    FAIL() << fmt::format("{} of {:x} {:x} {:x} at level {}: {:x}, not {:x}", forms[at / kThreads],
                          operands[0], operands[1], operands[2], static_cast<int>(level),
                          actual[at], expected[at]);
  }
}

TEST(FastPaths, LanewiseInstructionsMatchTheirDefinitions) {
  const auto forms = lanewise_forms();
  for (const u64 seed : test_seeds(100)) {
    const u32 lanes = seed % 2 == 0 ? kAllLanes : static_cast<u32>(seed >> 32);
    ASSERT_NO_FATAL_FAILURE(compare_levels(forms, kThreads, lanes, seed));
  }
}

TEST(FastPaths, MatrixProductsMatchTheirDefinitions) {
  const auto forms = matrix_forms();
  for (const u64 seed : test_seeds(100)) {
    ASSERT_NO_FATAL_FAILURE(compare_levels(forms, 64, kAllLanes, seed));
  }
}

}  // namespace
}  // namespace warplab::exec
