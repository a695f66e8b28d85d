#pragma once

#include <functional>

#include "check/call_errors.h"
#include "check/findings/explanation.h"
#include "check/kernel/launch_checker.h"
#include "check/kernel/light_watch.h"
#include "check/launch_record.h"
#include "memory/operand.h"

namespace warplab::check {

// A copy or a fill. Offsets are addresses here, pageable ones too; a fill has no source.
struct Transfer {
  std::optional<Rows> from;
  Rows to;
  // Whether the destination already holds what it is about to be given.
  std::function<bool()> changes_nothing;
};

// Host addresses that the device may still be using.
struct Guard {
  Span addresses;
  // Otherwise the device only reads them, and so may the host.
  bool written = false;

  auto operator<=>(const Guard&) const = default;
};

// The most that a launch which was not watched can have done.
struct PossibleEffects {
  // Addresses.
  std::vector<Span> written;
  bool signals_host = false;
};

// Finds the bugs of one program. Its runtime tells it of every allocation, operation and wait,
// one call at a time; a kernel may be running meanwhile.
class Checker {
 public:
  Checker(Host& host, report::Suppressions suppressions)
      : host_(host), log_(host, std::move(suppressions)), calls_(host, log_) {}

  void allocated(const memory::Allocation& allocation, std::optional<HostSite> site);
  // `operation` is given for a free in stream order.
  void freed(const memory::Allocation& allocation, std::optional<HostSite> site, u64 operation = 0);

  void named(u64 address, const std::string& name);
  void available_after(u64 allocation, u64 operation);

  // It `escapes` if the thread that queues it has a capture open.
  void submitted(Operation operation, bool escapes = false);
  void started(u64 operation);
  void finished(u64 operation);
  void host_waited(std::span<const u64> operations);
  // Of the call that queued an unfinished operation.
  HostSite site_of(u64 operation);

  // Returns false if the user has accepted the finding.
  bool bad_host_buffer(const BadHostBuffer& buffer);
  // Returns false if the host has waited for the launch after all.
  bool output_unfetched(u64 launch);
  // A call has asked for the time between two events.
  void timed(HostSite site, bool ready);

  // Between started() and finished(), before the bytes move.
  void transfer(u64 operation, const Transfer& transfer);
  void library_uses(u64 operation, const memory::Operand& operand);
  void library_rejects(u64 operation, const memory::Operand& operand, const std::string& reason);
  std::unique_ptr<LaunchChecker> watch(u64 operation, const exec::Kernel& kernel,
                                       const exec::LaunchConfig& config);
  // While it runs, the finding that one of its suspects would be as things stand.
  std::optional<Finding> preview(LaunchChecker& launch, std::size_t suspect);
  void ended(LaunchChecker& launch, const std::optional<exec::Fault>& fault);
  // See LaunchRecord. A repeat takes the place of the launch's events, before ended().
  std::optional<LaunchRecord> record(LaunchChecker& launch, u64 most_bytes);
  bool can_repeat(const LaunchRecord& record, u64 operation);
  void repeat(const LaunchRecord& record, LaunchChecker& launch);
  void ran_unwatched(u64 operation, const PossibleEffects& effects);
  std::unique_ptr<LightWatch> watch_lightly(u64 operation, const exec::LaunchConfig& config);
  void ended(const LightWatch& watch, const std::optional<exec::Fault>& fault);

  // Returns false if the failure is the program's own business.
  bool call_failed(const FailedCall& call);
  bool drops_status(std::string_view call, bool launches, HostSite site) const {
    return calls_.drops_status(call, launches, site);
  }
  // The program has been given an error. Returns those that it might have ignored.
  std::vector<Finding> error_seen();

  // By allocation, the pinned and managed memory of operations that have run, but that the host has
  // not awaited. It gives only those that may have changed since the last time.
  std::map<u64, std::vector<Guard>> changed_guards();
  // The host touches guarded memory. Returns whether that is a bug.
  bool host_touched(Span addresses, bool writes, HostSite site);
  // The host has faulted on an address that is not guarded. Returns whether a finding says why.
  bool host_faulted(u64 address, HostSite site);

  // Whether the end of the program would bring out any more findings, leaks aside.
  bool holds_findings() const {
    return !held_.empty() || !unwritten_.empty() || !early_timings_.empty() ||
           calls_.has_unchecked();
  }
  void report_pending();
  // `is_given_up` names the allocations that the program has freed, though their memory stays.
  void report_leaks(const std::function<bool(u64 address)>& is_given_up);

 private:
  Explainer explainer() { return {device_.sites, host_}; }
  // Reports or holds each suspect, unless it only follows from another.
  void sift(const std::deque<Suspect>& suspects);
  static bool is_programs_doing(exec::FaultKind kind) {
    using enum exec::FaultKind;
    return kind != Unsupported && kind != Cancelled && kind != InstructionLimit;
  }
  void account_for(const exec::Fault& fault, LaunchChecker& launch);
  void report(const Suspect& suspect);
  void log(const Suspect& suspect);
  void report_held();

  void check_transfer(const OperationPtr& operation, Region& region, const Rows& rows, bool writes,
                      const std::function<bool()>& changes_nothing = {});
  void check_not_freed(const Operation& transfer, u64 address);
  void check_overlap(const Operation& copy, const Rows& to, const Rows& from);
  void check_output(const OperationPtr& copy, const RegionPtr& from, const Rows& rows);
  void check_availability(const OperationPtr& operation);
  void learn_of_host_writes(Region& region, Span part);
  bool expects_no_time(HostSite site);
  // Whether the host may have set the value while the kernel ran.
  bool is_excused(const Suspect& suspect);
  void check_results_copied(const OperationPtr& operation, const Region& region, const Rows& rows);
  // The first access to `rows` by `use` that a read or write there would conflict with.
  std::optional<std::pair<Actor, u64>> find_conflict(Region& region, const Use& use,
                                                     const Rows& rows, bool writes);

  Host& host_;
  DeviceState device_;
  FindingLog log_;
  CallErrors calls_;
  // Uses of unset values are held until the host waits: a race with a later launch may explain
  // them.
  std::vector<Suspect> held_;
  // So are unwritten outputs, which such a use may explain.
  std::vector<std::pair<ArrayPtr, Finding>> unwritten_;
  std::set<HostSite> outputs_reported_;
  // The calls whose events were not ready at their last try.
  std::set<HostSite> early_timings_;
  bool missed_a_wait_ = false;
  // Work has been refused, so memory may be unset that the program meant to fill.
  bool work_lost_ = false;
  std::map<u64, RegionPtr> host_visible_;
};

}  // namespace warplab::check
