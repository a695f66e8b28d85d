// The members of Checker that judge copies, fills and the host's own accesses.
#include "check/checker.h"

namespace warplab::check {
namespace {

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
  const Rows read = from ? within(*from, *transfer.from) : Rows{};
  if (from) check_transfer(running, *from, read, false);
  if (to) check_transfer(running, *to, within(*to, transfer.to), true, transfer.changes_nothing);

  if (!to) check_not_freed(*running, transfer.to.offset);
  if (!from && transfer.from) check_not_freed(*running, transfer.from->offset);
  if (transfer.from) check_overlap(*running, transfer.to, *transfer.from);

  if (!to || (to->array->host_visible() && !to->before_use)) {
    if (from) check_output(running, from, read);
    return;
  }
  if (from) {
    to->widest_store = std::max(to->widest_store, from->widest_store);
    to->may_be_a_list |= from->may_be_a_list;
    if (to->array->host_visible() && !from->array->host_visible())
      check_output(running, from, read);
  }
  const bool all_set = !from || from->unset.all_set();
  if (all_set && to->unset.all_set()) return;
  for (u64 row = 0; row < transfer.to.count(); ++row) {
    const u64 offset = transfer.to[row].begin - to->array->address;
    if (all_set) {
      to->unset.set({offset, offset + transfer.to.width});
    } else {
      const u64 source = (*transfer.from)[row].begin - from->array->address;
      const Span bytes{source, source + transfer.to.width};
      to->unset.copy(offset, from->unset, bytes);
      if (from->before_use && !to->before_use && from->unset.find_unset(bytes) < bytes.end)
        to->array->unset_source = from->array;
    }
  }
}

void Checker::check_transfer(const OperationPtr& operation, Region& region, const Rows& rows,
                             bool writes, const std::function<bool()>& changes_nothing) {
  for (const std::shared_ptr<Use>& use : region.uses) {
    if (device_.timeline.orders(*use->operation, *operation)) continue;
    const auto conflict = find_conflict(region, *use, rows, writes);
    if (!conflict) continue;
    const auto& [other, offset] = *conflict;
    // A kernel that polls for what a copy writes means to run beside it.
    if (other.operation->is_kernel && device_.sites[other.site].observes) continue;
    if (writes && other.writes && changes_nothing && changes_nothing()) continue;
    report({.cause = Cause::Race,
            .actor = {.operation = operation, .writes = writes},
            .other = other,
            .array = region.array,
            .address = region.array->address + offset});
    break;
  }
  Use& use = *region.add_use(operation, device_.timeline, rows.hull());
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

// A copy is checked when it is described, but a graph runs it again later.
void Checker::check_not_freed(const Operation& transfer, u64 address) {
  const ArrayPtr array = device_.allocations.nearest(address);
  if (!array || !array->freed || address - array->address >= array->size) return;
  // Without reserved addresses, freed pinned memory goes back to the program's heap.
  if (host_.owns(address)) return;
  work_lost_ = true;
  log_.add(explain_freed_operand(transfer, *array, host_));
}

// A copy onto its very source changes nothing, and libraries make those.
void Checker::check_overlap(const Operation& copy, const Rows& to, const Rows& from) {
  if (!to.hull().overlaps(from.hull()) || to.hull() == from.hull()) return;
  for (u64 row = 0; row < to.count(); ++row) {
    if (from.first_in(to[row]).empty()) continue;
    const u64 distance = std::max(to.offset, from.offset) - std::min(to.offset, from.offset);
    return log_.add(explain_overlap(copy, distance, to.width * to.count(), host_));
  }
}

void Checker::check_output(const OperationPtr& copy, const RegionPtr& from, const Rows& rows) {
  if (from->unset.all_set()) return;
  if (device_.holds_unset_results) check_results_copied(copy, *from, rows);
  if (from->array->damaged || from->array->read_unset ||
      !outputs_reported_.insert(copy->site).second)
    return;
  if (const auto unwritten = find_unwritten(*from, rows, device_.origins)) {
    unwritten_.emplace_back(
        from->array, explain_unwritten(*copy, *from, rows.width * rows.count(), *unwritten, host_));
  } else {
    outputs_reported_.erase(copy->site);
  }
}

bool Checker::bad_host_buffer(const BadHostBuffer& buffer) {
  const SpinLock::Guard guard(device_.lock);
  const bool is_pointer = !buffer.gone && buffer.room == sizeof(void*);
  const RegionPtr pointee =
      device_.allocations.find(is_pointer ? host_.pointer_at(buffer.address).value_or(0) : 0);
  const Finding finding = explain_host_buffer(buffer, pointee ? pointee->array : nullptr, host_);
  log_.add(finding);
  const bool forbidden = !log_.is_accepted(finding);
  work_lost_ |= forbidden;
  return forbidden;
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

std::map<u64, std::vector<Guard>> Checker::changed_guards() {
  const SpinLock::Guard guard(device_.lock);
  std::map<u64, std::vector<Guard>> changed;
  for (const u64 address : device_.timeline.take_changed()) {
    const auto region = host_visible_.find(address);
    if (region == host_visible_.end() || changed.contains(address)) continue;
    std::vector<Guard>& guards = changed[address];
    for (const std::shared_ptr<Use>& use : region->second->uses) {
      const Operation& operation = *use->operation;
      if (!operation.finished || device_.timeline.host_knows(operation)) continue;
      for (const bool written : {false, true}) {
        const Span span = written ? use->written : use->read;
        if (!span.empty()) guards.push_back({{address + span.begin, address + span.end}, written});
      }
    }
  }
  return changed;
}

bool Checker::host_touched(Span addresses, bool writes, HostSite site) {
  const SpinLock::Guard guard(device_.lock);
  const RegionPtr region = device_.allocations.find(addresses.begin);
  if (!region) return false;
  const Array& array = *region->array;
  const Rows rows{addresses.begin - array.address, addresses.size()};
  for (auto use = region->uses.rbegin(); use != region->uses.rend(); ++use) {
    const Operation& operation = *(*use)->operation;
    if (device_.timeline.host_knows(operation)) continue;
    const auto conflict = find_conflict(*region, **use, rows, writes);
    if (!conflict) continue;
    missed_a_wait_ = true;
    log_.add(explainer().missing_sync(array, conflict->first, site),
             {FindingLog::topic_of(host_.line_of(operation.site))});
    return true;
  }
  return false;
}

bool Checker::host_faulted(u64 address, HostSite site) {
  const SpinLock::Guard guard(device_.lock);
  const ArrayPtr array = device_.allocations.nearest(address);
  if (!array || array->kind == memory::AllocationKind::Registered) return false;
  log_.add(explainer().host_fault(*array, address, site));
  return true;
}

}  // namespace warplab::check
