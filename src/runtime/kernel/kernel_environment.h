#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "exec/environment.h"
#include "runtime/kernel/device_runtime.h"
#include "runtime/queue/scheduler.h"
#include "runtime/tool.h"

namespace warplab::runtime {

// The runtime, as one running kernel sees it.
class KernelEnvironment final : public exec::Environment {
 public:
  // Marks a thread as working on the launch.
  class Worker {
   public:
    explicit Worker(KernelEnvironment& environment) : count_(environment.workers_) { ++count_; }
    ~Worker() { --count_; }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

   private:
    std::atomic<unsigned>& count_;
  };

  KernelEnvironment(Task& task, LaunchWatcher* watcher) : task_(task), watcher_(watcher) {}

  // Hands over the output and the tail launches. Call it under the runtime's lock.
  void finish();

  void print(u64 block_index, std::string_view text) override;
  void print_assertion(std::string_view text) override;
  const exec::ExternalFunction* external(std::string_view name) override;
  std::shared_ptr<const exec::Texture> texture(u64 handle) override;
  std::optional<u64> nanoseconds() override;
  void idle() override;
  bool others_may_write() override;

 private:
  void hand_over_output();
  bool all_workers_stay_idle();

  Task& task_;
  LaunchWatcher* watcher_;
  std::atomic<unsigned> workers_ = 0;

  // Guards the rest. Take it before the runtime's lock, if both are needed while workers run.
  std::mutex mutex_;
  std::map<u64, std::string> output_by_block_;
  u64 output_bytes_ = 0;
  // Those already handed over too.
  u64 printed_bytes_ = 0;
  std::unique_ptr<DeviceRuntime> device_runtime_;
  Clock::time_point idle_since_;
  std::set<std::thread::id> idle_workers_;
};

}  // namespace warplab::runtime
