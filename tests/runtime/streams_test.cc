#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

#include "runtime/program.h"

extern "C" cudaError_t cudaMemsetAsync_ptsz(void*, int, size_t, cudaStream_t);
extern "C" cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t, cudaStreamCaptureMode);

namespace warplab::runtime {
namespace {

int* pinned_flag() {
  void* pointer = nullptr;
  EXPECT_EQ(cudaMallocHost(&pointer, sizeof(int)), cudaSuccess);
  return &(*static_cast<int*>(pointer) = 0);
}

TEST(Streams, AKernelCanWaitForOneInAnotherStream) {
  int* flag = device_ints(1);
  launch(kernel_with(kWaitForFlag), flag, 0, independent_stream());
  launch(kernel_with(kStoreSeven), flag, 0, independent_stream());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST(Streams, AKernelCanWaitForTheHost) {
  int* flag = pinned_flag();
  launch(kernel_with(kWaitForFlag), flag);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  std::atomic_ref<int>{*flag}.store(1);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST(Streams, WorkRunsWithoutAnyFurtherCall) {
  int* flag = pinned_flag();
  launch(kernel_with(kStoreSeven), flag);
  while (std::atomic_ref(*flag) == 0) std::this_thread::yield();
  EXPECT_EQ(*flag, 7);
}

TEST(Streams, ThousandsOfLaunchesFromSeveralThreadsAllRun) {
  int* total = device_ints(1);
  cudaKernel_t increment = kernel_with("atom.global.add.u32 %r, [%p], 1;");
  const auto work = [&](cudaStream_t stream) {
    for (int round = 0; round < 3000; ++round) launch(increment, total, 0, stream, 2, 3);
  };
  std::thread other(work, cudaStreamPerThread);
  work(nullptr);
  other.join();
  EXPECT_EQ(read(total), 2 * 3000 * 6);
}

TEST(Streams, AKernelThatWaitsForNothingEndsTheProgram) {
  expect_program(
      [] {
        launch(kernel_with(kWaitForFlag), device_ints(1));
        cudaDeviceSynchronize();
      },
      "kernel.cu:12: error: kernel test.*can never finish", "h100", testing::ExitedWithCode(1));
}

TEST(Streams, ExitDoesNotWaitForAKernelThatWaitsForTheHost) {
  expect_program([] { launch(kernel_with(kWaitForFlag), pinned_flag()); }, "^$");
}

TEST(Streams, ASignalHandlerCanExitDuringAWait) {
  expect_program(
      [] {
        std::signal(SIGALRM, [](int) { std::exit(3); });
        launch(kernel_with("again: atom.global.add.u32 %r, [%p], 1; bra again;"), device_ints(1));
        ualarm(100'000, 0);
        cudaDeviceSynchronize();
      },
      "", "h100", testing::ExitedWithCode(3));
}

TEST(Streams, AHostFunctionMayNotCallTheRuntime) {
  static std::vector<cudaError_t> statuses;
  cudaLaunchHostFunc(
      nullptr, [](void*) { statuses = {cudaDeviceSynchronize(), cudaDeviceReset()}; }, nullptr);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(statuses, std::vector(2, cudaErrorNotPermitted));
}

TEST(Streams, LaunchBlockingGivesAFaultToItsOwnLaunch) {
  expect_program(
      [] {
        setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
        cudaKernel_t kernel = kernel_with(kStoreSeven);
        cudaStream_t stream = independent_stream();
        cudaGraph_t graph = nullptr;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        EXPECT_EQ(launch(kernel, nullptr, 0, stream), cudaSuccess);
        EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
        EXPECT_EQ(launch(kernel, nullptr, 0, stream), cudaErrorIllegalAddress);
      },
      "kernel.cu:12: error");
}

TEST(Streams, StaleAndWildHandlesAreRefused) {
  cudaStream_t stream = independent_stream();
  ASSERT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  independent_stream();
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventQuery(reinterpret_cast<cudaEvent_t>(&stream)), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaGraphLaunch(reinterpret_cast<cudaGraphExec_t>(stream), nullptr),
            cudaErrorInvalidValue);
}

TEST(Streams, PerThreadCallsUseTheThreadsOwnStream) {
  int* device = device_ints(1);
  ASSERT_EQ(cudaStreamBeginCapture_ptsz(nullptr, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ(cudaMemsetAsync_ptsz(device, 1, sizeof(int), nullptr), cudaSuccess);
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
  size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  EXPECT_EQ(nodes, 1U);
  EXPECT_EQ(read(device), 0);
}

TEST(Streams, CpuTimeIsMentionedOnce) {
  expect_program(
      [] {
        cudaEvent_t event = nullptr;
        float time = 0;
        cudaEventCreate(&event);
        cudaEventRecord(event);
        EXPECT_EQ(cudaEventElapsedTime(&time, event, event), cudaSuccess);
        EXPECT_EQ(cudaEventElapsedTime(&time, event, event), cudaSuccess);
      },
      "^warplab: note: [^\n]*CPU[^\n]*\n$");
}

}  // namespace
}  // namespace warplab::runtime
