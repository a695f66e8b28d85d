#include "check/rehearsal/understudy.h"

namespace warplab::check {

void Understudy::work(exec::Launch& run, const exec::Kernel& kernel,
                      const exec::LaunchConfig& config) {
  own_.timeline = {};
  own_.signals = {};
  // A copy, so that workers share no count of references.
  LaunchChecker checker(own_, std::make_shared<Operation>(*launch_.launch), kernel, config, this);
  state_ = &checker.state();
  run_ = &run;
  known_.resize(kernel.program().instruction_count);
  if (exec::Launch::Worker(run, &checker).resume() != exec::Stop::Finished) give_up();
  has_barriers |= state_->has_barriers;
}

void Understudy::give_up() {
  if (!std::exchange(has_given_up, true)) run_->cancel();
}

void Understudy::forget_round() {
  for (Notes& each : notes) {
    each.log.clear();
    each.read = each.read_through_cache = each.written = {};
  }
  ended.clear();
  updates.clear();
  undo.forget_before(~u64{0});
}

u64 Understudy::bytes() const {
  u64 total = undo.bytes() + updates.bytes();
  for (const Notes& each : notes) total += each.log.bytes();
  return total;
}

void Understudy::on_block_start() {
  // Blocks that take turns have no ticks of their own.
  if (std::exchange(is_in_block_, true)) give_up();
}

void Understudy::on_block_end() {
  is_in_block_ = false;
  if (!state_->suspects.empty() || state_->signals_host || state_->splits_barriers ||
      !own_.signals.empty()) {
    return give_up();
  }
  ended.emplace_back(state_->block->index, own_.timeline.now() - state_->turn_start);
}

WARPLAB_INLINE bool Understudy::note(const exec::Access& access, const Site& facts, Span span,
                                     bool whole_block) {
  Known& known = known_[access.instruction.id];
  exec::Addresses addresses = access.addresses;
  const Shape* shape = state_->shape_of(addresses, whole_block);
  if (known.own_site != &facts || (shape != nullptr && known.own_shape != shape)) [[unlikely]] {
    const SpinLock::Guard guard(launch_.device.lock);
    if (known.own_site != &facts) known.site = launch_.device.sites.intern(facts);
    known.shape = shape != nullptr ? launch_.device.shapes.intern(shape->offsets()) : nullptr;
    known.own_site = &facts;
    known.own_shape = shape;
  }
  if (span.empty()) return false;
  if ((span & known.within) != span) [[unlikely]] {
    known.notes = notes_at(span.begin);
    if (known.notes == nullptr) return false;
    const Array& array = *known.notes->visit->region->array;
    known.within = {array.address, array.address + array.size};
    if (span.end > known.within.end) return false;
  }

  Notes& to = *known.notes;
  const Region& region = *to.visit->region;
  auto footprint = Footprint::from(known.within.begin, access.threads, access.size, addresses, span,
                                   whole_block, shape);
  (facts.is_strong() ? to.has_atomics : to.has_others) = true;
  if (facts.kind != AccessKind::Write && !region.unset.all_set() &&
      !region.unset.all_set(footprint))
    return false;
  if (shape != nullptr) footprint.shape = known.shape;
  if (!AccessLog::can_hold(footprint)) return false;

  (facts.writes() ? to.written : to.read).cover(footprint.span);
  if (facts.is_read_only) to.read_through_cache.cover(footprint.span);
  const Tick start = state_->turn_start;
  to.log.add(
      footprint,
      {.stamp = {.tick = own_.timeline.now() - start,
                 .site = known.site,
                 .thread = footprint.whole_block ? 0 : access.threads.first(),
                 .writes = facts.writes()},
       .horizon = {.turn = state_->block->index,
                   .barrier = std::max(state_->block->order.last_barrier(), start) - start}});
  return true;
}

void Understudy::on_access(const exec::Access& access, const Site& site, Span span,
                           bool whole_block, bool is_plain) {
  constexpr u64 kMostBytes = u64{64} << 20;
  constexpr u64 kAccessesBetweenCounts = 1024;
  awaits_update_ = access.kind == AccessKind::Atomic;
  if (access.kind == AccessKind::Write)
    undo.keep(state_->block->index, access.addresses, access.threads, access.size);
  if (has_given_up) return;
  const bool is_full = ++accesses_ % kAccessesBetweenCounts == 0 && bytes() > kMostBytes;
  if (is_full || !is_plain || !note(access, site, span, whole_block)) give_up();
}

bool Understudy::postpones(exec::Context& context, const exec::Op& op, exec::AtomicUpdate update) {
  if (!std::exchange(awaits_update_, false)) return false;
  if (!has_given_up) updates.keep(context, op, update);
  return true;
}

Understudy::Notes* Understudy::notes_at(u64 address) {
  // Each round goes through them all.
  constexpr std::size_t kMostAllocations = 256;
  for (Notes& each : notes) {
    if (each.visit->region->holds(address, 1)) return &each;
  }
  if (notes.size() == kMostAllocations) return nullptr;
  const SpinLock::Guard guard(launch_.device.lock);
  Visit* visit = launch_.visit(address);
  return visit != nullptr && visit->follows_all ? &notes.emplace_back(Notes{{}, visit}) : nullptr;
}

}  // namespace warplab::check
