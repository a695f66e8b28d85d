#pragma once

#include <span>

#include "check/flow/probes.h"
#include "check/shadow/unset_map.h"

namespace warplab::check {

struct RuleOutcome {
  Marks marks = 0;
  // The result is no mere copy of the unset bytes: it was computed from them.
  bool computed = false;
};

// One thread's result number `result`, for a rule from Compute to Select. `in` follows the number.
RuleOutcome apply_rule(Rule rule, unsigned number, std::span<const u64> in, unsigned result);

// How many sources decide what a probe does: they are shadows, and come first. What a store writes
// is looked at only by the access itself.
constexpr std::size_t shadow_count(Rule rule, std::size_t sources) {
  switch (rule) {
    case Rule::ExtractField:
    case Rule::BeforeShuffle:
    case Rule::Store:
      return 1;
    case Rule::And:
    case Rule::Or:
    case Rule::ClearField:
    case Rule::ShiftLeft:
    case Rule::ShiftRight:
    case Rule::InsertField:
      return 2;
    case Rule::Permute:
    case Rule::Select:
      return 3;
    default:
      return sources;
  }
}

}  // namespace warplab::check
