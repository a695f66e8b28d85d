#include "runtime/context.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/abi/entry.h"
#include "runtime/check/focus_tool.h"
#include "runtime/messages.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

report::Settings read_settings() {
  report::Settings settings = report::Settings::from_environment();
  set_language(settings.language);
  return settings;
}

const gpu::Gpu& chosen_gpu(const report::Settings& settings) {
  const auto found = gpu::find_gpu(settings.gpu);
  if (found) return **found;
  report::ChannelWriter(settings).send(report::Unsupported{found.error().message});
  std::_Exit(kUnsupportedStatus);
}

unsigned worker_count(const report::Settings& settings) {
  if (settings.jobs != 0) return settings.jobs;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<unsigned>(std::max(CPU_COUNT(&cores), 1));
}

bool context_made = false;

// Runs after the program's own exit handlers and static destructors.
[[gnu::destructor]] void finish_program() {
  if (!context_made || this_thread().in_host_function || Call::interrupted()) return;
  Context& device = context();
  const std::lock_guard lock(device.mutex);
  if (!device.scheduler.runs_in_this_process()) return;
  const Clock::time_point exit_began = Clock::now();
  device.scheduler.finish_for_exit();
  device.output.flush_at_exit(exit_began);
  if (device.tool) device.tool->program_ending(false);
}

}  // namespace

Context::Context()
    : settings(read_settings()),
      gpu(chosen_gpu(settings)),
      channel(settings),
      tool(with_focus(make_tool(settings, channel), settings.focus, channel)),
      memory(gpu.memory.bytes,
             settings.command == report::Command::Check ? Layout::Apart : Layout::Packed,
             tool.get()),
      workers(worker_count(settings)),
      scheduler(mutex, tool.get()) {
  context_made = true;
  // A child that calls exit() needs the lock, and has none of the threads that might hold it.
  const auto unlock = [] { context().mutex.unlock(); };
  pthread_atfork([] { context().mutex.lock(); }, unlock, unlock);
}

Context& context() {
  static auto* const device = new Context;
  return *device;
}

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

cudaError_t check_outside_host_function() {
  if (!this_thread().in_host_function) return cudaSuccess;
  return explain(cudaErrorNotPermitted, tr("a host function or stream callback must not call CUDA",
                                           "主机函数或流回调中不能调用 CUDA"));
}

}  // namespace warplab::runtime

// The linker sends this library's static destructors here to be forgotten: kernels may still be
// running, and the program may still call us, when they would run.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                   void* /*library*/) {
  return 0;
}
