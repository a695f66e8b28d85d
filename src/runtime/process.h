#pragma once

#include <atomic>
#include <deque>
#include <set>
#include <span>

#include "runtime/device.h"
#include "runtime/graph/capture.h"
#include "runtime/memory/device_memory.h"
#include "runtime/platform/platform.h"
#include "runtime/program/moved_lines.h"
#include "runtime/queue/scheduler.h"
#include "runtime/repeats/repeats.h"
#include "runtime/tool.h"

// What the core library shows to the libraries of each ABI.
#define WARPLAB_CORE [[gnu::visibility("default")]]

namespace warplab::runtime {

constexpr int kStoppedStatus = 124;
constexpr int kUnsupportedStatus = 125;

// A program's devices, and all that they share. The runtime's lock (`threads`) guards all of it
// but the platform, the textures and the page tables, and is held throughout every call except
// while that waits.
class Process : FaultListener {
 public:
  Process(Platform machine, report::Settings chosen, std::span<const gpu::Gpu* const> cards);
  // Its threads never end, and programs call CUDA from static destructors.
  ~Process() = delete;

  // Null if there is no such device.
  Device* find_device(int number);
  // Every device gets its own copy. This is the first one's.
  Module& add_module(const void* linked, const std::vector<const void*>& units);
  // The same for code that the program loads itself, and may free. No device has loaded it yet.
  Module& add_image(std::string image);
  void unload_module(Module& module);

  // The stack of the call that this thread is in.
  const HostStack& call_stack();
  std::vector<SourceLine> user_lines(const HostStack& stack);
  // Those of the current call, if there is one.
  std::vector<SourceLine> python_lines();
  bool is_called_by_framework();
  // Under `check` PyTorch's cache is off, and it frees each tensor. Like a return to the cache,
  // that must never fail, and never wait, which would hide races.
  bool keeps_tensors_apart() { return tools.needs.allocations_apart && is_called_by_framework(); }
  // From now on, host code that touches device memory is told so before it crashes.
  void listen_for_faults() {
    platform.host->listen_for_faults(*this, memory.reserved(), tools.needs.own_errors);
  }

  void say(report::Severity severity, std::string text, std::optional<SourceLine> where = {}) const;
  // Says it at the program's line of the current call, unless it has been said before.
  void say_once(report::Severity severity, std::string text);

  // Hands all that kernels have printed to the program's streams, even while they run.
  void release_output();
  // Lets queued work finish when the program exits.
  void finish();
  // These end the program at once, with its output so far.
  [[noreturn]] void end(int status);
  [[noreturn]] void end_at_launch_limit();
  [[noreturn]] void end_as_unsupported(std::string text, std::optional<SourceLine> where);
  // The same, at the program's line of the current call.
  [[noreturn]] void end_as_unsupported(std::string text);
  // Call it without the lock.
  [[noreturn]] WARPLAB_CORE void refuse_call(std::string_view name);
  // Returns only to a caller that can do without them.
  WARPLAB_CORE void refuse_private_tables();

  const Platform platform;
  Threads& threads = *platform.threads;
  const report::Settings settings;
  // From CUDA_LAUNCH_BLOCKING.
  const bool launches_block;
  std::atomic<i64> instructions_left = settings.max_instructions;
  bool cpu_time_explained = false;
  // By cuInit, or by any call of the runtime.
  bool driver_started = false;
  // That of the library which was called last.
  int runtime_version = 0;
  // PyTorch has registered its kernels.
  bool has_framework = false;
  bool has_python = false;
  MovedLines moved_lines;
  // Attach them before the first call.
  Tools tools;
  // The launches that `check` and `profile` watch, and how many with such a name have begun.
  const report::Focus watched = settings.watched_launches();
  u64 launches_by_name = 0;
  Handles handles;
  DeviceMemory memory;
  Scheduler scheduler{*this};
  Repeats repeats{*this};
  Captures captures{threads};
  std::deque<Device> devices;
  std::set<class KernelEnvironment*> running_kernels;

 private:
  bool on_fault(u64 address, const HostStack& stack) override;
  void on_crash() override;
  void on_system_call(const SystemCall& call) override { tools.tell(&Tool::on_system_call, call); }
  std::optional<SourceLine> user_line(const HostStack& stack);

  std::set<std::string> said_;
};

// The one that the ABI libraries share, made at first use as the environment says. Only they and
// the platform ask for it; all else is handed its Process or Device.
WARPLAB_CORE Process& process_of_program();

// Releases the runtime's lock for a scope.
class Unlocked {
 public:
  explicit Unlocked(Process& process) : threads_(process.threads) { threads_.unlock(); }
  ~Unlocked() { threads_.lock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  Threads& threads_;
};

}  // namespace warplab::runtime
