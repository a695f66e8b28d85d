// Ten times the streams, nodes, buffers or threads may cost at most twelve times as much. Cost is
// counted, as memory and as requests to the platform, since time is not repeatable.
#include <gtest/gtest.h>
#include <malloc.h>

#include <thread>

#include "runtime/api/call.h"
#include "runtime/platform/linux/linux.h"
#include "runtime/process.h"
#include "runtime/ptx.h"

namespace warplab::runtime {
namespace {

enum class Many : u8 { Streams, ForkedStreams, GraphNodes, PinnedBuffers, ManagedBuffers };

struct CountingPages : Pages {
  void protect(Range /*pages*/, Protection /*level*/) override { ++requests; }
  std::optional<std::vector<bool>> touched(Range /*pages*/) const override {
    ++requests;
    return std::vector<bool>{false};
  }

  mutable u64 requests = 0;
};

struct HearingHost : HostCode {
  bool hears_faults() const override { return true; }
};

class Workload {
 public:
  explicit Workload(void (*attach)(Process&)) {
    auto pages = std::make_unique<CountingPages>();
    pages_ = pages.get();
    process_ = new Process({.pages = std::move(pages),
                            .host = std::make_unique<HearingHost>(),
                            .report = [](const report::Record&) {}},
                           {}, std::array{&gpu::default_gpu()});
    attach(*process_);
    cudaLibrary_t library = nullptr;
    const std::string ptx = ptx_with(kStoreSeven);
    ok(&Call::cudaLibraryLoadData, &library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
    ok(&Call::cudaLibraryGetKernel, &kernel_, library, "test");
    ok(&Call::cudaMalloc, &shared_, 1 << 16);
    launch(shared_, 0, nullptr);
    ok(&Call::cudaDeviceSynchronize);
  }

  // Bytes and requests, once the work has run and before the host waits for it.
  std::pair<u64, u64> cost_of(Many many, long count) {
    const u64 bytes_before = mallinfo2().uordblks;
    cudaGraph_t graph = nullptr;
    ok(&Call::cudaGraphCreate, &graph, 0);
    std::vector<cudaStream_t> streams;
    for (long index = 0; index < count; ++index) {
      void* own = shared_;
      if (many == Many::Streams || many == Many::ForkedStreams) {
        ok(&Call::cudaStreamCreate, &streams.emplace_back());
        launch(own, index, streams.back());
      } else if (many == Many::GraphNodes) {
        std::array<void*, 2> arguments{&own, &index};
        const cudaKernelNodeParams params{kernel_, 1, 1, 0, arguments.data()};
        cudaGraphNode_t node = nullptr;
        ok(&Call::cudaGraphAddKernelNode, &node, graph, nullptr, 0, &params);
      } else {
        if (many == Many::PinnedBuffers) ok(&Call::cudaMallocHost, &own, 4);
        if (many == Many::ManagedBuffers)
          ok(&Call::cudaMallocManaged, &own, 4, cudaMemAttachGlobal);
        launch(own, 0, nullptr);
        run_queued_work();
      }
    }
    if (many == Many::ForkedStreams) {
      launch(shared_, 0, nullptr);
      for (long index = 0; index < count; ++index) launch(shared_, index, streams[index]);
    }
    cudaGraphExec_t executable = nullptr;
    ok(&Call::cudaGraphInstantiate, &executable, graph, 0);
    if (many == Many::GraphNodes) ok(&Call::cudaGraphLaunch, executable, nullptr);
    run_queued_work();
    return {mallinfo2().uordblks - bytes_before, pages_->requests};
  }

 private:
  void ok(auto body, auto... arguments) {
    static constexpr CallKind kKind{.name = "a call", .version = CUDART_VERSION};
    ASSERT_EQ(Call(*process_, kKind).run(body, arguments...), cudaSuccess);
  }
  void launch(void* memory, long index, cudaStream_t stream) {
    std::array<void*, 2> arguments{&memory, &index};
    ok(&Call::cudaLaunchKernel, kernel_, 1, 1, arguments.data(), 0, stream);
  }
  void run_queued_work() { process_->scheduler.drain(); }

  CountingPages* pages_;
  Process* process_;
  cudaKernel_t kernel_ = nullptr;
  void* shared_ = nullptr;
};

class Scale : public testing::TestWithParam<std::tuple<Many, bool>> {};

TEST_P(Scale, TenTimesAsManyCostAtMostTwelveTimesAsMuch) {
  const auto [many, checked] = GetParam();
  const auto attach = checked ? attach_check_tool : attach_profile_tool;
  const auto [few_bytes, few_requests] = Workload(attach).cost_of(many, 300);
  const auto [bytes, requests] = Workload(attach).cost_of(many, 3000);
  EXPECT_LE(bytes, 12 * few_bytes);
  EXPECT_LE(requests, 12 * few_requests);
  if (many == Many::ManagedBuffers || (checked && many == Many::PinnedBuffers)) {
    EXPECT_GE(few_requests, 300);
  }
}

INSTANTIATE_TEST_SUITE_P(UnderCheckAndProfile, Scale,
                         testing::Combine(testing::Values(Many::Streams, Many::ForkedStreams,
                                                          Many::GraphNodes, Many::PinnedBuffers,
                                                          Many::ManagedBuffers),
                                          testing::Bool()));

// Counts how often a host thread goes to sleep.
struct CountingThreads : Threads {
  HostThread& current() override { return real->current(); }
  void lock() override { real->lock(); }
  void unlock() override { real->unlock(); }
  bool is_single() const override { return false; }
  void start(std::function<void()> body) override { real->start(std::move(body)); }
  void wake(Signal signal) override { real->wake(signal); }
  void sleep(Signal signal, Clock::duration /*longest*/) override {
    if (signal == Signal::Progress) ++sleeps;
    real->sleep(signal, std::chrono::seconds(10));
  }

  const std::unique_ptr<Threads> real = linux_threads(1);
  u64 sleeps = 0;
};

TEST(ScaleOfThreads, AHostThreadSleepsOnceForACallHoweverManyThreadsThereAre) {
  constexpr u64 kThreads = 50;
  constexpr u64 kCalls = 20;
  auto threads = std::make_unique<CountingThreads>();
  const u64& sleeps = threads->sleeps;
  auto& process = *new Process({.threads = std::move(threads), .report = [](const auto&) {}}, {},
                               std::array{&gpu::default_gpu()});
  attach_check_tool(process);
  const auto work = [&] {
    static constexpr CallKind kKind{.name = "a call"};
    void* memory = nullptr;
    EXPECT_EQ(Call(process, kKind).run(&Call::cudaMallocManaged, &memory, 4, cudaMemAttachGlobal),
              cudaSuccess);
    // Unlike a copy, a prefetch is left to another thread, so the caller has to sleep.
    for (u64 call = 0; call < kCalls; ++call) {
      Call(process, kKind)
          .run(&Call::cudaMemPrefetchAsync, memory, 4,
               cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, cudaStreamPerThread);
    }
  };
  std::vector<std::jthread> running;
  while (running.size() < kThreads) running.emplace_back(work);
  running.clear();
  EXPECT_GE(sleeps, kThreads * kCalls);
  EXPECT_LE(sleeps, 2 * kThreads * kCalls);
}

}  // namespace
}  // namespace warplab::runtime
