#include "runtime/process.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "runtime/kernel/kernel_environment.h"
#include "runtime/program/framework.h"
#include "source/python.h"
#include "support/environment.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

Process* started_process = nullptr;

Process* start_process() {
  const auto settings = report::Settings::from_environment();
  set_language(settings.language);
  Platform platform = platform_of_program(settings);
  const auto card = gpu::find_gpu(settings.gpu);
  if (!card) {
    platform.report(report::Unsupported{card.error().message});
    std::_Exit(kUnsupportedStatus);
  }
  auto* process = new Process(std::move(platform), settings, std::vector(settings.gpus, *card));
  if (process->platform.debugger) attach_debug_tool(*process);
  if (settings.focus.thread) attach_focus_tool(*process);
  if (settings.command == report::Command::Check) attach_check_tool(*process);
  if (settings.command == report::Command::Profile) attach_profile_tool(*process);
  if (settings.shuffle) attach_shuffle_tool(*process, *settings.shuffle);
  return process;
}

// Runs after the program's own exit handlers and static destructors.
[[gnu::destructor(101)]] void finish_process() {
  if (started_process != nullptr) started_process->finish();
}

}  // namespace

Process& process_of_program() {
  static Process* const process = started_process = start_process();
  return *process;
}

Process::Process(Platform machine, report::Settings chosen, std::span<const gpu::Gpu* const> cards)
    : platform(std::move(machine)),
      settings(std::move(chosen)),
      launches_block(environment_variable("CUDA_LAUNCH_BLOCKING") == "1"),
      memory(*platform.pages, tools) {
  platform.tally->process_began();
  for (const gpu::Gpu* card : cards) {
    memory.add_device(card->memory.bytes);
    devices.emplace_back(*this, static_cast<u32>(devices.size()), *card);
  }
}

Device* Process::find_device(int number) {
  return number >= 0 && std::cmp_less(number, devices.size()) ? &devices[number] : nullptr;
}

Module& Process::add_module(const void* linked, const std::vector<const void*>& units) {
  const bool is_frameworks = is_framework_library(platform.host->library_at(linked));
  has_framework |= is_frameworks;
  Module* module = nullptr;
  for (auto device = devices.rbegin(); device != devices.rend(); ++device) {
    module = &device->program.add_module(linked, units);
    module->of_framework = is_frameworks;
  }
  return *module;
}

Module& Process::add_image(std::string image) {
  const auto kept = std::make_shared<const std::string>(std::move(image));
  Module& first = add_module(kept->c_str(), {kept->c_str()});
  const bool is_frameworks = is_called_by_framework();
  for (Device& device : devices) {
    device.program.copy_of(first).loaded_image = kept;
    device.program.copy_of(first).of_framework = is_frameworks;
  }
  return first;
}

void Process::unload_module(Module& module) {
  for (Device& device : devices) device.program.forget(device.program.copy_of(module));
  scheduler.drain();
  for (Device& device : devices) device.program.copy_of(module).unload();
}

const HostStack& Process::call_stack() {
  HostThread& thread = threads.current();
  if (thread.call == nullptr || thread.stack[0] == nullptr) thread.stack = platform.host->stack();
  return thread.stack;
}

std::vector<SourceLine> Process::user_lines(const HostStack& stack) {
  const auto is_kernel = [&](const char* symbol) { return devices[0].program.has_kernel(symbol); };
  std::vector<SourceLine> lines;
  for (void* frame : stack) {
    if (frame == nullptr) break;
    for (SourceLine& line : platform.host->lines_at(frame, is_kernel)) {
      lines.push_back(moved_lines.origin_of(std::move(line)));
    }
  }
  return lines;
}

std::vector<SourceLine> Process::python_lines() {
  if (threads.current().call == nullptr) return {};
  std::vector<SourceLine> lines = user_lines(call_stack());
  std::erase_if(lines, [](auto& line) { return !source::is_python_file(line.file); });
  return lines;
}

bool Process::is_called_by_framework() {
  return has_framework && is_framework_library(platform.host->calling_library());
}

std::optional<SourceLine> Process::user_line(const HostStack& stack) {
  const std::vector<SourceLine> lines = user_lines(stack);
  return lines.empty() ? std::nullopt : std::optional(lines.front());
}

void Process::say(report::Severity severity, std::string text,
                  std::optional<SourceLine> where) const {
  platform.report(report::Message{severity, std::move(text), std::move(where)});
}

void Process::say_once(report::Severity severity, std::string text) {
  // A loop that fails with a new address each time must not flood the terminal.
  constexpr std::size_t kMostMessages = 25;
  if (said_.size() == kMostMessages || !said_.insert(text).second) return;
  say(severity, std::move(text), user_line(call_stack()));
}

void Process::release_output() {
  for (KernelEnvironment* kernel : running_kernels) kernel->hand_over_output();
  for (Device& device : devices) device.output.flush();
}

void Process::finish() {
  // A signal's handler may call exit() in the middle of a call.
  if (threads.current().in_host_function || threads.current().call != nullptr) return;
  const std::lock_guard lock(threads);
  if (threads.are_lost()) return;
  const Clock::time_point exit_began = threads.now();
  scheduler.finish_for_exit();
  for (Device& device : devices) device.output.flush_at_exit(exit_began);
  tools.tell(&Tool::program_ending, false);
  platform.tally->process_finished();
}

void Process::end(int status) {
  release_output();
  tools.tell(&Tool::program_ending, true);
  platform.flush_streams();
  std::fflush(nullptr);
  std::_Exit(status);
}

void Process::end_at_launch_limit() {
  platform.tally->launch_limit_reached();
  end(kStoppedStatus);
}

void Process::end_as_unsupported(std::string text, std::optional<SourceLine> where) {
  release_output();
  std::fflush(stdout);
  platform.report(report::Unsupported{std::move(text), std::move(where)});
  end(kUnsupportedStatus);
}

void Process::end_as_unsupported(std::string text) {
  end_as_unsupported(std::move(text), user_line(call_stack()));
}

void Process::refuse_call(std::string_view name) {
  threads.lock();
  end_as_unsupported(tr("the program calls {}, which warplab does not support",
                        "程序调用了 {}，而 warplab 不支持该调用", name));
}

void Process::refuse_private_tables() {
  const std::lock_guard lock(threads);
  const std::string caller = platform.host->calling_library();
  // torch.profiler starts it, and then times by events.
  if (has_framework && caller.contains("/libcupti.so")) return;
  if (!caller.empty()) {
    end_as_unsupported(
        tr("{} needs a real GPU: it has NVIDIA's static runtime in it, which asks for the driver's "
           "private tables (cuGetExportTable). If it is yours, build it with `-cudart shared`",
           "{} 需要真实的 GPU：它静态链接了 NVIDIA 的运行时，后者会请求驱动的私有函数表"
           "（cuGetExportTable）。如果它是你自己的库，请加上 `-cudart shared` 编译",
           caller.substr(caller.rfind('/') + 1)));
  }
  end_as_unsupported(
      tr("the program asks for the driver's private tables (cuGetExportTable), and warplab has "
         "only the documented API. "
         "NVIDIA's static runtime and closed libraries do this: build with `-cudart shared`, or "
         "give warplab the source files",
         "程序请求驱动的私有函数表（cuGetExportTable），而 warplab 只提供有文档的 API。"
         "NVIDIA 的静态运行时和闭源库会这样做：请加上 `-cudart shared` 编译，或者直接把源文件交给 "
         "warplab"));
}

bool Process::on_fault(u64 address, const HostStack& stack) {
  const auto has_registered_it = [&](const Device& device) {
    return memory.page_table(device.number).find(address) != nullptr;
  };
  const bool is_reserved = memory.is_reserved(address);
  if (tools.needs.own_errors && (is_reserved || std::ranges::any_of(devices, has_registered_it)))
    return tools.ask(&Tool::on_fault, address, stack);
  if (!is_reserved) return false;
  say(report::Severity::Error,
      tr("host code touched {:#x}, which is device memory or freed CUDA memory; copy device "
         "memory with cudaMemcpy, or allocate it with cudaMallocManaged",
         "主机代码访问了 {:#x}，这是设备内存或已释放的 CUDA 内存；请用 cudaMemcpy "
         "复制设备内存，或改用 cudaMallocManaged 分配",
         address),
      user_line(stack));
  return false;
}

void Process::on_crash() { tools.tell(&Tool::on_crash); }

}  // namespace warplab::runtime
