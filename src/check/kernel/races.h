#pragma once

#include "check/kernel/launch_state.h"

namespace warplab::check {

// Records an access, with any order that it gives, and suspects the threads whose part of it
// conflicts with an earlier access that does not happen before it.
void check_for_races(LaunchState& state, const exec::View& context, const RegionAccess& access);

// Names a word of a region, or a barrier of a block, among the Signals.
inline Signals::Key signal_key(u64 serial, u64 index) { return serial << 36 ^ index; }

// For an access that the log cannot take, and that no stamp in the cells can conflict with.
void record_without_conflict(const LaunchState& state, Cells& cells, const Footprint& footprint,
                             const Act& act);

}  // namespace warplab::check
