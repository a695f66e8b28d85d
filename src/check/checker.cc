#include "check/checker.h"

#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

using memory::AllocationKind;
using report::Finding;
using report::FindingKind;

bool any_has(const std::deque<Suspect>& suspects, Cause cause) {
  return std::ranges::find(suspects, cause, &Suspect::cause) != suspects.end();
}

}  // namespace

void Checker::allocated(const memory::Allocation& allocation, std::optional<HostSite> site) {
  const SpinLock::Guard guard(device_.lock);
  const RegionPtr region = device_.allocations.add(allocation, site, device_.new_serial());
  // Registered memory has no second view, so the host cannot be kept from it.
  if (allocation.host_visible() && allocation.kind != AllocationKind::Registered) {
    host_visible_[allocation.address] = region;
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
    Finding finding{
        .kind = FindingKind::UseAfterFree,
        .where = explainer().line_of(conflict->first),
        .message = tr("{} {} {}, which another stream may have freed by then",
                      "{} {} {}，而那时另一个流可能已经释放了它", use->operation->name,
                      explainer().verb_of(conflict->first), name_of(*region->array, host_)),
        .advice =
            tr("free it in the stream that uses it, or make the freeing stream wait for an event",
               "请在使用它的流中释放，或让负责释放的流等待一个事件")};
    relate_allocation(finding, *region->array, host_);
    log_.add(std::move(finding));
    return;
  }
}

void Checker::submitted(Operation operation) {
  const SpinLock::Guard guard(device_.lock);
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
  device_.timeline.finish(operation);
}

void Checker::host_waited(u64 operation) {
  const SpinLock::Guard guard(device_.lock);
  device_.timeline.host_waited(operation);
  report_held();
}

std::unique_ptr<LaunchChecker> Checker::watch(u64 operation, const exec::Kernel& kernel,
                                              const exec::LaunchConfig& config) {
  const SpinLock::Guard guard(device_.lock);
  return std::make_unique<LaunchChecker>(device_, device_.timeline.find(operation), kernel, config);
}

bool Checker::ended(LaunchChecker& launch, const std::optional<exec::Fault>& fault) {
  const SpinLock::Guard guard(device_.lock);
  LaunchState& state = launch.state();
  const std::deque<Suspect>& suspects = state.suspects;
  // After these, the order of threads and the contents of memory are anyone's guess.
  const bool lost_step =
      any_has(suspects, Cause::DifferentBarriers) || any_has(suspects, Cause::LaneNeverArrives);
  const bool strayed =
      any_has(suspects, Cause::StrayAccess) || any_has(suspects, Cause::Misaligned);
  const bool unset_address = std::ranges::any_of(suspects, [](const Suspect& suspect) {
    return suspect.cause == Cause::UnsetUse && suspect.purpose == Purpose::Address;
  });
  for (const Suspect& suspect : suspects) {
    const bool near_null =
        suspect.cause == Cause::StrayAccess && !suspect.array && suspect.address >> 32 == 0;
    if (near_null && (unset_address || calls_.explains_null_pointer())) continue;
    if (suspect.cause == Cause::UnsetUse) {
      if (!lost_step && (!strayed || unset_address)) held_.push_back(suspect);
    } else if (suspect.cause != Cause::Race || !lost_step) {
      report(suspect);
    }
  }
  constexpr std::size_t kMostHeld = 1024;
  if (fault || held_.size() > kMostHeld) report_held();
  if (state.signals_host && !host_visible_.empty()) state.launch->signals_host = true;
  if (!fault) return true;

  if (fault->kind == exec::FaultKind::Hang) {
    if (lost_step) return true;
    launch.explain_hang(*fault);
    log_.add(explainer().explain_hang(suspects.back(), fault->what, state.started_blocks));
    return true;
  }
  const bool bad_address = fault->kind == exec::FaultKind::IllegalAddress ||
                           fault->kind == exec::FaultKind::MisalignedAddress;
  if ((bad_address && strayed) || any_has(suspects, Cause::InvalidFree) ||
      fault->kind == exec::FaultKind::Unsupported || fault->kind == exec::FaultKind::Cancelled ||
      fault->kind == exec::FaultKind::InstructionLimit) {
    return true;
  }
  if (bad_address) {
    // Such as a parameter array indexed past its end, or a bad string given to printf.
    log_.add(
        {.kind = fault->kind == exec::FaultKind::IllegalAddress ? FindingKind::OutOfBounds
                                                                : FindingKind::Misaligned,
         .where = fault->where,
         .message = fault->what,
         .culprit = report::Culprit{state.launch->name, fault->block, fault->thread},
         .advice = tr("check the pointer and the index on this line", "请检查这一行的指针和下标")});
    return true;
  }
  calls_.kernel_failed(*state.launch, fault->what);
  return false;
}

void Checker::report(const Suspect& suspect) {
  if (suspect.array) suspect.array->damaged = true;
  log_.add(explainer().explain(suspect), explainer().topics_of(suspect));
}

void Checker::report_held() {
  for (const Suspect& suspect : std::exchange(held_, {})) {
    const bool follows = suspect.array && (suspect.array->damaged || work_lost_);
    if (!follows) log_.add(explainer().explain(suspect), explainer().topics_of(suspect));
  }
}

bool Checker::call_failed(const FailedCall& call) {
  const SpinLock::Guard guard(device_.lock);
  report_held();
  const bool taken = calls_.failed(call, device_.allocations);
  work_lost_ |= taken && (call.name.contains("Launch") || call.name.starts_with("cudaMem"));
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
}

void Checker::report_leaks(const std::function<bool(u64 address)>& is_given_up) {
  const SpinLock::Guard guard(device_.lock);
  // A program that has gone wrong may have stopped before its clean-up.
  if (log_.has_errors()) return;
  struct Leak {
    ArrayPtr first;
    SourceLine where;
    u64 count = 0;
    u64 bytes = 0;
  };
  std::map<std::pair<SourceLine, AllocationKind>, Leak> by_line;
  for (const auto& [address, region] : device_.allocations.live()) {
    const ArrayPtr& array = region->array;
    if (!array->allocated_at || array->kind == AllocationKind::Registered || is_given_up(address))
      continue;
    const SourceLine where = host_.line_of(*array->allocated_at);
    Leak& leak = by_line.try_emplace({where, array->kind}, array, where).first->second;
    ++leak.count;
    leak.bytes += array->size;
  }
  for (const auto& [line, leak] : by_line) {
    const std::string name = name_of(*leak.first, host_);
    std::string_view release = "cudaFree";
    if (leak.first->kind == AllocationKind::Pinned) release = "cudaFreeHost";
    if (leak.first->kind == AllocationKind::Array) release = "cudaFreeArray";
    if (leak.first->kind == AllocationKind::Heap) release = "free";
    log_.add({.kind = FindingKind::Leak,
              .where = leak.where,
              .message = leak.count == 1 ? tr("{} is never freed ({} bytes)",
                                              "{} 从未释放（{} 字节）", name, leak.bytes)
                                         : tr("{} is never freed ({} allocations, {} bytes in all)",
                                              "{} 从未释放（分配了 {} 次，共 {} 字节）", name,
                                              leak.count, leak.bytes),
              .advice = tr("call {} once it is no longer needed", "不再需要时请调用 {}", release)});
  }
}

}  // namespace warplab::check
