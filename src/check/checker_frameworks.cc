// The members of Checker that follow a framework's kernels.
#include "check/checker.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

Finding explain_unwritten_input(const Operation& launch, const Region& region, u64 offset,
                                Host& host) {
  const Array& array = *region.array;
  Finding finding{
      .kind = FindingKind::UnwrittenOutput,
      .where = host.line_of(launch.site),
      .message =
          tr("{} reads {}, which nothing has written", "{} 读取了 {}，而它从未被写入过",
             launch.name, element_of(array, array.address + offset, region.widest_store, host)),
      .advice =
          tr("torch.empty leaves junk: check that the grid and the kernel's bounds reach "
             "every element of its output",
             "torch.empty 得到的是垃圾值：请检查网格大小和核函数的边界是否覆盖了输出的每个元素")};
  return with_allocation(array, host, std::move(finding));
}

}  // namespace

void Checker::named(u64 address, const std::string& name) {
  const SpinLock::Guard guard(device_.lock);
  if (const RegionPtr region = device_.allocations.find(address)) region->array->argument = name;
}

std::unique_ptr<LightWatch> Checker::watch_lightly(u64 operation,
                                                   const exec::LaunchConfig& config) {
  return std::make_unique<LightWatch>(device_, operation, config);
}

void Checker::ended(const LightWatch& watch, const std::optional<exec::Fault>& fault) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr launch = device_.timeline.find(watch.operation());
  for (const LightWatch::Touch& touch : watch.touches()) {
    for (const bool writes : {false, true}) {
      const auto& [span, bytes] = writes ? touch.written : touch.read;
      // The gaps of a strided view may be another stream's.
      if (span.empty() || bytes < span.size()) continue;
      check_transfer(launch, *touch.region, {span.begin, span.size()}, writes);
    }
    if (touch.unwritten_read && !std::exchange(touch.region->is_reported_unwritten, true)) {
      unwritten_.emplace_back(
          touch.region->array,
          explain_unwritten_input(*launch, *touch.region, *touch.unwritten_read, host_));
    }
  }
  if (!fault || !is_programs_doing(fault->kind)) return;
  report_held();
  // With no line of its own, it falls on the user's line that launched the kernel.
  exec::Fault unplaced = *fault;
  unplaced.where = {};
  Finding finding = explainer().kernel_abort(unplaced, *launch);
  finding.advice =
      tr("the kernel is the framework's own, so check what this line gives it: indices and "
         "class labels must be in range",
         "这是框架自己的核函数，请检查这一行传给它的数据：下标和类别标签都不能越界");
  log_.add(std::move(finding));
}

}  // namespace warplab::check
