#include "report/profiles/json.h"

#include <algorithm>
#include <cmath>

#include "report/json_fields.h"
#include "report/profiles/verdict.h"
#include "support/language.h"

namespace warplab::report {
namespace {

using enum Counter;

constexpr const char* kRegisters = "launch__registers_per_thread";
constexpr const char* kStaticShared = "launch__shared_mem_per_block_static";
constexpr const char* kDynamicShared = "launch__shared_mem_per_block_dynamic";
constexpr const char* kWaves = "launch__waves_per_multiprocessor";
constexpr const char* kOccupancy = "sm__maximum_warps_per_active_cycle_pct";
constexpr std::array kLimits{"launch__occupancy_limit_warps", "launch__occupancy_limit_registers",
                             "launch__occupancy_limit_shared_mem",
                             "launch__occupancy_limit_blocks"};
constexpr const char* kActiveLanes = "smsp__thread_inst_executed_per_inst_executed.ratio";
constexpr const char* kWorkingLanes = "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio";
constexpr const char* kHitRate = "l1tex__t_sector_hit_rate.pct";
constexpr const char* kLongestWarp = "warplab__longest_warp_instructions";
constexpr const char* kDuration = "gpu__time_duration.sum";

u64 whole(double value) { return static_cast<u64>(std::round(std::clamp(value, 0.0, 1e19))); }
double hundredths(double value) { return std::round(value * 100) / 100; }

u32 count(const Json& object, const char* key) { return static_cast<u32>(read_count(object, key)); }

template <class Enum>
Enum read_name(const Json& object, const char* key, std::size_t names) {
  const std::string name = read_text(object, key);
  for (std::size_t index = 0; index < names; ++index) {
    if (name_of(static_cast<Enum>(index)) == name) return static_cast<Enum>(index);
  }
  return {};
}

Json counters_json(const Counters& counters, bool with_zeros) {
  Json object = Json::object();
  for (u8 index = 0; index < kCounters; ++index) {
    const double value = counters[Counter{index}];
    if (with_zeros || value != 0) object[metric_name(Counter{index})] = whole(value);
  }
  return object;
}

Counters read_counters(const Json& object) {
  Counters counters;
  for (u8 index = 0; index < kCounters; ++index) {
    counters[Counter{index}] = read_amount(object, metric_name(Counter{index}));
  }
  return counters;
}

Json metrics_json(const LaunchProfile& launch) {
  const Counters& counters = launch.counters;
  const LaunchOccupancy& occupancy = launch.occupancy;
  Json object = counters_json(counters, true);
  object[kActiveLanes] = hundredths(ratio(counters[ThreadInstructions], counters[Instructions]));
  object[kWorkingLanes] = hundredths(counters.working_lanes());
  object[kHitRate] = hundredths(100 * ratio(counters[L1Hits], counters[L1Sectors]));
  object[kRegisters] = occupancy.registers;
  object[kStaticShared] = occupancy.static_shared_bytes;
  object[kDynamicShared] = occupancy.dynamic_shared_bytes;
  for (std::size_t index = 0; index < kLimits.size(); ++index) {
    object[kLimits[index]] = occupancy.limits[index];
  }
  object[kWaves] = hundredths(occupancy.waves);
  object[kOccupancy] = hundredths(100 * occupancy.fraction);
  object[kLongestWarp] = launch.longest_warp_instructions;
  object[kDuration] = whole(launch.estimate.time_ns);
  return object;
}

Json occupancy_json(const LaunchOccupancy& occupancy) {
  Json object{{"blocks_per_sm", occupancy.blocks_per_sm},
              {"warps_per_sm", occupancy.warps_per_sm},
              {"occupancy", occupancy.fraction},
              {"limiters", occupancy.limiters},
              {"waves", occupancy.waves},
              {"registers_counted", occupancy.registers_counted},
              {"spilled_bytes", occupancy.spilled_bytes}};
  if (const auto& next = occupancy.next_block) {
    object["next_block"] = {{"registers", next->registers},
                            {"blocks_per_sm", next->blocks_per_sm},
                            {"time_ns", whole(next->time_ns)},
                            {"spilling_time_ns", whole(next->spilling_time_ns)}};
  }
  return object;
}

LaunchOccupancy read_occupancy(const Json& object, const Json& metrics) {
  LaunchOccupancy occupancy{.registers = count(metrics, kRegisters),
                            .registers_counted = read_switch(object, "registers_counted"),
                            .spilled_bytes = count(object, "spilled_bytes"),
                            .static_shared_bytes = count(metrics, kStaticShared),
                            .dynamic_shared_bytes = count(metrics, kDynamicShared),
                            .blocks_per_sm = count(object, "blocks_per_sm"),
                            .warps_per_sm = count(object, "warps_per_sm"),
                            .fraction = read_amount(object, "occupancy"),
                            // Older reports have only the metric, which is rounded.
                            .waves = object.contains("waves") ? read_amount(object, "waves")
                                                              : read_amount(metrics, kWaves)};
  for (std::size_t index = 0; index < kLimits.size(); ++index) {
    occupancy.limits[index] = count(metrics, kLimits[index]);
  }
  for (const Json& limiter : read_list(object, "limiters")) {
    if (limiter.is_string()) occupancy.limiters.push_back(limiter.get<std::string>());
  }
  if (const Json& next = read_field(object, "next_block"); next.is_object()) {
    occupancy.next_block = {count(next, "registers"), count(next, "blocks_per_sm"),
                            read_amount(next, "time_ns"), read_amount(next, "spilling_time_ns")};
  }
  return occupancy;
}

Json estimate_json(const LaunchProfile& launch) {
  const Estimate& estimate = launch.estimate;
  Json object{{"time_ns", whole(estimate.time_ns)},
              {"bottleneck", name_of(estimate.bottleneck)},
              {"cause", name_of(estimate.cause)}};
  if (launch.faulted) {
    object["bottleneck"] = object["cause"] = nullptr;
  } else {
    write_place(object, estimate.where);
  }
  if (!estimate.culprit.empty()) object["culprit"] = estimate.culprit;
  if (estimate.own_work) {
    object["own_work"]["cause"] = name_of(estimate.own_work->cause);
    write_place(object["own_work"], estimate.own_work->where);
  }
  for (const Doubt doubt : estimate.doubts) object["doubts"].push_back(name_of(doubt));
  const Verdict verdict = verdict_on(launch);
  object["verdict"] = verdict.finding;
  object["advice"] = verdict.advice;
  for (u8 index = 0; index < kResources; ++index) {
    object["bounds_ns"][name_of(Resource{index})] = whole(estimate.bounds_ns[index]);
  }
  return object;
}

Estimate read_estimate(const Json& object) {
  Estimate estimate{.time_ns = read_amount(object, "time_ns"),
                    .bottleneck = read_name<Resource>(object, "bottleneck", kResources),
                    .cause = read_name<Cause>(object, "cause", kCauses),
                    .where = read_place(object),
                    .culprit = read_text(object, "culprit")};
  if (const Json& work = read_field(object, "own_work"); work.is_object()) {
    estimate.own_work = {read_name<Cause>(work, "cause", kCauses), read_place(work)};
  }
  for (const Json& name : read_list(object, "doubts")) {
    for (u8 index = 0; index < kDoubts; ++index) {
      if (name == name_of(Doubt{index})) estimate.doubts.push_back(Doubt{index});
    }
  }
  for (u8 index = 0; index < kResources; ++index) {
    estimate.bounds_ns[index] =
        read_amount(read_field(object, "bounds_ns"), name_of(Resource{index}));
  }
  return estimate;
}

Json access_json(const AccessSample& access) {
  Json object{{"space", access.shared ? "shared" : "global"},
              {"operation", name_of(access.operation)},
              {"width", access.width},
              {"cost", access.cost},
              {"ideal", access.ideal}};
  for (const auto& address : access.addresses) {
    object["addresses"].push_back(address ? Json(*address) : Json());
  }
  if (access.shared) object["wavefronts"] = access.wavefronts;
  return object;
}

AccessSample read_access(const Json& object) {
  constexpr u32 kLanes = std::tuple_size_v<decltype(AccessSample::addresses)>;
  AccessSample access{.shared = read_text(object, "space") == "shared",
                      .operation = read_name<Operation>(object, "operation", 3),
                      .width = std::clamp(count(object, "width"), 1U, 32U),
                      .cost = count(object, "cost"),
                      .ideal = count(object, "ideal")};
  const Json& addresses = read_list(object, "addresses");
  const Json& wavefronts = read_list(object, "wavefronts");
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (lane < addresses.size() && addresses[lane].is_number_unsigned()) {
      access.addresses[lane] = addresses[lane].get<u64>();
    }
    if (lane < wavefronts.size() && wavefronts[lane].is_number())
      access.wavefronts[lane] = whole(wavefronts[lane].get<double>()) % kLanes;
  }
  return access;
}

Json line_json(const LineProfile& line) {
  Json object = Json::object();
  write_place(object, line.where);
  object["share"] = std::round(line.share * 1e4) / 1e4;
  object["metrics"] = counters_json(line.counters, false);
  if (line.worst_access) object["worst_access"] = access_json(*line.worst_access);
  return object;
}

LineProfile read_line(const Json& object) {
  LineProfile line{.where = read_place(object).value_or(SourceLine{}),
                   .counters = read_counters(read_field(object, "metrics")),
                   .share = read_amount(object, "share")};
  if (object.contains("worst_access")) line.worst_access = read_access(object["worst_access"]);
  return line;
}

Json heading_json(const LaunchProfile& launch) {
  return {{"kernel", launch.kernel},
          {"grid", extent_json(launch.grid)},
          {"block", extent_json(launch.block)}};
}

Json launch_json(const LaunchProfile& launch) {
  Json object = heading_json(launch);
  if (launch.sampled_blocks != 0) {
    object["scaled"] = true;
    object["sampled_blocks"] = launch.sampled_blocks;
  }
  if (launch.faulted) object["faulted"] = true;
  object["metrics"] = metrics_json(launch);
  object["estimate"] = estimate_json(launch);
  object["occupancy"] = occupancy_json(launch.occupancy);
  Json& lines = object["lines"] = Json::array();
  for (const LineProfile& line : launch.lines) lines.push_back(line_json(line));
  return object;
}

LaunchProfile read_launch(const Json& object) {
  const Json& metrics = read_field(object, "metrics");
  LaunchProfile launch{.kernel = read_text(object, "kernel"),
                       .grid = read_extent(object, "grid"),
                       .block = read_extent(object, "block"),
                       .sampled_blocks = read_count(object, "sampled_blocks"),
                       .faulted = read_switch(object, "faulted"),
                       .counters = read_counters(metrics),
                       .longest_warp_instructions = read_count(metrics, kLongestWarp),
                       .occupancy = read_occupancy(read_field(object, "occupancy"), metrics),
                       .estimate = read_estimate(read_field(object, "estimate"))};
  for (const Json& line : read_list(object, "lines")) launch.lines.push_back(read_line(line));
  return launch;
}

Json activity_json(const Activity& activity) {
  Json object{{"kind", name_of(activity.kind)},
              {"stream", activity.stream},
              {"start_ns", whole(activity.start_ns)},
              {"end_ns", whole(activity.end_ns)}};
  for (const SourceLine& caller : activity.callers)
    object["callers"].push_back({{"file", caller.file}, {"line", caller.line}});
  if (activity.kind == ActivityKind::Kernel) {
    object["kernel"] = activity.name;
    if (!activity.callers.empty()) object["bytes"] = activity.bytes;
    return object;
  }
  object["bytes"] = activity.bytes;
  if (activity.kind == ActivityKind::Library) {
    object["call"] = activity.name;
    object["operations"] = whole(activity.operations);
  }
  if (activity.is_transfer()) {
    object[activity.kind == ActivityKind::Migration ? "on_demand" : "pageable"] =
        activity.slow_path;
  }
  return object;
}

Activity read_activity(const Json& object) {
  std::vector<SourceLine> callers;
  for (const Json& caller : read_list(object, "callers"))
    callers.push_back({read_text(caller, "file"), static_cast<u32>(read_count(caller, "line"))});
  return {.kind = read_name<ActivityKind>(object, "kind", kActivityKinds),
          .name = read_text(object, object.contains("call") ? "call" : "kernel"),
          .stream = read_count(object, "stream"),
          .start_ns = read_amount(object, "start_ns"),
          .end_ns = read_amount(object, "end_ns"),
          .bytes = read_count(object, "bytes"),
          .slow_path = read_switch(object, "on_demand") || read_switch(object, "pageable"),
          .operations = read_amount(object, "operations"),
          .callers = std::move(callers)};
}

}  // namespace

std::string to_json(const LaunchProfile& launch) { return to_line(launch_json(launch)); }
std::string to_json(const Activity& activity) { return to_line(activity_json(activity)); }

std::string repeat_json(const LaunchProfile& launch, u64 first) {
  Json object = heading_json(launch);
  object["same_as"] = first;
  return to_line(object);
}

ProfileEntry read_entry(std::string_view json) {
  const Json object = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (object.contains("metrics")) return read_launch(object);
  if (object.contains("kind")) return read_activity(object);
  return {};
}

std::string metric_kinds_json() {
  Json counted{kRegisters, kStaticShared, kDynamicShared, kWaves, kOccupancy};
  for (const char* limit : kLimits) counted.push_back(limit);
  Json modelled{kActiveLanes, kWorkingLanes, kHitRate, kLongestWarp, kDuration};
  for (u8 index = 0; index < kCounters; ++index) {
    (is_counted(Counter{index}) ? counted : modelled).push_back(metric_name(Counter{index}));
  }
  return to_line({{"counted", counted}, {"modelled", modelled}});
}

std::string program_json(const ProfileSummary& summary) {
  const ProfileSummary::Times all = summary.times();
  Json object{{"time_ns", std::llround(all.span_ns)},
              {"busy_ns", std::llround(all.busy_ns)},
              {"overlap_ns", std::llround(all.summed_ns - all.busy_ns)},
              {"transfer_share", ratio(all.transfer_ns, all.summed_ns)},
              {"activities", summary.activity_count()},
              {"output_incomplete", summary.has_samples()},
              {"headline", headline_of(summary).finding},
              {"findings", program_findings(summary)}};
  for (u8 index = 0; index < kActivityKinds; ++index) {
    const ActivityTotal& sum = summary.total(ActivityKind{index});
    object["totals"][name_of(ActivityKind{index})] = {{"count", sum.count},
                                                      {"time_ns", std::llround(sum.time_ns)},
                                                      {"bytes", std::llround(sum.bytes)}};
  }
  return to_line(object);
}

std::string timeline_json(const ProfileSummary& summary) {
  std::string text;
  for (const Activity& activity : summary.activities()) {
    text += fmt::format("{}\n  {}", text.empty() ? "" : ",", to_json(activity));
  }
  return '[' + text + ']';
}

Result<ProfileSummary> read_saved_profile(
    std::string_view json, std::string_view kernel_filter,
    const std::function<void(const LaunchProfile&)>& on_launch) {
  const Json document = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (document.is_discarded()) return failure(tr("it is not valid JSON", "它不是有效的 JSON"));
  const Json& launches = read_field(document, "launches");
  if (read_text(document, "command") != "profile" || !launches.is_array()) {
    return failure(tr("it was not written by `warplab profile --json`",
                      "它不是由 `warplab profile --json` 生成的"));
  }
  if (const u64 schema = read_count(document, "schema");
      schema == 0 || schema > kSchemaWithRepeats) {
    return failure(tr("its schema is unknown to this version", "此版本不认识它的 schema"));
  }
  ProfileSummary summary(read_text(document, "gpu"));
  std::map<u64, LaunchProfile> whole;
  for (u64 index = 0; index < launches.size(); ++index) {
    const Json& first = read_field(launches[index], "same_as");
    if (first.is_null()) whole[index] = read_launch(launches[index]);
    const auto launch = whole.find(first.is_number_unsigned() ? first.get<u64>() : index);
    if (launch == whole.end()) {
      return failure(tr("same_as in launches[{}] names no earlier launch with its details",
                        "launches[{}] 的 same_as 没有指向此前带有详情的启动", index));
    }
    if (!launch->second.kernel.contains(kernel_filter)) continue;
    summary.add(launch->second);
    if (on_launch) on_launch(launch->second);
  }
  for (const Json& activity : read_list(document, "timeline")) summary.add(read_activity(activity));
  summary.set_least_span(read_amount(read_field(document, "program"), "time_ns"));
  return summary;
}

}  // namespace warplab::report
