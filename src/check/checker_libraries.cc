// The members of Checker that judge the arguments of library calls.
#include <algorithm>

#include "check/checker.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

using memory::Operand;

// All of an operand whose hull starts at `offset`, in as few and as long rows as can be.
std::vector<Rows> rows_of(const Operand& operand, u64 offset) {
  std::vector<std::pair<u64, u64>> pitches;
  for (const auto& [count, step] : operand.axes) {
    if (count > 1 && step != 0) pitches.emplace_back(std::abs(step) * operand.element_bytes, count);
  }
  std::ranges::sort(pitches);
  std::vector<Rows> all{{offset, operand.element_bytes}};
  for (const auto& [pitch, count] : pitches) {
    Rows& rows = all.front();
    if (rows.count() == 1 && pitch <= rows.width) {
      rows.width += (count - 1) * pitch;
    } else if (rows.height == 1) {
      std::tie(rows.height, rows.row_pitch) = std::pair(count, pitch);
    } else if (rows.depth == 1) {
      std::tie(rows.depth, rows.slice_pitch) = std::pair(count, pitch);
    } else {
      for (std::size_t index = 0, more = all.size() * (count - 1); index < more; ++index) {
        all.push_back(all[index]);
        all.back().offset += pitch;
      }
    }
  }
  return all;
}

// The bytes that are really used, which in a triangle or a band are not all of `all`.
void for_each_span(const Operand& operand, u64 offset, std::span<const Rows> all,
                   const std::function<void(Span)>& visit) {
  if (!operand.rows_in) {
    for (const Rows& rows : all) {
      for (u64 row = 0; row < rows.count(); ++row) visit(rows[row]);
    }
    return;
  }
  const Operand::Axis columns = operand.axes[1];
  for (u64 column = 0; column < columns.count; ++column) {
    const auto [first, count] = operand.rows_in(column);
    const u64 begin = offset + (column * columns.step + first) * operand.element_bytes;
    if (count != 0) visit({begin, begin + count * operand.element_bytes});
  }
}

}  // namespace

void Checker::library_uses(u64 operation, const Operand& operand) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr call = device_.timeline.find(operation);
  const RegionPtr region = device_.allocations.find(operand.address);
  const auto hull = operand.hull();
  if (!region || !hull || !region->holds(hull->first, hull->size) ||
      operand.address % operand.element_bytes != 0) {
    work_lost_ = true;
    if (operand.address == 0 && calls_.explains_null_pointer()) return;
    return log_.add(region
                        ? explain_stray_operand(*call, operand, *region->array, host_)
                        : explain_wild_operand(
                              *call, operand, device_.allocations.nearest(operand.address), host_));
  }

  Array& array = *region->array;
  const u64 offset = hull->first - array.address;
  const std::vector<Rows> all = rows_of(operand, offset);
  for (const std::shared_ptr<Use>& use : region->uses) {
    if (!operand.exclusive || use->operation != call) continue;
    if (const auto shared = find_conflict(*region, *use, all.front(), true))
      log_.add(explain_shared_operand(*call, operand, array, shared->second, host_));
  }
  for (const Rows& rows : all) check_transfer(call, *region, rows, operand.writes());
  if (operand.writes())
    region->widest_store = std::max(region->widest_store, operand.element_bytes);
  if (region->unset.all_set() || operand.access == Operand::Access::Move) return;
  for_each_span(operand, offset, all, [&](Span span) {
    const bool matters = operand.access != Operand::Access::Write && !array.read_unset;
    if (const u64 unset = matters ? region->unset.find_unset(span) : span.end; unset < span.end) {
      array.read_unset = true;
      if (!array.damaged && !work_lost_)
        log_.add(explain_unset_operand(*call, operand, array, unset, host_));
    }
    if (operand.writes()) region->unset.set(span);
  });
}

void Checker::library_rejects(u64 operation, const Operand& operand, const std::string& reason) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr call = device_.timeline.find(operation);
  const ArrayPtr array = device_.allocations.nearest(operand.address);
  if (std::exchange(work_lost_, true) || !array || array->read_unset) return;
  Finding finding{
      .kind = FindingKind::OutOfBounds,
      .where = host_.line_of(call->site),
      .message = tr("{}: {}", "{}：{}", call->name, reason),
      .advice = tr("check what fills {}, its type, and whether it counts from 0 or from 1",
                   "请检查填充 {} 的代码、它的类型，以及它是从 0 还是从 1 开始计数",
                   name_of(*array, host_))};
  if (array->device != call->device && !array->host_visible()) {
    finding.kind = FindingKind::WrongDevice;
    finding.advice =
        tr("call cudaSetDevice({0}) first and use a handle made there, or copy {1} with "
           "cudaMemcpyPeer",
           "请先调用 cudaSetDevice({0}) 并使用在该设备上创建的句柄，或者用 cudaMemcpyPeer 复制 {1}",
           array->device, name_of(*array, host_));
  }
  log_.add(with_allocation(*array, host_, std::move(finding)));
}

}  // namespace warplab::check
