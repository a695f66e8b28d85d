#include "profile/tally.h"

#include <algorithm>

#include "profile/zero_operands.h"

namespace warplab::profile {
namespace {

using enum report::Counter;

// Each round of a compare-and-swap loop: a load, the operation, the swap, a test and a branch.
constexpr double kSwapLoopInstructions = 5;
// For each instruction on the slow path of a division or a root, which is full of branches.
constexpr double kSlowPathCycles = 6;

// What cp.async reads passes through the banks only as it is written to shared memory.
bool is_copied_in(const AccessSite& site) {
  return site.instruction->is(Opcode::Cp) && site.space == Space::Global;
}

// In L2, compared with a store of one word to a line, and with a store of whole sectors.
struct WriteCost {
  double of_request = 1;
  double of_sector = 1;
};

// The part of a row of stores that reaches L2. L1 joins them unless they touch too many lines.
double part_passed_on(const AccessSite& site, double stores_in_row) {
  constexpr double kAllJoined = 16;
  constexpr double kNoneJoined = 72;
  const double lines = report::ratio(static_cast<double>(site.counts.lines),
                                     static_cast<double>(site.counts.requests));
  const double apart =
      std::clamp((stores_in_row * lines - kAllJoined) / (kNoneJoined - kAllJoined), 0.0, 1.0);
  return (1 + (stores_in_row - 1) * apart) / stores_in_row;
}

WriteCost write_cost(const AccessSite& site, double passed_on) {
  if (site.kind == AccessKind::Atomic) return {.of_request = 0.75};
  if (site.space == Space::Local) return {.of_sector = gpu::kLocalStoreCost};
  // Less than half of a sector has to be merged with what it holds.
  const bool merges = static_cast<double>(2 * site.counts.useful_bytes) <
                      static_cast<double>(site.counts.cost * gpu::kSectorBytes) * passed_on;
  return merges ? WriteCost{.of_sector = 1.4} : WriteCost{.of_request = 0.65};
}

class Tallier {
 public:
  Tallier(const lower::Program& program, const MachineCode& code, const Recording& recording,
          const Extrapolation& extrapolation)
      : program_(program),
        code_(code),
        recording_(recording),
        extrapolation_(extrapolation),
        by_location_(program.locations.size()) {}

  LineTallies run() {
    for (const Function& function : program_.functions) {
      for (const BasicBlock& block : function.blocks) add(block);
    }
    for (const AccessSite& site : recording_.sites) add(site);
    return std::move(lines_);
  }

 private:
  template <class Count>
  double scaled(Count count) const {
    return static_cast<double>(count) * extrapolation_.scale;
  }

  Tally& line_of(const lower::Location& location) {
    Tally*& tally = by_location_[&location - program_.locations.data()];
    if (tally == nullptr) tally = &lines_[{location.source.file, location.source.line}];
    return *tally;
  }

  void add(const BasicBlock& block) {
    const BasicBlockCounts& working = recording_.basic_blocks[block.id];
    const MachineBlock& machine = code_.blocks[block.id];
    const BasicBlockCounts& issuing =
        recording_.basic_blocks[machine.issued_with.value_or(block.id)];
    if (issuing.warps == 0) return;
    double length = 0;
    for (const Instruction& instruction : block.instructions) {
      length += code_.instructions[instruction.id].cost.instructions;
    }
    for (const Instruction& instruction : block.instructions) {
      const InstructionCost& cost = code_.instructions[instruction.id].cost;
      if (cost.instructions == 0) continue;
      const lower::Location& own = program_.locations[instruction.location];
      Tally& line = line_of(own.in_user_code ? own : *issuing.caller);
      add_issue(instruction, cost, issuing, line);
      add_work(cost, working, line);
      add_slow_path(instruction, working, line);
      const double idle_warps = scaled(issuing.warps - std::min(issuing.warps, working.warps));
      line.idle_warp_instructions += idle_warps * cost.instructions;
      // An access with every lane off still takes its turn in L1.
      line.demand.l1_cycles += idle_warps * cost.memory_instructions;
      const double cycles = scaled(working.warps) * machine.end.cycles;
      line.demand.latency_cycles += cycles * cost.instructions / length;
      if (&instruction == &block.terminator()) {
        line.counters[DivergentBranches] += scaled(working.divergent_branches);
      }
    }
  }

  void add_issue(const Instruction& instruction, const InstructionCost& cost,
                 const BasicBlockCounts& issuing, Tally& line) const {
    const double warps = scaled(issuing.warps);
    line.counters[Instructions] += warps * cost.instructions;
    if (cost.is_library_call) line.counters[LibraryInstructions] += warps * (cost.instructions - 1);
    line.counters[ThreadInstructions] += scaled(issuing.threads) * cost.instructions;
    const double slots = warps * (cost.instructions + cost.extra_slots);
    line.demand.instructions += slots;
    line.demand.memory_instructions += warps * cost.memory_instructions;
    line.demand.l1_cycles += warps * cost.l1_cycles;
    line.demand.pipes.add(cost.pipes, warps);
    if (cost.divides_integers) line.division_instructions += slots;
    if (cost.divides_floats) line.float_division_instructions += slots;
    if (instruction.is(Opcode::Call, Opcode::Ret)) line.call_instructions += slots;
    if (instruction.is(Opcode::Cvt) && instruction.has(Mod::F64)) line.double_conversions += warps;
    if (cost.memory_instructions == 0) {
      if (!is_block_barrier(instruction)) return;
      line.counters[BarrierArrivals] += warps;
      line.barrier_cycles += warps * cost.latency + scaled(issuing.barrier_cycles);
      line.demand.latency_cycles += scaled(issuing.barrier_cycles);
      line.demand.barrier_arrivals += warps;
    } else if (instruction.space() == Space::Shared) {
      if (instruction.is(Opcode::Ld)) line.counters[SharedLoads] += warps;
      if (instruction.is(Opcode::St)) line.counters[SharedStores] += warps;
    }
  }

  static void add_instructions(double warps, double threads, double count, Tally& line) {
    line.counters[Instructions] += warps * count;
    line.counters[ThreadInstructions] += threads * count;
    line.counters[WorkingThreadInstructions] += threads * count;
    line.demand.instructions += warps * count;
  }

  void add_slow_path(const Instruction& instruction, const BasicBlockCounts& working,
                     Tally& line) const {
    const ZeroSample& sample = recording_.zeros[instruction.id];
    if (sample.with_zero == 0) return;
    const double count = slow_path_instructions(instruction) *
                         static_cast<double>(sample.with_zero) / static_cast<double>(sample.warps);
    add_instructions(scaled(working.warps), scaled(working.threads), count, line);
    line.slow_path_instructions += scaled(working.warps) * count;
    const double cycles = scaled(working.warps) * count * kSlowPathCycles;
    line.demand.latency_cycles += cycles;
    line.unclocked_cycles += cycles;
  }

  void add_work(const InstructionCost& cost, const BasicBlockCounts& working, Tally& line) const {
    const double threads = scaled(working.threads);
    report::Counters& counters = line.counters;
    counters[WorkingThreadInstructions] += threads * cost.instructions;
    counters[FloatAdds] += threads * cost.fp32.adds;
    counters[FloatMultiplies] += threads * cost.fp32.multiplies;
    counters[FloatFmas] += threads * cost.fp32.fmas;
    counters[DoubleAdds] += threads * cost.fp64.adds;
    counters[DoubleMultiplies] += threads * cost.fp64.multiplies;
    counters[DoubleFmas] += threads * cost.fp64.fmas;
    counters[HalfOperations] += threads * cost.half_operations;
    counters[TensorOperations] += scaled(working.warps) * cost.tensor_operations;
  }

  void add(const AccessSite& site) {
    Tally& line = line_of(*site.location);
    // A bulk copy has an engine of its own, which the counters of L1 do not see.
    if (site.instruction->has(Mod::Bulk)) return add_traffic(site, line);
    if (!is_copied_in(site)) line.demand.l1_cycles += scaled(site.counts.l1_cycles);
    line.demand.latency_cycles +=
        scaled(site.stall_cycles + site.replay_cycles + site.polling_cycles);
    line.replay_cycles += scaled(site.replay_cycles);
    line.polling_cycles += scaled(site.polling_cycles);
    line.load_stall_cycles += scaled(site.stall_cycles);
    if (site.worst && (!line.worst_access || site.worst->excess() > line.worst_access->excess())) {
      line.worst_access = site.worst;
    }
    if (site.space == Space::Shared) return add_shared(site, line);
    if (site.space == Space::Constant) {
      line.constant_l1_cycles += scaled(site.counts.l1_cycles);
      return;
    }
    if (site.space == Space::Local) {
      const bool reads = site.kind == AccessKind::Read;
      line.counters[reads ? LocalLoadSectors : LocalStoreSectors] += scaled(site.counts.cost);
      line.local_l1_cycles += scaled(site.counts.l1_cycles);
    } else if (site.space == Space::Global) {
      add_global(site, line);
    }
    add_traffic(site, line);
  }

  void add_shared(const AccessSite& site, Tally& line) const {
    const AccessCounts& counts = site.counts;
    report::Counters& counters = line.counters;
    const auto kind = static_cast<u8>(site.kind);
    counters[SharedWavefronts] += scaled(counts.cost + counts.retry_wavefronts);
    counters[IdealSharedWavefronts] += scaled(counts.ideal + counts.retry_wavefronts);
    // Nsight Compute does not count a copy's writes as stores.
    if (site.instruction->is(Opcode::Cp)) return;
    counters[std::array{SharedLoadWavefronts, SharedStoreWavefronts, SharedAtomWavefronts}[kind]] +=
        scaled(counts.cost);
    counters[std::array{SharedLoadConflicts, SharedStoreConflicts, SharedAtomConflicts}[kind]] +=
        scaled(counts.conflicts);
    if (site.kind != AccessKind::Atomic) return;
    counters[SharedAtoms] += scaled(counts.requests);
    line.demand.shared_atomic_cycles += scaled(counts.l1_cycles);
    line.demand.l1_cycles -= scaled(counts.l1_cycles);
    if (counts.retry_wavefronts == 0) return;
    counters[SharedLoads] += scaled(counts.requests);
    counters[SharedLoadWavefronts] += scaled(counts.retry_wavefronts);
    // Half of the lanes are through, on average.
    add_instructions(scaled(counts.requests), scaled(counts.requests) * gpu::kWarpSize / 2,
                     kSwapLoopInstructions, line);
  }

  void add_global(const AccessSite& site, Tally& line) const {
    const AccessCounts& counts = site.counts;
    const bool reduces = site.kind == AccessKind::Atomic && site.instruction->results_unused;
    const u8 kind = static_cast<u8>(site.kind) + (reduces ? 1 : 0);
    line.counters[std::array{LoadRequests, StoreRequests, AtomRequests, RedRequests}[kind]] +=
        scaled(counts.requests);
    line.counters[std::array{LoadSectors, StoreSectors, AtomSectors, RedSectors}[kind]] +=
        scaled(counts.queued_cost);
    line.counters[GlobalSectors] += scaled(counts.cost);
    line.counters[IdealGlobalSectors] += scaled(counts.ideal);
    line.counters[UsefulGlobalBytes] += scaled(counts.useful_bytes);
    line.rewritten_sectors += scaled(site.rewritten_sectors);
    (site.kind == AccessKind::Read ? line.excess_load_sectors : line.excess_store_sectors) +=
        scaled(counts.cost - counts.ideal);
    if (site.kind == AccessKind::Atomic) {
      double queued = scaled(counts.queued_cost) * extrapolation_.queued_atomics;
      if (code_.instructions[site.instruction->id].retries) {
        // A block's threads have only undone each other's attempts, and on a card all blocks do.
        if (site.has_one_address) queued *= extrapolation_.rivals;
        line.retried_sectors += queued;
      }
      line.demand.atomic_sectors += queued;
    }
  }

  void add_traffic(const AccessSite& site, Tally& line) const {
    const Traffic& traffic = site.traffic;
    const double passed_on =
        part_passed_on(site, code_.instructions[site.instruction->id].stores_in_row);
    const double late = extrapolation_.dram_writes;
    const double read = scaled(traffic.dram_read_sectors) * extrapolation_.dram_reads +
                        scaled(traffic.dram_fill_sectors) * late;
    const double written = scaled(traffic.dram_write_sectors) * late;
    report::Counters& counters = line.counters;
    counters[L1Sectors] += scaled(site.counts.queued_cost);
    if (site.kind == AccessKind::Read) {
      counters[L1Hits] += scaled(site.counts.cost) - scaled(traffic.l2_read_sectors);
    }
    counters[L2ReadSectors] += scaled(traffic.l2_read_sectors);
    if (site.kind == AccessKind::Write)
      counters[L2WriteSectors] += scaled(traffic.l2_write_sectors) * passed_on;
    counters[DramReadBytes] += read * gpu::kSectorBytes;
    counters[DramWriteBytes] += written * gpu::kSectorBytes;

    gpu::Demand& demand = line.demand;
    demand.l2_read_requests += scaled(traffic.l2_read_requests);
    demand.l2_read_sectors += scaled(traffic.l2_read_sectors);
    const WriteCost cost = write_cost(site, passed_on);
    demand.l2_write_requests += scaled(traffic.l2_write_requests) * passed_on * cost.of_request;
    demand.l2_write_sectors += scaled(traffic.l2_write_sectors) * passed_on * cost.of_sector;
    if (site.kind == AccessKind::Write) {
      demand.queued_store_sectors +=
          scaled(traffic.l2_write_sectors) * extrapolation_.queued_stores;
    }
    // Data from L2 passes through the banks on its way in.
    if (!is_copied_in(site)) demand.l1_cycles += scaled(traffic.l2_read_requests);
    demand.dram_bytes +=
        (read + written + scaled(traffic.dram_idle_sectors) * late) * gpu::kSectorBytes;
    demand.link_bytes += scaled(traffic.link_sectors) * gpu::kSectorBytes;
  }

  const lower::Program& program_;
  const MachineCode& code_;
  const Recording& recording_;
  const Extrapolation& extrapolation_;
  LineTallies lines_;
  std::vector<Tally*> by_location_;
};

}  // namespace

void Tally::add(const Tally& other) {
  counters.add(other.counters);
  demand.add(other.demand);
  division_instructions += other.division_instructions;
  float_division_instructions += other.float_division_instructions;
  slow_path_instructions += other.slow_path_instructions;
  call_instructions += other.call_instructions;
  idle_warp_instructions += other.idle_warp_instructions;
  double_conversions += other.double_conversions;
  retried_sectors += other.retried_sectors;
  unclocked_cycles += other.unclocked_cycles;
  local_l1_cycles += other.local_l1_cycles;
  constant_l1_cycles += other.constant_l1_cycles;
  excess_load_sectors += other.excess_load_sectors;
  excess_store_sectors += other.excess_store_sectors;
  rewritten_sectors += other.rewritten_sectors;
  load_stall_cycles += other.load_stall_cycles;
  replay_cycles += other.replay_cycles;
  barrier_cycles += other.barrier_cycles;
  polling_cycles += other.polling_cycles;
}

LineTallies tally_lines(const lower::Program& program, const MachineCode& code,
                        const Recording& recording, const Extrapolation& extrapolation) {
  return Tallier(program, code, recording, extrapolation).run();
}

}  // namespace warplab::profile
