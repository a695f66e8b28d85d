#include "teach/gauges.h"

#include <algorithm>
#include <cmath>

#include "report/profiles/json.h"

namespace warplab::teach::gauges {
namespace {

using report::ActivityKind;
using report::Counter;
using report::Counters;
using report::LaunchOccupancy;

constexpr double kNanosecondsPerMicrosecond = 1e3;

Reading worst_line(const Usage& usage, const Figure& figure) {
  Reading worst;
  for (const auto& [line, counters] : usage.lines) {
    if (figure(counters) > worst.value) worst = {figure(counters), line};
  }
  return worst;
}

}  // namespace

Result<Usage> Usage::read(const Exercise& exercise, std::string_view json) {
  Usage usage{report::ProfileSummary("")};
  // The summary keeps the lines of each kernel's longest launch only.
  auto summary = report::read_saved_profile(json, "", [&](const report::LaunchProfile& launch) {
    usage.launches.push_back(launch.occupancy);
    usage.total.add(launch.counters);
    usage.span += static_cast<double>(launch.longest_warp_instructions);
    for (const report::LineProfile& line : launch.lines) {
      usage.lines[exercise.line_in_submission(line.where)].add(line.counters);
    }
  });
  if (!summary) return std::unexpected(summary.error());
  usage.summary = std::move(*summary);
  return usage;
}

Gauge total(const Figure& figure) {
  return [figure](const Usage& usage) {
    return Reading{figure(usage.total), worst_line(usage, figure).line};
  };
}

Gauge total(const std::vector<Counter>& counters) {
  return total([counters](const Counters& values) {
    double sum = 0;
    for (const Counter counter : counters) sum += values[counter];
    return sum;
  });
}

Gauge largest(const std::function<double(const LaunchOccupancy&)>& figure) {
  return [figure](const Usage& usage) {
    Reading most;
    for (const LaunchOccupancy& launch : usage.launches)
      most.value = std::max(most.value, figure(launch));
    return most;
  };
}

Gauge of_transfers(const std::function<double(const report::ActivityTotal&)>& figure) {
  return [figure](const Usage& usage) {
    Reading sum;
    for (const auto kind :
         {ActivityKind::ToDevice, ActivityKind::ToHost, ActivityKind::Migration}) {
      sum.value += figure(usage.summary.total(kind));
    }
    return sum;
  };
}

Reading sectors_per_request(const Usage& usage) {
  return worst_line(usage, [](const Counters& line) {
    return std::max(report::ratio(line[Counter::LoadSectors], line[Counter::LoadRequests]),
                    report::ratio(line[Counter::StoreSectors], line[Counter::StoreRequests]));
  });
}

Reading efficiency(const Usage& usage) {
  constexpr double kSectorBytes = 32;
  const auto wasted = [](const Counters& line) {
    return kSectorBytes * line[Counter::GlobalSectors] - line[Counter::UsefulGlobalBytes];
  };
  return {
      1 - report::ratio(wasted(usage.total), kSectorBytes * usage.total[Counter::GlobalSectors]),
      worst_line(usage, wasted).line};
}

Reading parallelism(const Usage& usage) {
  return {std::round(report::ratio(usage.total[Counter::WorkingThreadInstructions], usage.span))};
}

Reading working_lanes(const Usage& usage) {
  constexpr double kLanes = 32;
  const auto idle_lanes = [](const Counters& line) {
    return kLanes * line[Counter::Instructions] - line[Counter::WorkingThreadInstructions];
  };
  return {usage.total.working_lanes(), worst_line(usage, idle_lanes).line};
}

Reading tensor_operations(const Usage& usage) { return {usage.total[Counter::TensorOperations]}; }

Reading launch_count(const Usage& usage) { return {static_cast<double>(usage.launches.size())}; }

Reading shared_bytes(const Usage& usage) {
  return largest([](const LaunchOccupancy& launch) {
    return launch.static_shared_bytes + launch.dynamic_shared_bytes;
  })(usage);
}

Reading least_occupancy(const Usage& usage) {
  if (usage.launches.empty()) return {};
  return {std::ranges::min(usage.launches, {}, &LaunchOccupancy::fraction).fraction};
}

Reading slow_path_bytes(const Usage& usage) {
  Reading sum;
  for (const report::Activity& activity : usage.summary.activities()) {
    if (activity.slow_path) sum.value += static_cast<double>(activity.bytes);
  }
  return sum;
}

Reading kernel_microseconds(const Usage& usage) {
  return {usage.summary.total(ActivityKind::Kernel).time_ns / kNanosecondsPerMicrosecond};
}

Reading card_microseconds(const Usage& usage) {
  return {usage.summary.times().span_ns / kNanosecondsPerMicrosecond};
}

Reading overlap(const Usage& usage) {
  const report::ProfileSummary::Times times = usage.summary.times();
  return {report::ratio(times.summed_ns - times.busy_ns, times.summed_ns)};
}

}  // namespace warplab::teach::gauges
