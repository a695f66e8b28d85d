#include "exec/test_device.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "jit/jit.h"

namespace warplab::exec {

std::string kernel_with(const std::string& body, const std::string& declarations) {
  return ".version 8.5\n.target sm_90\n.address_size 64\n" + declarations + R"(
.visible .entry test(.param .u64 in_pointer, .param .u64 out_pointer) {
  .reg .pred %p<16>; .reg .b16 %h<16>; .reg .b32 %r<32>, %t, %g; .reg .b64 %d<32>, %in, %out;
  ld.param.u64 %in, [in_pointer];
  ld.param.u64 %out, [out_pointer];
  mad.lo.u32 %t, %tid.z, %ntid.y, %tid.y;
  mad.lo.u32 %t, %t, %ntid.x, %tid.x;
  mul.lo.u32 %g, %ntid.x, %ntid.y;
  mul.lo.u32 %g, %g, %ntid.z;
  mad.lo.u32 %g, %g, %ctaid.x, %t;
)" + body +
         "\n  ret;\n}\n";
}

std::vector<u64> test_seeds(std::size_t count) {
  const int seed = testing::UnitTest::GetInstance()->random_seed();
  std::printf("To repeat these cases: --gtest_random_seed=%d\n", seed);
  std::vector<u64> seeds(count);
  std::ranges::generate(seeds, std::mt19937_64(seed));
  return seeds;
}

const std::vector<SimdLevel>& simd_levels() {
  static const auto levels = [] {
    std::vector all{SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512};
    std::erase_if(all, [](SimdLevel level) { return level > simd_level(); });
    return all;
  }();
  return levels;
}

TestDevice::TestDevice(std::size_t output_bytes)
    : output_(memory_.allocate(kOutput, output_bytes)) {
#ifdef WARPLAB_CODEGEN
  setenv("WARPLAB_CODEGEN", WARPLAB_CODEGEN, 0);
#endif
}

std::optional<Fault> TestDevice::run(const std::string& ptx, const TestRun& how) {
  const auto refusal = [](const std::string& why) { return Fault{FaultKind::Unsupported, why}; };
  const auto image = memory_.load(ptx);
  if (!image) return refusal(image.error().message);
  const auto info = (*image)->find_kernel("test");
  if (!info) return refusal("no kernel is named test");
  const auto kernel = prepare_kernel(*image, *info, how.instrumentation);
  if (!kernel) return refusal(kernel.error().message);
  const auto fail = [] { ADD_FAILURE() << "the kernel could not be compiled"; };
  if (how.compiles) jit::enable(**kernel, {.waits = true, .caches = false, .on_failure = fail});

  const std::array pointers{kInput, kOutput};
  const auto parameters = std::as_bytes(std::span(pointers));
  Launch launch(*kernel,
                {.grid = how.grid,
                 .block = how.block,
                 .cluster = how.cluster,
                 .parameters = {parameters.begin(), parameters.end()},
                 .resident_blocks = how.resident_blocks,
                 .workers = how.workers,
                 .shuffle = how.shuffle},
                memory_.space, *this);
  {
#ifndef __wasm__
    std::vector<std::jthread> others(how.workers - 1);
    for (std::jthread& other : others) other = std::jthread([&] { launch.work(); });
#endif
    Launch::Worker worker(launch, how.observer);
    stops = 0;
    for (Stop stop = Stop::Waiting; stop == Stop::Waiting || stop == Stop::OutOfBudget;) {
      stop = how.budget ? worker.resume(*how.budget) : worker.resume();
      stops += stop == Stop::OutOfBudget ? 1 : 0;
    }
  }
  return launch.fault();
}

}  // namespace warplab::exec
