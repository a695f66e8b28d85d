#include <algorithm>
#include <cfenv>

#include "exec/observers.h"
#include "runtime/kernel/kernel_traits.h"
#include "runtime/kernel/run.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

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

class BlockRunner {
 public:
  BlockRunner(Task& task, const std::shared_ptr<exec::Kernel>& kernel, exec::LaunchConfig config,
              const memory::AddressSpace& pages, KernelEnvironment& environment,
              const Watchers& watchers)
      : task_(task),
        kernel_(kernel),
        config_(std::move(config)),
        pages_(pages),
        environment_(environment),
        watchers_(watchers) {}

  std::optional<exec::Fault> run() {
    if (const std::optional<HeadStart> start = find_head_start()) take(*start);
    const unsigned workers = config_.workers = workers_for_watchers();
    exec::Launch rest(kernel_, std::move(config_), pages_, environment_);
    if (is_cancelled_) rest.cancel();

    std::optional<Assistance> assistance;
    for (const auto& watcher : watchers_) {
      if (!assistance && workers == 1 && process_.threads.workers() > 1)
        assistance = watcher->assistance();
    }
    share(rest, assistance ? 2 : workers, [&](unsigned worker) {
      if (assistance && worker != 0) return assistance->assist();
      environment_.worker_joined();
      watch(rest, worker, workers);
      environment_.worker_left();
      if (assistance) assistance->dismiss();
    });
    if (progress_shown_) show_progress(blocks_);
    return rest.fault();
  }

 private:
  unsigned workers_in_any_order() const {
    if (process_.settings.shuffle) return 1;
    return static_cast<unsigned>(std::min<u64>(process_.threads.workers(), blocks_));
  }

  unsigned workers_for_watchers() const {
    unsigned workers = workers_in_any_order();
    // What a launch leaves in memory decides the reports on later ones.
    if (workers != 1 && !task_.watched && depends_on_block_order(kernel_->program())) return 1;
    for (const auto& watcher : watchers_) workers = std::clamp(watcher->workers(), 1U, workers);
    return workers;
  }

  bool is_probably_briefer_than(u64 nanoseconds) const {
    const u64 block_cost = launch_.function->nanoseconds_per_block;
    return block_cost != 0 && blocks_ < nanoseconds / block_cost;
  }

  std::optional<HeadStart> find_head_start() {
    constexpr u64 kWorthRoundsNanoseconds = 400'000;
    if (watchers_.empty() || blocks_ == 1 || is_probably_briefer_than(kWorthRoundsNanoseconds) ||
        launch_.kernel->of_framework || launch_.cooperative ||
        config_.cluster.value_or(Dim3{}).volume() != 1 || process_.settings.shuffle ||
        config_.instructions_left != nullptr || calls_device_runtime(kernel_->program())) {
      return std::nullopt;
    }
    for (const auto& watcher : watchers_) {
      if (auto start = watcher->head_start(workers_in_any_order(), pages_)) return start;
    }
    return std::nullopt;
  }

  void take(const HeadStart& start) {
    const auto kernel = prepared_kernel(task_, start.instrumentation);
    config_.workers = start.workers;
    environment_.begin_head_start();
    for (u64 end = 0; config_.first_cluster == end && end != blocks_ && !is_cancelled_;) {
      exec::LaunchConfig part = config_;
      end = part.end_cluster = end + std::min(start.blocks_in_round(), blocks_ - end);
      exec::Launch round(kernel, std::move(part), pages_, environment_);
      share(round, config_.workers, [&](unsigned worker) { start.work(worker, round); });
      const Unlocked unlocked(process_);
      const DefaultFloatingPoint floating_point;
      config_.first_cluster = start.settle();
      // A round may be too short for a tick.
      if (process_.settings.wants_progress) tick(config_.first_cluster);
    }
    environment_.end_head_start(config_.first_cluster);
  }

  void watch(exec::Launch& run, unsigned worker, unsigned workers) {
    const auto told = std::span(watchers_).first(workers == 1 ? watchers_.size() : 0);
    if (watchers_.size() < 2)
      return work_to_end(run, watchers_.empty() ? nullptr : watchers_[0]->observer(worker),
                         environment_, process_.threads, told);
    exec::Observers all;
    for (const auto& watcher : watchers_) {
      if (exec::Observer* observer = watcher->observer(worker)) all.add(*observer, watcher->needs);
    }
    work_to_end(run, &all, environment_, process_.threads, told);
  }

  void share(exec::Launch& run, unsigned workers, auto work) {
    constexpr u64 kWorthWakingNanoseconds = 50'000;
    Threads::Job job{.workers = workers,
                     .work =
                         [&](unsigned worker) {
                           const DefaultFloatingPoint floating_point;
                           work(worker);
                         },
                     .probably_brief = is_probably_briefer_than(kWorthWakingNanoseconds)};
    if (process_.settings.wants_progress) job.tick = [&] { tick(run.finished_blocks()); };
    task_.cancel = [&] {
      is_cancelled_ = true;
      run.cancel();
    };
    {
      const Unlocked unlocked(process_);
      process_.threads.share(job);
    }
    task_.cancel = [this] { is_cancelled_ = true; };
  }

  void tick(u64 done) {
    constexpr std::chrono::milliseconds kPeriod(10);
    const Clock::time_point now = process_.threads.now();
    if (now - ticked_ < kPeriod) return;
    ticked_ = now;
    show_progress(std::min(done, blocks_ - 1));
  }

  void show_progress(u64 done) {
    progress_shown_ = true;
    process_.platform.report(report::Progress{launch_.kernel->name, done, blocks_});
  }

  Task& task_;
  Process& process_ = task_.device->process;
  const KernelLaunch& launch_ = std::get<KernelLaunch>(task_.work);
  const u64 blocks_ = launch_.config.grid.volume();
  const std::shared_ptr<exec::Kernel>& kernel_;
  exec::LaunchConfig config_;
  const memory::AddressSpace& pages_;
  KernelEnvironment& environment_;
  const Watchers& watchers_;
  Clock::time_point ticked_ = process_.threads.now();
  bool progress_shown_ = false;
  bool is_cancelled_ = false;
};

}  // namespace

std::shared_ptr<exec::Kernel> prepared_kernel(const Task& task,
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

std::optional<exec::Fault> run_blocks(Task& task, const std::shared_ptr<exec::Kernel>& kernel,
                                      exec::LaunchConfig config, const memory::AddressSpace& pages,
                                      KernelEnvironment& environment, const Watchers& watchers) {
  auto fault = BlockRunner(task, kernel, std::move(config), pages, environment, watchers).run();
  task.cancel = nullptr;
  return fault;
}

}  // namespace warplab::runtime
