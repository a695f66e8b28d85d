#pragma once

#include "debug/session/breakpoints.h"
#include "lower/program.h"

namespace warplab::debug {

// What a Scout's kernel tells it of, for one setting of the breakpoints.
struct ScoutCode final : lower::Edit {
  // A probe's first source is one of these, or else the mark of a Point.
  enum Probe : u8 {
    // The others are the size and the address of a store that comes next.
    kStore,
    // What comes next could not be undone.
    kGiveUp,
    // The other is a result, which is a NaN unless the probe is idle.
    kResult,
  };

  ScoutCode(const Symbols& known, std::vector<Breakpoints::Breakpoint> set, bool stops_at_nan)
      : symbols(known), breakpoints(std::move(set)), seeks_nan(stops_at_nan) {}

  // Keeps the marks at which the user may stop, and adds the other probes.
  void apply(lower::Function& function) const override;

  const Symbols& symbols;
  const std::vector<Breakpoints::Breakpoint> breakpoints;
  const bool seeks_nan;
};

}  // namespace warplab::debug
