#include "runtime/kernel/kernel_environment.h"

#include <mutex>
#include <utility>

#include "support/language.h"

namespace warplab::runtime {

void KernelEnvironment::finish() {
  hand_over_output();
  if (device_runtime_) device_runtime_->finish();
}

void KernelEnvironment::print(u64 block_index, std::string_view text) {
  // Beyond this, ordering the output is not worth the memory.
  constexpr u64 kMostHeldBytes = u64{64} << 20;
  // Some thirty times what a GPU keeps, so only a loop that has run away prints this much.
  constexpr u64 kMostPrintedBytes = u64{256} << 20;
  const std::lock_guard lock(process_.threads);
  has_printed_ = true;
  printed_bytes_ += text.size();
  output_by_block_[block_index] += text;
  output_bytes_ += text.size();
  if ((output_bytes_ < kMostHeldBytes || may_be_undone_) && printed_bytes_ <= kMostPrintedBytes)
    return;

  hand_over_output();
  if (printed_bytes_ <= kMostPrintedBytes) return;
  process_.end_as_unsupported(
      tr("one launch of {} printed more than the limit of {} MiB",
         "{} 的一次启动输出了超过 {} MiB 的内容，已达上限",
         std::get<KernelLaunch>(task_.work).function->facts()->name, kMostPrintedBytes >> 20),
      std::nullopt);
}

void KernelEnvironment::print_assertion(std::string_view text) {
  const std::lock_guard lock(process_.threads);
  if (!may_be_undone_) task_.device->output.print_assertion(text);
}

void KernelEnvironment::end_head_start(u64 first_undone) {
  may_be_undone_ = false;
  output_by_block_.erase(output_by_block_.lower_bound(first_undone), output_by_block_.end());
}

const exec::ExternalFunction* KernelEnvironment::external(std::string_view name) {
  if (const exec::ExternalFunction* math = find_host_math(name)) return math;
  const std::lock_guard lock(process_.threads);
  if (!device_runtime_) device_runtime_ = std::make_unique<DeviceRuntime>(task_);
  return device_runtime_->find(name);
}

void KernelEnvironment::reaches(const std::shared_ptr<const memory::Mapping>& mapping) {
  const SpinLock::Guard guard(reach_lock_);
  reach_.add(mapping);
}

std::shared_ptr<const exec::Texture> KernelEnvironment::texture(u64 handle) {
  const auto object = task_.device->textures.find(handle);
  if (!object) return nullptr;
  const SpinLock::Guard guard(reach_lock_);
  reach_.add(handle, object->texture, process_.memory.page_table(task_.device->number));
  return {object, &object->texture};
}

std::optional<u64> KernelEnvironment::nanoseconds() {
  if (!has_read_clock_) has_read_clock_ = true;
  for (const auto& watcher : watchers_) {
    if (const auto time = watcher->nanoseconds()) return time;
  }
  return std::nullopt;
}

void KernelEnvironment::idle() {
  const std::lock_guard lock(process_.threads);
  Scheduler& scheduler = process_.scheduler;
  if (all_workers_stay_idle()) scheduler.mark_stalled(task_);
  // Spinning while the host catches up would spend the instruction limit at the machine's pace.
  const bool paced = process_.settings.max_instructions != 0 && scheduler.others_may_write(task_);
  scheduler.give_way(std::chrono::milliseconds(paced ? 2 : 0));
}

bool KernelEnvironment::others_may_write() {
  const std::lock_guard lock(process_.threads);
  return process_.scheduler.others_may_write(task_);
}

void KernelEnvironment::hand_over_output() {
  for (const auto& [block, text] : std::exchange(output_by_block_, {}))
    task_.device->output.print(task_.id, text);
  output_bytes_ = 0;
}

bool KernelEnvironment::all_workers_stay_idle() {
  constexpr std::chrono::milliseconds kWindow(50);
  const Clock::time_point now = process_.threads.now();
  if (idle_workers_.empty()) idle_since_ = now;
  idle_workers_.insert(&process_.threads.current());
  return now - idle_since_ > kWindow && std::exchange(idle_workers_, {}).size() >= workers_;
}

}  // namespace warplab::runtime
