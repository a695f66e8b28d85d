#include "check/kernel/launch_checker.h"

#include <cstring>
#include <functional>

#include "exec/instructions/memory_barrier.h"
#include "support/library_headers.h"

namespace warplab::check {
namespace {

using exec::Context;
using exec::ThreadSet;

void add_probes(lower::Function& function) {
  add_product_probes(function);
  add_event_probes(function);
  add_shadow_code(function);
}

}  // namespace

lower::Instrumentation LaunchChecker::instrumentation() {
  return {.memory_accesses = true,
          .allows_compiling = true,
          .follows_values = true,
          .spread_shared = true,
          .rewrites = {add_probes}};
}

void LaunchChecker::on_block_start(const exec::View& context) {
  const SpinLock::Guard guard(state_.device.lock);
  state_.start_block(context);
  if (global_ != nullptr) global_->on_block_start();
}

void LaunchChecker::on_block_end(const exec::View& context) {
  if (global_ != nullptr) global_->on_block_end();
  if (!state_.in_clusters) return;
  const Entered entered(state_, context);
  check_guests_have_left(state_);
}

WARPLAB_INLINE bool LaunchChecker::is_plain(const exec::View& context, const exec::Access& access,
                                            const Site& facts, const Extent& extent) const {
  if (facts.is_strong() &&
      (!facts.accumulates || facts.observes || facts.releases || facts.block_scope ||
       state_.block->order.has_fenced() || access.threads != context.threads())) {
    return false;
  }
  if (facts.signals || context.block->cluster.copies) return false;
  if (facts.is_asynchronous) return false;
  if (facts.is_ordinary ? !extent.aligned : facts.writes() && !facts.whole_warp) return false;
  return !facts.writes() || (state_.block->nans.empty() && !unset_.stores_unset(context, access));
}

template <bool kOnlyIfSet>
WARPLAB_INLINE bool LaunchChecker::watch(const exec::View& context, const exec::Access& access) {
  if (access.space == exec::Space::Parameter || access.size == 0) return true;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, access.instruction, access.kind, access.size);
  const bool whole_block = access.threads == state_.whole_block;
  const Extent extent = extent_of(access, whole_block);
  if (access.space == exec::Space::Local) {
    if (kOnlyIfSet && !state_.block->local_marks.all_set(extent.span)) return false;
    if (check_local_bounds(state_, context, access, site, extent) && !kOnlyIfSet)
      unset_.on_local_access(context, access, site, extent.span);
    return true;
  }
  const Site& facts = state_.device.sites[site];
  if (global_ != nullptr && access.space == exec::Space::Global) {
    global_->on_access(access, facts, extent.span, whole_block,
                       is_plain(context, access, facts, extent));
  } else if (const Target target = find_target(state_, context, access.space, extent.span.begin);
             target.holds(extent.span) && (extent.aligned || !facts.is_ordinary)) {
    const RegionAccess found = within(target, access, site, extent.span, whole_block);
    const UnsetMap& unset = found.region.unset;
    if (kOnlyIfSet && !unset.all_set() && !unset.all_set(found.footprint)) return false;
    check_access(context, found, !kOnlyIfSet && !copy_ends_);
  } else if (kOnlyIfSet) {
    return false;
  } else {
    check_each_thread(context, access, site);
  }
  if (!facts.whole_warp) return true;
  for (const unsigned warp : access.threads.warps()) {
    state_.block->order.join_lanes(warp, exec::kAllLanes, exec::kAllLanes,
                                   state_.device.timeline.advance());
  }
  return true;
}

void LaunchChecker::on_access(const exec::View& context, const exec::Access& access) {
  watch<false>(context, access);
}

bool LaunchChecker::on_compiled_access(const exec::View& context, const exec::Access& access) {
  return watch<true>(context, access);
}

void LaunchChecker::check_each_thread(const exec::View& context, const exec::Access& access,
                                      SiteId site) {
  const u64 alignment = state_.device.sites[site].is_ordinary ? access.size : 1;
  access.threads.for_each([&](unsigned thread) {
    const u64 address = access.addresses[thread];
    const Span span{address, address + access.size};
    const Target target = find_target(state_, context, access.space, address);
    if (!target.holds(span) || address % alignment != 0) {
      return accuse_of_bad_address(state_, access, site, thread,
                                   target.region != nullptr && address % alignment != 0);
    }
    ThreadSet alone;
    alone.add_thread(thread);
    const exec::Access own{access.instruction, access.kind, access.space,
                           access.size,        alone,       {address}};
    check_access(context, within(target, own, site, span, false), !copy_ends_);
  });
}

WARPLAB_INLINE RegionAccess LaunchChecker::within(const Target& target, const exec::Access& access,
                                                  SiteId site, Span span, bool whole_block) {
  exec::Addresses addresses = access.addresses;
  const Shape* shape = state_.shape_of(addresses, whole_block);
  return {.access = access,
          .site = site,
          .facts = state_.device.sites[site],
          .region = *target.region,
          .visit = target.visit,
          .footprint = Footprint::from(target.origin, access.threads, access.size, addresses, span,
                                       whole_block, shape),
          .owner = target.owner};
}

WARPLAB_INLINE void LaunchChecker::check_access(const exec::View& context,
                                                const RegionAccess& access, bool follows_marks) {
  if (const auto& copies = context.block->cluster.copies) [[unlikely]] {
    check_against_copies_in_flight(state_, *copies, access);
  }
  if (access.owner != nullptr) note_guest(state_, access);
  if (state_.has_async_proxy && access.visit == nullptr && !copy_ends_)
    check_proxy_fence(state_, access);
  if (access.facts.writes()) {
    if (!access.facts.dynamic_name.empty() && access.owner == nullptr &&
        access.region.array->storage == Storage::DynamicShared) {
      check_for_aliases(state_, access);
    }
    if (!state_.block->nans.empty() && !state_.has_stored_nan && access.visit != nullptr &&
        access.facts.is_ordinary) {
      check_for_stored_nans(state_, context, access);
    }
    state_.splits_barriers |= access.facts.releases && !access.facts.is_ordinary;
  }
  if (state_.is_tiled && access.visit != nullptr && !access.facts.writes() &&
      !access.footprint.is_private())
    state_.repeated_loads.insert(access.site);
  check_for_races(state_, context, access);
  if (follows_marks) unset_.on_access(context, access);

  const ArrayPtr& array = access.region.array;
  if (access.facts.signals && array->host_visible()) state_.signals_host = true;
  BlockState::Poll& poll = state_.block->poll;
  if (access.facts.observes) {
    const unsigned first = access.footprint.threads.first();
    poll = {access.site, first, array, access.footprint.offsets[first], poll.count + 1};
    if (!access.facts.is_ordinary) note_awaited_bytes(access);
  } else if (access.facts.writes()) {
    poll.count = 0;
  }
}

// Copies count their bytes as they begin, so a balance that lasts is a wrong count.
void LaunchChecker::note_awaited_bytes(const RegionAccess& access) {
  BlockState& block = *state_.block;
  u64 barrier = 0;
  std::memcpy(&barrier, access.region.bytes + block.poll.offset, sizeof barrier);
  const i64 bytes = exec::bytes_awaited(barrier);
  const bool same =
      block.unbalanced.array == block.poll.array && block.unbalanced.offset == block.poll.offset;
  if (bytes == 0 && !same) return;
  block.unbalanced = block.poll;
  block.awaited_bytes = bytes;
}

void LaunchChecker::on_probe(Context& context, const exec::Op& probe) {
  const auto rule = static_cast<Rule>(probe.sources[0].constant.base);
  if (rule >= Rule::Free) return on_event(context, probe, rule);
  if (unset_.try_quickly(context, probe)) return;
  const Entered entered(state_, context);
  unset_.run(context, probe);
}

void LaunchChecker::on_event(const exec::Context& context, const exec::Op& probe, Rule rule) {
  if (rule == Rule::MayBeNan) {
    const ThreadSet makers = find_new_nans(state_, context, probe);
    if (makers.empty()) return;
    const Entered entered(state_, context);
    return note_nans(state_, context, probe, makers);
  }
  if (rule == Rule::Index && !may_miss_length(context, probe)) return;
  if (rule == Rule::Divide) return check_divisor(context, probe);
  if (rule == Rule::Lend) return unset_.on_lending(context, probe);
  if (rule == Rule::AwaitCopies) return await_copies(context, probe);
  if (rule == Rule::ProductStep) return check_product_step(context, probe);

  const Entered entered(state_, context);
  if (rule == Rule::Free) check_free(context, probe);
  if (rule == Rule::Index) check_index(state_, context, probe);
  if (rule == Rule::AwaitGrid) state_.block->after_primary |= context.threads();
  if (rule == Rule::ClusterWait) leave_cluster_barrier(context);
  if (rule == Rule::ClusterArrive) {
    arrive_in_cluster(context, static_cast<ClusterArrival>(probe.sources[1].constant.base));
  }
}

void LaunchChecker::check_divisor(const exec::View& context, const exec::Op& probe) {
  const exec::Operand& divisor = probe.sources[2];
  const u64 mask = low_bits(8 * probe.sources[1].constant.base);
  const auto is_zero = [&](unsigned thread) { return (context.read(divisor, thread) & mask) == 0; };
  if (context.value(divisor).is_uniform() && !is_zero(context.threads().first())) return;
  // Triton computes with the zeros that masked lanes have loaded.
  if (state_.is_tiled || context.threads().all_of(std::not_fn(is_zero))) return;
  const Entered entered(state_, context);
  const SiteId site = state_.site(context, *probe.instruction);
  if (state_.device.sites[site].in_library()) return;
  context.threads().for_each([&](unsigned thread) {
    if (is_zero(thread)) state_.suspect(Cause::ZeroDivisor, site, thread);
  });
}

void LaunchChecker::check_free(const exec::View& context, const exec::Op& probe) {
  const Allocations& allocations = state_.device.allocations;
  std::vector<u64> freed;
  context.threads().for_each([&](unsigned thread) {
    const u64 address = context.read(probe.sources.back(), thread);
    if (address == 0) return;
    const RegionPtr region = allocations.find(address);
    const bool live = region && region->array->address == address &&
                      region->array->kind == memory::AllocationKind::Heap;
    if (live && std::ranges::find(freed, address) == freed.end()) return freed.push_back(address);
    const SiteId site = state_.site(context, *probe.instruction);
    if (Suspect* suspect = state_.suspect(Cause::InvalidFree, site, thread)) {
      suspect->address = address;
    }
  });
}

Suspect LaunchChecker::suspect_of_hang(const exec::Fault& fault) {
  constexpr u64 kPollsOfALoop = 8;
  const Operation& launch = *state_.launch;
  Suspect hang{.cause = Cause::Hang,
               .actor = {.operation = state_.launch,
                         .site = state_.device.sites.intern(
                             {{fault.where.file, fault.where.line},
                              fault.where.line != 0 && !is_library_header(fault.where.file)}),
                         .block = launch.grid.index_of(fault.block),
                         .thread = static_cast<unsigned>(launch.block.index_of(fault.thread))},
               .threads = 1};
  const BlockState* block = state_.find_block(hang.actor.block);
  if (block == nullptr) return hang;
  hang.index = block->awaited_bytes;
  const BlockState::Poll& poll = hang.index != 0 ? block->unbalanced : block->poll;
  if (hang.index != 0 || poll.count >= kPollsOfALoop) {
    hang.actor.site = poll.site;
    hang.actor.thread = poll.thread;
    hang.array = poll.array;
    hang.address = hang.array->address + poll.offset;
  }
  return hang;
}

}  // namespace warplab::check
