#include "runtime/process.h"

#include <gmock/gmock.h>

#include "runtime/api/call.h"
#include "runtime/platform/linux/linux.h"
#include "runtime/ptx.h"

namespace warplab::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr CallKind kAnyCall{.name = "a call", .version = CUDART_VERSION};
constexpr CallKind kAnyQuery{.name = "a query", .needs_device = false, .version = CUDART_VERSION};

// An H100 and a T4, with threads or without.
class TwoDevices : public testing::TestWithParam<bool> {
 protected:
  void start(const report::Settings& settings = {}) {
    Platform platform{.report = [this](const report::Record& record) {
      if (const auto* finding = std::get_if<report::Finding>(&record))
        findings.push_back(finding->kind);
      if (const auto* message = std::get_if<report::Message>(&record)) messages += message->text;
    }};
    if (GetParam()) platform.threads = linux_threads(2);
    const std::array cards{*gpu::find_gpu("h100"), *gpu::find_gpu("t4")};
    process = new Process(std::move(platform), settings, cards);
    cudaLibrary_t library = nullptr;
    const std::string ptx = ptx_with(kStoreSeven);
    ok(&Call::cudaLibraryLoadData, &library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
    ok(&Call::cudaLibraryGetKernel, &store_seven, library, "test");
  }
  void TearDown() override { process->threads.current() = {}; }

  cudaError_t call(auto body, auto... arguments) {
    return Call(*process, kAnyCall).run(body, arguments...);
  }
  void ok(auto body, auto... arguments) { EXPECT_EQ(call(body, arguments...), cudaSuccess); }
  void use(int device) {
    ASSERT_EQ(Call(*process, kAnyQuery).run(&Call::cudaSetDevice, device), cudaSuccess);
  }

  void* zeroed(std::size_t size) {
    void* memory = nullptr;
    ok(&Call::cudaMalloc, &memory, size);
    ok(&Call::cudaMemset, memory, 0, size);
    return memory;
  }
  void launch(void* memory, long index) {
    std::array<void*, 2> arguments{&memory, &index};
    ok(&Call::cudaLaunchKernel, store_seven, 1, 1, arguments.data(), 0, nullptr);
  }
  int first_of(const void* memory) {
    int value = -1;
    ok(&Call::cudaMemcpy, &value, memory, sizeof value, cudaMemcpyDefault);
    return value;
  }

  Process* process = nullptr;
  cudaKernel_t store_seven = nullptr;
  std::vector<report::FindingKind> findings;
  std::string messages;
};

TEST_P(TwoDevices, EachHasItsOwnCardAndMemory) {
  start();
  int count = 0;
  ok(&Call::cudaGetDeviceCount, &count);
  EXPECT_EQ(count, 2);
  cudaDeviceProp properties{};
  ok(&Call::cudaGetDeviceProperties, &properties, 1);
  EXPECT_THAT(properties.name, HasSubstr("T4"));

  const u64 free_before = process->memory.free_bytes(0);
  use(1);
  cudaPointerAttributes attributes{};
  ok(&Call::cudaPointerGetAttributes, &attributes, zeroed(4));
  EXPECT_EQ(attributes.device, 1);
  EXPECT_EQ(process->memory.free_bytes(0), free_before);
}

TEST_P(TwoDevices, AnEventOrdersACopyAfterTheOtherDevicesKernel) {
  start();
  attach_check_tool(*process);
  void* here = zeroed(4);
  use(1);
  void* there = zeroed(4);
  launch(there, 0);
  cudaEvent_t done = nullptr;
  ok(&Call::cudaEventCreate, &done);
  ok(&Call::cudaEventRecord, done, nullptr);
  use(0);
  ok(&Call::cudaStreamWaitEvent, nullptr, done, 0);
  ok(&Call::cudaMemcpyPeerAsync, here, 0, there, 1, 4, nullptr);
  EXPECT_EQ(first_of(here), 7);
  EXPECT_THAT(findings, ElementsAre());
}

TEST_P(TwoDevices, AKernelCannotReachTheOthersMemoryAndItsFaultStaysOnItsDevice) {
  start();
  void* here = zeroed(4);
  use(1);
  launch(here, 0);
  EXPECT_EQ(call(&Call::cudaDeviceSynchronize), cudaErrorIllegalAddress);
  EXPECT_EQ(Call(*process, kAnyQuery).run(&Call::cudaDeviceReset), cudaSuccess);
  use(0);
  EXPECT_EQ(first_of(here), 0);
  launch(here, 0);
  EXPECT_EQ(first_of(here), 7);
}

TEST_P(TwoDevices, TwoToolsWatchOneLaunch) {
  start({.focus = {.thread = report::GridThread::parse("0:0"), .trace = true}});
  attach_focus_tool(*process);
  attach_check_tool(*process);
  launch(zeroed(8), 2);
  EXPECT_EQ(call(&Call::cudaDeviceSynchronize), cudaErrorIllegalAddress);
  EXPECT_THAT(findings, ElementsAre(report::FindingKind::OutOfBounds));
  EXPECT_THAT(messages, HasSubstr("store"));
}

INSTANTIATE_TEST_SUITE_P(Threads, TwoDevices, testing::Bool());

}  // namespace
}  // namespace warplab::runtime
