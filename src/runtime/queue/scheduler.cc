#include "runtime/queue/scheduler.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/kernel/run.h"
#include "runtime/memory/transfer.h"
#include "runtime/process.h"
#include "runtime/program/function.h"

namespace warplab::runtime {
namespace {

using namespace std::chrono_literals;

// Waking a thread costs more than a tiny kernel. So after each task a runner naps for a while
// instead of sleeping, and finds new work by itself unless the host has run it by then.
constexpr auto kNap = 100us;
constexpr int kNapsBeforeSleep = 50;
// A GPU has about as many hardware queues.
constexpr std::size_t kMostConcurrentTasks = 32;
// A host function that takes longer is taken to be waiting for the host.
constexpr auto kHostCallPatience = 200ms;

using enum Threads::Signal;

void call_host(HostThread& thread, const HostCall& call, cudaError_t status) {
  // Without threads, it runs in the middle of the call that waits for it.
  const CallKind* waiting = std::exchange(thread.call, nullptr);
  thread.in_host_function = true;
  if (call.callback != nullptr) {
    call.callback(call.stream, status, call.data);
  } else {
    call.function(call.data);
  }
  thread.in_host_function = false;
  thread.call = waiting;
}

bool never_stalls(const Work& work) {
  if (const auto* launch = std::get_if<KernelLaunch>(&work)) return launch->function->never_waits;
  return is_one_of<Copy, Fill>(work);
}

}  // namespace

Scheduler::Scheduler(Process& process)
    : process_(process), threads_(process.threads), tools_(process.tools) {}

TaskPtr Scheduler::submit(Device& device, Work work, u64 stream, std::span<const TaskPtr> after,
                          Task* parent) {
  if (std::holds_alternative<KernelLaunch>(work) && threads_.current().operation == nullptr &&
      parent == nullptr) {
    stop_at_launch_limit();
  }
  auto task = std::make_shared<Task>();
  task->id = ++submitted_;
  // A graph may hold kernels of several devices.
  const auto* launch = std::get_if<KernelLaunch>(&work);
  task->device = launch != nullptr ? &launch->function->device : &device;
  unfinished_.emplace_hint(unfinished_.end(), task->id, task.get());
  task->stream = stream;
  task->is_host_call = std::holds_alternative<HostCall>(work);
  const bool is_marker = std::holds_alternative<Marker>(work);
  if (!is_marker && !std::holds_alternative<Control>(work)) task->latest_work = task->id;
  task->work = std::move(work);
  for (const TaskPtr& predecessor : after) {
    if (!predecessor) continue;
    if (!tools_.empty()) task->after.push_back(predecessor->id);
    task->latest_work = std::max(task->latest_work, predecessor->latest_work);
    if (predecessor->finished()) continue;
    predecessor->successors.push_back(task);
    ++task->unfinished_predecessors;
  }
  if (parent != nullptr) {
    task->parent = parent->id;
    task->parent_task = parent->shared_from_this();
    ++parent->unfinished_children;
    if (parent->stage == Task::Stage::Running) {
      parent->held_children.push_back(task);
      ++task->unfinished_predecessors;
    }
  }
  tools_.tell(&Tool::submitted, *task);
  if (!is_marker && task->unfinished_predecessors != 0) {
    release_host_calls();
    released_up_to_ = task->id - 1;
  }
  if (task->unfinished_predecessors == 0) {
    make_ready(task);
    finish_markers();
    call_for_runner(false);
  }
  return task;
}

// The host stops at the launch that is too many, and not somewhere ahead of the device.
void Scheduler::stop_at_launch_limit() {
  const u32 limit = process_.settings.max_launches;
  if (limit == 0 || ++launches_by_host_ <= limit) return;
  is_at_launch_limit_ = true;
  finish_for_exit();
  process_.end_at_launch_limit();
}

void Scheduler::wait(const TaskPtr& task) {
  if (!task || task->finished()) return;
  ++waiting_hosts_;
  wait_began_ = threads_.now();
  release_host_calls();
  while (!task->finished()) {
    // Other work might wait for something that this thread does after it returns.
    const auto own = std::ranges::find_if(ready_, [&](const auto& entry) {
      const Task& ready = *entry.second;
      return ready.stream == task->stream && !ready.is_host_call && ready.id <= task->id;
    });
    if (own != ready_.end() && tools_.empty()) {
      run(own);
    } else {
      task->awaited = true;
      run_or_await_next();
    }
  }
  --waiting_hosts_;
  call_for_runner(false);
}

void Scheduler::drain() {
  for (const u64 last = submitted_; !unfinished_.empty() && unfinished_.begin()->first <= last;) {
    wait(unfinished_.begin()->second->shared_from_this());
  }
}

bool Scheduler::seem_finished(std::span<const TaskPtr> tasks) {
  // A browser compiles the code between two calls as it first gets there.
  const auto straight_after = threads_.is_single() ? 50ms : 5ms;
  bool finished = true;
  for (const TaskPtr& task : tasks) {
    const bool again = std::exchange(task->queried, true);
    if (again && !task->finished()) release_host_calls();
    const bool too_soon =
        !again && task->latest_work > waited_up_to_ && threads_.now() - queued_at_ < straight_after;
    finished = finished && task->finished() && !too_soon;
  }
  return finished;
}

void Scheduler::settle() {
  const bool queued = std::exchange(queued_up_to_, submitted_) != submitted_;
  // Other host threads may set the device going again before this one wakes.
  const u64 rests = rests_;
  ++settling_hosts_;
  while (!tools_.empty() && !at_rest() && rests_ == rests) run_or_await_next();
  --settling_hosts_;
  ++calls_ended_;
  if (queued) queued_at_ = threads_.now();
}

void Scheduler::finish_for_exit() {
  constexpr auto kPoll = 2ms;
  ++waiting_hosts_;
  for (;;) {
    release_host_calls();
    const bool kernel_left =
        std::ranges::any_of(running_, [](Task* task) { return task->cancel != nullptr; });
    if (at_rest() && !kernel_left) break;
    if (at_rest()) {
      for (Task* task : running_) {
        if (task->cancel) task->cancel();
      }
    }
    await_progress(kPoll);
  }
  --waiting_hosts_;
}

void Scheduler::give_way(Clock::duration shortest) {
  if (threads_.is_single() && ready_.empty()) release_host_calls();
  if (threads_.is_single() && !ready_.empty()) return run(ready_.begin());
  const Unlocked unlocked(process_);
  threads_.yield(shortest);
}

void Scheduler::mark_stalled(Task& task) {
  task.stalled = true;
  release_host_calls();
  call_for_runner(true);
  threads_.wake(Progress);
}

bool Scheduler::others_may_write(const Task& task) const {
  if (threads_.is_single()) return !ready_.empty();
  // Another host thread may be about to queue what the kernel waits for.
  constexpr auto kOtherThreadsPatience = 2s;
  const bool host_is_stuck =
      waiting_hosts_ >= host_threads_ ||
      (waiting_hosts_ > 0 && threads_.now() - wait_began_ > kOtherThreadsPatience);
  return !host_is_stuck || !ready_.empty() || !held_.empty() ||
         std::ranges::any_of(running_, [&](const Task* other) { return other != &task; });
}

bool Scheduler::host_stands_still() const {
  return threads_.is_single() ||
         (waiting_hosts_ + settling_hosts_ != 0 && threads_.is_program_single());
}

void Scheduler::make_ready(TaskPtr task) {
  if (std::holds_alternative<Marker>(task->work)) {
    ready_markers_.push_back(std::move(task));
  } else if (task->is_host_call && tools_.needs.late_host_calls && task->id > released_up_to_ &&
             !task->after.empty() && task->parent == 0) {
    if (held_.empty()) release_time_ = threads_.now() + hold_time_;
    held_.push_back(std::move(task));
    if (!threads_.is_single()) wake_runner();
  } else {
    const u64 id = task->id;
    ready_.emplace_hint(ready_.end(), id, std::move(task));
  }
}

void Scheduler::release_host_calls() {
  released_up_to_ = submitted_;
  if (held_.empty()) return;
  for (TaskPtr& task : std::exchange(held_, {})) make_ready(std::move(task));
  call_for_runner(true);
}

// Markers need no thread, and a chain of them must not become a recursion.
void Scheduler::finish_markers() {
  while (!ready_markers_.empty()) {
    TaskPtr marker = std::move(ready_markers_.back());
    ready_markers_.pop_back();
    tools_.tell(&Tool::started, *marker, marker->device->fault != cudaSuccess);
    finish(std::move(marker));
  }
}

void Scheduler::end_own_work(const TaskPtr& task) {
  task->stage = Task::Stage::AwaitingChildren;
  for (TaskPtr& child : std::exchange(task->held_children, {})) {
    if (--child->unfinished_predecessors == 0) make_ready(std::move(child));
  }
  if (task->unfinished_children == 0) finish(task);
  finish_markers();
}

void Scheduler::finish(TaskPtr task) {
  while (task) {
    task->stage = Task::Stage::Finished;
    unfinished_.erase(task->id);
    tools_.tell(&Tool::finished, *task);
    if (std::holds_alternative<Marker>(task->work)) {
      const auto modelled = tools_.ask(&Tool::event_time, *task);
      task->cpu_time = !modelled;
      const Clock::time_point as_if_all_ran = threads_.now() + process_.repeats.time_saved();
      task->nanoseconds = modelled.value_or(as_if_all_ran.time_since_epoch() / 1ns);
    }
    // Streams and events keep finished tasks, which must not keep memory.
    task->work = Marker{};
    for (TaskPtr& successor : std::exchange(task->successors, {})) {
      if (--successor->unfinished_predecessors == 0) make_ready(std::move(successor));
    }
    if (task->awaited && tools_.empty()) threads_.wake(Progress);

    TaskPtr parent = std::move(task->parent_task);
    const bool parent_done = parent && --parent->unfinished_children == 0 &&
                             parent->stage == Task::Stage::AwaitingChildren;
    task = parent_done ? std::move(parent) : nullptr;
  }
}

void Scheduler::run(Ready::iterator entry) {
  const TaskPtr task = std::move(entry->second);
  ready_.erase(entry);
  task->stage = Task::Stage::Running;
  task->start = threads_.now();
  running_.push_back(task.get());
  ++tasks_run_;
  call_for_runner(false);

  const bool skipped = task->device->fault != cudaSuccess;
  tools_.tell(&Tool::started, *task, skipped);
  const Operation* outer = std::exchange(threads_.current().operation, task.get());
  perform(*task, skipped);
  threads_.current().operation = outer;

  std::erase(running_, task.get());
  end_own_work(task);
  if (tools_.empty() || !at_rest()) return;
  ++rests_;
  threads_.wake(Progress);
}

void Scheduler::perform(Task& task, bool skipped) {
  if (const auto* call = std::get_if<HostCall>(&task.work)) {
    if (skipped && call->callback == nullptr) return;
    const cudaError_t status = task.device->fault;
    note_wait();
    task.device->output.flush();
    const Unlocked unlocked(process_);
    return call_host(threads_.current(), *call, status);
  }
  if (skipped) return;
  process_.repeats.before_work(task.work);
  if (std::holds_alternative<KernelLaunch>(task.work)) return run_kernel(task);
  if (std::holds_alternative<LibraryWork>(task.work)) return run_library(task);
  if (const auto* control = std::get_if<Control>(&task.work)) return control->step(task);
  const Unlocked unlocked(process_);
  if (const auto* copy = std::get_if<Copy>(&task.work)) runtime::perform(process_.platform, *copy);
  if (const auto* fill = std::get_if<Fill>(&task.work)) runtime::perform(process_.platform, *fill);
}

bool Scheduler::is_stalled(const Task& task) const {
  return task.stalled || (task.is_host_call && threads_.now() - task.start > kHostCallPatience);
}

bool Scheduler::may_start() const {
  if (ready_.empty()) return false;
  const auto busy =
      std::ranges::count_if(running_, [this](Task* task) { return !is_stalled(*task); });
  return std::cmp_less(busy, !tools_.empty() ? 1 : kMostConcurrentTasks);
}

bool Scheduler::at_rest() const {
  return ready_.empty() &&
         std::ranges::all_of(running_, [this](Task* task) { return is_stalled(*task); });
}

void Scheduler::call_for_runner(bool urgently) {
  if (threads_.is_single() || !may_start() || (napping_runners_ > 0 && !urgently)) return;
  wake_runner();
}

void Scheduler::wake_runner() {
  if (idle_runners_ > 0) return threads_.wake(WorkReady);

  ++idle_runners_;
  threads_.start([this] { serve(); });
}

void Scheduler::serve() {
  const std::lock_guard lock(threads_);
  u64 seen = 0;
  for (int naps = 0;;) {
    if (!held_.empty() && threads_.now() >= release_time_) {
      // The host must be waiting for them by its own means, and will do so again.
      hold_time_ /= 4;
      release_host_calls();
    }
    if (may_start()) {
      --idle_runners_;
      run(ready_.begin());
      ++idle_runners_;
      continue;
    }
    naps = std::exchange(seen, submitted_) == submitted_ ? naps + 1 : 0;
    if (naps < kNapsBeforeSleep && napping_runners_ == 0) {
      ++napping_runners_;
      threads_.sleep(WorkReady, kNap);
      --napping_runners_;
    } else {
      // Work that is ready but may not start is behind a host function that may yet stall.
      const Clock::duration longest = ready_.empty() ? Clock::duration(1h) : kHostCallPatience;
      threads_.sleep(WorkReady,
                     held_.empty() ? longest : std::min(longest, release_time_ - threads_.now()));
    }
  }
}

// Under a tool, work goes to another thread so that the host can go on if it stalls. But handing it
// over takes longer than a small kernel or copy does.
void Scheduler::run_or_await_next() {
  const bool runs_here = !tools_.empty() && running_.empty() && !ready_.empty() &&
                         never_stalls(ready_.begin()->second->work);
  if (!runs_here) return await_progress(kHostCallPatience);
  threads_.borrow([this] { run(ready_.begin()); });
}

void Scheduler::await_progress(Clock::duration longest) {
  if (threads_.is_single()) return give_way();
  call_for_runner(true);
  threads_.sleep(Progress, longest);
}

}  // namespace warplab::runtime
