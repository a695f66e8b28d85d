#include "runtime/check/checked_launch.h"

#include "check/rehearsal/rehearsal.h"
#include "runtime/kernel/kernel_traits.h"

namespace warplab::runtime {
namespace {

const exec::LaunchConfig& config_of(const Operation& launch) {
  return std::get<KernelLaunch>(launch.work).config;
}

class CheckedLaunch final : public LaunchWatcher {
 public:
  CheckedLaunch(check::Checker& checker, const exec::Kernel& kernel,
                const exec::LaunchConfig& config, std::unique_ptr<check::LaunchChecker> launch)
      : checker_(checker), kernel_(kernel), config_(config), launch_(std::move(launch)) {}

  void joined(const Watchers& all) override { is_alone_ = all.size() == 1; }
  std::optional<HeadStart> head_start(unsigned workers,
                                      const memory::AddressSpace& memory) override {
    if (workers == 1 || !is_alone_ || !only_accumulates_globally(kernel_.program()) ||
        !check::Rehearsal::suits(launch_->state(), kernel_.program()))
      return std::nullopt;
    const auto rehearsal =
        std::make_shared<check::Rehearsal>(launch_->state(), kernel_, config_, memory, workers);
    return HeadStart{kernel_.instrumentation(), workers,
                     [=] { return rehearsal->blocks_in_round(); },
                     [=](unsigned worker, exec::Launch& run) { rehearsal->work(worker, run); },
                     [=] { return rehearsal->settle(); }};
  }
  exec::Observer* observer(unsigned /*worker*/) override { return launch_.get(); }

  std::optional<report::Finding> next_finding() override {
    const std::deque<check::Suspect>& suspects = launch_->state().suspects;
    while (previewed_ < suspects.size()) {
      if (auto finding = checker_.preview(*launch_, previewed_++)) return finding;
    }
    return std::nullopt;
  }

  void ended(const std::optional<exec::Fault>& fault) override { checker_.ended(*launch_, fault); }

  std::optional<Memento> remember(u64 most_bytes) override {
    std::optional<check::LaunchRecord> made = checker_.record(*launch_, most_bytes);
    if (!made) return std::nullopt;
    const auto record = std::make_shared<const check::LaunchRecord>(std::move(*made));
    return Memento{record->bytes(),
                   [record, &checker = checker_](const Operation& launch) {
                     return checker.can_repeat(*record, launch.id);
                   },
                   [record, &checker = checker_, &kernel = kernel_](const Operation& launch) {
                     const auto repeated = checker.watch(launch.id, kernel, config_of(launch));
                     checker.repeat(*record, *repeated);
                     checker.ended(*repeated, std::nullopt);
                   }};
  }

 private:
  check::Checker& checker_;
  const exec::Kernel& kernel_;
  const exec::LaunchConfig& config_;
  std::unique_ptr<check::LaunchChecker> launch_;
  bool is_alone_ = false;
  std::size_t previewed_ = 0;
};

// It runs as under `run`, and is given the benefit of every doubt.
class UncheckedLaunch final : public LaunchWatcher {
 public:
  UncheckedLaunch(check::Checker& checker, const Operation& launch, const exec::Kernel& kernel)
      : checker_(checker), launch_(launch), kernel_(kernel) {}

  unsigned workers() override { return ~0U; }
  exec::Observer* observer(unsigned /*worker*/) override { return nullptr; }

  void reached(const Reach& reach) override {
    for (const auto& [address, mapping] : reach.mappings)
      effects_.written.push_back({address, address + mapping->size});
    if (!reach.is_whole) effects_.written = {{0, ~u64{0}}};
    effects_.signals_host =
        (reach.has_host_visible() || !reach.is_whole) && may_talk_to_host(kernel_.program());
  }

  void ended(const std::optional<exec::Fault>& fault) override {
    checker_.ran_unwatched(launch_.id, effects_);
    if (fault) checker_.ended(*checker_.watch(launch_.id, kernel_, config_of(launch_)), fault);
  }

  std::optional<Memento> remember(u64 /*most_bytes*/) override {
    return Memento{effects_.written.size() * sizeof(check::Span),
                   [](const Operation& /*launch*/) { return true; },
                   [&checker = checker_, effects = effects_](const Operation& launch) {
                     checker.ran_unwatched(launch.id, effects);
                   }};
  }

 private:
  check::Checker& checker_;
  const Operation& launch_;
  const exec::Kernel& kernel_;
  check::PossibleEffects effects_;
};

class FrameworksLaunch final : public LaunchWatcher {
 public:
  FrameworksLaunch(check::Checker& checker, const Operation& launch)
      : checker_(checker), watch_(checker.watch_lightly(launch.id, config_of(launch))) {}

  exec::Observer* observer(unsigned /*worker*/) override { return watch_.get(); }

  void ended(const std::optional<exec::Fault>& fault) override { checker_.ended(*watch_, fault); }

 private:
  check::Checker& checker_;
  std::unique_ptr<check::LightWatch> watch_;
};

bool is_frameworks(const Operation& launch) {
  return std::get<KernelLaunch>(launch.work).kernel->of_framework;
}

}  // namespace

lower::Instrumentation instrumentation_for_check(const Operation& launch) {
  if (is_frameworks(launch)) return check::LightWatch::instrumentation();
  return launch.watched ? check::LaunchChecker::instrumentation() : lower::Instrumentation{};
}

std::unique_ptr<LaunchWatcher> check_launch(check::Checker& checker, const Operation& launch,
                                            const exec::Kernel& kernel,
                                            const exec::LaunchConfig& config) {
  if (is_frameworks(launch)) return std::make_unique<FrameworksLaunch>(checker, launch);
  if (!launch.watched) return std::make_unique<UncheckedLaunch>(checker, launch, kernel);
  return std::make_unique<CheckedLaunch>(checker, kernel, config_of(launch),
                                         checker.watch(launch.id, kernel, config));
}

}  // namespace warplab::runtime
