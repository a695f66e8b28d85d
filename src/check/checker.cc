#include "check/checker.h"

#include "source/python.h"

namespace warplab::check {
namespace {

using memory::AllocationKind;

bool any_has(const std::deque<Suspect>& suspects, auto... causes) {
  return std::ranges::any_of(suspects,
                             [&](const Suspect& each) { return ((each.cause == causes) || ...); });
}

// A tile that is smaller than its block is held by several threads, of which Triton lets one store.
// What the others load no longer matters by then.
bool is_spare_load(const Suspect& suspect, const LaunchState& state) {
  return suspect.cause == Cause::Race && suspect.apart != Apart::Blocks && suspect.other &&
         suspect.other->operation == state.launch && suspect.other->block == suspect.actor.block &&
         state.repeated_loads.contains(suspect.other->site);
}

}  // namespace

void Checker::allocated(const memory::Allocation& allocation, std::optional<HostSite> site) {
  const SpinLock::Guard guard(device_.lock);
  const RegionPtr region = device_.allocations.add(allocation, site, device_.new_serial());
  // A variable that is registered shares its pages with others.
  if (allocation.host_visible() &&
      (allocation.kind != AllocationKind::Registered || allocation.variable.empty())) {
    host_visible_[allocation.address] = region;
  }
  if (allocation.host_visible() && allocation.kind != AllocationKind::Registered &&
      allocation.variable.empty()) {
    region->unset.reset(true);
    region->before_use = [this](Region& used, Span part) { learn_of_host_writes(used, part); };
  }
}

void Checker::freed(const memory::Allocation& allocation, std::optional<HostSite> site,
                    u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  const RegionPtr region = device_.allocations.find(allocation.address);
  const OperationPtr release = device_.timeline.find(operation);
  if (release) site = release->site;
  device_.allocations.remove(allocation.address, site);
  host_visible_.erase(allocation.address);
  if (!region || !release) return;
  for (const std::shared_ptr<Use>& use : region->uses) {
    if (device_.timeline.orders(*use->operation, *release)) continue;
    const auto conflict = find_conflict(*region, *use, {.width = allocation.size}, true);
    if (!conflict) continue;
    return log_.add(explainer().freed_while_in_use(*region->array, conflict->first, *release));
  }
}

void Checker::submitted(Operation operation, bool escapes) {
  const SpinLock::Guard guard(device_.lock);
  if (escapes) log_.add(explain_escape(operation, host_));
  device_.timeline.submit(std::move(operation));
}

void Checker::started(u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr begun = device_.timeline.start(operation);
  if (!device_.signals.empty() && device_.timeline.follows_everything(*begun)) {
    device_.signals.clear();
  }
}

void Checker::finished(u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  if (const OperationPtr done = device_.timeline.find(operation)) check_availability(done);
  device_.timeline.finish(operation);
}

void Checker::host_waited(std::span<const u64> operations) {
  const SpinLock::Guard guard(device_.lock);
  device_.timeline.host_waited(operations);
  report_held();
}

HostSite Checker::site_of(u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr found = device_.timeline.find(operation);
  return found ? found->site : 0;
}

std::unique_ptr<LaunchChecker> Checker::watch(u64 operation, const exec::Kernel& kernel,
                                              const exec::LaunchConfig& config) {
  const SpinLock::Guard guard(device_.lock);
  return std::make_unique<LaunchChecker>(device_, device_.timeline.find(operation), kernel, config);
}

void Checker::ended(LaunchChecker& launch, const std::optional<exec::Fault>& fault) {
  constexpr std::size_t kMostHeld = 1024;
  const SpinLock::Guard guard(device_.lock);
  LaunchState& state = launch.state();
  std::erase_if(state.suspects, [&](const Suspect& suspect) {
    return is_excused(suspect) || is_spare_load(suspect, state);
  });
  sift(without_follow_ons(state.suspects, device_.sites));
  if (fault || held_.size() > kMostHeld) report_held();
  if (state.signals_host && !host_visible_.empty()) state.launch->signals_host = true;
  if (fault && is_programs_doing(fault->kind)) account_for(*fault, launch);
}

std::optional<LaunchRecord> Checker::record(LaunchChecker& launch, u64 most_bytes) {
  const SpinLock::Guard guard(device_.lock);
  return LaunchRecord::of(launch.state(), most_bytes);
}

bool Checker::can_repeat(const LaunchRecord& record, u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  return record.suits(device_, *device_.timeline.find(operation));
}

void Checker::repeat(const LaunchRecord& record, LaunchChecker& launch) {
  const SpinLock::Guard guard(device_.lock);
  record.repeat(launch.state());
}

void Checker::ran_unwatched(u64 operation, const PossibleEffects& effects) {
  const SpinLock::Guard guard(device_.lock);
  const auto& live = device_.allocations.live();
  for (const Span span : effects.written) {
    // A mapping may be a piece of a reserved range.
    const RegionPtr first = device_.allocations.find(span.begin);
    for (auto entry = live.lower_bound(first ? first->array->address : span.begin);
         entry != live.end() && entry->first < span.end; ++entry) {
      const auto& [address, region] = *entry;
      const Span part = span & Span{address, address + region->array->size};
      if (!region->unset.all_set()) region->unset.set({part.begin - address, part.end - address});
    }
  }
  if (effects.signals_host) device_.timeline.find(operation)->signals_host = true;
}

std::optional<Finding> Checker::preview(LaunchChecker& launch, std::size_t index) {
  const SpinLock::Guard guard(device_.lock);
  const Suspect& suspect = launch.state().suspects[index];
  // A debugger stops at the operation that makes a NaN, which is sooner.
  if (suspect.cause == Cause::NotANumber || is_excused(suspect)) return std::nullopt;
  Finding finding = explainer().explain(suspect);
  return log_.is_accepted(finding) ? std::nullopt : std::optional(std::move(finding));
}

void Checker::sift(const std::deque<Suspect>& suspects) {
  const bool unset_address = std::ranges::any_of(suspects, [](const Suspect& suspect) {
    return suspect.cause == Cause::UnsetUse && suspect.purpose == Purpose::Address;
  });
  for (const Suspect& suspect : suspects) {
    const bool near_null =
        suspect.cause == Cause::StrayAccess && !suspect.array && suspect.address >> 32 == 0;
    if (near_null && (unset_address || calls_.explains_null_pointer())) continue;
    if (suspect.cause == Cause::UnsetUse) {
      held_.push_back(suspect);
    } else {
      report(suspect);
    }
  }
}

void Checker::account_for(const exec::Fault& fault, LaunchChecker& launch) {
  using enum exec::FaultKind;
  const LaunchState& state = launch.state();
  if (fault.kind == Hang) {
    // After these, the order of threads and the contents of memory are anyone's guess.
    if (any_has(state.suspects, Cause::DifferentBarriers, Cause::LaneNeverArrives)) return;
    log_.add(explainer().hang(launch.suspect_of_hang(fault), fault.what, state.started_blocks));
  } else if (any_has(state.suspects, Cause::InvalidFree)) {
    return;
  } else if (fault.kind != IllegalAddress && fault.kind != MisalignedAddress) {
    log_.add(explainer().kernel_abort(fault, *state.launch));
  } else if (any_has(state.suspects, Cause::StrayAccess, Cause::Misaligned)) {
    return;
  } else if (const RegionPtr region = device_.allocations.find(fault.address);
             fault.kind == IllegalAddress && region && !region->array->host_visible() &&
             region->array->device != state.launch->device) {
    region->array->damaged = true;
    log_.add(explainer().wrong_device(fault, *state.launch, *region->array));
  } else {
    log_.add(Explainer::unwatched_access(fault, *state.launch));
  }
}

void Checker::report(const Suspect& suspect) {
  if (suspect.array) suspect.array->damaged = true;
  log(suspect);
}

void Checker::log(const Suspect& suspect) {
  Finding finding = explainer().explain(suspect);
  if (suspect.cause == Cause::Race && suspect.other->operation->staged)
    finding.advice = advice_for_staged_copy();
  const std::span<const SourceLine> callers = explainer().callers_of(suspect, finding);
  log_.add(std::move(finding), explainer().topics_of(suspect), callers);
}

void Checker::report_held() {
  for (auto& [array, finding] : std::exchange(unwritten_, {})) {
    const bool explained = std::ranges::count(held_, array, &Suspect::array) != 0;
    if (!explained && !array->damaged && !array->read_unset && !work_lost_)
      log_.add(std::move(finding));
  }
  for (const Suspect& suspect : std::exchange(held_, {})) {
    const bool follows =
        suspect.array && !suspect.array->is_private() && (suspect.array->damaged || work_lost_);
    if (suspect.array) suspect.array->read_unset = true;
    if (!follows) log(suspect);
  }
}

bool Checker::call_failed(const FailedCall& call) {
  const SpinLock::Guard guard(device_.lock);
  report_held();
  const bool taken = calls_.failed(call, device_.allocations);
  work_lost_ |= taken && call.loses_work();
  return taken;
}

std::vector<Finding> Checker::error_seen() {
  const SpinLock::Guard guard(device_.lock);
  return calls_.looked();
}

void Checker::report_pending() {
  const SpinLock::Guard guard(device_.lock);
  report_held();
  calls_.report_unchecked();
  for (const HostSite site : std::exchange(early_timings_, {})) {
    if (!missed_a_wait_ && !expects_no_time(site)) log_.add(explain_early_timing(site, host_));
  }
}

void Checker::report_leaks(const std::function<bool(u64 address)>& is_given_up) {
  const SpinLock::Guard guard(device_.lock);
  // A program that has gone wrong may have stopped before its clean-up.
  if (log_.has_errors()) return;
  std::map<std::pair<SourceLine, AllocationKind>, std::vector<ArrayPtr>> by_line;
  for (const auto& [address, region] : device_.allocations.live()) {
    const ArrayPtr& array = region->array;
    if (array->allocated_at && array->kind != AllocationKind::Registered && !is_given_up(address)) {
      by_line[{host_.line_of(*array->allocated_at), array->kind}].push_back(array);
    }
  }
  for (const auto& [place, arrays] : by_line) {
    // Python frees what it likes at its exit.
    if (!source::is_python_file(place.first.file)) log_.add(explainer().leak(arrays));
  }
}

}  // namespace warplab::check
