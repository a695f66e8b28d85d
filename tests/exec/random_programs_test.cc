// Runs random programs on the fast paths and on the plain definitions, which must agree. Their
// values start from thread indices, so they pass through every affine rule, and their branches and
// loops make groups split and merge.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <regex>

#include "exec/event_log.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

constexpr unsigned kRegisters = 6;
constexpr u32 kInputBytes = 1 << 16;
constexpr u32 kScratchBytesPerThread = 32;
constexpr u32 kOutputBytesPerThread = kRegisters * 16 + kScratchBytesPerThread;
constexpr u32 kCommonBytes = 20'000;
constexpr Dim3 kGrid{5};

// Threads part, return early and go round a loop in them.
constexpr const char* kFunctions = R"(
.func (.param .b32 c) inner(.param .b32 a, .param .b32 b) {
  .reg .pred %p; .reg .b32 %a, %b, %n; .local .align 4 .b8 kept[4];
  ld.param.b32 %a, [a]; ld.param.b32 %b, [b]; st.local.b32 [kept], %b;
  and.b32 %n, %a, 3; setp.eq.u32 %p, %n, 0; @!%p bra AGAIN; st.param.b32 [c], %b; ret;
  AGAIN: ld.local.b32 %b, [kept]; add.u32 %a, %a, %b;
  sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra AGAIN;
  st.param.b32 [c], %a; ret;
}
.func (.param .b32 c) outer(.param .b32 a, .param .b32 b) {
  .reg .pred %p; .reg .b32 %a, %b, %c;
  ld.param.b32 %a, [a]; ld.param.b32 %b, [b]; mov.u32 %c, 7; setp.lt.s32 %p, %a, %b; @%p bra DONE;
  { .param .b32 x, y, z; st.param.b32 [x], %b; st.param.b32 [y], %a;
    call (z), inner, (x, y); ld.param.b32 %c, [z]; }
  DONE: xor.b32 %c, %c, %a; st.param.b32 [c], %c; ret;
})";

#ifdef __wasm__
constexpr std::size_t kPrograms = 200;
#else
constexpr std::size_t kPrograms = 600;
#endif

class ProgramWriter {
 public:
  // With `races`, the result also depends on the order in which the threads run.
  ProgramWriter(u64 seed, Dim3 block, bool races = false)
      : random_(seed), threads_(kGrid.volume() * block.volume()), races_(races) {}

  std::string write() {
    text_ = ".shared .align 16 .b8 tile[32768]; .local .align 16 .b8 stack[64];\n";
    for (unsigned index = 0; index < kRegisters; ++index) {
      emit("mov.u32 %r{0}, {1}; cvt.u64.u32 %d{0}, %r{0}; cvt.u16.u32 %h{0}, %r{0};", index,
           one_of({"%t", "%g", "%tid.x", "%tid.y", "%ctaid.x", "%laneid"}));
      emit("setp.lt.u32 %p{}, %t, {};", index, below(200));
    }
    statements(0, 40);
    emit("mad.wide.u32 %d20, %g, {}, %out;", kRegisters * 16);
    for (unsigned index = 0; index < kRegisters; ++index) {
      emit(
          "selp.u16 %h15, 1, 0, %p{0}; st.u64 [%d20+{1}], %d{0}; st.u32 [%d20+{1}+8], %r{0};"
          "st.v2.u16 [%d20+{1}+12], {{%h{0}, %h15}};",
          index, index * 16);
    }
    return text_;
  }

 private:
  template <class... Args>
  void emit(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }
  unsigned below(u64 limit) { return static_cast<unsigned>(random_() % limit); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  unsigned any_width() { return one_of({16U, 32U, 32U, 32U, 64U, 64U}); }
  std::string reg(unsigned bits) {
    const char* kind = bits == 1 ? "p" : bits <= 16 ? "h" : bits == 32 ? "r" : "d";
    return fmt::format("%{}{}", kind, below(kRegisters));
  }
  std::string source(unsigned bits) {
    if (below(5) < 3) return reg(bits);
    const i64 power = i64{1} << below(below(3) == 0 ? bits - 1 : 9);
    return std::to_string(one_of<i64>({power, power - 1, -power, below(100), -i64{below(100)}}));
  }
  const char* sign() { return one_of({"s", "u"}); }

  void statements(unsigned depth, unsigned count) {
    while (count-- > 0) {
      if (below(3) == 0) below(2) == 0 ? floating() : regular_access();
      if (races_ && below(4) == 0) disturb(depth);
      const unsigned kind = below(depth < 3 ? 20 : 18);
      if (kind < 7) arithmetic();
      if (kind >= 7 && kind < 11) logic();
      if (kind >= 11 && kind < 13) conversion();
      if (kind >= 13 && kind < 15) predicate();
      if (kind == 15) load();
      if (kind == 16) store_and_load();
      if (kind == 17) depth == 0 ? collective() : arithmetic();
      if (kind == 18) branch(depth + 1);
      if (kind == 19) loop(depth + 1);
    }
  }

  void arithmetic() {
    const unsigned bits = any_width();
    const unsigned half = bits == 64 ? 32 : 16;
    switch (below(8)) {
      case 0:
        return emit("{}.s{} {}, {};", one_of({"neg", "abs"}), bits, reg(bits), reg(bits));
      case 1:
        return emit("mad.lo.s{} {}, {}, {}, {};", bits, reg(bits), reg(bits), source(bits),
                    source(bits));
      case 2:
        return emit("mul.wide.{}{} {}, {}, {};", sign(), half, reg(2 * half), reg(half),
                    source(half));
      case 3:
        return emit("mad.wide.{}32 {}, {}, {}, {};", sign(), reg(64), reg(32), source(32),
                    source(64));
      default:
        return emit("{}.{}{} {}, {}, {};",
                    one_of({"add", "add", "sub", "mul.lo", "mul.hi", "div", "rem", "min", "max"}),
                    sign(), bits, reg(bits), source(bits), source(bits));
    }
  }

  void logic() {
    const unsigned bits = any_width();
    const unsigned word = std::max(bits, 32U);
    const std::string count =
        below(4) == 0 ? reg(32) : std::to_string(one_of({below(8), below(70), bits - 1}));
    switch (below(8)) {
      case 0:
        return emit("{}.b{} {}, {};", one_of({"not", "mov"}), bits, reg(bits), source(bits));
      case 1:
        return emit("shl.b{} {}, {}, {};", bits, reg(bits), source(bits), count);
      case 2:
        return emit("shr.{}{} {}, {}, {};", sign(), bits, reg(bits), reg(bits), count);
      case 3:
        return emit("bfe.{}{} {}, {}, {}, {};", sign(), word, reg(word), reg(word), count,
                    below(40));
      case 4:
        return emit("bfi.b{} {}, {}, {}, {}, {};", word, reg(word), reg(word), reg(word), count,
                    below(70));
      default:
        return emit("{}.b{} {}, {}, {};", one_of({"and", "and", "or", "xor"}), bits, reg(bits),
                    reg(bits), source(bits));
    }
  }

  // Any bits will do as operands, so NaNs, zeros and subnormals all turn up.
  void floating() {
    const unsigned bits = one_of({32U, 32U, 64U});
    const std::string first =
        below(2) == 0 ? fmt::format("%{}1{}", bits == 32 ? "r" : "d", below(2)) : reg(bits);
    emit("{}.f{} {}, {}, {};", one_of({"add", "sub", "mul", "div.rn", "min", "max"}), bits, first,
         reg(bits), reg(bits));
    switch (below(5)) {
      case 0:
        return emit("{}.f{} {}, {};", one_of({"neg", "abs", "sqrt.rn", "rcp.rn"}), bits, reg(bits),
                    first);
      case 1:
        return emit("setp.{}{}.f{} {}, {}, {};", one_of({"eq", "ne", "lt", "le", "gt", "ge"}),
                    one_of({"", "u"}), bits, reg(1), first, reg(bits));
      case 2:
        return emit("cvt.rn.f32.s32 {}, {};", reg(32), reg(32));
      default:
        return emit("fma.rn.f{} {}, {}, {}, {};", bits, reg(bits), reg(bits), first, reg(bits));
    }
  }

  // Loads with a stride or a displacement, and perhaps a store of neighbouring elements.
  void regular_access() {
    const unsigned bits = one_of({16U, 32U, 32U, 64U});
    const unsigned bytes = bits / 8;
    emit("mad.wide.{}32 %d21, {}, {}, %in;", sign(),
         one_of({"%t", "%g", "%tid.x", "%tid.y", "%ctaid.x"}), bytes * one_of({1U, 1U, 2U, 3U}));
    for (unsigned count = 1 + below(3); count > 0; --count) {
      emit("ld.global.b{} {}, [%d21+{}];", bits, reg(bits), bytes * below(100));
    }
    if (below(2) == 0) return;
    emit(
        "mad.lo.u32 %r19, %t, {0}, tile; ld.shared.b{1} {2}, [%r19+{3}]; st.shared.b{1} "
        "[%r19+{3}], {4};",
        bytes, bits, reg(bits),
        bits == 16   ? 12288
        : bits == 32 ? 16384
                     : 20480,
        reg(bits));
  }

  void conversion() {
    const unsigned to = one_of({8U, 16U, 32U, 64U, 64U});
    const unsigned from = one_of({8U, 16U, 32U, 32U, 64U});
    switch (below(8)) {
      case 0:
        return emit("mov.b64 {}, {{{}, {}}};", reg(64), reg(32), reg(32));
      case 1:
        return emit("mov.b64 {{%r0, %r1}}, {};", reg(64));
      case 2:
        return emit("mov.b32 {}, {{{}, {}}};", reg(32), reg(16), reg(16));
      case 3:
        return emit("cvta{}.shared.u64 {}, {};", one_of({"", ".to"}), reg(64), reg(64));
      default:
        return emit("cvt.{}{}.{}{} {}, {};", sign(), to, sign(), from, reg(to), reg(from));
    }
  }

  void comparison(const std::string& result) {
    const unsigned bits = any_width();
    emit("setp.{}.{}{} {}, {}, {};", one_of({"eq", "ne", "lt", "le", "gt", "ge"}), sign(), bits,
         result, reg(bits), source(bits));
  }

  void predicate() {
    const unsigned bits = any_width();
    switch (below(5)) {
      case 0:
        return emit("{}.pred {}, {}, {};", one_of({"and", "or", "xor"}), reg(1), reg(1), reg(1));
      case 1:
        return emit("{}.pred {}, {};", one_of({"not", "mov"}), reg(1), reg(1));
      case 2:
        return emit("selp.b{} {}, {}, {}, {};", bits, reg(bits), source(bits), source(bits),
                    reg(1));
      default:
        return comparison(reg(1));
    }
  }

  struct Access {
    std::string type;
    std::string registers;
    unsigned bytes;
  };
  Access any_access() {
    const unsigned bits = one_of({8U, 16U, 32U, 32U, 64U});
    const unsigned length = one_of({1U, 1U, 2U, bits == 64 ? 2U : 4U});
    std::string registers;
    for (unsigned part = 0; part < length; ++part) {
      registers += fmt::format("{}{}{}", part == 0 ? "" : ", ", reg(bits).substr(0, 2), part);
    }
    return {fmt::format("{}{}{}", length == 1 ? "" : fmt::format("v{}.", length), sign(), bits),
            "{" + registers + "}", bits / 8 * length};
  }

  void load() {
    const Access access = any_access();
    emit("and.b32 %r20, {}, {}; mad.wide.u32 %d20, %r20, {}, %in;",
         below(2) == 0 ? reg(32) : one_of({"%t", "%tid.x", "%tid.y"}),
         kInputBytes / access.bytes - 1, access.bytes);
    emit("ld{}.{} {}, [%d20];", one_of({"", ".global"}), access.type, access.registers);
  }

  // Each thread has its own bytes, so the result does not depend on the order of threads.
  void store_and_load() {
    const Access access = any_access();
    const char* space = one_of({".shared", ".local", ".global"});
    if (space[1] == 's') emit("mad.wide.u32 %d20, %t, {}, tile;", one_of({access.bytes, 32U}));
    if (space[1] == 'l') {
      emit("and.b32 %r20, {}, 3; mad.wide.u32 %d20, %r20, {}, stack;", source(32), access.bytes);
    }
    if (space[1] == 'g') {
      emit("mad.wide.u32 %d20, %g, {}, %out; add.u64 %d20, %d20, {};", kScratchBytesPerThread,
           threads_ * kRegisters * 16);
    }
    if (below(2) == 0) emit("cvta{}.u64 %d20, %d20;", std::exchange(space, ""));
    emit("st{}.{} [%d20], {};", space, access.type, access.registers);
    arithmetic();
    emit("ld{}.{} {}, [%d20];", space, access.type, access.registers);
  }

  void disturb(unsigned depth) {
    switch (below(12)) {
      case 0:
        return emit("bar.sync 0;");
      case 1:
        return emit("setp.{}.u32 %p15, {}, {}; @%p15 {};", one_of({"eq", "gt"}),
                    one_of({"%t", "%g", "%tid.y"}), 3 + below(depth == 0 ? 600 : 100),
                    one_of({"exit", "ret"}));
      case 2:
        return emit(
            "{{ .param .b32 a, b, c; st.param.b32 [a], {}; st.param.b32 [b], {};"
            "call (c), {}, (a, b); ld.param.b32 {}, [c]; }}",
            reg(32), source(32), one_of({"inner", "outer"}), reg(32));
      case 3:
        return below(2) == 0 ? collective() : emit("activemask.b32 {};", reg(32));
      case 4:
        return emit("{}.{}32 {}, {}, {};", one_of({"div", "rem", "min", "max", "shr"}), sign(),
                    reg(32), one_of({"%g", "%r0"}), one_of({1, 3, 4, 5, 64, 100, 512, 4099}));
      default:
        return overlapping_access();
    }
  }

  // The last of the output's bytes are for all threads.
  void overlapping_access() {
    const Access access = any_access();
    emit("mad.lo.s32 %r20, {}, {}, {};", one_of({"%t", "%t", "%tid.x", "%tid.y", "%laneid"}),
         one_of({0, 1, 1, 1, -1, 2, 3}), 256 + below(3) * below(20));
    if (below(3) == 0) emit("add.u32 %r20, %r20, %ctaid.x;");
    if (below(5) == 0) emit("xor.b32 %r20, %r20, {};", one_of({1, 8, 21}));
    if (below(8) == 0) emit("and.b32 %r20, {}, 63;", reg(32));
    const bool is_shared = below(2) == 0;
    emit("mad.wide.{}32 %d20, %r20, {}, {};", sign(), access.bytes, is_shared ? "tile" : "%out");
    const u64 offset = is_shared ? 0 : round_up(threads_ * kOutputBytesPerThread, 16);
    const char* space = is_shared ? ".shared" : one_of({".global", ""});
    if (below(2) == 0)
      return emit("ld{}.{} {}, [%d20+{}];", space, access.type, access.registers, offset);
    emit("st{}.{} [%d20+{}], {};", space, access.type, offset, access.registers);
  }

  void collective() {
    switch (below(6)) {
      case 3:
        return emit("redux.sync.{} {}, {}, -1;",
                    one_of({"add.u32", "min.s32", "max.u32", "xor.b32"}), reg(32), reg(32));
      case 0:
        return emit("vote.sync.ballot.b32 {}, {}, -1;", reg(32), reg(1));
      case 1:
        return emit("vote.sync.{}.pred {}, !{}, -1;", one_of({"all", "any", "uni"}), reg(1),
                    reg(1));
      case 2:
        return emit("atom.shared.{}.u32 {}, [tile+32764], {};", one_of({"add", "max", "inc"}),
                    reg(32), source(32));
      default:
        return emit("shfl.sync.{}.b32 {}|{}, {}, {}, {}, -1;",
                    one_of({"up", "down", "bfly", "idx"}), reg(32), reg(1), reg(32), source(32),
                    one_of({0x1f, 0, 0x181f, 0x1000}));
    }
  }

  void branch(unsigned depth) {
    const unsigned label = labels_++;
    comparison("%p15");
    emit("@{} bra ELSE{};", one_of<std::string>({"%p15", reg(1)}), label);
    statements(depth, below(6));
    emit("bra JOIN{0}; ELSE{0}:", label);
    statements(depth, below(4));
    emit("JOIN{}:", label);
  }

  void loop(unsigned depth) {
    const unsigned label = labels_++;
    emit("and.b32 %r2{0}, {1}, 3; LOOP{2}:", depth, source(32), label);
    statements(depth, below(6));
    if (below(3) == 0) emit("@{} bra DONE{};", reg(1), label);
    emit("sub.s32 %r2{0}, %r2{0}, 1; setp.ge.s32 %p15, %r2{0}, 0; @%p15 bra LOOP{1}; DONE{1}:",
         depth, label);
  }

  std::mt19937_64 random_;
  u64 threads_;
  bool races_;
  std::string text_;
  unsigned labels_ = 0;
};

std::vector<u8> output_of(const std::string& program, TestRun how) {
  static const std::vector<u32> input = [] {
    std::vector<u32> words(kInputBytes / sizeof(u32));
    std::ranges::generate(words, std::mt19937());
    return words;
  }();
  const std::size_t bytes =
      kGrid.volume() * how.block.volume() * kOutputBytesPerThread + kCommonBytes;
  TestDevice device(bytes);
  device.set_input(input);
  how.grid = kGrid;
  const auto fault = device.run(kernel_with(program, kFunctions), how);
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return device.output<u8>(bytes);
}

// Drops the lines that a failure does not need.
std::string shortened(std::string program, const std::function<bool(const std::string&)>& fails) {
  for (std::size_t end = program.rfind("mad.wide.u32 %d20, %g"); end != 0;) {
    const std::size_t start = program.rfind('\n', end - 2) + 1;
    std::string shorter = std::string(program).erase(start, end - start);
    const std::string line = program.substr(start, end - start);
    const bool is_needed = start == 0 || line.contains(':') ||
                           std::regex_search(line, std::regex(R"(\w %[dr](19|2\d),)"));
    if (!is_needed && fails(shorter)) program = std::move(shorter);
    end = start;
  }
  return program;
}

std::size_t bytes_that_agree(const std::vector<u8>& actual, const std::vector<u8>& expected) {
  return std::ranges::mismatch(actual, expected).in1 - actual.begin();
}

constexpr std::array kBlocks{Dim3{32},    Dim3{7},       Dim3{256}, Dim3{100},
                             Dim3{16, 8}, Dim3{5, 7, 3}, Dim3{8, 8}};

TEST(RandomPrograms, FastPathsAgreeWithThePlainDefinitions) {
  for (const u64 seed : test_seeds(kPrograms)) {
    const Dim3 block = kBlocks[seed % kBlocks.size()];
    const std::string program = ProgramWriter(seed, block, seed / 8 % 2 == 0).write();
    SCOPED_TRACE(fmt::format("in blocks of {} threads:\n{}", block.volume(), program));
    const std::vector<u8> expected =
        output_of(program, {.block = block, .instrumentation = {.plain_definitions = true}});
    for (const SimdLevel level : simd_levels()) {
      limit_simd_level(level);
      ASSERT_EQ(bytes_that_agree(output_of(program, {.block = block}), expected), expected.size())
          << "at level " << static_cast<int>(level);
    }
  }
}

#ifdef WARPLAB_JIT
TEST(RandomPrograms, CompiledCodeAgreesEvenOnRaces) {
  for (const u64 seed : test_seeds(kPrograms / 2)) {
    const Dim3 block = kBlocks[seed % kBlocks.size()];
    const std::string program = ProgramWriter(seed, block, true).write();
    const SimdLevel level = simd_levels()[std::min(1 + seed / 8 % 2, simd_levels().size() - 1)];
    limit_simd_level(level);
    // A small budget makes the code and the interpreter take turns.
    const auto budget = seed / 16 % 4 == 0 ? std::optional<i64>(3) : std::nullopt;
    const auto differs = [&](const std::string& text) {
      return output_of(text, {.block = block, .compiles = true, .budget = budget}) !=
             output_of(text, {.block = block, .instrumentation = {.plain_definitions = true}});
    };
    ASSERT_FALSE(differs(program))
        << fmt::format("at level {}, in blocks of {} by {} by {}:\n{}", static_cast<int>(level),
                       block.x, block.y, block.z, shortened(program, differs));
  }
  limit_simd_level(SimdLevel::Avx512);
}
#endif

TEST(RandomPrograms, AnObserverSeesTheSameOnTheFastPaths) {
  for (const u64 seed : test_seeds(kPrograms / 6)) {
    const Dim3 block = seed % 2 == 0 ? Dim3{64} : Dim3{16, 6};
    const std::string program = ProgramWriter(seed, block, true).write();
    const auto events = [&](const std::string& text, bool plain) {
      EventLog log;
      output_of(text, {.block = block,
                       .instrumentation = {.memory_accesses = true,
                                           .allows_compiling = true,
                                           .basic_blocks = true,
                                           .plain_definitions = plain},
                       .observer = &log,
                       .compiles = !plain});
      return log.numbers;
    };
    const auto differs = [&](const std::string& text) {
      return events(text, false) != events(text, true);
    };
    ASSERT_FALSE(differs(program)) << shortened(program, differs);
  }
}

}  // namespace
}  // namespace warplab::exec
