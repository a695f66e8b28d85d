#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "profile/launch_profiler.h"
#include "profile/timeline.h"
#include "report/profiles/log.h"
#include "runtime/library_call.h"
#include "runtime/process.h"

namespace warplab::runtime {
namespace {

using memory::AllocationKind;
using report::Activity;
using report::ActivityKind;

constexpr double kNanoseconds = 1e9;
constexpr std::size_t kLookedAtInTurn = 16;

// By address.
using Managed = std::map<u64, const memory::Allocation*>;

class ProfileTool final : public Tool {
 public:
  explicit ProfileTool(Process& process)
      : settings_(report::ProfileSettings::from_environment()),
        process_(process),
        card_(process.devices[0].gpu),
        timeline_(card_) {}

  bool allows_repeats() const override { return true; }

  void call_began(const CallKind& /*call*/) override { call_has_queued_ = false; }

  void allocated(const memory::Allocation& allocation) override {
    allocated_bytes_ += allocation.size;
    sizes_[allocation.address] = allocation.size;
    host_memory_.add(allocation);
    if (allocation.kind == AllocationKind::Managed) managed_[allocation.address] = &allocation;
  }

  void freed(const memory::Allocation& allocation) override {
    if (managed_.contains(allocation.address)) follow_host({{allocation.address, &allocation}});
    allocated_bytes_ -= allocation.size;
    sizes_.erase(allocation.address);
    host_memory_.remove(allocation);
    managed_.erase(allocation.address);
  }

  void submitted(const Operation& operation) override {
    const bool is_work = !is_one_of<Marker, Control>(operation.work);
    // A graph's nodes are all queued by one call.
    const bool costs = is_work && operation.parent == 0 && !std::exchange(call_has_queued_, true);
    if (is_work && operation.parent == 0 && (costs || managed_.size() > kLookedAtInTurn))
      follow_host(managed_in(operation));
    timeline_.submit(operation.id, costs);
    if (is_work && process_.has_python) callers_[operation.id] = process_.python_lines();
  }

  void started(const Operation& operation, bool skipped) override {
    timeline_.use_device(operation.device->number);
    const double ready = std::max(timeline_.ready_at(operation.id, operation.after),
                                  timeline_.own_end_of(operation.parent));
    timeline_.end_own_work(operation.id, ready);
    if (skipped) return;
    if (const auto* copy = std::get_if<Copy>(&operation.work)) place(*copy, operation);
    if (const auto* prefetch = std::get_if<Prefetch>(&operation.work)) place(*prefetch, operation);
    if (const auto* fill = std::get_if<Fill>(&operation.work)) {
      place_on_device({.kind = ActivityKind::Fill, .bytes = fill->extent.bytes()}, operation, 1);
    }
  }

  void library_uses(const Operation& call, const memory::Operand& operand) override {
    const auto above = managed_.upper_bound(operand.address);
    const auto hull = operand.hull();
    if (above == managed_.begin() || !hull) return;
    if (!std::prev(above)->second->contains(hull->first, hull->size)) return;
    follow_host({*std::prev(above)});
    migrate(host_memory_.move(hull->first, hull->size, true), true, true, call);
  }

  void library_ran(const Operation& call, const LibraryRun& run, double bytes) override {
    const std::string name = std::get<LibraryWork>(call.work).name;
    Activity activity{.kind = ActivityKind::Library,
                      .name = run.size.empty() ? name : name + ' ' + run.size,
                      .bytes = static_cast<u64>(bytes),
                      .operations = run.cost.operations};
    const double seconds = gpu::library_seconds(call.device->gpu, run.cost, bytes);
    timeline_.place_kernel(activity, timeline_.end_of(call.id), seconds * kNanoseconds,
                           1 - gpu::kEmptyKernelSeconds / seconds);
    finish(activity, call);
  }

  void finished(const Operation& operation) override {
    callers_.erase(operation.id);
    if (operation.parent != 0) timeline_.delay(operation.parent, timeline_.end_of(operation.id));
  }

  void host_waited(std::span<const u64> operations) override {
    timeline_.host_waits_until(timeline_.ready_at(0, operations));
  }

  std::optional<u64> event_time(const Operation& marker) override {
    return static_cast<u64>(timeline_.end_of(marker.id));
  }

  void program_ending(bool /*early*/) override { follow_host(managed_); }

  lower::Instrumentation instrumentation(const Operation& operation) override {
    const auto& launch = std::get<KernelLaunch>(operation.work);
    if (!operation.watched) return {};
    return profile::instrumentation(sample_blocks(launch) != 0);
  }

  std::unique_ptr<LaunchWatcher> watch(const Operation& operation, const exec::Kernel& kernel,
                                       exec::LaunchConfig& /*config*/) override {
    if (!operation.watched) return nullptr;
    return std::make_unique<Watcher>(*this, operation, kernel);
  }

 private:
  // The caches start empty, so the first two are all that a profile takes from outside its launch.
  struct Profiled {
    profile::LaunchFacts facts;
    profile::HostMemory host_memory;
    report::LaunchProfile profile;
    std::vector<u64> faults;
  };

  class Watcher final : public LaunchWatcher {
   public:
    Watcher(ProfileTool& tool, const Operation& operation, const exec::Kernel& kernel)
        : tool_(tool),
          operation_(operation),
          launch_(std::get<KernelLaunch>(operation.work)),
          start_ns_(tool.timeline_.end_of(operation.id)),
          instruments_(tool.take_instruments()),
          profiler_(tool.card_, kernel, tool.machine_code(launch_, kernel), *instruments_,
                    tool.facts_of(launch_), tool.host_memory_) {}

    exec::Observer* observer(unsigned /*worker*/) override { return &profiler_.recorder(); }
    std::optional<Assistance> assistance() override {
      profile::Recorder& recorder = profiler_.recorder();
      if (!recorder.can_use_assistant()) return std::nullopt;
      return Assistance{[&] { recorder.assist(); }, [&] { recorder.dismiss_assistant(); }};
    }
    std::optional<u64> nanoseconds() override {
      return static_cast<u64>(start_ns_ + profiler_.read_clock_ns());
    }

    void ended(const std::optional<exec::Fault>& fault) override {
      report::LaunchProfile profile = profiler_.result();
      profile.faulted = fault.has_value();
      const std::vector<u64>& faults = instruments_->memory.faults();
      if (operation_.is_recorded) {
        profiled_ = std::make_shared<const Profiled>(
            Profiled{tool_.facts_of(launch_), tool_.host_memory_, profile, faults});
      }
      tool_.place_kernel(profile, faults, operation_);
      tool_.spare_instruments_ = std::move(instruments_);
    }

    std::optional<Memento> remember(u64 /*most_bytes*/) override {
      return tool_.memento_of(profiled_);
    }

   private:
    ProfileTool& tool_;
    const Operation& operation_;
    const KernelLaunch& launch_;
    const double start_ns_;
    std::unique_ptr<profile::Instruments> instruments_;
    profile::LaunchProfiler profiler_;
    std::shared_ptr<const Profiled> profiled_;
  };

  Memento memento_of(const std::shared_ptr<const Profiled>& kept) {
    return {
        kept->profile.lines.size() * sizeof(report::LineProfile) + kept->host_memory.bytes_used(),
        [=, this](const Operation& launch) {
          return facts_of(std::get<KernelLaunch>(launch.work)) == kept->facts &&
                 host_memory_ == kept->host_memory;
        },
        [=, this](const Operation& launch) { place_kernel(kept->profile, kept->faults, launch); }};
  }

  template <class Entry>
  void log(const Entry& entry) {
    if (log_.append(entry) || std::exchange(log_failed_, true)) return;
    process_.say(report::Severity::Warning,
                 tr("the profile is incomplete: its temporary file cannot be written",
                    "性能报告不完整：无法写入临时文件"));
  }

  // A framework's kernels are timed, but listed only as library calls unless they are asked for.
  bool is_background(const KernelLaunch& launch) const {
    return launch.kernel->of_framework && process_.watched.kernel.empty();
  }

  // Blocks that synchronise with each other must all run.
  u64 sample_blocks(const KernelLaunch& launch) const {
    const bool whole = launch.cooperative || launch.config.cluster ||
                       launch.config.grid.volume() <= settings_.sample_blocks;
    return whole ? 0 : settings_.sample_blocks;
  }

  profile::LaunchFacts facts_of(const KernelLaunch& launch) const {
    return {.kernel = launch.kernel->name,
            .grid = launch.config.grid,
            .block = launch.config.block,
            .dynamic_shared_bytes = launch.config.dynamic_shared_bytes,
            .carveout_percent =
                launch.carveout < 0 ? std::nullopt : std::optional<u32>(launch.carveout),
            .sample_blocks = sample_blocks(launch),
            .allocated_bytes = allocated_bytes_,
            .allocations = sample_blocks(launch) == 0 ? std::map<u64, u64>() : sizes_};
  }

  const profile::MachineCode& machine_code(const KernelLaunch& launch, const exec::Kernel& kernel) {
    const KernelFacts& facts = *launch.kernel;
    std::optional<profile::Assembled> assembled;
    if (facts.registers_counted) assembled = {facts.registers, facts.local_bytes};
    return machine_code_.try_emplace({launch.function, &kernel}, kernel, card_, assembled)
        .first->second;
  }

  // Two launches run at once only where one waits for the other.
  std::unique_ptr<profile::Instruments> take_instruments() {
    if (spare_instruments_) return std::move(spare_instruments_);
    return std::make_unique<profile::Instruments>(card_);
  }

  void finish(Activity& activity, const Operation& operation) {
    activity.stream = operation.stream;
    if (const auto found = callers_.find(operation.id); found != callers_.end())
      activity.callers = found->second;
    timeline_.end_own_work(operation.id, activity.end_ns);
    log(activity);
  }

  void place_kernel(const report::LaunchProfile& profile, std::span<const u64> faults,
                    const Operation& operation) {
    timeline_.use_device(operation.device->number);
    u64 migrated = 0;
    for (const u64 address : faults) migrated += host_memory_.move(address, 1, true);
    migrate(migrated, true, true, operation);
    // The host's use of these, if no look has seen it yet, came before they moved.
    for (const u64 address : managed_.size() > kLookedAtInTurn ? faults : std::span<const u64>{}) {
      const auto& [start, allocation] = *std::prev(managed_.upper_bound(address));
      constexpr u64 kPiece = profile::HostMemory::kPageBytes;
      const u64 offset = (address - start) / kPiece * kPiece;
      process_.platform.pages->forget_touches(
          {start + offset, std::min(kPiece, allocation->size - offset)});
    }
    Activity activity{.kind = ActivityKind::Kernel, .name = profile.kernel};
    const bool is_listed = !is_background(std::get<KernelLaunch>(operation.work));
    if (!is_listed) activity.kind = ActivityKind::Library;
    activity.bytes = static_cast<u64>(profile.counters[report::Counter::DramReadBytes] +
                                      profile.counters[report::Counter::DramWriteBytes]);
    timeline_.place_kernel(activity, timeline_.end_of(operation.id), profile.estimate.time_ns,
                           timeline_.card_share(profile));
    finish(activity, operation);
    if (is_listed) log(profile);
  }

  void place_on_device(Activity activity, const Operation& operation, double passes) {
    const double moving =
        passes * static_cast<double>(activity.bytes) / card_.memory.sustained_bytes_per_second;
    const double seconds = gpu::kEmptyKernelSeconds + moving;
    timeline_.place_kernel(activity, timeline_.end_of(operation.id), seconds * kNanoseconds,
                           moving / seconds);
    finish(activity, operation);
  }

  void place(const Copy& copy, const Operation& operation) {
    const auto on_host = [](const Region& region) {
      return region.host_visible() &&
             (region.pageable() || region.allocation->kind != AllocationKind::Managed);
    };
    Activity activity{.kind = ActivityKind::OnDevice, .bytes = copy.extent.bytes()};
    if (on_host(copy.from) && on_host(copy.to)) return;
    if (!on_host(copy.from) && !on_host(copy.to)) {
      if (copy.from.allocation->device == copy.to.allocation->device)
        return place_on_device(activity, operation, 2);
      // Between two devices, it takes the link that the catalogue knows: the host's.
      timeline_.place_copy(activity, timeline_.end_of(operation.id),
                           timeline_.copy_duration(activity.bytes, false), false);
      return finish(activity, operation);
    }

    const bool to_device = on_host(copy.from);
    activity.kind = to_device ? ActivityKind::ToDevice : ActivityKind::ToHost;
    activity.slow_path = (to_device ? copy.from : copy.to).pageable();
    timeline_.place_copy(activity, timeline_.end_of(operation.id),
                         timeline_.copy_duration(activity.bytes, activity.slow_path), to_device);
    // The host itself moves pageable memory through a staging buffer.
    if (activity.slow_path) timeline_.host_waits_until(activity.end_ns);
    finish(activity, operation);
  }

  void place(const Prefetch& prefetch, const Operation& operation) {
    migrate(host_memory_.move(prefetch.address, prefetch.size, prefetch.to_device),
            prefetch.to_device, false, operation);
  }

  Activity migration(u64 bytes, bool to_device, bool on_demand, double ready) {
    Activity activity{.kind = ActivityKind::Migration, .bytes = bytes, .slow_path = on_demand};
    const double seconds = gpu::migration_seconds(card_, static_cast<double>(bytes), on_demand);
    timeline_.place_copy(activity, ready, seconds * kNanoseconds, to_device);
    return activity;
  }

  void migrate(u64 bytes, bool to_device, bool on_demand, const Operation& operation) {
    if (bytes == 0) return;
    Activity activity = migration(bytes, to_device, on_demand, timeline_.end_of(operation.id));
    finish(activity, operation);
  }

  // The managed allocations that an operation names.
  Managed managed_in(const Operation& operation) const {
    Managed named;
    const auto add = [&](u64 address) {
      const auto above = managed_.upper_bound(address);
      if (above == managed_.begin() || !std::prev(above)->second->contains(address, 1)) return;
      named.insert(*std::prev(above));
    };
    if (const auto* prefetch = std::get_if<Prefetch>(&operation.work)) add(prefetch->address);
    if (const auto* launch = std::get_if<KernelLaunch>(&operation.work)) {
      const auto& parameters = launch->config.parameters;
      for (std::size_t at = 0; at + sizeof(u64) <= parameters.size(); at += sizeof(u64)) {
        u64 word = 0;
        std::memcpy(&word, &parameters[at], sizeof word);
        add(word);
      }
    }
    return named;
  }

  // Managed pages that the host has used since the last look have gone to it. It looks at `chosen`,
  // and at a few others in turn, so that a look costs the same however many there are.
  void follow_host(Managed chosen) {
    for (std::size_t count = std::min(managed_.size(), kLookedAtInTurn); count != 0; --count) {
      auto next = managed_.upper_bound(looked_at_last_);
      if (next == managed_.end()) next = managed_.begin();
      looked_at_last_ = chosen.insert(*next).first->first;
    }
    Pages& pages = *process_.platform.pages;
    u64 bytes = 0;
    for (const auto& [address, allocation] : chosen) {
      const Range view{address, allocation->size};
      const std::vector<bool> touched = pages.touched(view).value_or(std::vector<bool>{});
      for (std::size_t page = 0; page < touched.size(); ++page) {
        if (touched[page])
          bytes += host_memory_.move(address + page * pages.page_bytes(), 1, false);
      }
      if (std::ranges::count(touched, true) != 0) pages.forget_touches(view);
    }
    if (bytes == 0) return;
    const Activity activity = migration(bytes, false, true, timeline_.host_time());
    timeline_.host_waits_until(activity.end_ns);
    log(activity);
  }

  const report::ProfileSettings settings_;
  report::ProfileLogWriter log_{settings_.log};
  Process& process_;
  const gpu::Gpu& card_;
  profile::Timeline timeline_;
  bool call_has_queued_ = false;
  bool log_failed_ = false;
  u64 allocated_bytes_ = 0;
  // By address.
  std::map<u64, u64> sizes_;
  // By operation.
  std::map<u64, std::vector<SourceLine>> callers_;
  profile::HostMemory host_memory_;
  Managed managed_;
  u64 looked_at_last_ = 0;
  // The function keeps its kernels alive.
  std::map<std::pair<std::shared_ptr<Function>, const exec::Kernel*>, profile::MachineCode>
      machine_code_;
  std::unique_ptr<profile::Instruments> spare_instruments_;
};

}  // namespace

void attach_profile_tool(Process& process) {
  process.tools.attach(std::make_unique<ProfileTool>(process));
}

}  // namespace warplab::runtime
