#include "runtime/kernel/run_kernel.h"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstring>

#include "runtime/context.h"
#include "runtime/kernel/kernel_environment.h"
#include "runtime/messages.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

using exec::FaultKind;

constexpr int kStoppedStatus = 124;

// The program may round differently or flush denormals (-ffast-math), and threads inherit that.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&programs_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t programs_{};
};

cudaError_t status_of(FaultKind kind) {
  switch (kind) {
    case FaultKind::IllegalAddress:
    case FaultKind::StackOverflow:
      return cudaErrorIllegalAddress;
    case FaultKind::MisalignedAddress:
      return cudaErrorMisalignedAddress;
    case FaultKind::IllegalInstruction:
      return cudaErrorIllegalInstruction;
    case FaultKind::InvalidFunction:
      return cudaErrorInvalidPc;
    case FaultKind::Assert:
      return cudaErrorAssert;
    default:
      return cudaErrorLaunchFailure;
  }
}

void report_fault(const exec::Fault& fault, const std::string& kernel) {
  Context& device = context();
  if (device.fault != cudaSuccess) return;
  device.fault = status_of(fault.kind);
  if (fault.kind == FaultKind::Cancelled) return;

  const auto where = fault.where.line != 0 ? std::optional(fault.where) : std::nullopt;
  if (fault.kind == FaultKind::Unsupported) {
    end_as_unsupported(tr("kernel {} needs {}, which warplab does not support",
                          "核函数 {} 需要{}，但 warplab 尚不支持", kernel, fault.what),
                       where);
  }
  if (fault.kind == FaultKind::InstructionLimit) {
    say(report::Severity::Error,
        tr("kernel {} was stopped here, at the limit of {} warp instructions",
           "核函数 {} 在这里被终止：已达到 {} 条线程束指令的上限", kernel,
           device.settings.max_instructions),
        where);
    end_program(kStoppedStatus);
  }
  const bool hangs = fault.kind == FaultKind::Hang;
  if (hangs) {
    device.output.flush();
    std::fflush(stdout);
  }
  if (!device.tool || !device.tool->reports_errors()) {
    const auto [block, thread] = std::pair(fault.block, fault.thread);
    const std::string culprit = tr("kernel {}, block ({}, {}, {}), thread ({}, {}, {})",
                                   "核函数 {}，线程块 ({}, {}, {})，线程 ({}, {}, {})", kernel,
                                   block.x, block.y, block.z, thread.x, thread.y, thread.z);
    say(report::Severity::Error,
        hangs ? tr("{} can never finish: {}", "{} 永远无法结束：{}", culprit, fault.what)
              : tr("{}: {} ({})", "{}：{}（{}）", culprit, fault.what, error_name(device.fault)),
        where);
  }
  if (hangs) end_program(EXIT_FAILURE);
}

std::shared_ptr<exec::Kernel> prepare(const Task& task, const KernelLaunch& launch) {
  Tool* tool = context().tool.get();
  auto instrumentation = tool != nullptr ? tool->instrumentation(task) : lower::Instrumentation{};
  instrumentation.basic_blocks |= context().settings.max_instructions != 0;
  auto kernel = [&] {
    const Unlocked unlocked;
    const DefaultFloatingPoint floating_point;
    return launch.function->prepared(instrumentation);
  }();
  if (!kernel) {
    end_as_unsupported(
        tr("in kernel {}: {}", "核函数 {}：{}", launch.kernel->name, kernel.error().message),
        std::nullopt);
  }
  return std::move(*kernel);
}

// Cooperative groups find the grid barrier's counter through two environment registers.
std::shared_ptr<Buffer> make_grid_workspace(exec::LaunchConfig& config) {
  constexpr u64 kWorkspaceBytes = 8;
  auto workspace = context().memory.allocate(AllocationKind::Internal, kWorkspaceBytes);
  if (!workspace) return nullptr;
  std::memset(workspace->bytes, 0, kWorkspaceBytes);
  config.environment_registers[1] = static_cast<u32>(workspace->address >> 32);
  config.environment_registers[2] = static_cast<u32>(workspace->address);
  return workspace;
}

unsigned workers_for(const KernelLaunch& launch, LaunchWatcher* watcher) {
  unsigned workers = context().workers.size();
  if (context().tool)
    workers = watcher != nullptr ? std::clamp(watcher->workers(), 1U, workers) : 1;
  return static_cast<unsigned>(std::min<u64>(workers, launch.config.grid.volume()));
}

void run_on_workers(exec::Launch& run, const KernelLaunch& launch, unsigned workers,
                    KernelEnvironment& environment, LaunchWatcher* watcher) {
  constexpr u64 kWorthWakingNanoseconds = 50'000;
  Context& device = context();
  const u64 blocks = launch.config.grid.volume();
  u64& block_cost = launch.function->nanoseconds_per_block;

  WorkerPool::Job job{
      .workers = workers,
      .work =
          [&](unsigned worker) {
            const DefaultFloatingPoint floating_point;
            const KernelEnvironment::Worker presence(environment);
            run.work(watcher != nullptr ? watcher->observer(worker) : nullptr);
          },
      .probably_brief = block_cost != 0 && blocks < kWorthWakingNanoseconds / block_cost};
  bool progress_shown = false;
  if (device.settings.wants_progress) {
    job.tick = [&] {
      progress_shown = true;
      device.channel.send(report::Progress{launch.kernel->name,
                                           std::min(run.finished_blocks(), blocks - 1), blocks});
    };
  }

  const Clock::time_point start = Clock::now();
  {
    const Unlocked unlocked;
    device.workers.run(job);
  }
  block_cost = static_cast<u64>((Clock::now() - start) / std::chrono::nanoseconds(1)) / blocks + 1;
  if (progress_shown) device.channel.send(report::Progress{launch.kernel->name, blocks, blocks});
}

}  // namespace

void run_kernel(Task& task) {
  static u64 grids = 0;
  Context& device = context();
  const auto& launch = std::get<KernelLaunch>(task.work);
  if (device.settings.wants_launches) {
    device.channel.send(
        report::Launch{launch.kernel->name, launch.config.grid, launch.config.block});
  }
  const auto kernel = prepare(task, launch);
  exec::LaunchConfig config = launch.config;
  config.grid_id = ++grids;
  static std::atomic<i64> instructions_left = device.settings.max_instructions;
  if (device.settings.max_instructions != 0) config.instructions_left = &instructions_left;
  const auto workspace = launch.cooperative ? make_grid_workspace(config) : nullptr;
  const auto watcher = device.tool ? device.tool->watch(task, *kernel, config) : nullptr;

  const unsigned workers = workers_for(launch, watcher.get());
  config.workers = workers;

  KernelEnvironment environment(task, watcher.get());
  exec::Launch run(kernel, std::move(config), device.memory.address_space(), environment);
  task.cancel = [&run] { run.cancel(); };
  run_on_workers(run, launch, workers, environment, watcher.get());
  task.cancel = nullptr;

  environment.finish();
  if (watcher) watcher->ended(run.fault());
  if (workspace) device.memory.free(*workspace);
  if (const auto& fault = run.fault()) report_fault(*fault, launch.kernel->name);
}

}  // namespace warplab::runtime
