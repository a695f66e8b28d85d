// Forms that no recording from hardware reaches, and what only a simulator can show of the others.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "exec/observer.h"
#include "exec/test_device.h"

namespace warplab::exec {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kTile = ".shared .align 32 .b8 tile[1024]; .shared .align 8 .b64 gate;";

// Thread 0's %r0 after the body.
u32 result_of(const std::string& body) {
  TestDevice device;
  const auto fault = device.run(kernel_with(body + "; st.global.u32 [%out], %r0;"));
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return device.output<u32>(1)[0];
}

Fault fault_on_tile(const std::string& body) {
  TestDevice device;
  device.set_input(std::vector<u8>(512));
  return device.run(kernel_with(body, kTile)).value_or(Fault{.what = "no fault"});
}

TEST(Instructions, MinimumOfThreeFloats) {
  EXPECT_EQ(result_of("min.f32 %r0, 2.0, -3.0, 1.0"), 0xc0400000);
  EXPECT_EQ(result_of("min.abs.f32 %r0, 2.0, -3.0, -1.0"), 0x3f800000);
  EXPECT_EQ(result_of("max.NaN.f32 %r0, 2.0, 0f7fc00000, 1.0"), 0x7fffffff);
}

TEST(Instructions, SelectionBySignTakesLiteralsOfItsFirstType) {
  EXPECT_EQ(result_of("slct.f64.s32 %d0, 1.5, 2.5, -1; cvt.rn.f32.f64 %r0, %d0"),
            std::bit_cast<u32>(2.5F));
}

// Without an instruction for it, as on WebAssembly, C libraries have got these wrong.
TEST(Instructions, MultiplyAddRoundsOnce) {
  // A tie, but for an addend far below the product's last bit.
  EXPECT_EQ(result_of("fma.rn.f32 %r0, 0fff400000, 0f0401c401, 0f06008043"), 0xc3c2a601);
  // Just off halfway between two subnormal floats, by less than a double can hold.
  EXPECT_EQ(result_of("fma.rn.f32 %r0, 0f1a000001, 0f19fffffe, 0f00400001"), 0x00400001);
  // A product too small for a double keeps its sign beside a zero.
  EXPECT_EQ(result_of("fma.rn.f64 %d0, 1e-200, -1e-200, 0.0; mov.b64 {%r1, %r0}, %d0"), 0x80000000);
}

TEST(Instructions, PairsOfFloats) {
  EXPECT_EQ(result_of("mov.b64 %d1, 0x400000003f800000; fma.rn.f32x2 %d0, %d1, %d1, %d1;"
                      "mov.b64 {%r1, %r2}, %d0; sub.f32 %r0, %r2, %r1"),
            std::bit_cast<u32>(6.0F - 2.0F));
}

TEST(Instructions, FourAndSixBitFloatsSaturate) {
  EXPECT_EQ(result_of("cvt.rn.satfinite.e2m1x2.f32 %h0, -100.0, 1.25; cvt.u32.u8 %r0, %h0"), 0xf2);
  EXPECT_EQ(result_of("cvt.rn.satfinite.e3m2x2.f32 %h0, 1000.0, -0.0625;"
                      "cvt.rn.f16x2.e3m2x2 %r0, %h0"),
            0x4f00ac00);
}

TEST(Instructions, WarpReductionOfFloats) {
  const std::string values = "cvt.rn.f32.u32 %r1, %t; sub.f32 %r1, %r1, 20.0;";
  EXPECT_EQ(result_of(values + "redux.sync.max.f32 %r0, %r1, -1"), std::bit_cast<u32>(11.0F));
  EXPECT_EQ(result_of(values + "redux.sync.max.abs.f32 %r0, %r1, -1"), std::bit_cast<u32>(20.0F));
  const std::string roots = values + "sqrt.rn.f32 %r1, %r1;";
  EXPECT_EQ(result_of(roots + "redux.sync.min.f32 %r0, %r1, -1"), 0);
  EXPECT_EQ(result_of(roots + "redux.sync.min.NaN.f32 %r0, %r1, -1"), 0x7fffffff);
}

// The largest error of an instruction over [low, high], relative where the answer exceeds `floor`.
double worst_error(const std::string& name, double (*exact)(double), double low, double high,
                   double floor) {
  constexpr u32 kPoints = 8192;
  std::vector<float> points(kPoints);
  for (u32 at = 0; at < kPoints; ++at) {
    points[at] = static_cast<float>(low + (high - low) * at / (kPoints - 1));
  }
  TestDevice device;
  device.set_input(points);
  EXPECT_FALSE(device.run(
      kernel_with("mad.wide.u32 %d0, %g, 4, %in; ld.global.f32 %r0, [%d0];" + name +
                  ".approx.f32 %r0, %r0; mad.wide.u32 %d0, %g, 4, %out; st.global.f32 [%d0], %r0;"),
      {.grid = {kPoints / 32}}));
  const auto results = device.output<float>(kPoints);
  double worst = 0;
  for (u32 at = 0; at < kPoints; ++at) {
    const double wanted = exact(points[at]);
    const double error = std::abs(results[at] - wanted) / std::max(std::abs(wanted), floor);
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

TEST(Instructions, ApproximationsAreWithinTheBoundsOfPtx) {
  EXPECT_LE(worst_error("ex2", std::exp2, -149, 127.9, 0x1p-126), 0x1p-22);
  EXPECT_LE(worst_error("lg2", std::log2, 0.25, 4, 1), 0x1p-22);
  EXPECT_LE(worst_error("lg2", std::log2, 1e-44, 1e-37, 1), 0x1p-22);
  EXPECT_LE(worst_error("sin", std::sin, -M_PI, M_PI, 1), std::exp2(-20.9));
  EXPECT_LE(worst_error("cos", std::cos, -M_PI, M_PI, 1), std::exp2(-20.9));
  EXPECT_LE(worst_error("sin", std::sin, -100 * M_PI, 100 * M_PI, 1), std::exp2(-14.7));
  EXPECT_LE(worst_error("tanh", std::tanh, -10, 10, 1e-30), 0x1p-11);
}

TEST(Instructions, ApproximationsAreExactWhereProgramsRelyOnIt) {
  EXPECT_EQ(result_of("ex2.approx.f32 %r0, 10.0"), std::bit_cast<u32>(1024.0F));
  EXPECT_EQ(result_of("lg2.approx.f32 %r0, 0.125"), std::bit_cast<u32>(-3.0F));
  EXPECT_EQ(result_of("cos.approx.f32 %r0, 0.0"), std::bit_cast<u32>(1.0F));
  EXPECT_EQ(result_of("mov.b32 %r1, 0xfc004000; ex2.approx.f16x2 %r0, %r1"), 0x4400);
  EXPECT_EQ(result_of("div.approx.f32 %r0, 0f7f000000, 0f7f000000"), 0);
}

// The count is an H100's for div.approx. On an H200 both forms gave the same bits.
TEST(Instructions, FastDivisionMissesWholeQuotients) {
  for (const char* form : {"approx", "full"}) {
    int missed = 0;
    for (int whole = 0; whole < 200; ++whole) {
      missed += result_of(fmt::format("div.{}.f32 %r0, {}.0, 7.0", form, 7 * whole)) !=
                std::bit_cast<u32>(static_cast<float>(whole));
    }
    EXPECT_EQ(missed, 110) << form;
  }
  EXPECT_EQ(result_of("div.full.f32 %r0, 0f7f000000, 0f7f000000"), std::bit_cast<u32>(1.0F));
  EXPECT_EQ(result_of("div.full.f32 %r0, 0f00000200, 0f00000100"), std::bit_cast<u32>(2.0F));
}

TEST(Instructions, BadAddressesOfCopiesAndMatricesFault) {
  EXPECT_EQ(fault_on_tile("cp.async.ca.shared.global [tile], [%in+512], 4;").kind,
            FaultKind::IllegalAddress);
  EXPECT_EQ(fault_on_tile("cp.async.ca.shared.global [tile], [%in+512], 4, 0;").what, "no fault");
  EXPECT_EQ(fault_on_tile("cp.async.cg.shared.global [tile+8], [%in], 16;").kind,
            FaultKind::MisalignedAddress);
  EXPECT_EQ(fault_on_tile("cp.async.bulk.global.shared::cta.bulk_group [%in], [tile], 528;").kind,
            FaultKind::IllegalAddress);
  EXPECT_THAT(fault_on_tile("cp.async.bulk.global.shared::cta.bulk_group [%in], [tile], %t;").what,
              HasSubstr("not a multiple of 16"));
  EXPECT_EQ(fault_on_tile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [tile+4];").kind,
            FaultKind::MisalignedAddress);
  const std::string load = "wmma.load.c.sync.aligned.row.m16n16k16.f16 {%r0,%r1,%r2,%r3}, [%in]";
  EXPECT_EQ(fault_on_tile(load + ";").what, "no fault");
  EXPECT_EQ(fault_on_tile(load + ", 24;").kind, FaultKind::IllegalAddress);
}

TEST(Instructions, AnMbarrierThatNeverCompletesIsAHang) {
  EXPECT_EQ(fault_on_tile(R"(
    mbarrier.init.shared.b64 [gate], 33; mbarrier.arrive.shared.b64 %d0, [gate];
    WAIT: mbarrier.try_wait.shared.b64 %p0, [gate], %d0; @!%p0 bra WAIT;)")
                .kind,
            FaultKind::Hang);
}

TEST(Instructions, WhatIsMissingFailsByName) {
  for (const std::string name :
       {"tcgen05.fence::before_thread_sync", "cp.async.bulk.prefetch.tensor.3d.L2.global.im2col"}) {
    const Fault fault = fault_on_tile(name + ";");
    EXPECT_EQ(fault.kind, FaultKind::Unsupported);
    EXPECT_THAT(fault.what, HasSubstr(name));
  }
}

// Counts the distinct bytes of each kind of access, such as "shared write".
class ByteCounter : public Observer {
 public:
  void on_access(const View& /*view*/, const Access& access) override {
    if (access.space == Space::Parameter) return;
    constexpr std::array kKinds{" read", " write", " atomic"};
    const std::string space = access.space == Space::Shared ? "shared" : "global";
    auto& seen = bytes_[space + kKinds[static_cast<int>(access.kind)]];
    access.threads.for_each([&](unsigned thread) {
      for (u32 byte = 0; byte < access.size; ++byte) seen.insert(access.addresses[thread] + byte);
    });
  }

  std::map<std::string, std::size_t> counts() const {
    std::map<std::string, std::size_t> counted;
    for (const auto& [kind, seen] : bytes_) counted[kind] = seen.size();
    return counted;
  }

 private:
  std::map<std::string, std::set<u64>> bytes_;
};

std::map<std::string, std::size_t> bytes_touched(const std::string& body) {
  TestDevice device;
  ByteCounter counter;
  const auto fault =
      device.run(kernel_with("mad.lo.u32 %r9, %t, 16, tile;" + body, kTile),
                 {.instrumentation = {.memory_accesses = true}, .observer = &counter});
  EXPECT_FALSE(fault) << fault.value_or(Fault{}).what;
  return counter.counts();
}

TEST(Instructions, ObserversSeeEveryByteOfCopiesAndMatrices) {
  EXPECT_THAT(
      bytes_touched("min.u32 %r0, %t, 5; cp.async.cg.shared.global [%r9], [%out], 16, %r0;"),
      ElementsAre(Pair("global read", 5), Pair("shared write", 512)));
  EXPECT_THAT(
      bytes_touched("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                    " [tile], [%out], 64, [gate];"),
      ElementsAre(Pair("global read", 64), Pair("shared atomic", 8), Pair("shared write", 64)));
  EXPECT_THAT(bytes_touched("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r0, %r1}, [%r9];"
                            "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%r9], {%r0};"),
              ElementsAre(Pair("shared read", 256), Pair("shared write", 128)));
  EXPECT_THAT(bytes_touched(
                  "wmma.load.c.sync.aligned.row.m16n16k16.f16 {%r0,%r1,%r2,%r3}, [%out], 64;"
                  "wmma.store.d.sync.aligned.col.m16n16k16.shared.f16 [tile], {%r0,%r1,%r2,%r3};"),
              ElementsAre(Pair("global read", 512), Pair("shared write", 512)));
}

}  // namespace
}  // namespace warplab::exec
