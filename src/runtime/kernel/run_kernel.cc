#include "runtime/kernel/run_kernel.h"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstring>

#include "exec/observers.h"
#include "runtime/kernel/kernel_environment.h"
#include "runtime/kernel/kernel_traits.h"
#include "runtime/repeats/possible_repeat.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

using exec::FaultKind;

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

void report_fault(Device& device, const exec::Fault& fault, const std::string& kernel) {
  Process& process = device.process;
  if (device.fault != cudaSuccess) return;
  device.fault = status_of(fault.kind);
  if (fault.kind == FaultKind::Cancelled) return;

  const auto where = fault.where.line != 0 ? std::optional(fault.where) : std::nullopt;
  if (fault.kind == FaultKind::Unsupported) {
    process.end_as_unsupported(tr("kernel {} needs {}, which warplab does not support",
                                  "核函数 {} 需要{}，但 warplab 尚不支持", kernel, fault.what),
                               where);
  }
  if (fault.kind == FaultKind::InstructionLimit) {
    process.say(report::Severity::Error,
                tr("kernel {} was stopped here, at the limit of {} warp instructions",
                   "核函数 {} 在这里被终止：已达到 {} 条线程束指令的上限", kernel,
                   process.settings.max_instructions),
                where);
    process.end(kStoppedStatus);
  }
  const bool hangs = fault.kind == FaultKind::Hang;
  if (hangs) {
    device.output.flush();
    std::fflush(stdout);
  }
  if (!process.tools.needs.own_errors) {
    const auto [block, thread] = std::pair(fault.block, fault.thread);
    const std::string culprit = tr("kernel {}, block ({}, {}, {}), thread ({}, {}, {})",
                                   "核函数 {}，线程块 ({}, {}, {})，线程 ({}, {}, {})", kernel,
                                   block.x, block.y, block.z, thread.x, thread.y, thread.z);
    process.say(
        report::Severity::Error,
        hangs ? tr("{} can never finish: {}", "{} 永远无法结束：{}", culprit, fault.what)
              : tr("{}: {} ({})", "{}：{}（{}）", culprit, fault.what, error_name(device.fault)),
        where);
  }
  if (hangs) process.end(EXIT_FAILURE);
}

std::shared_ptr<exec::Kernel> prepared(const Task& task,
                                       const lower::Instrumentation& instrumentation) {
  Process& process = task.device->process;
  const auto& launch = std::get<KernelLaunch>(task.work);
  const DefaultFloatingPoint floating_point;
  auto kernel = launch.function->prepared(instrumentation);
  if (!kernel) {
    process.end_as_unsupported(
        tr("in kernel {}: {}", "核函数 {}：{}", launch.kernel->name, kernel.error().message),
        std::nullopt);
  }
  return std::move(*kernel);
}

// Cooperative groups find the grid barrier's counter through two environment registers.
std::shared_ptr<Buffer> make_grid_workspace(Device& device, exec::LaunchConfig& config) {
  constexpr u64 kWorkspaceBytes = 8;
  auto workspace =
      device.process.memory.allocate(device.number, AllocationKind::Internal, kWorkspaceBytes);
  if (!workspace) return nullptr;
  std::memset(workspace->bytes, 0, kWorkspaceBytes);
  config.environment_registers[1] = static_cast<u32>(workspace->address >> 32);
  config.environment_registers[2] = static_cast<u32>(workspace->address);
  return workspace;
}

unsigned workers_for(const Task& task, const exec::Kernel& kernel, const Watchers& watchers) {
  const Process& process = task.device->process;
  const u64 blocks = std::get<KernelLaunch>(task.work).config.grid.volume();
  if (process.settings.shuffle || blocks == 1) return 1;
  // What a launch leaves in memory decides the reports on later ones.
  if (!task.watched && depends_on_block_order(kernel.program())) return 1;
  unsigned workers = process.threads.workers();
  for (const auto& watcher : watchers) workers = std::clamp(watcher->workers(), 1U, workers);
  return static_cast<unsigned>(std::min<u64>(workers, blocks));
}

// With one thread, whether a kernel that cannot go on might have, had others been able to run.
bool may_wait_for_others(const Task& task) {
  Process& process = task.device->process;
  return process.scheduler.keeps_others_waiting() &&
         (process.memory.has_host_visible() ||
          process.scheduler.streams_made() >= process.devices.size());
}

void work_to_end(exec::Launch& run, exec::Observer* observer, exec::Environment& environment,
                 Threads& threads, std::span<const std::unique_ptr<LaunchWatcher>> told_of_fault) {
  constexpr i64 kTurnsBetweenBreaths = 256;
  const i64 budget = threads.is_single() ? kTurnsBetweenBreaths : std::numeric_limits<i64>::max();
  for (exec::Launch::Worker worker(run, observer);; threads.breathe()) {
    const exec::Stop stop = worker.resume(budget);
    if (stop == exec::Stop::Faulted) {
      for (const auto& watcher : told_of_fault) watcher->faulted(*run.fault());
    }
    if (stop == exec::Stop::Waiting) {
      environment.idle();
    } else if (stop != exec::Stop::OutOfBudget) {
      return;
    }
  }
}

// Returns the time that it took.
Clock::duration run_on_workers(exec::Launch& run, const Task& task, unsigned workers,
                               KernelEnvironment& environment, const Watchers& watchers) {
  constexpr u64 kWorthWakingNanoseconds = 50'000;
  Process& process = task.device->process;
  const auto& launch = std::get<KernelLaunch>(task.work);
  const u64 blocks = launch.config.grid.volume();
  u64& block_cost = launch.function->nanoseconds_per_block;

  const auto execute = [&](unsigned worker) {
    const KernelEnvironment::Worker presence(environment);
    const auto told = std::span(watchers).first(workers == 1 ? watchers.size() : 0);
    if (watchers.size() < 2)
      return work_to_end(run, watchers.empty() ? nullptr : watchers[0]->observer(worker),
                         environment, process.threads, told);
    exec::Observers all;
    for (const auto& watcher : watchers) {
      if (exec::Observer* observer = watcher->observer(worker)) all.add(*observer, watcher->needs);
    }
    work_to_end(run, &all, environment, process.threads, told);
  };
  std::optional<Assistance> assistance;
  for (const auto& watcher : watchers) {
    if (!assistance && workers == 1 && process.threads.workers() > 1)
      assistance = watcher->assistance();
  }
  Threads::Job job{
      .workers = assistance ? 2 : workers,
      .work =
          [&](unsigned worker) {
            const DefaultFloatingPoint floating_point;
            if (assistance && worker != 0) return assistance->assist();
            execute(worker);
            if (assistance) assistance->dismiss();
          },
      .probably_brief = block_cost != 0 && blocks < kWorthWakingNanoseconds / block_cost};
  bool progress_shown = false;
  const auto show_progress = [&](u64 done) {
    progress_shown = true;
    process.platform.report(report::Progress{launch.kernel->name, done, blocks});
  };
  if (process.settings.wants_progress) {
    job.tick = [&] { show_progress(std::min(run.finished_blocks(), blocks - 1)); };
  }

  const Clock::time_point start = process.threads.now();
  {
    const Unlocked unlocked(process);
    process.threads.share(job);
  }
  const Clock::duration time = process.threads.now() - start;
  block_cost = time / std::chrono::nanoseconds(1) / blocks + 1;
  if (progress_shown) show_progress(blocks);
  return time;
}

// Returns how many blocks a tool has run in its own way.
u64 take_head_start(const Task& task, const exec::Kernel& kernel, exec::LaunchConfig config,
                    const memory::AddressSpace& pages, KernelEnvironment& environment,
                    const Watchers& watchers) {
  Process& process = task.device->process;
  const auto& launch = std::get<KernelLaunch>(task.work);
  if (task.watched || watchers.empty() || launch.kernel->of_framework || launch.cooperative ||
      config.cluster.value_or(Dim3{}).volume() != 1 || config.shuffle ||
      config.instructions_left != nullptr || calls_device_runtime(kernel.program())) {
    return 0;
  }
  config.workers = workers_for(task, kernel, {});
  for (const auto& watcher : watchers) {
    const std::unique_ptr<HeadStart> start = watcher->head_start(config.workers);
    if (!start) continue;
    exec::Launch run(prepared(task, start->instrumentation()), config, pages, environment);
    Threads::Job job{config.workers, [&](unsigned worker) {
                       const DefaultFloatingPoint floating_point;
                       start->work(worker, run);
                     }};
    {
      const Unlocked unlocked(process);
      process.threads.share(job);
    }
    const u64 done = start->settle();
    environment.drop_output_from(done);
    return done;
  }
  return 0;
}

}  // namespace

void run_kernel(Task& task) {
  Device& device = *task.device;
  Process& process = device.process;
  if (process.settings.skips_kernels) return;
  const auto& launch = std::get<KernelLaunch>(task.work);
  const std::string& name = launch.kernel->name;
  // Kernels and other processes launch too.
  const u32 limit = process.settings.max_launches;
  if (limit != 0 && process.platform.tally->launches() >= limit) process.end_at_launch_limit();
  task.watched =
      process.launch_choice.watches(launch) && !process.tools.ask(&Tool::spares_checks, launch);
  if (process.settings.wants_launches) {
    process.platform.report(report::Launch{name, launch.config.grid, launch.config.block});
  }
  const auto wanted = process.tools.instrumentation(task);
  const u64 number = process.platform.tally->launch_began(name);
  lower::Instrumentation instrumentation{.basic_blocks = process.settings.max_instructions != 0};
  for (const lower::Instrumentation& needs : wanted) instrumentation.merge(needs);
  const auto kernel = prepared(task, instrumentation);
  ++device.grids_launched;
  PossibleRepeat repeat(task, kernel);
  if (repeat.reuse()) return process.platform.tally->launch_ended(number, true);

  exec::LaunchConfig config = launch.config;
  config.grid_id = device.grids_launched;
  config.stack_bytes = static_cast<u32>(device.options.stack_bytes);
  if (process.settings.max_instructions != 0) config.instructions_left = &process.instructions_left;
  process.memory.expect_launch(config.parameters, config.grid.volume() * config.block.volume());
  const auto workspace = launch.cooperative ? make_grid_workspace(device, config) : nullptr;
  const Watchers watchers = process.tools.watch(task, wanted, *kernel, config);
  const unsigned workers = config.workers = workers_for(task, *kernel, watchers);

  KernelEnvironment environment(task, watchers);
  const memory::AddressSpace& pages = launch.kernel->of_framework
                                          ? process.memory.frameworks_page_table(device.number)
                                          : process.memory.page_table(device.number);
  config.first_cluster = take_head_start(task, *kernel, config, pages, environment, watchers);
  exec::Launch run(kernel, std::move(config), pages, environment);
  task.cancel = [&run] { run.cancel(); };
  process.running_kernels.insert(&environment);
  const Clock::duration time = run_on_workers(run, task, workers, environment, watchers);
  process.running_kernels.erase(&environment);
  task.cancel = nullptr;

  environment.finish();
  const std::optional<exec::Fault>& fault = run.fault();
  if (fault && fault->kind == FaultKind::Hang && may_wait_for_others(task)) {
    process.end_as_unsupported(
        tr("kernel {} waits for the host or another kernel, which needs threads that are missing "
           "here",
           "核函数 {} 在等待主机或另一个核函数，这需要线程，而这里没有", name),
        fault->where);
  }
  for (const auto& watcher : watchers) {
    watcher->reached(environment.reach());
    watcher->ended(fault);
  }
  repeat.ran(environment, watchers, fault.has_value(), time);
  if (workspace) process.memory.free(*workspace);
  if (!fault || fault->kind != FaultKind::Unsupported)
    process.platform.tally->launch_ended(number, !fault);
  if (fault) report_fault(device, *fault, name);
}

}  // namespace warplab::runtime
