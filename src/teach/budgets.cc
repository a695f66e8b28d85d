#include "teach/budgets.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "report/profile_json.h"
#include "support/language.h"
#include "teach/plain_text.h"
#include "teach/verdict_json.h"

namespace warplab::teach {
namespace {

using report::ActivityKind;
using report::Counter;
using report::Counters;
using report::LaunchOccupancy;

// What the workload did.
struct Usage {
  report::ProfileSummary summary;
  std::vector<LaunchOccupancy> launches;
  Counters total;
  // By line of the submitted file; those of headers are under 0.
  std::map<u32, Counters> lines;
};

struct Reading {
  double value = 0;
  u32 line = 0;
};

using Figure = std::function<double(const Counters&)>;
using Gauge = std::function<Reading(const Usage&)>;

Figure sum_of(const std::vector<Counter>& counters) {
  return [counters](const Counters& values) {
    double sum = 0;
    for (const Counter counter : counters) sum += values[counter];
    return sum;
  };
}

Reading worst_line(const Usage& usage, const Figure& figure) {
  Reading worst;
  for (const auto& [line, counters] : usage.lines) {
    if (figure(counters) > worst.value) worst = {figure(counters), line};
  }
  return worst;
}

Gauge total(const Figure& figure) {
  return [figure](const Usage& usage) {
    return Reading{figure(usage.total), worst_line(usage, figure).line};
  };
}

Gauge total(const std::vector<Counter>& counters) { return total(sum_of(counters)); }

Reading sectors_per_request(const Usage& usage) {
  return worst_line(usage, [](const Counters& line) {
    return std::max(report::ratio(line[Counter::LoadSectors], line[Counter::LoadRequests]),
                    report::ratio(line[Counter::StoreSectors], line[Counter::StoreRequests]));
  });
}

Reading working_lanes(const Usage& usage) {
  constexpr double kLanes = 32;
  const auto idle_lanes = [](const Counters& line) {
    return kLanes * line[Counter::Instructions] - line[Counter::WorkingThreadInstructions];
  };
  return {usage.total.working_lanes(), worst_line(usage, idle_lanes).line};
}

Gauge largest(const std::function<double(const LaunchOccupancy&)>& figure) {
  return [figure](const Usage& usage) {
    Reading most;
    for (const LaunchOccupancy& launch : usage.launches)
      most.value = std::max(most.value, figure(launch));
    return most;
  };
}

Reading least_occupancy(const Usage& usage) {
  if (usage.launches.empty()) return {};
  return {std::ranges::min(usage.launches, {}, &LaunchOccupancy::fraction).fraction};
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

Reading slow_path_bytes(const Usage& usage) {
  Reading sum;
  for (const report::Activity& activity : usage.summary.activities()) {
    if (activity.slow_path) sum.value += static_cast<double>(activity.bytes);
  }
  return sum;
}

Reading overlap(const Usage& usage) {
  const report::ProfileSummary::Times times = usage.summary.times();
  return {report::ratio(times.summed_ns - times.busy_ns, times.summed_ns)};
}

enum class Basis : u8 { Counted, Modelled, CountedWithNvcc };

// A name that starts with "min_" sets a floor.
struct BudgetKind {
  std::string_view name;
  Text label;
  Basis basis;
  Gauge gauge;
};

const std::vector<BudgetKind>& budget_kinds() {
  using enum Counter;
  using enum Basis;
  static const std::vector<BudgetKind> kKinds{
      {"sectors_per_request",
       {"sectors per request on the worst line", "最差一行每次请求的扇区数"},
       Counted,
       sectors_per_request},
      {"load_requests",
       {"global load requests", "全局内存读取请求数"},
       Counted,
       total({LoadRequests})},
      {"store_requests",
       {"global store requests", "全局内存写入请求数"},
       Counted,
       total({StoreRequests})},
      {"load_sectors", {"sectors loaded", "读取的扇区数"}, Counted, total({LoadSectors})},
      {"store_sectors", {"sectors stored", "写入的扇区数"}, Counted, total({StoreSectors})},
      {"atomic_requests",
       {"global atomic requests", "全局内存原子操作请求数"},
       Counted,
       total({AtomRequests, RedRequests})},
      {"atomic_sectors",
       {"sectors of global atomics", "全局内存原子操作的扇区数"},
       Counted,
       total({AtomSectors, RedSectors})},
      {"local_sectors",
       {"sectors of local memory", "局部内存的扇区数"},
       Counted,
       total(&Counters::local_sectors)},
      {"bank_conflicts",
       {"bank conflicts", "存储体冲突次数"},
       Counted,
       total(&Counters::bank_conflicts)},
      {"shared_wavefronts",
       {"shared-memory wavefronts", "共享内存波前数"},
       Counted,
       total({SharedWavefronts})},
      {"barriers",
       {"arrivals of a warp at a barrier", "线程束到达屏障的次数"},
       Counted,
       total({BarrierArrivals})},
      {"float_operations",
       {"single-precision operations", "单精度运算次数"},
       Counted,
       total(&Counters::float_operations)},
      {"double_operations",
       {"double-precision operations", "双精度运算次数"},
       Counted,
       total(&Counters::double_operations)},
      {"min_tensor_operations",
       {"Tensor Core operations", "Tensor Core 运算次数"},
       Counted,
       [](const Usage& usage) { return Reading{usage.total[TensorOperations]}; }},
      {"shared_bytes",
       {"bytes of shared memory in a block", "每个线程块的共享内存字节数"},
       Counted,
       largest([](const LaunchOccupancy& launch) {
         return launch.static_shared_bytes + launch.dynamic_shared_bytes;
       })},
      {"launches",
       {"kernel launches", "核函数启动次数"},
       Counted,
       [](const Usage& usage) { return Reading{static_cast<double>(usage.launches.size())}; }},
      {"registers",
       {"registers per thread", "每个线程的寄存器数"},
       CountedWithNvcc,
       largest(&LaunchOccupancy::registers)},
      {"min_occupancy", {"occupancy", "占用率"}, CountedWithNvcc, least_occupancy},
      {"instructions", {"warp instructions", "线程束指令数"}, Modelled, total({Instructions})},
      {"divergent_branches",
       {"divergent branches", "发散的分支数"},
       Modelled,
       total({DivergentBranches})},
      {"min_working_lanes",
       {"working lanes per instruction", "每条指令的有效通道数"},
       Modelled,
       working_lanes},
      {"transfers",
       {"transfers between host and device", "主机与设备之间的传输次数"},
       Modelled,
       of_transfers(&report::ActivityTotal::count)},
      {"transfer_bytes",
       {"bytes between host and device", "主机与设备之间传输的字节数"},
       Modelled,
       of_transfers(&report::ActivityTotal::bytes)},
      {"slow_transfer_bytes",
       {"bytes moved from pageable memory or by page faults", "经可分页内存或缺页传输的字节数"},
       Modelled,
       slow_path_bytes},
      {"kernel_time_us",
       {"microseconds in kernels", "核函数耗时（微秒）"},
       Modelled,
       [](const Usage& usage) {
         return Reading{usage.summary.total(ActivityKind::Kernel).time_ns / 1e3};
       }},
      {"time_us",
       {"microseconds on the card", "显卡上的耗时（微秒）"},
       Modelled,
       [](const Usage& usage) { return Reading{usage.summary.times().span_ns / 1e3}; }},
      {"min_overlap",
       {"share of the device's work that overlaps", "设备工作中相互重叠的比例"},
       Modelled,
       overlap},
  };
  return kKinds;
}

const BudgetKind* budget_kind(std::string_view name) {
  const auto found = std::ranges::find(budget_kinds(), name, &BudgetKind::name);
  return found == budget_kinds().end() ? nullptr : &*found;
}

Result<Usage> read_usage(const Exercise& exercise, std::string_view json) {
  Result<report::ProfileSummary> summary = report::read_saved_profile(json, "");
  if (!summary) return std::unexpected(summary.error());
  Usage usage{std::move(*summary)};
  // The summary keeps the lines of each kernel's longest launch only.
  const auto document = report::Json::parse(json, nullptr, /*allow_exceptions=*/false);
  for (const report::Json& object : read_list(document, "launches")) {
    const report::ProfileEntry entry = report::read_entry(report::to_line(object));
    const auto* launch = std::get_if<report::LaunchProfile>(&entry);
    if (launch == nullptr) continue;
    usage.launches.push_back(launch->occupancy);
    usage.total.add(launch->counters);
    for (const report::LineProfile& line : launch->lines) {
      usage.lines[exercise.line_in_submission(line.where)].add(line.counters);
    }
  }
  return usage;
}

}  // namespace

Strings budget_names() {
  Strings names;
  for (const BudgetKind& kind : budget_kinds()) names.emplace_back(kind.name);
  return names;
}

Result<std::vector<Measurement>> measure(const Exercise& exercise, std::string_view profile_json) {
  const Result<Usage> usage = read_usage(exercise, profile_json);
  if (!usage) return std::unexpected(usage.error());
  const bool registers_counted =
      std::ranges::all_of(usage->launches, &LaunchOccupancy::registers_counted);
  std::vector<Measurement> measurements;
  for (const Budget& budget : exercise.budgets) {
    const BudgetKind& kind = *budget_kind(budget.name);
    const Reading reading = kind.gauge(*usage);
    measurements.push_back({.budget = budget.name,
                            // The figure that is shown is the one that is judged.
                            .value = std::round(reading.value * 100) / 100,
                            .limit = budget.limit,
                            .at_least = budget.name.starts_with("min_"),
                            .counted = kind.basis == Basis::Counted ||
                                       (kind.basis == Basis::CountedWithNvcc && registers_counted),
                            .line = reading.line});
  }
  return measurements;
}

std::string describe(const Measurement& measurement) {
  const BudgetKind* kind = budget_kind(measurement.budget);
  return tr("{}: {} ({} {}; {})", "{}：{}（{} {}；{}）",
            kind != nullptr ? kind->label.localised() : measurement.budget,
            amount_text(measurement.value),
            measurement.at_least ? tr("at least", "至少") : tr("at most", "至多"),
            amount_text(measurement.limit),
            measurement.counted ? tr("counted", "计数") : tr("modelled", "建模"));
}

}  // namespace warplab::teach
