// Each instruction and each shape of access that can be compiled must give the plain definition's
// bits. Both blocks write the same places, and the second runs what the first has had compiled.
#ifdef WARPLAB_JIT
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "exec/awkward_values.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

constexpr u32 kFormThreads = 64;
constexpr std::size_t kFormWords = 1024;
// For whole warps, and for scattered lanes.
constexpr std::array kGuards{
    "", "mul.lo.u32 %r1, %t, %t; and.b32 %r1, %r1, 40; setp.eq.u32 %p0, %r1, 8; @%p0 exit;"};

std::vector<u64> words_after(const std::string& body, const std::vector<u64>& input,
                             bool compiles) {
  TestDevice device(kFormWords * sizeof(u64));
  device.set_input(input);
  const auto fault =
      device.run(kernel_with(body), {.grid = {2},
                                     .block = {kFormThreads},
                                     .instrumentation = {.plain_definitions = !compiles},
                                     .compiles = compiles});
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return device.output<u64>(kFormWords);
}

void compare_compiled(const std::string& body, u64 kind) {
  static std::mt19937_64 random(test_seeds(1)[0]);
  std::vector<u64> input(kFormWords);
  for (u64& word : input) word = awkward_word(random, kind);
  EXPECT_TRUE(words_after(body, input, true) == words_after(body, input, false)) << body;
}

// `form` writes register 0 of some kind from registers 1 to 3.
void compare_form(const std::string& form) {
  std::string body = "mad.wide.u32 %d4, %t, 24, %in; mad.wide.u32 %d5, %t, 8, %out;";
  for (int source = 1; source <= 3; ++source) {
    body += fmt::format(
        "ld.global.b64 %d{0}, [%d4+{1}]; ld.global.b32 %r{0}, [%d4+{1}]; cvt.u16.u32 %h{0}, %r{0};"
        "setp.lt.s32 %p{0}, %r{0}, 0;",
        source, source * 8);
  }
  // Products leave junk above a 16-bit register's bits.
  body += "mul.lo.s16 %h1, %h1, 257;" + form + ";";
  const char kind = form[form.find("0,") - 1];
  if (kind == 'p') body += "selp.b32 %r0, 1, 0, %p0;";
  body += kind == 'd'   ? "st.global.b64 [%d5], %d0;"
          : kind == 'h' ? "st.global.b16 [%d5], %h0;"
                        : "st.global.b32 [%d5], %r0;";
  for (u64 values = 0; values < kAwkwardKinds; ++values) compare_compiled(body, values);
}

void compare_forms(std::initializer_list<const char*> names,
                   std::initializer_list<const char*> tails) {
  for (const char* name : names) {
    for (const char* tail : tails) compare_form(std::string(name) + tail);
  }
}

TEST(CompiledForms, Integers) {
  compare_forms({"add", "sub", "mul.lo", "mul.hi", "min", "max", "div", "rem"},
                {".s16 %h0, %h1, %h2", ".u16 %h0, %h1, %h2", ".s32 %r0, %r1, %r2",
                 ".u32 %r0, %r1, %r2", ".s64 %d0, %d1, %d2"});
  compare_forms({"mul.wide.s", "mul.wide.u"}, {"16 %r0, %h1, %h2", "32 %d0, %r1, %r2"});
  compare_forms({"shl.b", "shr.s", "shr.u"},
                {"16 %h0, %h1, %r2", "16 %h0, %h1, 5", "32 %r0, %r1, %r2", "64 %d0, %d1, %r2"});
  compare_forms({"selp.b"}, {"16 %h0, %h1, %h2, %p3", "64 %d0, %d1, %d2, %p3"});
}

TEST(CompiledForms, Floats) {
  compare_forms({"add", "sub", "mul", "div.rn", "min", "max"},
                {".f32 %r0, %r1, %r2", ".f64 %d0, %d1, %d2"});
  compare_forms({"neg", "abs", "sqrt.rn", "rcp.rn"}, {".f32 %r0, %r1", ".f64 %d0, %d1"});
}

TEST(CompiledForms, Comparisons) {
  compare_forms(
      {"setp.eq", "setp.ne", "setp.lt", "setp.le", "setp.gt", "setp.ge"},
      {".s16 %p0, %h1, %h2", ".u16 %p0, %h1, %h2", ".s32 %p0, %r1, %r2", ".u32 %p0, %r1, %r2",
       ".s64 %p0, %d1, %d2", ".u64 %p0, %d1, %d2", ".f32 %p0, %r1, %r2", ".f64 %p0, %d1, %d2",
       "u.f32 %p0, %r1, %r2", "u.f64 %p0, %d1, %d2"});
}

TEST(CompiledForms, Conversions) {
  compare_forms({"cvt.s32", "cvt.u32", "cvt.rn.f32"},
                {".s8 %r0, %h1", ".u8 %r0, %h1", ".s16 %r0, %h1", ".u16 %r0, %h1", ".s32 %r0, %r1",
                 ".u32 %r0, %r1", ".s64 %r0, %d1"});
  compare_forms(
      {"cvt.rzi.s32", "cvt.rzi.u32", "cvt.rni.f32", "cvt.rmi.f32", "cvt.rzi.f32", "cvt.sat.f32"},
      {".f32 %r0, %r1"});
  compare_forms({"cvt"}, {".rn.f32.f64 %r0, %d1", ".f64.f32 %d0, %r1", ".rn.f64.s32 %d0, %r1",
                          ".u16.u32 %r0, %r1"});
}

TEST(CompiledForms, AccessesOfEverySizeAndStride) {
  for (const char* guard : kGuards) {
    for (const auto& [type, bytes] :
         {std::pair{"s8", 1}, {"u8", 1}, {"s16", 2}, {"u16", 2}, {"u32", 4}, {"u64", 8}}) {
      for (int step = -4; step <= 4; ++step) {
        // A strided load, a uniform one and a gather; then a wide store and a strided one.
        compare_compiled(
            fmt::format("{0} mad.wide.s32 %d4, %t, {2}, %in; mad.wide.s32 %d5, %t, {2}, %out; "
                        "mad.wide.u32 %d6, %t, 8, %out;"
                        "ld.global.{1} %{3}0, [%d4+2048]; ld.global.{1} %{3}1, [%in+8]; add.s{4} "
                        "%{3}0, %{3}0, %{3}1;"
                        "cvt.u32.u{4} %r2, %{3}0; and.b32 %r2, %r2, 255; mad.wide.u32 %d7, %r2, "
                        "{5}, %in; ld.global.v2.{1} {{%{3}2, %{3}3}}, [%d7];"
                        "sub.s{4} %{3}2, %{3}2, %{3}3; add.s{4} %{3}0, %{3}0, %{3}2; "
                        "st.global.b{4} [%d6+6144], %{3}0;"
                        "not.b{4} %{3}0, %{3}0; add.s{4} %{3}0, %{3}0, %{3}2; xor.b{4} %{3}0, "
                        "%{3}0, %{3}3; st.global.{1} [%d5+2048], %{3}0;",
                        guard, type, step * bytes, bytes == 8 ? 'd' : 'r', bytes == 8 ? 64 : 32,
                        2 * bytes),
            kAwkwardKinds - 1);
      }
    }
  }
}

TEST(CompiledForms, Vectors) {
  const std::array<std::pair<const char*, int>, 4> kVectors{
      {{"v4.u32", 16}, {"v2.u32", 8}, {"v4.u8", 4}, {"v2.u16", 4}}};
  for (const char* guard : kGuards) {
    for (const auto& [type, bytes] : kVectors) {
      const char* registers = type[1] == '4' ? "{%r4, %r5, %r6, %r7}" : "{%r4, %r5}";
      // In the last, runs of eight lanes share an address.
      for (const char* index :
           {"mov.u32 %r1, %t;", "mul.lo.s32 %r1, %t, -2;", "shr.u32 %r1, %t, 3;"}) {
        compare_compiled(
            fmt::format(
                "{0} {1} mad.wide.s32 %d4, %r1, {2}, %in; mad.wide.s32 %d5, %r1, {2}, %out;"
                "ld.global.{3} {4}, [%d4+2048]; add.u32 %r4, %r4, %t; st.global.{3} [%d5+2048], "
                "{4};"
                "and.b32 %r2, %r4, 255; mad.wide.u32 %d6, %r2, {2}, %in; ld.global.{3} {4}, [%d6];"
                "add.u32 %r4, %r4, %r5; st.global.{3} [%d5+6144], {4};",
                guard, index, bytes, type, registers),
            kAwkwardKinds - 1);
      }
    }
  }
}

}  // namespace
}  // namespace warplab::exec
#endif
