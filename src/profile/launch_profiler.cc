#include "profile/launch_profiler.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "profile/diagnosis.h"
#include "profile/spill_traffic.h"
#include "profile/zero_operands.h"

namespace warplab::profile {
namespace {

// An estimate must not rule out a launch that runs.
u32 registers_of(const MachineCode& code, const LaunchFacts& facts) {
  if (code.registers_counted) return code.registers;
  return std::min(code.registers, gpu::register_budget(static_cast<u32>(facts.block.volume())));
}

gpu::Occupancy occupancy_of(const gpu::Gpu& card, const exec::Kernel& kernel, u32 registers,
                            const LaunchFacts& facts) {
  return gpu::occupancy(
      card, {.threads = static_cast<u32>(facts.block.volume()),
             .registers_per_thread = registers,
             .shared_bytes = u64{kernel.info().static_shared_bytes} + facts.dynamic_shared_bytes,
             .carveout_percent = facts.carveout_percent});
}

// The driver gives L1 whatever the resident blocks do not need as shared memory.
u64 l1_bytes(const gpu::Gpu& card, const gpu::Occupancy& occupancy) {
  const u64 needed_kib =
      divide_up(occupancy.allocated_shared_bytes * occupancy.blocks_per_sm, 1024);
  const auto carveout = std::ranges::lower_bound(card.sm.carveouts_kib, needed_kib);
  const u32 shared_kib =
      carveout == card.sm.carveouts_kib.end() ? card.sm.carveouts_kib.back() : *carveout;
  return u64{card.sm.l1_and_shared_kib - shared_kib} * 1024;
}

report::LaunchOccupancy describe(const gpu::Occupancy& occupancy, const Placement& placement,
                                 const exec::Kernel& kernel, const MachineCode& code,
                                 const LaunchFacts& facts) {
  using enum gpu::Limiter;
  report::LaunchOccupancy described{
      .registers = registers_of(code, facts),
      .registers_counted = code.registers_counted,
      .spilled_bytes = 4 * code.spilled_words,
      .static_shared_bytes = kernel.info().static_shared_bytes,
      .dynamic_shared_bytes = facts.dynamic_shared_bytes,
      .blocks_per_sm = occupancy.blocks_per_sm,
      .warps_per_sm = occupancy.warps_per_sm,
      .fraction = occupancy.fraction,
      .waves = static_cast<double>(placement.blocks) / placement.multiprocessors /
               placement.blocks_per_multiprocessor,
      .limits = {occupancy.limit(Warps), occupancy.limit(Registers), occupancy.limit(SharedMemory),
                 occupancy.limit(Blocks)}};
  for (const gpu::Limiter limiter : occupancy.limiters()) {
    described.limiters.emplace_back(gpu::name(limiter));
  }
  return described;
}

// The size of all the allocations that a sample read from.
double bytes_in_reach(const Recording& recording, const LaunchFacts& facts) {
  std::set<u64> reached;
  double bytes = 0;
  for (const AccessSite& site : recording.sites) {
    if (site.traffic.dram_read_sectors == 0) continue;
    auto allocation = facts.allocations.upper_bound(site.first_address);
    if (allocation == facts.allocations.begin()) return static_cast<double>(facts.allocated_bytes);
    --allocation;
    if (reached.insert(allocation->first).second) bytes += static_cast<double>(allocation->second);
  }
  return bytes;
}

Extrapolation extrapolate(const gpu::Gpu& card, const Recording& recording,
                          const MemorySystem& memory, double scale, const Placement& placement,
                          const LaunchFacts& facts) {
  double atomic_sectors = 0;
  double stored_sectors = 0;
  double read_bytes = 0;
  for (const AccessSite& site : recording.sites) {
    read_bytes += static_cast<double>(site.traffic.dram_read_sectors) * gpu::kSectorBytes * scale;
    if (site.kind == exec::AccessKind::Atomic) {
      atomic_sectors += static_cast<double>(site.counts.queued_cost);
    } else {
      stored_sectors += static_cast<double>(site.traffic.l2_write_sectors);
    }
  }
  // A floating-point atomic waits for the previous one on its address, in integer atomics' time.
  constexpr double kFloatChainCost = 2.5;
  const Queues& queues = memory.queues();
  const double queued_atomics =
      std::max({atomic_sectors / gpu::l2_slices(card), queues.atomics.queued_sectors(),
                queues.float_atomics.queued_sectors() * kFloatChainCost});
  Extrapolation found{
      .scale = scale,
      .dram_writes = 1 - memory.share_left_in_l2(scale),
      .queued_atomics = report::ratio(queued_atomics, atomic_sectors),
      .queued_stores = report::ratio(queues.stores.queued_sectors(), stored_sectors),
      .rivals = static_cast<double>(placement.concurrent_blocks())};
  if (scale == 1) return found;
  // The blocks that did not run would have found in L2 what these had to fetch. Of data that does
  // not fit there, each wave of blocks fetches about half afresh.
  const auto room = static_cast<double>(gpu::usable_l2_bytes(card));
  const double reach = bytes_in_reach(recording, facts);
  const double passes = reach <= room ? 1 : (1 + static_cast<double>(placement.waves())) / 2;
  found.dram_reads = std::min(1.0, report::ratio(reach * passes, read_bytes));
  if (static_cast<double>(facts.allocated_bytes) <= room) found.dram_writes = 0;
  return found;
}

report::Counters rounded(report::Counters counters) {
  for (u8 index = 0; index < report::kCounters; ++index) {
    double& value = counters[report::Counter{index}];
    value = std::max(0.0, std::round(value));
  }
  return counters;
}

std::vector<report::Doubt> doubts_about(const report::LaunchProfile& profile, const Tally& total,
                                        bool shares_reads) {
  using enum report::Doubt;
  std::vector<report::Doubt> doubts;
  if (profile.occupancy.spilled_bytes != 0)
    doubts.push_back(profile.occupancy.registers_counted ? Spills : EstimatedSpills);
  const report::Cause cause = profile.estimate.cause;
  if (!profile.occupancy.registers_counted &&
      (cause == report::Cause::LocalMemory || cause == report::Cause::Calls)) {
    doubts.push_back(UnknownInlining);
  }
  if (total.retried_sectors != 0) doubts.push_back(SwapLoops);
  if (total.polling_cycles != 0) doubts.push_back(Polling);
  if (shares_reads) doubts.push_back(SampledCaches);
  return doubts;
}

Tally sum_of(const LineTallies& lines) {
  Tally total;
  for (const auto& [where, line] : lines) total.add(line);
  return total;
}

}  // namespace

lower::Instrumentation instrumentation(bool samples) {
  lower::Instrumentation wanted{.memory_accesses = true,
                                .allows_compiling = true,
                                .basic_blocks = true,
                                .rewrites = {add_zero_probes}};
  if (samples) wanted.rewrites.push_back(add_sampling_gate);
  return wanted;
}

LaunchProfiler::LaunchProfiler(const gpu::Gpu& card, const exec::Kernel& kernel,
                               const MachineCode& code, Instruments& instruments, LaunchFacts facts,
                               HostMemory host_memory)
    : card_(card),
      kernel_(kernel),
      code_(code),
      instruments_(instruments),
      facts_(std::move(facts)),
      occupancy_(occupancy_of(card, kernel, registers_of(code, facts_), facts_)),
      placement_{card.multiprocessors, facts_.grid.volume(),
                 std::max(occupancy_.blocks_per_sm, 1U)},
      sample_(Sample::of(kernel.program(), placement_.blocks, facts_.sample_blocks)),
      recorder_(code, instruments, placement_, sample_) {
  instruments.footprints.start_launch();
  instruments.memory.start_launch(l1_bytes(card, occupancy_), std::move(host_memory));
}

double LaunchProfiler::read_clock_ns() {
  return static_cast<double>(recorder_.read_clock()) / card_.clock_hz() * 1e9;
}

double LaunchProfiler::latency_cycles() const {
  const Recording& recording = recorder_.recording();
  if (!sample_.is_partial()) return static_cast<double>(recording.last_block_end);
  const u64 mean = recording.total_block_cycles / sample_.size();
  u64 polling = 0;
  for (const AccessSite& site : recording.sites) polling += site.polling_cycles;
  // Blocks that mostly wait for each other form one queue, which grows with the grid.
  if (2 * polling > recording.total_block_cycles) {
    return static_cast<double>(recording.last_block_end) * sample_.scale();
  }
  return static_cast<double>(recording.longest_block_cycles +
                             (placement_.waves() - 1) * (mean + gpu::kBlockTurnaroundCycles));
}

report::LaunchProfile LaunchProfiler::judge(LineTallies lines, u32 spilled_words,
                                            const gpu::Occupancy& occupancy) const {
  const Recording& recording = recorder_.recording();
  const Placement placement{card_.multiprocessors, placement_.blocks,
                            std::max(occupancy.blocks_per_sm, 1U)};
  const auto warps_per_block = static_cast<u32>(divide_up(facts_.block.volume(), gpu::kWarpSize));
  const auto resident =
      static_cast<u32>(divide_up(placement.concurrent_blocks(), card_.multiprocessors));
  const SpillRoom room{resident * warps_per_block,
                       static_cast<u32>(std::min<u64>(placement.blocks, card_.multiprocessors)),
                       l1_bytes(card_, occupancy), gpu::usable_l2_bytes(card_)};
  const LineTallies spills = tally_spills(kernel_.program(), code_.pressure, spilled_words,
                                          recording, sample_.scale(), room);
  for (const auto& [where, line] : spills) lines[where].add(line);
  const Tally total = sum_of(lines);
  const Tally all_spills = sum_of(spills);

  report::LaunchProfile profile{
      .kernel = facts_.kernel,
      .grid = facts_.grid,
      .block = facts_.block,
      .sampled_blocks = sample_.is_partial() ? sample_.size() : 0,
      .longest_warp_instructions = recording.longest_warp_instructions,
      .occupancy = describe(occupancy, placement, kernel_, code_, facts_)};
  const auto waves = [](const Placement& each) { return static_cast<double>(each.waves()); };
  const double unclocked =
      total.unclocked_cycles / static_cast<double>(placement.blocks * warps_per_block);
  const Evidence evidence{
      .card = card_,
      .lines = lines,
      .total = total,
      .spills = all_spills,
      .occupancy = profile.occupancy,
      .blocks = placement.blocks,
      .latency_cycles = (latency_cycles() / waves(placement_) + unclocked) * waves(placement),
      .longest_block_cycles = static_cast<double>(recording.longest_block_cycles),
      .mean_block_cycles =
          static_cast<double>(recording.total_block_cycles) / static_cast<double>(sample_.size()),
      .imbalance = report::ratio(static_cast<double>(recording.longest_warp_instructions *
                                                     placement.blocks * warps_per_block),
                                 total.counters[report::Counter::Instructions]),
      .allocated_bytes = facts_.allocated_bytes};
  profile.estimate = diagnose(evidence);

  const std::vector<double> shares = line_shares(evidence, profile.estimate);
  for (const auto& [where, line] : lines) {
    profile.lines.push_back(
        {where, rounded(line.counters), shares[profile.lines.size()], line.worst_access});
    profile.counters.add(profile.lines.back().counters);
  }
  return profile;
}

std::optional<report::NextBlock> LaunchProfiler::next_block(const LineTallies& lines,
                                                            double time_ns) const {
  // Registers are handed out in eights. So near, it is worth saying even where nothing is gained.
  constexpr u32 kFurthest = 8;
  constexpr u32 kNear = 2;
  constexpr double kWorthwhile = 0.95;
  const u32 blocks = occupancy_.blocks_per_sm + 1;
  const u32 registers = gpu::register_budget(
      blocks * round_up(static_cast<u32>(facts_.block.volume()), gpu::kWarpSize));
  if (!code_.registers_counted || code_.spilled_words != 0 || registers >= code_.registers ||
      registers + kFurthest < code_.registers ||
      placement_.blocks <= placement_.concurrent_blocks()) {
    return std::nullopt;
  }
  const gpu::Occupancy fuller = occupancy_of(card_, kernel_, registers, facts_);
  if (fuller.blocks_per_sm < blocks) return std::nullopt;
  const u32 fewer = code_.registers - registers;
  const double best_ns = judge(lines, 0, fuller).estimate.time_ns;
  if (fewer > kNear && best_ns > kWorthwhile * time_ns) return std::nullopt;
  return report::NextBlock{registers, fuller.blocks_per_sm, best_ns,
                           judge(lines, fewer, fuller).estimate.time_ns};
}

report::LaunchProfile LaunchProfiler::result() {
  recorder_.finish();
  const Recording& recording = recorder_.recording();
  const Extrapolation extrapolation =
      extrapolate(card_, recording, instruments_.memory, sample_.scale(), placement_, facts_);
  const LineTallies lines = tally_lines(kernel_.program(), code_, recording, extrapolation);
  report::LaunchProfile profile = judge(lines, code_.spilled_words, occupancy_);
  profile.occupancy.next_block = next_block(lines, profile.estimate.time_ns);
  const bool guesses_reads =
      extrapolation.dram_reads < 1 && facts_.allocated_bytes > gpu::usable_l2_bytes(card_);
  profile.estimate.doubts = doubts_about(profile, sum_of(lines), guesses_reads);
  return profile;
}

}  // namespace warplab::profile
