// What can go wrong with shared memory besides a race.
#include "check/kernel/checks.h"

#include "exec/copies_in_flight.h"

namespace warplab::check {
namespace {

void accuse_guest(LaunchState& state, const BlockState::Guest& guest) {
  if (Suspect* suspect =
          state.suspect(Cause::ExitedBlock, guest.actor.site, guest.actor.thread, guest.array)) {
    suspect->actor = guest.actor;
    suspect->address = guest.address;
  }
}

u64 host_address(const std::byte* bytes) { return reinterpret_cast<std::uintptr_t>(bytes); }

}  // namespace

void check_for_aliases(LaunchState& state, const RegionAccess& access) {
  const ArrayPtr& array = access.region.array;
  auto& writers = state.block->dynamic_writers;
  writers.resize(array->size);
  access.footprint.threads.for_each([&](unsigned thread) {
    const u64 first = access.footprint.offsets[thread];
    for (u64 offset = first; offset < first + access.footprint.size; ++offset) {
      const auto earlier = std::exchange(writers[offset], access.site);
      if (!earlier || *earlier == access.site ||
          state.device.sites[*earlier].dynamic_name == access.facts.dynamic_name) {
        continue;
      }
      if (Suspect* suspect = state.suspect(Cause::SharedAlias, access.site, thread, array)) {
        suspect->other = state.actor(*earlier, thread);
        suspect->address = array->address + offset;
      }
    }
  });
}

void note_guest(LaunchState& state, const RegionAccess& access) {
  const unsigned thread = access.footprint.threads.last();
  const u64 offset = access.footprint.offsets[thread];
  const BlockState::Guest guest{state.actor(access.site, thread),
                                {state.block->order.serial(), thread, state.device.timeline.now()},
                                access.region.array,
                                access.region.array->address + offset};
  if (access.owner->has_ended) return accuse_guest(state, guest);
  // The owner learns of a signal by that very access, and of a copy by its barrier.
  if (access.facts.releases || access.facts.is_asynchronous) return;
  access.owner->guests[state.block->index] = guest;
}

void check_guests_have_left(LaunchState& state) {
  BlockState& block = *state.block;
  block.has_ended = true;
  for (const auto& [index, guest] : block.guests) {
    const auto region = std::ranges::find(block.shared, guest.array, &Region::array);
    const u64 word = (guest.address - guest.array->address) / kWordBytes;
    if (state.polled_words.contains(signal_key(region->serial, word))) continue;
    const bool unknown = state.whole_block.all_of([&](unsigned thread) {
      return !block.order.orders(guest.moment, thread, state.device.signals, Need::Seen);
    });
    if (unknown) accuse_guest(state, guest);
  }
}

void check_proxy_fence(LaunchState& state, const RegionAccess& access) {
  constexpr u64 kPieceBytes = 16;
  const Site& site = access.facts;
  auto& stores = state.block->unfenced_stores;
  const bool is_store =
      site.writes() && (site.is_ordinary || site.whole_warp) && !site.is_asynchronous;
  if (access.owner != nullptr || (!is_store && (!site.uses_async_proxy || stores.empty()))) return;
  const ArrayPtr& array = access.region.array;
  access.footprint.threads.for_each([&](unsigned thread) {
    const u64 address = array->address + access.footprint.offsets[thread];
    if (is_store) {
      stores[address / kPieceBytes] = {access.site, thread};
      return;
    }
    const auto found = stores.find(address / kPieceBytes);
    if (found == stores.end()) return;
    const auto [other_site, other_thread] = found->second;
    if (site.writes()) {
      stores.erase(found);
    } else if (Suspect* suspect =
                   state.suspect(Cause::UnfencedStore, access.site, thread, array, other_site)) {
      suspect->other = state.actor(other_site, other_thread);
      suspect->address = address;
    }
  });
}

void check_against_copies_in_flight(LaunchState& state, const exec::CopiesInFlight& copies,
                                    const RegionAccess& access) {
  const Footprint& footprint = access.footprint;
  const u64 origin = host_address(access.region.bytes);
  const Span hull{origin + footprint.span.begin, origin + footprint.span.end};
  // Each thread's first byte, in order; made when it is first needed.
  std::vector<std::pair<u64, unsigned>> starts;
  const auto check = [&](const exec::CopyBatch& batch, bool at_target) {
    const auto [lowest, highest] = at_target ? batch.targets : batch.sources;
    if (!hull.overlaps({host_address(lowest), host_address(highest)})) return;
    if (starts.empty()) {
      footprint.threads.for_each([&](unsigned thread) {
        starts.emplace_back(origin + footprint.offsets[thread], thread);
      });
      std::ranges::sort(starts);
    }
    const SiteId site =
        state.latest_site(*batch.instruction, at_target ? batch.kind() : AccessKind::Read);
    for (const exec::CopyBatch::Piece& piece : batch.pieces) {
      const u64 begin = host_address(at_target ? piece.to : piece.from);
      const u64 end = begin + (at_target ? piece.size : piece.bytes_read);
      if (begin == end) continue;
      auto start = std::ranges::lower_bound(starts, std::pair(begin - footprint.size + 1, 0U));
      for (; start != starts.end() && start->first < end; ++start) {
        const ArrayPtr& array = access.region.array;
        if (Suspect* suspect =
                state.suspect(Cause::Race, access.site, start->second, array, site)) {
          suspect->other = Actor{state.launch, site, batch.issuer->linear_index, piece.thread};
          suspect->address = array->address + std::max(start->first, begin) - origin;
          suspect->hint = batch.queue == exec::CopyBatch::Queue::Products ? Hint::ProductInFlight
                                                                          : Hint::CopyInFlight;
        }
      }
    }
  };
  for (const exec::CopyBatch& batch : copies.batches()) {
    if (!access.facts.is_asynchronous || !access.facts.writes()) check(batch, true);
    if (access.facts.writes()) check(batch, false);
  }
}

}  // namespace warplab::check
