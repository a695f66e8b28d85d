#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "exec/environment.h"
#include "runtime/kernel/device_runtime.h"
#include "runtime/process.h"

namespace warplab::runtime {

// The runtime, as one running kernel sees it.
class KernelEnvironment final : public exec::Environment {
 public:
  KernelEnvironment(Task& task, const Watchers& watchers) : task_(task), watchers_(watchers) {}

  // Hands over the output and the tail launches. Call it under the runtime's lock.
  void finish();
  void hand_over_output();
  void worker_joined() { ++workers_; }
  void worker_left() { --workers_; }
  // In between, blocks may be undone, as one that fails always is. Those from `first_undone` are.
  void begin_head_start() { may_be_undone_ = true; }
  void end_head_start(u64 first_undone);
  // For when the launch is over.
  const Reach& reach() const { return reach_; }
  // It has not printed, read a clock or called the device's runtime.
  bool is_self_contained() const { return !has_read_clock_ && !has_printed_ && !device_runtime_; }

  void print(u64 block_index, std::string_view text) override;
  void print_assertion(std::string_view text) override;
  const exec::ExternalFunction* external(std::string_view name) override;
  void reaches(const std::shared_ptr<const memory::Mapping>& mapping) override;
  std::shared_ptr<const exec::Texture> texture(u64 handle) override;
  std::optional<u64> nanoseconds() override;
  void idle() override;
  bool others_may_write() override;

 private:
  bool all_workers_stay_idle();

  Task& task_;
  Process& process_ = task_.device->process;
  const Watchers& watchers_;
  std::atomic<unsigned> workers_ = 0;
  std::atomic<bool> has_read_clock_ = false;
  SpinLock reach_lock_;
  Reach reach_;

  // The runtime's lock guards the rest.
  std::map<u64, std::string> output_by_block_;
  u64 output_bytes_ = 0;
  bool has_printed_ = false;
  bool may_be_undone_ = false;
  // Those already handed over too.
  u64 printed_bytes_ = 0;
  std::unique_ptr<DeviceRuntime> device_runtime_;
  Clock::time_point idle_since_;
  std::set<const HostThread*> idle_workers_;
};

}  // namespace warplab::runtime
