#include "runtime/check/focus_tool.h"

#include <deque>

#include "check/thread_trace.h"
#include "runtime/check/host_process.h"
#include "runtime/context.h"
#include "runtime/messages.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

using exec::ThreadSet;

// The chosen thread in one launch.
struct Subject {
  Dim3 block;
  unsigned thread = 0;
  std::optional<check::ThreadTrace> trace;
};

// Passes every event on, and those of the chosen thread to its trace.
class FocusObserver final : public exec::Observer {
 public:
  FocusObserver(exec::Observer* inner, Subject* subject)
      : inner_(inner != nullptr ? *inner : nobody_), subject_(subject) {}

  bool keeps_output_of(const exec::Context& at, unsigned thread) override {
    return subject_ != nullptr && at.block->index == subject_->block && thread == subject_->thread;
  }
  void on_exit(const exec::Context& at, const ThreadSet& threads) override {
    if (traces(at, threads)) subject_->trace->on_exit();
    inner_.on_exit(at, threads);
  }
  void on_access(const exec::Context& at, const exec::Access& access) override {
    if (traces(at, access.threads)) subject_->trace->on_access(at, access);
    inner_.on_access(at, access);
  }
  void on_basic_block(const exec::Context& at, const lower::BasicBlock& block) override {
    if (traces(at, at.threads())) subject_->trace->on_basic_block(at, block);
    inner_.on_basic_block(at, block);
  }

  void on_block_start(const exec::Context& at) override { inner_.on_block_start(at); }
  void on_block_end(const exec::Context& at) override { inner_.on_block_end(at); }
  void on_fence(const exec::Context& at, const lower::Instruction& fence) override {
    inner_.on_fence(at, fence);
  }
  void on_probe(exec::Context& at, const exec::Op& probe) override { inner_.on_probe(at, probe); }
  void on_divergence(const exec::Context& at, const lower::Instruction& branch,
                     u32 warps) override {
    inner_.on_divergence(at, branch, warps);
  }
  void on_barrier_arrival(const exec::Context& at, const lower::Instruction& barrier, unsigned id,
                          const ThreadSet& threads) override {
    inner_.on_barrier_arrival(at, barrier, id, threads);
  }
  void on_barrier_release(const exec::Context& at, unsigned id, const ThreadSet& arrived,
                          const ThreadSet& released) override {
    inner_.on_barrier_release(at, id, arrived, released);
  }
  void on_cluster_release(const exec::Context& at) override { inner_.on_cluster_release(at); }
  void on_collective_arrival(const exec::Context& at, const exec::Op& op) override {
    inner_.on_collective_arrival(at, op);
  }
  void on_collective_release(const exec::Context& at, const exec::Op& op, unsigned warp,
                             exec::LaneMask lanes) override {
    inner_.on_collective_release(at, op, warp, lanes);
  }

 private:
  bool traces(const exec::Context& at, const ThreadSet& threads) const {
    if (subject_ == nullptr || !subject_->trace || at.block->index != subject_->block) return false;
    const unsigned thread = subject_->thread;
    return (threads.lanes(thread / exec::kWarpSize) >> thread % exec::kWarpSize & 1) != 0;
  }

  exec::Observer nobody_;
  exec::Observer& inner_;
  Subject* subject_;
};

class FocusWatcher final : public LaunchWatcher {
 public:
  using TraceHandler = std::function<void(const check::ThreadTrace&)>;

  FocusWatcher(std::unique_ptr<LaunchWatcher> inner, std::unique_ptr<Subject> subject,
               TraceHandler show)
      : inner_(std::move(inner)), subject_(std::move(subject)), show_(std::move(show)) {}

  unsigned workers() override { return inner_ ? inner_->workers() : context().workers.size(); }
  exec::Observer* observer(unsigned worker) override {
    exec::Observer* inner = inner_ ? inner_->observer(worker) : nullptr;
    const std::lock_guard lock(mutex_);
    return &observers_.emplace_back(inner, subject_.get());
  }
  std::optional<u64> nanoseconds() override {
    return inner_ ? inner_->nanoseconds() : std::nullopt;
  }
  void ended(const std::optional<exec::Fault>& fault) override {
    if (subject_ && subject_->trace) show_(*subject_->trace);
    if (inner_) inner_->ended(fault);
  }

 private:
  std::unique_ptr<LaunchWatcher> inner_;
  std::unique_ptr<Subject> subject_;
  TraceHandler show_;
  std::mutex mutex_;
  std::deque<FocusObserver> observers_;
};

bool is_inside(Dim3 position, Dim3 extent) {
  return position.x < extent.x && position.y < extent.y && position.z < extent.z;
}

class FocusTool final : public Tool {
 public:
  FocusTool(std::unique_ptr<Tool> inner, const report::Focus& focus, report::ChannelWriter& channel)
      : inner_(std::move(inner)), focus_(focus), chosen_(*focus.thread), host_(channel) {}

  void allocated(const memory::Allocation& allocation) override {
    if (focus_.trace) allocations_.add(allocation, host_.here(), 0);
    inner_->allocated(allocation);
  }
  void freed(const memory::Allocation& allocation) override {
    allocations_.remove(allocation.address, std::nullopt);
    inner_->freed(allocation);
  }

  lower::Instrumentation instrumentation(const Operation& launch) override {
    lower::Instrumentation wanted = inner_->instrumentation(launch);
    wanted.memory_accesses |= focus_.trace;
    wanted.late_accesses &= !focus_.trace;
    wanted.basic_blocks |= focus_.trace;
    return wanted;
  }

  std::unique_ptr<LaunchWatcher> watch(const Operation& launch, const exec::Kernel& kernel,
                                       exec::LaunchConfig& config) override {
    const std::string& name = std::get<KernelLaunch>(launch.work).kernel->name;
    std::unique_ptr<Subject> subject;
    if (name.contains(focus_.kernel) && (++launches_ == focus_.launch || focus_.launch == 0) &&
        is_inside(chosen_.block, config.grid) && is_inside(chosen_.thread, config.block)) {
      found_ = true;
      subject = std::make_unique<Subject>(
          Subject{chosen_.block, static_cast<unsigned>(config.block.index_of(chosen_.thread))});
      if (focus_.trace) {
        subject->trace.emplace(context().memory.address_space(), kernel, config, subject->thread);
      }
    }
    const auto show = [this, name, number = launches_](const check::ThreadTrace& trace) {
      say(report::Severity::Note, tr("the path of {} in kernel {}, launch {}:{}",
                                     "{} 在核函数 {}（第 {} 次启动）中的路径：{}", thread_name(),
                                     name, number, trace.text(allocations_, host_)));
    };
    return std::make_unique<FocusWatcher>(inner_->watch(launch, kernel, config), std::move(subject),
                                          show);
  }

  void program_ending(bool early) override {
    if (!found_) say(report::Severity::Warning, why_not_found());
    inner_->program_ending(early);
  }

  bool reports_errors() const override { return inner_->reports_errors(); }
  void call_began(std::string_view name) override { inner_->call_began(name); }
  void call_ended(const CallResult& result) override { inner_->call_ended(result); }
  void submitted(const Operation& operation) override { inner_->submitted(operation); }
  void started(const Operation& operation, bool skipped) override {
    inner_->started(operation, skipped);
  }
  void finished(const Operation& operation) override { inner_->finished(operation); }
  void host_waited(std::span<const u64> operations) override { inner_->host_waited(operations); }
  std::optional<u64> event_time(const Operation& marker) override {
    return inner_->event_time(marker);
  }

 private:
  std::string thread_name() const {
    return tr("block {}, thread {}", "线程块 {} 的线程 {}", report::position_text(chosen_.block),
              report::position_text(chosen_.thread));
  }

  std::string why_not_found() const {
    if (launches_ == 0 && !focus_.kernel.empty()) {
      return tr("--kernel: no kernel named {} was launched", "--kernel：没有启动过名为 {} 的核函数",
                focus_.kernel);
    }
    if (launches_ < focus_.launch) {
      return tr("--launch {}: the launches end at {}", "--launch {}：一共只启动了 {} 次",
                focus_.launch, launches_);
    }
    return tr("--thread: no such launch has {}", "--thread：所选的启动中都没有{}", thread_name());
  }

  std::unique_ptr<Tool> inner_;
  report::Focus focus_;
  report::GridThread chosen_;
  HostProcess host_;
  check::Allocations allocations_;
  u64 launches_ = 0;
  bool found_ = false;
};

}  // namespace

std::unique_ptr<Tool> with_focus(std::unique_ptr<Tool> inner, const report::Focus& focus,
                                 report::ChannelWriter& channel) {
  if (!focus.thread) return inner;
  return std::make_unique<FocusTool>(inner ? std::move(inner) : std::make_unique<Tool>(), focus,
                                     channel);
}

}  // namespace warplab::runtime
