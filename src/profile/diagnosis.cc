#include "profile/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace warplab::profile {
namespace {

using enum report::Counter;
using report::Blame;
using report::Cause;
using report::ratio;
using report::Resource;

// Waste below this factor over the ideal is not worth blaming.
constexpr double kWasteful = 1.5;
// A part of a resource's load that is large enough to explain it.
constexpr double kLargePart = 0.3;
constexpr double kFewWorkingLanes = 22;
constexpr double kLowOccupancy = 0.5;

std::array<double, report::kResources> nanoseconds_by_resource(const gpu::TimeBounds& bounds) {
  std::array seconds{bounds.dram,       bounds.l2,
                     bounds.l1,         bounds.issue,
                     bounds.arithmetic, bounds.atomics,
                     bounds.latency,    std::max(gpu::kEmptyKernelSeconds, bounds.dispatch),
                     bounds.link};
  for (double& time : seconds) time *= 1e9;
  return seconds;
}

// The time, in no particular unit, that a line asks of a resource.
double load_on(Resource resource, const Tally& line, const Evidence& evidence) {
  if (resource == Resource::Launch) return line.demand.latency_cycles;
  if (resource == Resource::Arithmetic) {
    return line.demand.pipes[gpu::busiest_pipe(evidence.card, evidence.total.demand.pipes)];
  }
  const auto bounds = gpu::time_bounds(evidence.card, line.demand, evidence.blocks);
  return std::max(0.0, nanoseconds_by_resource(bounds)[static_cast<u8>(resource)]);
}

Resource longest_of(std::initializer_list<Resource> resources, const report::Estimate& estimate) {
  return std::ranges::max(resources, {}, [&](Resource each) { return estimate.bound_ns(each); });
}

class Diagnosis {
 public:
  Diagnosis(const Evidence& evidence, const report::Estimate& estimate, Resource resource)
      : evidence_(evidence), total_(evidence.total), estimate_(estimate), resource_(resource) {}

  Blame blame() const {
    if (resource_ != Resource::Launch && load(evidence_.spills) > kLargePart * load(total_)) {
      return most(Cause::Spills, [](const Tally& line) { return line.counters.spill_sectors(); });
    }
    switch (resource_) {
      case Resource::Dram:
        return for_dram();
      case Resource::L2:
        return for_l2();
      case Resource::L1:
        return for_l1();
      case Resource::Issue:
        return for_issue();
      case Resource::Arithmetic:
        return for_arithmetic();
      case Resource::Atomics:
        return for_atomics();
      case Resource::Latency:
        return for_latency();
      case Resource::Link:
        return busiest(Cause::HostMemory);
      case Resource::Launch:
        break;
    }
    const bool many_blocks = estimate_.bound_ns(Resource::Launch) > 1e9 * gpu::kEmptyKernelSeconds;
    return {many_blocks ? Cause::TinyBlocks : Cause::TinyKernel};
  }

 private:
  template <class Measure>
  Blame most(Cause cause, Measure measure) const {
    const auto found = std::ranges::max_element(
        evidence_.lines, {}, [&](const auto& line) { return std::invoke(measure, line.second); });
    if (found == evidence_.lines.end() || found->first.line == 0) return {cause};
    return {cause, found->first};
  }

  double load(const Tally& line) const { return load_on(resource_, line, evidence_); }

  Blame busiest(Cause cause) const {
    return most(cause, [&](const Tally& line) { return load(line); });
  }

  // The part of the bottleneck's load that would go if each line lost this part of its own.
  template <class Part>
  std::optional<Blame> if_large(Cause cause, Part part) const {
    const auto saving = [&](const Tally& line) { return load(line) * part(line); };
    double all = 0;
    double saved = 0;
    for (const auto& [where, line] : evidence_.lines) {
      all += load(line);
      saved += saving(line);
    }
    if (saved <= kLargePart * all) return std::nullopt;
    return most(cause, saving);
  }

  std::optional<Blame> scattering() const {
    auto found = if_large(Cause::ScatteredLoads, [](const Tally& line) {
      const double excess = line.counters.sector_excess();
      return excess < kWasteful ? 0 : 1 - 1 / excess;
    });
    if (!found) return std::nullopt;
    const Tally& line = found->where ? evidence_.lines.at(*found->where) : total_;
    if (line.excess_store_sectors > line.excess_load_sectors) found->cause = Cause::ScatteredStores;
    return found;
  }

  std::optional<Blame> local_memory() const {
    return if_large(Cause::LocalMemory, [](const Tally& line) {
      return ratio(line.counters.local_sectors(), line.counters[L1Sectors]);
    });
  }

  std::optional<Blame> rewriting() const {
    // Each such store also holds back the loads after it, which might read what it writes.
    constexpr double kEnough = 0.2;
    if (total_.rewritten_sectors <= kEnough * total_.counters[GlobalSectors]) return std::nullopt;
    return most(Cause::RepeatedStores, &Tally::rewritten_sectors);
  }

  // Whether more is moved than the lanes asked for, rather than the rest being used a little later.
  bool moves_unwanted(double bytes) const {
    const auto wanted = [](const Tally& line) {
      return line.counters.sector_excess() < kWasteful
                 ? line.counters.dram_bytes()
                 : line.counters[IdealGlobalSectors] * gpu::kSectorBytes;
    };
    double all_wanted = 0;
    for (const auto& [where, line] : evidence_.lines) all_wanted += std::max(wanted(line), 0.0);
    return bytes > (1 + kLargePart) * all_wanted;
  }

  Blame for_dram() const {
    if (const auto found = local_memory()) return *found;
    const auto scattered = scattering();
    if (scattered && moves_unwanted(total_.counters.dram_bytes())) return *scattered;
    const bool rereads =
        total_.counters[DramReadBytes] > kWasteful * static_cast<double>(evidence_.allocated_bytes);
    return busiest(rereads ? Cause::Rereading : Cause::Streaming);
  }

  Blame for_l2() const {
    if (const auto found = local_memory()) return *found;
    if (total_.counters[RedSectors] + total_.counters[AtomSectors] >
        total_.counters[L2ReadSectors] + total_.counters[L2WriteSectors]) {
      return busiest(Cause::GlobalAtomics);
    }
    const Tally queue{.demand = {.queued_store_sectors = total_.demand.queued_store_sectors}};
    if (load(queue) >= load(total_)) {
      return most(Cause::ContendedStores,
                  [](const Tally& line) { return line.demand.queued_store_sectors; });
    }
    if (const auto found = scattering()) return *found;
    if (const auto found = rewriting()) return *found;
    const double read = total_.counters[L2ReadSectors] * gpu::kSectorBytes;
    if (read > kWasteful * total_.counters[DramReadBytes]) return busiest(Cause::Rereading);
    return has_small_grid() ? Blame{Cause::SmallGrid} : busiest(Cause::Streaming);
  }

  std::optional<Blame> conflicts() const {
    return if_large(Cause::BankConflicts, [](const Tally& line) {
      return ratio(line.counters[SharedLoadConflicts] + line.counters[SharedStoreConflicts],
                   line.demand.l1_cycles);
    });
  }

  Blame for_l1() const {
    const double cycles = total_.demand.l1_cycles;
    if (const auto found = conflicts()) return *found;
    if (total_.constant_l1_cycles > kLargePart * cycles) {
      return most(Cause::ConstantMemory, &Tally::constant_l1_cycles);
    }
    if (total_.local_l1_cycles > kLargePart * cycles) {
      return most(Cause::LocalMemory, &Tally::local_l1_cycles);
    }
    if (const auto found = scattering()) return *found;
    if (leaves_multiprocessors_idle()) return {Cause::SmallGrid};
    if (const auto found = rewriting()) return *found;
    const double moving_data = total_.counters[SharedWavefronts] +
                               total_.counters.global_requests() + total_.local_l1_cycles;
    if (total_.demand.memory_instructions > kWasteful * moving_data) {
      return idle_lanes().value_or(busiest(Cause::Instructions));
    }
    const bool mostly_shared = 2 * total_.counters[SharedWavefronts] > cycles;
    if (!mostly_shared && total_.counters[L1Sectors] == 0) return busiest(Cause::Instructions);
    return busiest(mostly_shared ? Cause::SharedTraffic : Cause::CachedLoads);
  }

  std::optional<Blame> idle_lanes() const {
    if (total_.counters.working_lanes() >= kFewWorkingLanes) return std::nullopt;
    const auto lost = [](const Tally& line) {
      return line.counters[Instructions] -
             line.counters[WorkingThreadInstructions] / gpu::kWarpSize;
    };
    return most(
        2 * total_.idle_warp_instructions > lost(total_) ? Cause::IdleWarps : Cause::Divergence,
        lost);
  }

  std::optional<Blame> wasted_instructions() const {
    for (const auto& [cause, part] :
         {std::pair{Cause::IntegerDivision, &Tally::division_instructions},
          {Cause::ZeroOperands, &Tally::slow_path_instructions},
          {Cause::Calls, &Tally::call_instructions}}) {
      if (total_.*part > kLargePart * total_.demand.instructions) return most(cause, part);
    }
    return idle_lanes();
  }

  // The work that most of the instructions do.
  Blame kind_of_instructions(Cause otherwise) const {
    const double slots = total_.demand.instructions;
    // An FP64 instruction takes two.
    if (2 * total_.demand.pipes[gpu::Pipe::Fp64] > kLargePart * slots) {
      return most(Cause::Fp64,
                  [](const Tally& line) { return line.demand.pipes[gpu::Pipe::Fp64]; });
    }
    if (2 * total_.float_division_instructions > slots) {
      return most(Cause::FloatDivision, &Tally::float_division_instructions);
    }
    return busiest(otherwise);
  }

  Blame for_issue() const {
    if (leaves_multiprocessors_idle()) return {Cause::SmallGrid};
    if (total_.demand.barrier_arrivals * gpu::kBarrierCyclesPerWarp * gpu::kSchedulersPerSm >
        total_.demand.instructions) {
      return most(Cause::Barriers, &Tally::barrier_cycles);
    }
    if (const auto found = wasted_instructions()) return *found;
    const double floating =
        total_.counters[FloatAdds] + total_.counters[FloatMultiplies] + total_.counters[FloatFmas];
    const bool mostly_floating = floating > 0.6 * total_.counters[WorkingThreadInstructions];
    return kind_of_instructions(mostly_floating ? Cause::Fp32 : Cause::Instructions);
  }

  Blame for_arithmetic() const {
    if (leaves_multiprocessors_idle()) return {Cause::SmallGrid};
    if (const auto found = wasted_instructions()) return *found;
    switch (gpu::busiest_pipe(evidence_.card, total_.demand.pipes)) {
      case gpu::Pipe::Fp64:
        return busiest(Cause::Fp64);
      case gpu::Pipe::Fp16:
        return busiest(Cause::Fp16);
      case gpu::Pipe::Conversion:
        if (2 * total_.double_conversions > total_.demand.pipes[gpu::Pipe::Conversion]) {
          return busiest(Cause::Fp64);
        }
        [[fallthrough]];
      case gpu::Pipe::Special:
        return busiest(Cause::SpecialFunctions);
      case gpu::Pipe::Tensor:
        return busiest(Cause::TensorCores);
      case gpu::Pipe::Fp32:
      case gpu::Pipe::Integer:
        break;
    }
    return for_issue();
  }

  Blame for_atomics() const {
    if (2 * total_.retried_sectors > total_.demand.atomic_sectors) {
      return most(Cause::SwapLoop, &Tally::retried_sectors);
    }
    const Tally global{.demand = {.atomic_sectors = total_.demand.atomic_sectors}};
    return busiest(load(global) >= load(total_) ? Cause::GlobalAtomics : Cause::SharedAtomics);
  }

  bool leaves_multiprocessors_idle() const {
    return 2 * evidence_.blocks <= evidence_.card.multiprocessors;
  }
  bool has_small_grid() const {
    return evidence_.occupancy.waves < 1 &&
           evidence_.occupancy.waves * evidence_.occupancy.fraction < kLowOccupancy / 2;
  }

  // A warp also waits for its own conflicts, retries and scattered sectors.
  std::optional<Blame> replays() const {
    if (total_.replay_cycles <= kLargePart * total_.demand.latency_cycles) return std::nullopt;
    Blame found = most(Cause::ScatteredLoads, &Tally::replay_cycles);
    const Tally& line = found.where ? evidence_.lines.at(*found.where) : total_;
    if (line.counters[SharedAtoms] != 0) return Blame{Cause::SharedAtomics, found.where};
    if (line.counters.wavefront_excess() > kWasteful)
      return Blame{Cause::BankConflicts, found.where};
    if (line.constant_l1_cycles != 0) return Blame{Cause::ConstantMemory, found.where};
    if (line.counters.sector_excess() < kWasteful) return std::nullopt;
    if (line.excess_store_sectors > line.excess_load_sectors) found.cause = Cause::ScatteredStores;
    return found;
  }

  Blame for_latency() const {
    constexpr double kUneven = 3;
    if (2 * total_.polling_cycles >
        evidence_.mean_block_cycles * static_cast<double>(evidence_.blocks)) {
      return most(Cause::WaitingForBlocks, &Tally::polling_cycles);
    }
    // The first blocks also take longer, as they find the caches empty.
    if (evidence_.imbalance > kWasteful &&
        evidence_.longest_block_cycles > kUneven * evidence_.mean_block_cycles &&
        2 * evidence_.longest_block_cycles > evidence_.latency_cycles) {
      return busiest(Cause::UnevenBlocks);
    }
    if (const auto found = rewriting(); found && !leaves_multiprocessors_idle()) return *found;
    const double cycles = total_.demand.latency_cycles;
    if (const auto found = replays()) return *found;
    if (has_small_grid()) return {Cause::SmallGrid};
    if (evidence_.occupancy.fraction <= kLowOccupancy && evidence_.occupancy.waves > 1) {
      return {Cause::LowOccupancy};
    }
    if (2 * total_.load_stall_cycles > cycles) {
      return most(Cause::WaitingForLoads, &Tally::load_stall_cycles);
    }
    if (const auto found = wasted_instructions()) return *found;
    if (total_.barrier_cycles > kLargePart / 2 * cycles) {
      return most(Cause::Barriers, &Tally::barrier_cycles);
    }
    if (total_.load_stall_cycles > kLargePart * cycles) {
      return most(Cause::WaitingForLoads, &Tally::load_stall_cycles);
    }
    return kind_of_instructions(Cause::DependentInstructions);
  }

  const Evidence& evidence_;
  const Tally& total_;
  const report::Estimate& estimate_;
  const Resource resource_;
};

}  // namespace

// Each resource divides among the lines as much of the time as it accounts for. Starting the launch
// is no line's doing.
std::vector<double> line_shares(const Evidence& evidence, const report::Estimate& estimate) {
  std::vector<double> shares(evidence.lines.size());
  double all_weights = 0;
  for (u8 index = 0; index < report::kResources; ++index) {
    const Resource resource{index};
    std::vector<double> loads;
    for (const auto& [where, line] : evidence.lines)
      loads.push_back(load_on(resource, line, evidence));
    const double all = std::accumulate(loads.begin(), loads.end(), 0.0);
    if (resource == Resource::Launch || all == 0) continue;
    const double weight = std::pow(estimate.bound_ns(resource), 4);
    all_weights += weight;
    for (std::size_t line = 0; line < loads.size(); ++line)
      shares[line] += weight * loads[line] / all;
  }
  for (double& share : shares) share = ratio(share, all_weights);
  return shares;
}

report::Estimate diagnose(const Evidence& evidence) {
  gpu::Demand demand = evidence.total.demand;
  demand.latency_cycles = evidence.latency_cycles;
  const gpu::TimeBounds bounds = gpu::time_bounds(evidence.card, demand, evidence.blocks);
  report::Estimate estimate{
      .time_ns = gpu::kernel_seconds(
                     bounds, evidence.occupancy.waves,
                     ratio(evidence.total.replay_cycles, evidence.total.demand.latency_cycles)) *
                 1e9,
      .bounds_ns = nanoseconds_by_resource(bounds)};
  // As a saved report holds it.
  estimate.time_ns = std::round(estimate.time_ns);
  using enum Resource;
  const Resource throughput =
      longest_of({Dram, L2, L1, Issue, Arithmetic, Atomics, Link}, estimate);
  estimate.bottleneck = longest_of({throughput, Latency, Launch}, estimate);
  Blame blame = Diagnosis(evidence, estimate, estimate.bottleneck).blame();
  estimate.cause = blame.cause;
  estimate.where = std::move(blame.where);
  // A throughput grows with the input, and a small kernel's latency does not.
  if (blame.cause == Cause::TinyKernel &&
      estimate.bound_ns(throughput) > estimate.bound_ns(Launch) / 10) {
    estimate.own_work = Diagnosis(evidence, estimate, throughput).blame();
  }
  return estimate;
}

}  // namespace warplab::profile
