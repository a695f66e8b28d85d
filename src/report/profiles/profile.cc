#include "report/profiles/profile.h"

#include <algorithm>

namespace warplab::report {

const LineProfile* LaunchProfile::line_at(const SourceLine& where) const {
  const auto found = std::ranges::find(lines, where, &LineProfile::where);
  return found == lines.end() ? nullptr : &*found;
}

std::string_view name_of(Resource resource) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"dram", "l2", "l1", "issue", "arithmetic", "atomics", "latency", "launch", "link"});
  static_assert(kNames.size() == kResources);
  return kNames[static_cast<u8>(resource)];
}

std::string_view name_of(Doubt doubt) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"spills", "estimated_spills", "unknown_inlining",
                                       "swap_loops", "polling", "sampled_caches"});
  static_assert(kNames.size() == kDoubts);
  return kNames[static_cast<u8>(doubt)];
}

std::string_view name_of(Operation operation) {
  static constexpr auto kNames = std::to_array<std::string_view>({"load", "store", "atomic"});
  return kNames[static_cast<u8>(operation)];
}

std::string_view name_of(ActivityKind kind) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"kernel", "copy_to_device", "copy_to_host", "copy_on_device",
                                       "fill", "migration", "library"});
  static_assert(kNames.size() == kActivityKinds);
  return kNames[static_cast<u8>(kind)];
}

}  // namespace warplab::report
