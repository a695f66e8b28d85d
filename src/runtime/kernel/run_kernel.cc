#include <cstdio>
#include <cstring>

#include "runtime/kernel/run.h"
#include "runtime/repeats/possible_repeat.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

using exec::FaultKind;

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
  // It may be waiting for the launch that --max-launches holds back.
  if (hangs && process.scheduler.holds_back_a_launch()) process.end_at_launch_limit();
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

// Ask once for each launch, in order. The others are counted for the verdict.
bool is_chosen_for_watching(Process& process, const KernelFacts& kernel) {
  const report::Focus& chosen = process.watched;
  // --launch counts the user's own.
  if (kernel.of_framework && chosen.kernel.empty()) return true;
  const bool is_chosen = kernel.name.contains(chosen.kernel) &&
                         (++process.launches_by_name == chosen.launch || chosen.launch == 0);
  if (!is_chosen) process.platform.tally->launch_unwatched();
  return is_chosen;
}

// With one thread, whether a kernel that cannot go on might have, had others been able to run.
bool may_wait_for_others(const Task& task) {
  Process& process = task.device->process;
  return process.scheduler.keeps_others_waiting() &&
         (process.memory.has_host_visible() ||
          process.scheduler.streams_made() >= process.devices.size());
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
  task.watched = is_chosen_for_watching(process, *launch.kernel) &&
                 !process.tools.ask(&Tool::spares_checks, launch);
  if (process.settings.wants_launches) {
    process.platform.report(report::Launch{name, launch.config.grid, launch.config.block});
  }
  const auto wanted = process.tools.instrumentation(task);
  const u64 number = process.platform.tally->launch_began(name);
  lower::Instrumentation instrumentation{.basic_blocks = process.settings.max_instructions != 0};
  for (const lower::Instrumentation& needs : wanted) instrumentation.merge(needs);
  const auto kernel = prepared_kernel(task, instrumentation);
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

  KernelEnvironment environment(task, watchers);
  const memory::AddressSpace& pages = launch.kernel->of_framework
                                          ? process.memory.frameworks_page_table(device.number)
                                          : process.memory.page_table(device.number);
  process.running_kernels.insert(&environment);
  const Clock::time_point start = process.threads.now();
  const std::optional<exec::Fault> fault =
      run_blocks(task, kernel, std::move(config), pages, environment, watchers);
  const Clock::duration time = process.threads.now() - start;
  launch.function->nanoseconds_per_block =
      time / std::chrono::nanoseconds(1) / launch.config.grid.volume() + 1;
  process.running_kernels.erase(&environment);

  environment.finish();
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
