#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/platform/platform.h"
#include "runtime/work.h"

namespace warplab::runtime {

class Process;
class Tools;
using TaskPtr = std::shared_ptr<Task>;

// An operation on its way through the device.
struct Task : Operation, std::enable_shared_from_this<Task> {
  enum class Stage : u8 { Waiting, Running, AwaitingChildren, Finished };

  bool finished() const { return stage == Stage::Finished; }

  Stage stage = Stage::Waiting;
  u32 unfinished_predecessors = 0;
  u32 unfinished_children = 0;
  std::vector<TaskPtr> successors;
  // Children that start when this task's own work ends.
  std::vector<TaskPtr> held_children;
  TaskPtr parent_task;
  bool is_host_call = false;
  // A host thread waits for this very task.
  bool awaited = false;
  // The latest kernel, copy or the like that this task is or follows, and whether the host has
  // asked if it is done.
  u64 latest_work = 0;
  bool queried = false;

  Clock::time_point start;
  // A kernel that waits for the host or for another stream, and the way to end it.
  bool stalled = false;
  std::function<void()> cancel;

  // For a Marker, the time that events read, and whether that is a tool's or the CPU's.
  u64 nanoseconds = 0;
  bool cpu_time = true;
};

// Runs tasks as soon as their predecessors have finished, on as many threads as that takes. With
// one thread, it runs them when the host waits. Call every member under the runtime's lock.
class Scheduler {
 public:
  // Counts that grow when a task starts to run, and when a call of the host queues work or ends.
  struct Moment {
    u64 tasks = 0;
    u64 calls = 0;
  };

  explicit Scheduler(Process& process);

  // Null entries in `after` are ignored.
  TaskPtr submit(Device& device, Work work, u64 stream, std::span<const TaskPtr> after,
                 Task* parent = nullptr);

  // Blocks the calling host thread, which meanwhile runs what it is waiting for.
  void wait(const TaskPtr& task);
  // Waits for all that is queued, without the program's knowing.
  void drain();
  // The answer to a query. Asked once, straight after the work was queued, a GPU says no, so the
  // answer is then no here too, however early the work ran.
  bool seem_finished(std::span<const TaskPtr> tasks);
  // The host has waited, and may rightly expect a query to succeed.
  void note_wait() { waited_up_to_ = submitted_; }
  // Every call ends with this. Under a tool, it waits until the device can go no further.
  void settle();
  // Lets work finish, but gives up on what waits for the host.
  void finish_for_exit();

  // Lets others work for a moment, while the host polls or a kernel spins.
  void give_way(Clock::duration shortest = {});
  void mark_stalled(Task& task);
  // Whether anything but this running task could still write device memory.
  bool others_may_write(const Task& task) const;
  bool holds_back_a_launch() const { return is_at_launch_limit_; }
  // Without threads, whether the host or an earlier kernel stands still until this task ends.
  bool keeps_others_waiting() const {
    return threads_.is_single() && (waiting_hosts_ == 0 || running_.size() > 1);
  }
  bool runs_one_task() const { return running_.size() == 1; }
  Moment moment() const { return {tasks_run_, submitted_ + calls_ended_}; }
  // Whether none of the program's own code can run before a call ends or a task starts.
  bool host_stands_still() const;
  u64 new_host_thread() { return ++host_threads_; }
  u64 streams_made() const { return streams_; }
  u64 new_stream() { return ++streams_; }

 private:
  using Ready = std::map<u64, TaskPtr>;

  void stop_at_launch_limit();
  void make_ready(TaskPtr task);
  void release_host_calls();
  void finish_markers();
  void end_own_work(const TaskPtr& task);
  void finish(TaskPtr task);
  void run(Ready::iterator entry);
  void perform(Task& task, bool skipped);

  bool is_stalled(const Task& task) const;
  bool may_start() const;
  bool at_rest() const;
  void call_for_runner(bool urgently);
  void wake_runner();
  void serve();
  void run_or_await_next();
  void await_progress(Clock::duration longest);

  Process& process_;
  Threads& threads_;
  const Tools& tools_;
  u64 streams_ = 0;
  u64 submitted_ = 0;
  u64 launches_by_host_ = 0;
  std::atomic<bool> is_at_launch_limit_ = false;
  u64 tasks_run_ = 0;
  u64 calls_ended_ = 0;
  // By id, so that the oldest goes first.
  Ready ready_;
  std::vector<TaskPtr> ready_markers_;
  std::vector<Task*> running_;
  std::map<u64, Task*> unfinished_;
  // How often the device has come to rest.
  u64 rests_ = 0;

  // Host functions that could start, but that nothing needs yet; see Needs::late_host_calls.
  std::vector<TaskPtr> held_;
  u64 released_up_to_ = 0;
  Clock::time_point release_time_;
  Clock::duration hold_time_ = std::chrono::milliseconds(200);

  u64 waited_up_to_ = 0;
  // When the latest call that queued anything returned, and what it queued last.
  Clock::time_point queued_at_;
  u64 queued_up_to_ = 0;

  unsigned idle_runners_ = 0;
  // Idle runners that will look for work soon without being woken.
  unsigned napping_runners_ = 0;
  unsigned waiting_hosts_ = 0;
  unsigned settling_hosts_ = 0;
  unsigned host_threads_ = 0;
  Clock::time_point wait_began_;
};

}  // namespace warplab::runtime
