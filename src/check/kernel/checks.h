#pragma once

#include "check/kernel/launch_state.h"

// The checks that a LaunchChecker makes of what a kernel does.
namespace warplab::check {

// The lowest and highest bytes that the threads touch, and whether each address is aligned.
struct Extent {
  Span span;
  bool aligned = true;
};

Extent extent_of(const exec::Access& access, bool whole_block);

// The region that holds an address of global or shared memory.
struct Target {
  Region* region = nullptr;
  Visit* visit = nullptr;
  // The region's first byte, as the instruction would name it.
  u64 origin = 0;
  // Set for the shared memory of another block.
  BlockState* owner = nullptr;

  bool holds(Span span) const {
    return region != nullptr && !span.empty() && span.begin >= origin &&
           span.end - origin <= region->array->size;
  }
};

Target find_target(LaunchState& state, const exec::View& context, exec::Space space, u64 address);

// Suspects one thread's access, which is misaligned or in no region.
void accuse_of_bad_address(LaunchState& state, const exec::Access& access, SiteId site,
                           unsigned thread, bool in_region);

// Runs a Rule::Index probe: the first needs no lock, and says whether the second is needed.
bool may_miss_length(const exec::Context& context, const exec::Op& probe);
void check_index(LaunchState& state, const exec::View& context, const exec::Op& probe);

// Returns whether all threads stay within their local variables, and suspects those that do not.
bool check_local_bounds(LaunchState& state, const exec::View& context, const exec::Access& access,
                        SiteId site, const Extent& all);

// Records an access, with any order that it gives, and suspects the threads whose part of it
// conflicts with an earlier access that does not happen before it.
void check_for_races(LaunchState& state, const exec::View& context, const RegionAccess& access);

// Names a word of a region, or a barrier of a block, among the Signals.
inline Signals::Key signal_key(u64 serial, u64 index) { return serial << 36 ^ index; }

// For an access that the log cannot take, and that no stamp in the cells can conflict with.
void record_without_conflict(const LaunchState& state, Cells& cells, const Footprint& footprint,
                             const Act& act);

// For a write through one of several `extern __shared__` names.
void check_for_aliases(LaunchState& state, const RegionAccess& access);

// For an access to the shared memory of another block of the cluster.
void note_guest(LaunchState& state, const RegionAccess& access);
// The running block ends, and its memory with it.
void check_guests_have_left(LaunchState& state);

// For an access to shared memory in a kernel that has wgmma or bulk copies.
void check_proxy_fence(LaunchState& state, const RegionAccess& access);

// For any access while asynchronous copies are in flight.
void check_against_copies_in_flight(LaunchState& state, const exec::CopiesInFlight& copies,
                                    const RegionAccess& access);

// Runs a Rule::MayBeNan probe, which needs no lock. Returns the threads that have made a NaN from
// numbers, unless this is old news.
exec::ThreadSet find_new_nans(LaunchState& state, const exec::Context& context,
                              const exec::Op& probe);
void note_nans(LaunchState& state, const exec::Context& context, const exec::Op& probe,
               const exec::ThreadSet& threads);

// Suspects the first operation of the block whose NaN can be one that this store writes.
void check_for_stored_nans(LaunchState& state, const exec::View& context,
                           const RegionAccess& access);

}  // namespace warplab::check
