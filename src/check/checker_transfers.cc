// The members of Checker that judge copies, fills and the host's own accesses.
#include "check/checker.h"
#include "check/findings/names.h"
#include "support/language.h"

namespace warplab::check {
namespace {

using report::Finding;
using report::FindingKind;

// The same bytes as offsets into the region, and as one row if there are no gaps between them.
Rows within(const Region& region, Rows rows) {
  rows.offset -= region.array->address;
  const u64 bytes = rows.width * rows.count();
  return rows.hull().size() == bytes ? Rows{rows.offset, bytes} : rows;
}

}  // namespace

void Checker::transfer(u64 operation, const Transfer& transfer) {
  const SpinLock::Guard guard(device_.lock);
  const OperationPtr running = device_.timeline.find(operation);
  const RegionPtr from = transfer.from ? device_.allocations.find(transfer.from->offset) : nullptr;
  const RegionPtr to = device_.allocations.find(transfer.to.offset);
  if (from) check_transfer(running, *from, within(*from, *transfer.from), false, transfer);
  if (to) check_transfer(running, *to, within(*to, transfer.to), true, transfer);

  if (!to || to->array->host_visible()) {
    if (from && device_.holds_unset_results) {
      check_results_copied(running, *from, within(*from, *transfer.from));
    }
    return;
  }
  const bool all_set = !from || from->unset.all_set();
  if (all_set && to->unset.all_set()) return;
  for (u64 row = 0; row < transfer.to.count(); ++row) {
    const u64 offset = transfer.to[row].begin - to->array->address;
    if (all_set) {
      to->unset.set({offset, offset + transfer.to.width});
    } else {
      const u64 source = (*transfer.from)[row].begin - from->array->address;
      to->unset.copy(offset, from->unset, {source, source + transfer.to.width});
    }
  }
}

void Checker::check_transfer(const OperationPtr& operation, Region& region, const Rows& rows,
                             bool writes, const Transfer& transfer) {
  for (const std::shared_ptr<Use>& use : region.uses) {
    if (device_.timeline.orders(*use->operation, *operation)) continue;
    const auto conflict = find_conflict(region, *use, rows, writes);
    if (!conflict) continue;
    const auto& [other, offset] = *conflict;
    // A kernel that polls for what a copy writes means to run beside it.
    if (other.operation->is_kernel && device_.sites[other.site].observes) continue;
    if (writes && other.writes && transfer.changes_nothing()) continue;
    report({.cause = Cause::Race,
            .actor = {.operation = operation, .writes = writes},
            .other = other,
            .array = region.array,
            .address = region.array->address + offset});
    break;
  }
  Use& use = *region.add_use(operation, device_.timeline);
  use.rows = rows;
  (writes ? use.written : use.read) = rows.hull();
}

std::optional<std::pair<Actor, u64>> Checker::find_conflict(Region& region, const Use& use,
                                                            const Rows& rows, bool writes) {
  const Span contested = use.contested(writes);
  if (!contested.overlaps(rows.hull())) return std::nullopt;
  std::optional<std::pair<Actor, u64>> found;
  const auto is_theirs = [&](Stamp stamp, u64 byte) {
    const Turn* turn = writes || stamp.writes != 0 ? device_.timeline.turn_at(stamp.tick) : nullptr;
    if (turn == nullptr || turn->launch != use.operation) return false;
    const unsigned thread = stamp.thread_at(byte % kWordBytes, device_.sites[stamp.site].size);
    found = {
        {use.operation, static_cast<SiteId>(stamp.site), turn->block, thread, stamp.writes != 0},
        byte};
    return true;
  };
  for (u64 row = 0; row < rows.count() && !found; ++row) {
    const Span span = rows[row] & contested;
    if (span.empty()) continue;
    if (!use.rows) {
      region.history.cells().any_stamp(span, is_theirs);
    } else if (const Span both = use.rows->first_in(span); !both.empty()) {
      found = {{.operation = use.operation, .writes = !use.written.empty()}, both.begin};
    }
  }
  return found;
}

void Checker::check_results_copied(const OperationPtr& operation, const Region& region,
                                   const Rows& rows) {
  for (u64 row = 0; row < rows.count(); ++row) {
    Span rest = rows[row];
    while ((rest.begin = region.unset.find_unset(rest)) < rest.end) {
      const auto bytes = static_cast<unsigned>(std::min<u64>(rest.size(), sizeof(Marks)));
      const Mark mark = device_.origins.first_computed(region.unset.get(rest.begin, bytes));
      rest.begin += bytes;
      if (mark == kSet) continue;
      const Origin& origin = device_.origins[mark];
      held_.push_back({.cause = Cause::UnsetUse,
                       .actor = {operation},
                       .array = origin.array,
                       .origin = origin,
                       .purpose = Purpose::HostCopy});
      return;
    }
  }
}

std::vector<Guard> Checker::guards() {
  const SpinLock::Guard guard(device_.lock);
  std::vector<Guard> guards;
  for (const auto& [address, region] : host_visible_) {
    for (const std::shared_ptr<Use>& use : region->uses) {
      const Operation& operation = *use->operation;
      if (!operation.finished || device_.timeline.host_knows(operation)) continue;
      for (const bool written : {false, true}) {
        const Span span = written ? use->written : use->read;
        if (!span.empty()) guards.push_back({{address + span.begin, address + span.end}, written});
      }
    }
  }
  return guards;
}

bool Checker::host_touched(u64 address, bool writes, HostSite site) {
  const SpinLock::Guard guard(device_.lock);
  const RegionPtr region = device_.allocations.find(address);
  if (!region) return false;
  const Array& array = *region->array;
  for (auto use = region->uses.rbegin(); use != region->uses.rend(); ++use) {
    const Operation& operation = *(*use)->operation;
    if (device_.timeline.host_knows(operation)) continue;
    const auto conflict = find_conflict(*region, **use, {address - array.address, 1}, writes);
    if (!conflict) continue;
    const Actor& other = conflict->first;
    const std::string name = name_of(array, host_);
    const std::string work =
        operation.is_kernel ? tr("kernel {}", "核函数 {}", operation.name) : operation.name;
    Finding finding{
        .kind = FindingKind::MissingSync,
        .where = host_.line_of(site),
        .message = other.writes ? tr("the host uses {} while {} may still be writing it",
                                     "主机访问 {} 时，{} 可能还在写入它", name, work)
                                : tr("the host changes {} while {} may still be reading it",
                                     "主机修改 {} 时，{} 可能还在读取它", name, work),
        .advice =
            tr("launches and asynchronous copies return before their work is done: first call "
               "cudaDeviceSynchronize(), or wait for the stream or an event",
               "启动和异步复制在完成之前就会返回：请先调用 "
               "cudaDeviceSynchronize()，或等待相应的流或事件")};
    const SourceLine queued = host_.line_of(operation.site);
    if (finding.where.line == 0) finding.where = queued;
    finding.related.push_back({queued, tr("it was queued here, and nothing has waited for it since",
                                          "它在这里进入队列，此后没有任何调用等待它完成")});
    relate_allocation(finding, array, host_);
    log_.add(std::move(finding), {FindingLog::topic_of(queued)});
    return true;
  }
  return false;
}

bool Checker::host_faulted(u64 address, HostSite site) {
  // free() first reads the header that malloc would have put before the memory.
  constexpr u64 kHeaderBytes = 16;
  const SpinLock::Guard guard(device_.lock);
  const ArrayPtr array = device_.allocations.nearest(address);
  if (!array || array->kind == memory::AllocationKind::Registered) return false;
  const std::string name = name_of(*array, host_);
  Finding finding{.where = host_.line_of(site)};
  const std::string line = host_.text_of(finding.where);
  if (array->address - address - 1 < kHeaderBytes &&
      (line.contains("free") || line.contains("delete"))) {
    finding.kind = FindingKind::InvalidFree;
    finding.message = tr("{} is given to free or delete, but CUDA allocated it",
                         "{} 被传给了 free 或 delete，但它是由 CUDA 分配的", name);
    finding.advice = tr("use cudaFree, or cudaFreeHost for memory from cudaMallocHost",
                        "请使用 cudaFree；cudaMallocHost 得到的内存则用 cudaFreeHost");
  } else if (!array->host_visible()) {
    finding.kind = FindingKind::DevicePointerOnHost;
    finding.message = tr("the host uses {}, which is device memory", "主机访问了设备内存 {}", name);
    finding.advice =
        tr("copy it to the host with cudaMemcpy first, or allocate it with cudaMallocManaged",
           "请先用 cudaMemcpy 把它复制到主机，或改用 cudaMallocManaged 分配");
  } else if (array->freed) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message = tr("the host uses {}, which has been freed", "主机访问了已释放的 {}", name);
    finding.advice = tr("free the memory only after its last use", "请在最后一次使用之后再释放");
  } else {
    finding.kind = FindingKind::OutOfBounds;
    finding.message = tr("the host uses memory outside {}, which has {} bytes",
                         "主机访问了 {} 之外的内存，它只有 {} 字节", name, array->size);
    finding.advice = tr("compare the index with the size that was allocated, which counts bytes",
                        "请对照分配的大小（以字节计）检查下标");
  }
  relate_allocation(finding, *array, host_);
  log_.add(std::move(finding));
  return true;
}

}  // namespace warplab::check
