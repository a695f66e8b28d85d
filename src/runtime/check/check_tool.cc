#include "runtime/check/check_tool.h"

#include <cstring>
#include <set>

#include "check/checker.h"
#include "runtime/check/fault_signals.h"
#include "runtime/check/host_process.h"
#include "runtime/check/page_guards.h"
#include "runtime/context.h"
#include "runtime/messages.h"
#include "runtime/status.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

// The runtime call that this thread is in, and so holds the runtime's lock for.
struct CurrentCall {
  std::string_view name;
  std::optional<check::HostSite> site;
  bool active = false;
};
thread_local CurrentCall current_call;
// The step that this thread is taking in stream order, such as a free.
thread_local u64 current_control = 0;
// The host line that launched the kernel which this thread is running.
thread_local std::optional<check::HostSite> current_launch;

check::Rows rows_of(const Region& region, const Extent& extent) {
  return {region.address, extent.width,     extent.height,
          extent.depth,   region.row_pitch, region.slice_pitch};
}

// Whether `matches(destination row, row number)` holds for every row.
template <class Matches>
bool all_rows(const Region& to, const Extent& extent, Matches matches) {
  const check::Rows rows = rows_of(to, extent);
  for (u64 row = 0; row < rows.count(); ++row) {
    if (!matches(std::span(to.bytes + (rows[row].begin - to.address), extent.width), row)) {
      return false;
    }
  }
  return true;
}

check::Transfer transfer_of(const Copy& copy) {
  const check::Rows from = rows_of(copy.from, copy.extent);
  return {copy.from.pageable() ? std::nullopt : std::optional(from), rows_of(copy.to, copy.extent),
          [&copy, from] {
            return all_rows(copy.to, copy.extent, [&](std::span<const std::byte> held, u64 row) {
              const std::byte* source = copy.from.bytes + (from[row].begin - from.offset);
              return std::memcmp(held.data(), source, held.size()) == 0;
            });
          }};
}

check::Transfer transfer_of(const Fill& fill) {
  return {std::nullopt, rows_of(fill.to, fill.extent), [&fill] {
            return all_rows(fill.to, fill.extent, [&](std::span<const std::byte> held, u64) {
              for (std::size_t at = 0; at < held.size(); at += fill.element_bytes) {
                if (std::memcmp(&held[at], &fill.value, fill.element_bytes) != 0) return false;
              }
              return true;
            });
          }};
}

class CheckedLaunch final : public LaunchWatcher {
 public:
  CheckedLaunch(check::Checker& checker, std::unique_ptr<check::LaunchChecker> launch)
      : checker_(checker), launch_(std::move(launch)) {}

  exec::Observer* observer(unsigned /*worker*/) override {
    current_launch = launch_->state().launch->site;
    return launch_.get();
  }

  void ended(const std::optional<exec::Fault>& fault) override {
    current_launch.reset();
    if (checker_.ended(*launch_, fault) || !fault) return;
    say(report::Severity::Error,
        tr("kernel {}, block {}, thread {}: {}", "核函数 {}，线程块 {}，线程 {}：{}",
           launch_->state().launch->name, report::position_text(fault->block),
           report::position_text(fault->thread), fault->what),
        fault->where);
  }

 private:
  check::Checker& checker_;
  std::unique_ptr<check::LaunchChecker> launch_;
};

class CheckTool final : public Tool, FaultListener {
 public:
  CheckTool(const report::Settings& settings, report::ChannelWriter& channel)
      : host_(channel),
        checker_(
            host_,
            report::Suppressions::parse(settings.suppressions).value_or(report::Suppressions{})) {
    listen_for_faults(*this);
  }

  bool reports_errors() const override { return true; }

  void call_began(std::string_view name) override { current_call = {.name = name, .active = true}; }

  void call_ended(const CallResult& result) override {
    const bool failed = result.status != cudaSuccess && result.status != cudaErrorNotReady;
    const bool looks = result.name == "cudaGetLastError" || result.name == "cudaPeekAtLastError";
    if (failed && (looks || result.sticky)) {
      note_error_seen(result, looks);
    } else if (failed) {
      note_failure(result);
    }
    last_call_failed_ = failed;
    guard_host_memory();
    current_call = {};
  }

  void allocated(const memory::Allocation& allocation) override {
    std::optional<check::HostSite> site;
    if (allocation.variable.empty() && allocation.kind != AllocationKind::Internal) {
      site = current_call.active ? call_site() : current_launch;
    }
    checker_.allocated(allocation, site);
  }

  void freed(const memory::Allocation& allocation) override {
    if (allocation.host_visible()) guards_.lift();
    checker_.freed(allocation, current_call.active ? call_site() : current_launch, current_control);
  }

  void submitted(const Operation& operation) override {
    check::Operation described{.id = operation.id,
                               .stream = operation.stream,
                               .parent = operation.parent,
                               .after = operation.after,
                               .name = std::string(current_call.name)};
    if (current_call.active && !std::holds_alternative<Marker>(operation.work)) {
      described.site = call_site();
    }
    if (const auto* launch = std::get_if<KernelLaunch>(&operation.work)) {
      described.name = launch->kernel->name;
      described.is_kernel = true;
      described.grid = launch->config.grid;
      described.block = launch->config.block;
    } else if (!current_call.active) {
      described.name = tr("a copy or fill", "一次复制或填充");
    }
    checker_.submitted(std::move(described));
  }

  void started(const Operation& operation, bool skipped) override {
    checker_.started(operation.id);
    if (std::holds_alternative<HostCall>(operation.work)) {
      // The function may tell the rest of the host that the work before it is done.
      checker_.host_waited(operation.id);
      guard_host_memory();
    }
    if (skipped) return;
    if (std::holds_alternative<Control>(operation.work)) current_control = operation.id;
    if (const auto* copy = std::get_if<Copy>(&operation.work); copy && copy->extent.bytes() != 0) {
      checker_.transfer(operation.id, transfer_of(*copy));
    }
    if (const auto* fill = std::get_if<Fill>(&operation.work); fill && fill->extent.bytes() != 0) {
      checker_.transfer(operation.id, transfer_of(*fill));
    }
  }

  void finished(const Operation& operation) override {
    current_control = 0;
    checker_.finished(operation.id);
  }

  void host_waited(std::span<const u64> operations) override {
    for (const u64 operation : operations) checker_.host_waited(operation);
  }

  lower::Instrumentation instrumentation(const Operation& /*launch*/) override {
    return check::LaunchChecker::instrumentation();
  }

  std::unique_ptr<LaunchWatcher> watch(const Operation& launch, const exec::Kernel& kernel,
                                       exec::LaunchConfig& config) override {
    return std::make_unique<CheckedLaunch>(checker_, checker_.watch(launch.id, kernel, config));
  }

  void program_ending(bool early) override {
    guards_.lift();
    checker_.report_pending();
    // A program that stops at an error has had no chance to clean up.
    if (early || last_call_failed_ || context().fault != cudaSuccess) return;
    checker_.report_leaks([](u64 address) { return context().memory.find(address)->given_up; });
  }

  bool on_fault(u64 address, const HostStack& stack) override {
    if (!context().memory.is_reserved(address)) return false;
    const auto lock = lock_unless_held();
    const check::HostSite site = host_.site_of(stack);
    if (const auto level = guards_.level_at(address)) {
      // Only a write faults on a page that can be read.
      if (checker_.host_touched(address, level == PageGuards::Level::ReadOnly, site)) {
        guards_.lift();
      } else {
        guards_.relax(address);
      }
      return true;
    }
    // Another thread may have lifted the guard since the fault.
    const auto buffer = context().memory.find(address);
    if (buffer && buffer->host_visible() && std::exchange(last_retried_, address) != address) {
      return true;
    }
    checker_.host_faulted(address, site);
    return false;
  }

  void on_crash() override {
    if (!this_thread().counted || current_call.active || !checker_.holds_findings()) return;
    const auto lock = lock_unless_held();
    checker_.report_pending();
  }

 private:
  static std::unique_lock<std::mutex> lock_unless_held() {
    return current_call.active ? std::unique_lock<std::mutex>() : std::unique_lock(context().mutex);
  }

  check::HostSite call_site() {
    if (!current_call.site) current_call.site = host_.here();
    return *current_call.site;
  }

  void guard_host_memory() {
    const std::vector<check::Guard> guards = checker_.guards();
    if (guards.empty() || !still_listening_for_faults()) return guards_.lift();
    guards_.apply(guards);
  }

  void note_failure(const CallResult& result) {
    const bool taken =
        checker_.call_failed({std::string(result.name), error_name(result.status),
                              std::string(result.reason), result.address, call_site()});
    if (taken || result.reason.empty()) return;
    say_once(report::Severity::Warning, tr("{} failed ({}): {}", "{} 失败（{}）：{}", result.name,
                                           error_name(result.status), result.reason));
  }

  void note_error_seen(const CallResult& result, bool looks) {
    if (!looks && checker_.drops_status(result.name, call_site())) return;
    // What the runtime knows of the cause is worth having even so. A kernel's fault has been told.
    for (const report::Finding& error : checker_.error_seen()) {
      if (!result.sticky && told_.insert(error.where).second) {
        say(report::Severity::Warning, error.message, error.where);
      }
    }
  }

  HostProcess host_;
  check::Checker checker_;
  PageGuards guards_;
  std::set<SourceLine> told_;
  bool last_call_failed_ = false;
  u64 last_retried_ = 0;
};

}  // namespace

std::unique_ptr<Tool> make_check_tool(const report::Settings& settings,
                                      report::ChannelWriter& channel) {
  return std::make_unique<CheckTool>(settings, channel);
}

}  // namespace warplab::runtime
