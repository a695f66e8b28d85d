#include "check/kernel/checks.h"

namespace warplab::check {
namespace {

using exec::kWarpSize;

class RaceCheck {
 public:
  RaceCheck(LaunchState& state, const exec::View& context, const RegionAccess& access)
      : state_(state),
        device_(state.device),
        context_(context),
        access_(access),
        footprint_(access.footprint),
        site_(access.facts),
        order_(state.block->order),
        act_{.stamp = {.tick = device_.timeline.now(),
                       .site = access.site,
                       .thread = footprint_.whole_block ? 0 : footprint_.threads.first(),
                       .writes = site_.writes()},
             .horizon = {access.region.history.period(), state.turn_start, order_.last_barrier()},
             .updates = site_.kind == AccessKind::Atomic} {}

  void run() {
    if (access_.visit != nullptr) check_against_copies(*access_.visit);
    if (site_.is_read_only && access_.visit != nullptr) check_for_own_writes(*access_.visit);
    AccessHistory& history = access_.region.history;
    const bool is_logged = site_.is_strong()
                               ? only_updates_shared() && history.try_log_update(footprint_, act_)
                               : history.try_log(footprint_, act_);
    if (!is_logged) record();
  }

 private:
  bool is_atomic_to_all() const { return site_.strength == Strength::Atomic && !site_.block_scope; }
  bool may_release() const {
    return site_.is_strong() && site_.writes() && (site_.releases || order_.has_fenced());
  }
  bool may_acquire() const { return site_.observes && !device_.signals.empty(); }
  bool only_updates_shared() const {
    return access_.visit == nullptr && act_.updates && is_atomic_to_all() && !site_.role.polls &&
           !may_release() && !may_acquire();
  }

  auto judge_if_it_may_race() {
    return [this](unsigned thread, Stamp earlier, u64 byte, const Cell& cell) {
      if (may_race_with(device_.sites[earlier.site])) judge(earlier, byte, cell, thread);
    };
  }

  [[gnu::noinline]] void record() {
    AccessHistory& history = access_.region.history;
    Cells& cells = history.cells();
    const bool may_conflict =
        history.note_in_cells(footprint_.span, site_.writes(), is_atomic_to_all());
    if (site_.role.polls && state_.roles().has_volatile) {
      footprint_.threads.for_each(
          [&](unsigned thread) { state_.polled_words.insert(key_of(footprint_.offsets[thread])); });
    }
    if (may_release() || may_acquire()) {
      record_with_signals(cells, may_release());
    } else if (may_conflict) {
      cells.record(footprint_, act_, judge_if_it_may_race());
    } else {
      record_without_conflict(state_, cells, footprint_, act_);
    }
  }

  void record_with_signals(Cells& cells, bool releases) {
    state_.releases_globally |= releases && access_.visit != nullptr;
    Reach reach;
    if (releases && site_.releases) {
      act_.stamp.tick = reach.block = device_.timeline.advance();
      reach.device = site_.block_scope ? 0 : reach.block;
    }
    footprint_.threads.for_each([&](unsigned thread) {
      const u64 offset = footprint_.offsets[thread];
      const Signals::Key key = key_of(offset);
      if (site_.kind != AccessKind::Write && !device_.signals.empty()) observe(key, thread);
      act_.stamp.thread = thread;
      cells.record(Span{offset, offset + site_.size}, act_, judge_if_it_may_race());
      if (releases) order_.release(device_.signals, key, thread, reach);
    });
  }

  Signals::Key key_of(u64 offset) const {
    return signal_key(access_.region.serial, offset / kWordBytes);
  }

  void observe(Signals::Key key, unsigned thread) {
    std::optional<Link> link = device_.signals.acquire(key, device_.timeline.now());
    if (!link) return;
    if (!site_.observes) {
      if (site_.is_ordinary) state_.block->unheeded = link;
      return;
    }
    if (!site_.role.polls) link->ticket = link->tick;
    if (site_.acquires) link->acquired.extend({link->tick, site_.block_scope ? 0 : link->tick});
    order_.acquire(thread, *link);
  }

  void check_for_own_writes(const Visit& visit) {
    if (!visit.use->written.overlaps(footprint_.span)) return;
    const Cells& cells = access_.region.history.cells();
    footprint_.threads.for_each([&](unsigned thread) {
      const u64 offset = footprint_.offsets[thread];
      cells.any_stamp({offset, offset + site_.size}, [&](Stamp stamp, u64 byte) {
        if (stamp.writes == 0 || stamp.tick < state_.launch->start) return false;
        const Turn* turn = device_.timeline.turn_at(stamp.tick);
        if (turn == nullptr || turn->launch != state_.launch) return false;
        const auto site = static_cast<SiteId>(stamp.site);
        const unsigned other = stamp.thread_at(byte % kWordBytes, device_.sites[site].size);
        if (!comes_after(*turn, other, stamp.tick, thread, Need::Seen)) return false;
        accuse(thread, byte, {turn->launch, site, turn->block, other}, Hint::ReadOnlyCache);
        return true;
      });
    });
  }

  void check_against_copies(Visit& visit) {
    (site_.writes() ? visit.use->written : visit.use->read).cover(footprint_.span);
    if (site_.writes()) visit.region->note_store(site_, footprint_, *state_.launch);
    for (const std::shared_ptr<Use>& rival : visit.rivals) {
      if (!rival->contested(site_.writes()).overlaps(footprint_.span)) continue;
      // A kernel that polls for what a copy writes means to run beside it.
      if (site_.observes) continue;
      footprint_.threads.for_each([&](unsigned thread) {
        const u64 offset = footprint_.offsets[thread];
        const Span both = rival->rows->first_in({offset, offset + site_.size});
        if (both.empty()) return;
        accuse(thread, both.begin,
               {.operation = rival->operation, .writes = !rival->written.empty()});
      });
    }
  }

  // Whether the two are atomic to each other, given their scope. Volatile is so only for a flag.
  bool cooperates_with(const Site& theirs) const {
    if (!site_.is_strong() || !theirs.is_strong()) return false;
    const auto reads_flag = [&](const Site& site) {
      // One look at a global flag lets a late block skip its work. Within a block it lacks a
      // barrier.
      const bool is_flag =
          site.role.is_flag && (access_.visit != nullptr || !site.role.is_tested_once);
      return site.role.polls || (!site.writes() && (is_flag || site.strength == Strength::Atomic));
    };
    return (site_.strength == Strength::Atomic && theirs.strength == Strength::Atomic) ||
           reads_flag(site_) || reads_flag(theirs);
  }

  bool may_race_with(const Site& theirs) const {
    if (cooperates_with(theirs)) return site_.block_scope || theirs.block_scope;
    // A compare-and-swap loop starts from a plain read, and tries again if that was stale.
    return !(site_.compares_and_swaps && !theirs.writes()) &&
           !(theirs.compares_and_swaps && !site_.writes());
  }

  void judge(Stamp earlier, u64 byte, const Cell& cell, unsigned thread) {
    const Site& theirs = device_.sites[earlier.site];
    const Turn* turn = device_.timeline.turn_at(earlier.tick);
    if (turn == nullptr) return;
    const u64 end =
        std::min(footprint_.offsets[thread] + site_.size, round_up(byte + 1, kWordBytes));
    for (u64 at = byte; at < (earlier.side_by_side != 0 ? end : byte + 1); ++at) {
      if ((earlier.bytes >> at % kWordBytes & 1) == 0) continue;
      const unsigned other = earlier.thread_at(at % kWordBytes, theirs.size);
      if (are_atomic_together(theirs, *turn, at)) continue;
      if (comes_after(*turn, other, earlier.tick, thread, need_at(at, earlier))) continue;
      if (theirs.is_strong() && has_seen_since(earlier, cell, thread)) continue;
      if (has_been_exchanged(theirs, *turn, other, earlier.tick, thread)) continue;
      if (stores_the_same(earlier, other, thread, {at, end})) continue;
      return accuse(thread, at,
                    {turn->launch, static_cast<SiteId>(earlier.site), turn->block, other},
                    hint_for(theirs, *turn, {turn->serial, other, earlier.tick}, thread));
    }
  }

  bool are_atomic_together(const Site& theirs, const Turn& turn, u64 offset) const {
    if (!site_.is_strong() || !theirs.is_strong()) return false;
    if (!cooperates_with(theirs) && !state_.polled_words.contains(key_of(offset))) return false;
    return turn.serial == order_.serial() || (!site_.block_scope && !theirs.block_scope);
  }

  // NVIDIA's own way to let the last block finish has no fence after the ticket. That works unless
  // an earlier read has left the sector in a cache.
  Need need_at(u64 offset, Stamp write) const {
    constexpr u64 kSectorBytes = 32;
    if (!site_.may_be_cached) return Need::Seen;
    if (access_.visit == nullptr || device_.signals.empty()) return Need::Ticket;
    // A store takes the place of the read that it has followed.
    const Site& writer = device_.sites[write.site];
    if (writer.role.updates_in_place && !writer.is_strong()) return Need::Acquired;
    const u64 sector = offset / kSectorBytes * kSectorBytes;
    const bool was_read = access_.region.history.cells().any_stamp(
        {sector, std::min(sector + kSectorBytes, access_.region.array->size)},
        [&](Stamp stamp, u64) {
          return stamp.tick >= state_.launch->start && stamp.tick < write.tick &&
                 device_.sites[stamp.site].may_be_cached;
        });
    return was_read ? Need::Acquired : Need::Ticket;
  }

  bool comes_after(const Turn& turn, unsigned other, Tick tick, unsigned thread, Need need) const {
    if (turn.launch == state_.primary) {
      if (state_.block->after_primary.contains(thread)) return true;
    } else if (turn.launch != state_.launch &&
               device_.timeline.orders(*turn.launch, *state_.launch)) {
      return true;
    }
    return order_.orders({turn.serial, other, tick}, thread, device_.signals, need);
  }

  // A lane cannot offer a value to a shuffle before it has read it.
  bool has_been_exchanged(const Site& theirs, const Turn& turn, unsigned other, Tick tick,
                          unsigned thread) const {
    return theirs.role.feeds_exchange && turn.serial == order_.serial() &&
           other / kWarpSize == thread / kWarpSize &&
           tick < order_.last_exchange(thread / kWarpSize);
  }

  Hint hint_for(const Site& theirs, const Turn& turn, const Moment& earlier,
                unsigned thread) const {
    if (turn.launch == state_.primary) return Hint::DependentLaunch;
    if (order_.orders(earlier, thread, device_.signals, Need::Seen)) return Hint::MissingAcquire;
    const bool makes_barrier =
        theirs.kind == AccessKind::Write && !theirs.is_ordinary && !theirs.is_asynchronous;
    if (turn.launch != state_.launch || makes_barrier) return Hint::None;
    const std::optional<Link>& unheeded = state_.block->unheeded;
    if (unheeded && device_.signals.orders(earlier, order_.serial(), {&*unheeded, 1}, Need::Seen)) {
      return Hint::UntestedTicket;
    }
    if (theirs.is_product) return Hint::ProductInFlight;
    if (theirs.is_asynchronous && !site_.is_asynchronous) return Hint::CopyInFlight;
    if (state_.splits_barriers && order_.has_links(thread)) return Hint::AfterArrival;
    const bool loses_updates = site_.role.updates_in_place && theirs.role.updates_in_place;
    return turn.serial != order_.serial() && state_.has_barriers && !loses_updates &&
                   site_.role.in_loop && theirs.role.in_loop && site_.writes() != theirs.writes()
               ? Hint::RoundsOfALoop
               : Hint::None;
  }

  // Atomic accesses to one word have an order, so the thread that drew the last ticket may reset
  // the counter.
  bool has_seen_since(Stamp earlier, const Cell& cell, unsigned thread) const {
    const Stamp latest = cell.latest;
    if (site_.strength == Strength::Atomic || latest.bytes == 0 || latest.tick < earlier.tick ||
        !device_.sites[latest.site].observes) {
      return false;
    }
    // `if (x > *best) *best = x` is no more atomic for being volatile.
    if (site_.is_strong() && device_.sites[latest.site].strength != Strength::Atomic) return false;
    const Turn* turn = device_.timeline.turn_at(latest.tick);
    return turn != nullptr && comes_after(*turn, latest.thread, latest.tick, thread, Need::Seen);
  }

  std::byte byte_from(unsigned thread, u64 index) const {
    return stored_byte(context_, access_.access.instruction,
                       std::min<u64>(site_.element_bytes, sizeof(u64)), thread, index);
  }

  bool stores_the_same(Stamp earlier, unsigned other, unsigned thread, Span bytes) const {
    const Site& theirs = device_.sites[earlier.site];
    if (site_.kind != AccessKind::Write || theirs.kind != AccessKind::Write) return false;
    // What an asynchronous copy or a matrix store writes is not at hand.
    if (!site_.stores_operands || !theirs.stores_operands)
      return site_.stores_operands == theirs.stores_operands;

    const u64 offset = footprint_.offsets[thread];
    // Memory does not yet hold what the other threads of this same instruction store.
    const bool alongside = earlier.tick == act_.stamp.tick && earlier.site == act_.stamp.site &&
                           other < thread && footprint_.offsets[other] == offset &&
                           footprint_.threads.contains(other);
    for (u64 at = bytes.begin; at < bytes.end; ++at) {
      if ((earlier.bytes >> at % kWordBytes & 1) == 0) continue;
      const std::byte held = alongside ? byte_from(other, at - offset) : access_.region.bytes[at];
      if (held != byte_from(thread, at - offset)) return false;
    }
    return true;
  }

  void accuse(unsigned thread, u64 offset, Actor other, Hint hint = Hint::None) {
    // Libraries such as CUB know what the hardware allows, and their users could not change them.
    // Their kernels are in namespaces; a user's kernel that races through std::swap is not one.
    // Its merge sort reads a little before it waits for its own kernel before.
    const bool is_one_call = other.operation == state_.launch || hint == Hint::DependentLaunch;
    const bool within_library = is_one_call && site_.in_library() &&
                                device_.sites[other.site].in_library() &&
                                state_.launch->name.contains("::");
    if (within_library) return;
    const ArrayPtr& array = access_.region.array;
    const Apart apart = other.block != state_.block->index               ? Apart::Blocks
                        : other.thread / kWarpSize != thread / kWarpSize ? Apart::Warps
                                                                         : Apart::Lanes;
    if (Suspect* suspect = state_.suspect(Cause::Race, access_.site, thread, array, other.site)) {
      suspect->other = std::move(other);
      suspect->address = array->address + offset;
    }
    if (Suspect* suspect = state_.latest_suspect()) {
      suspect->apart = std::max(suspect->apart, apart);
      if (suspect->hint == Hint::None) suspect->hint = hint;
    }
  }

  LaunchState& state_;
  DeviceState& device_;
  const exec::View& context_;
  const RegionAccess& access_;
  const Footprint& footprint_;
  const Site& site_;
  BlockOrder& order_;
  Act act_;
};

}  // namespace

void record_without_conflict(const LaunchState& state, Cells& cells, const Footprint& footprint,
                             const Act& act) {
  const Site& site = state.device.sites[act.stamp.site];
  const bool is_read_among_unordered_blocks = !site.writes() && !site.is_strong() &&
                                              site.is_ordinary && state.device.signals.empty() &&
                                              act.horizon.period == state.launch->start;
  if (is_read_among_unordered_blocks) return cells.record_read_unless_known(footprint, act);
  cells.record_harmless(footprint, act);
}

void check_for_races(LaunchState& state, const exec::View& context, const RegionAccess& access) {
  // Stamps cannot tell later ticks apart. It takes hours of checking to get here.
  if (state.device.timeline.now() >= low_bits(kTickBits)) return;
  RaceCheck(state, context, access).run();
}

}  // namespace warplab::check
