#include "check/kernel/races.h"

namespace warplab::check {
namespace {

using exec::kWarpSize;

class RaceCheck {
 public:
  RaceCheck(LaunchState& state, const exec::Context& context, const RegionAccess& access)
      : state_(state),
        device_(state.device),
        context_(context),
        access_(access),
        site_(device_.sites[access.site]),
        order_(state.block->order),
        stamp_{.tick = device_.timeline.now(),
               .site = access.site,
               .thread = access.threads.first(),
               .writes = site_.writes()} {}

  void run() {
    if (access_.visit != nullptr) check_against_copies(*access_.visit);
    if (!site_.is_strong() && try_log()) return;
    AccessHistory& history = access_.region.history;
    history.spread_log();
    const Horizon horizon{history.period(), state_.turn_start, order_.last_barrier()};
    const bool releases =
        site_.is_strong() && site_.writes() && (site_.releases || order_.has_fenced());
    Reach reach;
    if (releases && site_.releases) {
      stamp_.tick = reach.block = device_.timeline.advance();
      reach.device = site_.block_scope ? 0 : reach.block;
    }
    const bool updates = site_.kind == AccessKind::Atomic;
    const auto record = [&](unsigned thread) {
      const u64 offset = access_.offset_of(thread);
      const Signals::Key key = signal_key(access_.region.serial, offset / kWordBytes);
      // A GPU does not run a read ahead of the atomic read that it depends on, and much correct
      // code relies on that, so acquiring takes no fence.
      if (site_.observes && !device_.signals.empty()) {
        const auto link = device_.signals.acquire(key, device_.timeline.now());
        if (link) order_.acquire(thread, *link);
      }
      Stamp stamp = stamp_;
      stamp.thread = thread;
      history.record(offset, site_.size, stamp, updates, horizon,
                     [&](Stamp earlier, u64 byte, const Cell& cell) {
                       if (may_race_with(device_.sites[earlier.site]))
                         judge(earlier, byte, cell, thread);
                     });
      if (releases) order_.release(device_.signals, key, thread, reach);
    };
    const bool synchronises = releases || (site_.observes && !device_.signals.empty());
    if (site_.size == kWordBytes && !synchronises) {
      record_words(horizon, record);
    } else {
      access_.threads.for_each(record);
    }
  }

 private:
  // Most threads of most accesses touch one word, and meet no one else there.
  template <class Record>
  void record_words(const Horizon horizon, Record record_carefully) {
    AccessHistory& history = access_.region.history;
    const exec::Addresses addresses = access_.access.addresses;
    const u64 start = addresses[stamp_.thread] - access_.offset_of(stamp_.thread);
    const u64 harmless_site = may_race_with(site_) ? ~u64{0} : access_.site;
    const bool updates = site_.kind == AccessKind::Atomic;
    Stamp stamp = stamp_;
    stamp.bytes = low_bits(kWordBytes);
    for (const unsigned warp : access_.threads.warps()) {
      for (const unsigned lane : SetBits(access_.threads.lanes(warp))) {
        const unsigned thread = warp * kWarpSize + lane;
        const u64 offset = addresses[thread] - start;
        stamp.thread = thread;
        if (offset % kWordBytes != 0 ||
            !history.try_record_word(offset / kWordBytes, stamp, updates, harmless_site, horizon))
            [[unlikely]] {
          record_carefully(thread);
        }
      }
    }
  }

  bool try_log() const {
    if (access_.shape == nullptr && !access_.access.addresses.is_uniform()) return false;
    const unsigned first = stamp_.thread;
    const u64 base = access_.offset_of(first) - (access_.shape ? access_.shape->offsets[first] : 0);
    return access_.region.history.try_log({.stamp = stamp_,
                                           .size = site_.size,
                                           .block = order_.serial(),
                                           .base = base,
                                           .shape = access_.shape,
                                           .span = access_.span},
                                          access_.threads);
  }

  void check_against_copies(Visit& visit) {
    (site_.writes() ? visit.use->written : visit.use->read).cover(access_.span);
    for (const std::shared_ptr<Use>& rival : visit.rivals) {
      if (!rival->contested(site_.writes()).overlaps(access_.span)) continue;
      // A kernel that polls for what a copy writes means to run beside it.
      if (site_.observes) continue;
      access_.threads.for_each([&](unsigned thread) {
        const u64 offset = access_.offset_of(thread);
        const Span both = rival->rows->first_in({offset, offset + site_.size});
        if (both.empty()) return;
        accuse(thread, both.begin,
               {.operation = rival->operation, .writes = !rival->written.empty()});
      });
    }
  }

  bool both_volatile(const Site& theirs) const {
    return site_.strength == Strength::Volatile && theirs.strength == Strength::Volatile;
  }

  bool may_race_with(const Site& theirs) const {
    if (site_.is_strong() && theirs.is_strong()) {
      return both_volatile(theirs) || site_.block_scope || theirs.block_scope;
    }
    // A compare-and-swap loop starts from a plain read, and tries again if that was stale.
    return !(site_.compares_and_swaps && !theirs.writes()) &&
           !(theirs.compares_and_swaps && !site_.writes());
  }

  void judge(Stamp earlier, u64 byte, const Cell& cell, unsigned thread) {
    const Site& theirs = device_.sites[earlier.site];
    const Turn* turn = device_.timeline.turn_at(earlier.tick);
    if (turn == nullptr) return;
    const u64 end =
        std::min(access_.offset_of(thread) + site_.size, round_up(byte + 1, kWordBytes));
    for (u64 at = byte; at < (earlier.side_by_side != 0 ? end : byte + 1); ++at) {
      if ((earlier.bytes >> at % kWordBytes & 1) == 0) continue;
      const unsigned other = earlier.thread_at(at % kWordBytes, theirs.size);
      if (are_atomic_together(theirs, *turn, other, thread)) continue;
      if (comes_after(*turn, other, earlier.tick, thread)) continue;
      if (theirs.is_strong() && has_seen_since(earlier, cell, thread)) continue;
      if (stores_the_same(earlier, other, thread, {at, end})) continue;
      return accuse(thread, at,
                    {turn->launch, static_cast<SiteId>(earlier.site), turn->block, other});
    }
  }

  bool are_atomic_together(const Site& theirs, const Turn& turn, unsigned other,
                           unsigned thread) const {
    if (!site_.is_strong() || !theirs.is_strong()) return false;
    if (turn.serial != order_.serial()) return !site_.block_scope && !theirs.block_scope;
    return !both_volatile(theirs) || other / kWarpSize != thread / kWarpSize;
  }

  bool comes_after(const Turn& turn, unsigned other, Tick tick, unsigned thread) const {
    if (turn.launch != state_.launch && device_.timeline.orders(*turn.launch, *state_.launch)) {
      return true;
    }
    return order_.orders({turn.serial, other, tick}, thread, device_.signals);
  }

  // Atomic accesses to one word have an order, so the thread that drew the last ticket may reset
  // the counter.
  bool has_seen_since(Stamp earlier, const Cell& cell, unsigned thread) const {
    const Stamp latest = cell.latest;
    if (site_.is_strong() || latest.bytes == 0 || latest.tick < earlier.tick ||
        !device_.sites[latest.site].observes) {
      return false;
    }
    const Turn* turn = device_.timeline.turn_at(latest.tick);
    return turn != nullptr && comes_after(*turn, latest.thread, latest.tick, thread);
  }

  std::byte byte_from(unsigned thread, u64 index) const {
    return stored_byte(context_, access_.access.instruction,
                       std::min<u64>(site_.element_bytes, sizeof(u64)), thread, index);
  }

  bool stores_the_same(Stamp earlier, unsigned other, unsigned thread, Span bytes) const {
    const Site& theirs = device_.sites[earlier.site];
    if (site_.kind != AccessKind::Write || theirs.kind != AccessKind::Write) return false;
    // What an asynchronous copy or a matrix store writes is not at hand.
    if (!site_.is_ordinary || !theirs.is_ordinary) return !site_.is_ordinary && !theirs.is_ordinary;

    const u64 offset = access_.offset_of(thread);
    // Memory does not yet hold what the other threads of this same instruction store.
    const bool alongside = earlier.tick == stamp_.tick && earlier.site == stamp_.site &&
                           other < thread && access_.offset_of(other) == offset &&
                           (access_.threads.lanes(other / kWarpSize) >> other % kWarpSize & 1) != 0;
    for (u64 at = bytes.begin; at < bytes.end; ++at) {
      if ((earlier.bytes >> at % kWordBytes & 1) == 0) continue;
      const std::byte held = alongside ? byte_from(other, at - offset) : access_.region.bytes[at];
      if (held != byte_from(thread, at - offset)) return false;
    }
    return true;
  }

  void accuse(unsigned thread, u64 offset, Actor other) {
    // Libraries such as CUB know what the hardware allows, and their users could not change them.
    // Their kernels are in namespaces; a user's kernel that races through std::swap is not one.
    const bool within_library = other.operation == state_.launch && site_.in_library() &&
                                device_.sites[other.site].in_library() &&
                                state_.launch->name.contains("::");
    if (within_library) return;
    const ArrayPtr& array = access_.region.array;
    if (Suspect* suspect = state_.suspect(Cause::Race, access_.site, thread, array, other.site)) {
      suspect->other = std::move(other);
      suspect->address = array->address + offset;
    }
  }

  LaunchState& state_;
  DeviceState& device_;
  const exec::Context& context_;
  const RegionAccess& access_;
  const Site& site_;
  BlockOrder& order_;
  Stamp stamp_;
};

}  // namespace

void check_for_races(LaunchState& state, const exec::Context& context, const RegionAccess& access) {
  // Stamps cannot tell later ticks apart. It takes hours of checking to get here.
  if (state.device.timeline.now() >= low_bits(kTickBits)) return;
  RaceCheck(state, context, access).run();
}

}  // namespace warplab::check
