#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <set>

#include "check/checker.h"
#include "runtime/check/checked_launch.h"
#include "runtime/check/host_process.h"
#include "runtime/check/registered_guards.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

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
  return {from, rows_of(copy.to, copy.extent), [&copy, from] {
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

bool moves_bytes(const Operation& operation) {
  return !is_one_of<Marker, Control, HostCall>(operation.work);
}

check::FailedCall::Problem problem_of(const CallResult& result) {
  using enum check::FailedCall::Problem;
  const cudaError_t code = result.status.code;
  const bool bad_argument = code == cudaErrorInvalidValue || code == cudaErrorInvalidPitchValue ||
                            code == cudaErrorInvalidSymbol ||
                            code == cudaErrorInvalidMemcpyDirection;
  if (result.status.reason && result.status.reason->wrong_device) return WrongDevice;
  if (result.call.role == CallRole::Launch) return NotLaunched;
  if (result.call.role == CallRole::Library) return InLibrary;
  if (result.call.role == CallRole::Transfer) return bad_argument ? BadCopy : NotCopied;
  if (result.call.role == CallRole::Free && bad_argument) return BadFree;
  return code == cudaErrorMemoryAllocation ? NoMemory : Other;
}

class CheckTool final : public Tool {
 public:
  explicit CheckTool(Process& process)
      : process_(process),
        host_(process),
        checker_(host_, report::Suppressions::parse(process.settings.suppressions)
                            .value_or(report::Suppressions{})),
        guards_(*process.platform.pages),
        registered_(guards_, process.platform) {}

  void add_needs(Needs& needs) const override {
    needs.own_errors = needs.allocations_apart = needs.late_host_calls = needs.host_objects = true;
  }

  bool allows_repeats() const override { return true; }

  void call_ended(const CallResult& result) override {
    const bool failed = result.status.is_failure();
    const bool looks = result.call.role == CallRole::LastError;
    if (failed && (looks || result.sticky)) {
      note_error_seen(result, looks);
    } else if (failed) {
      note_failure(result);
    }
    if (result.call.role == CallRole::Timing && !failed)
      checker_.timed(host_.here(), result.status == cudaSuccess);
    last_call_failed_ = failed;
    guard_host_memory();
  }

  void allocated(const memory::Allocation& allocation) override {
    const bool named = !allocation.variable.empty() || allocation.kind == AllocationKind::Internal;
    checker_.allocated(allocation, named ? std::nullopt : current_site());
    if (allocation.kind == AllocationKind::Registered && !named)
      registered_.add({allocation.address, allocation.size});
    if (process_.is_called_by_framework()) tensors_.insert(allocation.address);
  }

  void named(u64 address, const std::string& name) override { checker_.named(address, name); }

  void freed(const memory::Allocation& allocation) override {
    registered_.remove(allocation.address);
    guards_.set(allocation.address, {});
    tensors_.erase(allocation.address);
    const Operation* step = thread().operation;
    const bool in_stream_order = step != nullptr && std::holds_alternative<Control>(step->work);
    checker_.freed(allocation, current_site(), in_stream_order ? step->id : 0);
  }

  void submitted(const Operation& operation) override {
    const CallKind* call = operation.parent == 0 ? thread().call : nullptr;
    check::Operation described{
        .id = operation.id,
        .device = operation.device->number,
        .parent = operation.parent,
        .after = operation.after,
        .name = call != nullptr ? call->name : tr("a copy or fill", "一次复制或填充")};
    if (call != nullptr && !std::holds_alternative<Marker>(operation.work)) {
      described.site = host_.here();
    }
    if (const auto* launch = std::get_if<KernelLaunch>(&operation.work)) {
      described.name = launch->kernel->name;
      described.is_kernel = !launch->kernel->of_framework;
      described.grid = launch->config.grid;
      described.block = launch->config.block;
      if (launch->may_overlap) described.overlaps = last_kernels_[operation.stream];
    }
    if (const auto* work = std::get_if<LibraryWork>(&operation.work)) described.name = work->name;
    if (operation.parent == 0 && !std::holds_alternative<Marker>(operation.work)) {
      last_kernels_[operation.stream] = described.is_kernel ? operation.id : 0;
    }
    const auto* copy = std::get_if<Copy>(&operation.work);
    described.staged = copy != nullptr && copy->from.pageable() && !copy->to.host_visible();
    const bool escapes = described.site != 0 && !is_one_of<Control, HostCall>(operation.work) &&
                         process_.captures.occupy_this_thread(*operation.device);
    checker_.submitted(std::move(described), escapes);
  }

  void available_after(const memory::Allocation& allocation, u64 marker) override {
    checker_.available_after(allocation.address, marker);
  }

  bool forbids(const Copy& copy) override {
    return std::ranges::any_of(std::array{&copy.to, &copy.from}, [&](const Region* side) {
      if (!side->owner) return false;
      const HostObject& owner = *side->owner;
      const u64 room = owner.range.address + owner.range.size - side->address;
      const u64 wanted = rows_of(*side, copy.extent).hull().size();
      if (wanted <= room && !side->owner_gone) return false;
      check::BadHostBuffer buffer{thread().call->name,
                                  host_.site_of(owner.named_by),
                                  host_.here(),
                                  owner.name,
                                  side->address,
                                  room,
                                  wanted,
                                  side == &copy.to,
                                  side->owner_gone};
      if (buffer.replayed_at == buffer.site) buffer.replayed_at.reset();
      return checker_.bad_host_buffer(buffer);
    });
  }

  void started(const Operation& operation, bool skipped) override {
    if (moves_bytes(operation)) registered_.work_started();
    checker_.started(operation.id);
    if (std::holds_alternative<HostCall>(operation.work)) {
      // The function may tell the rest of the host that the work before it is done.
      checker_.host_waited({&operation.id, 1});
      guard_host_memory();
    }
    if (skipped) return;

    if (const auto* copy = std::get_if<Copy>(&operation.work); copy && copy->extent.bytes() != 0) {
      checker_.transfer(operation.id, transfer_of(*copy));
    }
    if (const auto* fill = std::get_if<Fill>(&operation.work); fill && fill->extent.bytes() != 0) {
      checker_.transfer(operation.id, transfer_of(*fill));
    }
  }

  void library_uses(const Operation& call, const memory::Operand& operand) override {
    checker_.library_uses(call.id, operand);
  }

  void library_rejects(const Operation& call, const memory::Operand& operand,
                       const std::string& reason) override {
    checker_.library_rejects(call.id, operand, reason);
  }

  void finished(const Operation& operation) override {
    checker_.finished(operation.id);
    if (moves_bytes(operation)) registered_.work_ended();
    // A free that follows nothing, and that nothing will wait for.
    if (std::holds_alternative<Control>(operation.work) && operation.after.empty() &&
        operation.parent == 0) {
      checker_.host_waited({&operation.id, 1});
    }
  }

  void host_waited(std::span<const u64> operations) override {
    // A query tells nothing to a program that does not look at its answer.
    const CallKind& call = *thread().call;
    const bool asks = call.role == CallRole::Query || call.role == CallRole::Timing;
    if (asks && checker_.drops_status(call.name, false, host_.here())) return;
    checker_.host_waited(operations);
  }

  bool output_unfetched(u64 launch) override { return checker_.output_unfetched(launch); }

  lower::Instrumentation instrumentation(const Operation& launch) override {
    return instrumentation_for_check(launch);
  }

  std::unique_ptr<LaunchWatcher> watch(const Operation& launch, const exec::Kernel& kernel,
                                       exec::LaunchConfig& config) override {
    return check_launch(checker_, launch, kernel, config);
  }

  void program_ending(bool early) override {
    guards_.lift_all();
    checker_.report_pending();
    // A program that stops at an error has had no chance to clean up.
    const auto has_failed = [](const Device& device) { return device.fault != cudaSuccess; };
    if (early || last_call_failed_ || std::ranges::any_of(process_.devices, has_failed)) return;
    checker_.report_leaks([&](u64 address) {
      return tensors_.contains(address) || process_.memory.find(address)->given_up;
    });
  }

  bool on_fault(u64 address, const HostStack& stack) override {
    std::optional<std::lock_guard<Threads>> lock;
    if (thread().call == nullptr) lock.emplace(process_.threads);
    // A signal's stack has none of Python's lines.
    const bool is_in_python = process_.has_python && process_.user_lines(stack).empty();
    const check::HostSite site =
        host_.site_of(is_in_python ? process_.platform.host->stack() : stack);
    const auto buffer = process_.memory.find(address);
    // The rest of an allocation's last page is guarded with it.
    const auto owner =
        buffer ? buffer
               : process_.memory.find(address - address % process_.platform.pages->page_bytes());
    if (const auto level = owner ? guards_.level_at(owner->address, address) : std::nullopt) {
      // Only a write faults on a page that can be read.
      if (checker_.host_touched({address, address + 1}, level == PageGuards::Level::ReadOnly,
                                site)) {
        guards_.open(owner->address);
      } else {
        guards_.relax(owner->address, address);
      }
      return true;
    }
    // Another thread may have lifted the guard since the fault.
    if (buffer && buffer->host_visible() && std::exchange(last_retried_, address) != address) {
      return true;
    }
    checker_.host_faulted(address, site);
    return false;
  }

  void on_system_call(const SystemCall& call) override {
    // A signal's handler may have interrupted a call.
    if (thread().call != nullptr) return;
    const std::lock_guard lock(process_.threads);
    const auto [address, size] = call.bytes;
    const auto buffer = process_.memory.find(address);
    if (!buffer || !buffer->host_visible()) return;
    if (!call.done) return guards_.lend(buffer->address);
    guards_.take_back(buffer->address);
    if (size != 0 && checker_.host_touched({address, address + size}, call.writes, host_.here())) {
      guards_.open(buffer->address);
    }
  }

  void on_crash() override {
    if (thread().id == 0 || thread().call != nullptr || !checker_.holds_findings()) return;
    const std::lock_guard lock(process_.threads);
    checker_.report_pending();
  }

 private:
  const HostThread& thread() const { return process_.threads.current(); }

  // The line behind what this thread is doing: its call, or the one that queued its work.
  std::optional<check::HostSite> current_site() {
    if (thread().operation != nullptr) return checker_.site_of(thread().operation->id);
    return thread().call != nullptr ? std::optional(host_.here()) : std::nullopt;
  }

  void guard_host_memory() {
    for (auto& [allocation, guards] : checker_.changed_guards()) {
      if (!registered_.set(allocation, guards)) guards_.set(allocation, std::move(guards));
    }
    guards_.tighten();
    if (!guards_.empty() && !process_.platform.host->hears_faults()) guards_.lift_all();
  }

  void note_failure(const CallResult& result) {
    const Reason reason = result.status.reason ? *result.status.reason : Reason{};
    const bool taken = checker_.call_failed({problem_of(result), result.call.name,
                                             status_name(result.call, result.status), reason.text,
                                             reason.address, reason.about_pointer, host_.here()});
    if (taken || !result.status.reason) return;
    process_.say_once(report::Severity::Warning, failure_text(result.call, result.status));
  }

  void note_error_seen(const CallResult& result, bool looks) {
    if (!looks &&
        checker_.drops_status(result.call.name, result.call.role == CallRole::Launch, host_.here()))
      return;
    // What the runtime knows of the cause is worth having even so. A kernel's fault has been told.
    for (const report::Finding& error : checker_.error_seen()) {
      if (!result.sticky && told_.insert(error.where).second) {
        process_.say(report::Severity::Warning, error.message, error.where);
      }
    }
  }

  Process& process_;
  HostProcess host_;
  check::Checker checker_;
  PageGuards guards_;
  RegisteredGuards registered_;
  std::set<SourceLine> told_;
  // By stream: its latest work, if that is a kernel.
  std::map<u64, u64> last_kernels_;
  // A framework's allocations, which it need not free.
  std::set<u64> tensors_;
  bool last_call_failed_ = false;
  u64 last_retried_ = 0;
};

}  // namespace

void attach_check_tool(Process& process) {
  process.tools.attach(std::make_unique<CheckTool>(process));
  process.listen_for_faults();
}

}  // namespace warplab::runtime
