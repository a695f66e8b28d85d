// How long each basic block takes a warp that never waits for its turn. ptxas orders a block's
// instructions by their dependences, and starts loads as early as it may.
#include <algorithm>
#include <deque>

#include "profile/ptxas/machine_code.h"

namespace warplab::profile {
namespace {

// Registers that a kernel needs for things other than loads under way.
constexpr u32 kRegistersInUse = 12;

bool is_far(Space space) {
  return space == Space::Global || space == Space::Generic || space == Space::Local;
}

bool reads_clock(const Instruction& instruction) {
  return instruction.is(Opcode::Special) &&
         instruction.special.source() == ptx::Special::Source::Time;
}

// Walks a function's blocks as if they ran in the order of their layout.
class Scheduler {
 public:
  Scheduler(const Function& function, const gpu::Gpu& card, MachineCode& code)
      : card_(card),
        code_(code),
        landing_room_(std::max(code.registers, 2 * kRegistersInUse) - kRegistersInUse),
        results_(function.register_count) {}

  void add(const BasicBlock& block, u32 index) {
    MachineBlock& machine = code_.blocks[block.id];
    start_block(machine.continues);
    for (const Instruction& instruction : block.instructions) {
      if (reads_clock(instruction)) {
        // Nothing moves across a reading.
        floor_ = {entry_.cycle + progress().cycles, latest_.stage};
        machine.clock_readings.push_back(progress());
      }
      add(instruction, code_.instructions[instruction.id]);
    }
    const Instruction& last = block.terminator();
    const bool loops = std::ranges::any_of(last.targets, [&](u32 next) { return next <= index; });
    const u32 issuing = progress().cycles;
    if (loops) latest_ = later(latest_, last_result_);
    machine.end = progress();
    machine.instructions = instructions_;
    if (loops || code_.instructions[last.id].branches) {
      machine.end.cycles = std::max(machine.end.cycles, issuing + gpu::kBranchCycles);
    }
    if (machine.rounds_together > 1) join_rounds(block, machine);
    machine.overlapping_cycles = independent_instructions_;
    code_.greatest_depth = std::max(code_.greatest_depth, machine.end.depth);
    latest_.cycle = entry_.cycle + machine.end.cycles;
  }

 private:
  // A moment as cycles of work, and as round trips to memory that have ended.
  struct Moment {
    u32 cycle = 0;
    u32 stage = 0;
  };

  static Moment later(Moment a, Moment b) {
    return {std::max(a.cycle, b.cycle), std::max(a.stage, b.stage)};
  }

  void start_block(bool continues) {
    entry_ = latest_;
    if (!continues) floor_ = last_store_ = last_shared_store_ = latest_;
    instructions_ = independent_instructions_ = 0;
    pipes_ = {};
  }

  // The rounds share one branch and one wait for their loads, if nothing holds those back.
  void join_rounds(const BasicBlock& body, MachineBlock& machine) const {
    // ptxas takes up to 32 registers for this.
    constexpr u32 kLeastRoom = 32 - kRegistersInUse;
    u32 shared_wait = 0;
    u32 words = 0;
    bool stores = false;
    bool may_see_stores = false;
    for (const Instruction& instruction : body.instructions) {
      stores |= instruction.has(ptx::kWrites);
      if (instruction.space() == Space::Shared) shared_wait = card_.latency.shared;
      if (!fetches_from_afar(instruction)) continue;
      words += static_cast<u32>(instruction.results.size());
      may_see_stores |= !instruction.has(Mod::Nc);
    }
    const u32 room = std::max(landing_room_, kLeastRoom) / std::max(words, 1U);
    const bool waits_in_turn = machine.end.depth > 1 || (stores && may_see_stores);
    machine.rounds_together = waits_in_turn ? 1 : std::clamp<u32>(room, 1, machine.rounds_together);
    const u32 once = std::min(machine.end.cycles, gpu::kBranchCycles + shared_wait);
    machine.end.cycles =
        std::max(instructions_, machine.end.cycles - once + once / machine.rounds_together);
  }

  Progress progress() const {
    const double in_pipe =
        gpu::kSchedulersPerSm * gpu::pipe_cycles(card_, pipes_, gpu::busiest_pipe(card_, pipes_));
    return {std::max({latest_.cycle - entry_.cycle, instructions_, static_cast<u32>(in_pipe)}),
            static_cast<u16>(latest_.stage - entry_.stage)};
  }

  void add(const Instruction& instruction, MachineInstruction& machine) {
    Moment start = floor_;
    for (const Operand& source : instruction.sources) {
      if (source.is_register()) start = later(start, results_[source.reg]);
    }
    if (waits_for_copies(instruction)) start = later(start, last_copy_);
    const bool fetches = !machine.vanishes && fetches_from_afar(instruction);
    if (fetches) start = room_for_load(instruction, start);
    start = after_stores(instruction, start);

    Moment done{start.cycle + machine.cost.latency, start.stage + (fetches ? 1 : 0)};
    machine.hoisted = fetches && start.stage < entry_.stage;
    if (fetches && !machine.hoisted) machine.depth = static_cast<u16>(start.stage - entry_.stage);
    if (instruction.is(Opcode::Cp)) {
      last_copy_ = later(last_copy_, done);
    } else if (!instruction.results_unused) {
      last_result_ = later(last_result_, done);
    }
    for (const Operand& result : instruction.results) {
      if (result.is_register()) results_[result.reg] = done;
    }
    if (is_block_barrier(instruction) || instruction.is(Opcode::Membar, Opcode::Fence)) {
      start = floor_ = {std::max(start.cycle, latest_.cycle) + machine.cost.latency,
                        std::max(start.stage, latest_.stage)};
    }
    latest_ = later(latest_, start);
    instructions_ += machine.cost.instructions;
    if (start.stage <= entry_.stage) independent_instructions_ += machine.cost.instructions;
    pipes_.add(machine.cost.pipes, 1);
  }

  static bool fetches_from_afar(const Instruction& instruction) {
    if (instruction.is(Opcode::Cp)) return instruction.has(Mod::Global);
    if (instruction.is(Opcode::Tex, Opcode::Tld4)) return true;
    const bool reads = instruction.is(Opcode::Ld, Opcode::Ldu, Opcode::Atom) ||
                       (instruction.is(Opcode::Wmma) && instruction.has(Mod::Load));
    return reads && !instruction.results_unused && is_far(instruction.space());
  }

  // With younger groups left in flight, the one that it waits for has long arrived.
  static bool waits_for_copies(const Instruction& instruction) {
    if (!instruction.is(Opcode::Cp)) return false;
    return instruction.has(Mod::WaitAll) ||
           (instruction.has(Mod::WaitGroup) && instruction.sources[0].bits == 0);
  }

  // A load needs registers to land in, which earlier ones must have left.
  Moment room_for_load(const Instruction& load, Moment start) {
    for (const Operand& result : load.results) {
      for (int word = result.width == lower::Width::Wide ? 2 : 1; word > 0; --word) {
        if (landing_stages_.size() == landing_room_) {
          start.stage = std::max(start.stage, landing_stages_.front());
          landing_stages_.pop_front();
        }
        landing_stages_.push_back(start.stage + 1);
      }
    }
    return start;
  }

  // A load stays behind any store that might have written its address.
  Moment after_stores(const Instruction& instruction, Moment start) {
    if (!instruction.is(Opcode::Ld, Opcode::St, Opcode::Atom, Opcode::Red) ||
        instruction.has(Mod::Nc))
      return start;
    const Space space = instruction.space();
    if (space == Space::Parameter || space == Space::Constant) return start;
    Moment& store = space == Space::Shared ? last_shared_store_ : last_store_;
    start = later(start, store);
    if (!instruction.is(Opcode::Ld)) store = start;
    return start;
  }

  const gpu::Gpu& card_;
  MachineCode& code_;
  const u32 landing_room_;
  // When each register's value is there.
  std::vector<Moment> results_;
  std::deque<u32> landing_stages_;
  Moment entry_;
  // No instruction starts before `floor_`, and none has started after `latest_`.
  Moment floor_;
  Moment latest_;
  Moment last_result_;
  Moment last_store_;
  Moment last_shared_store_;
  Moment last_copy_;
  u32 instructions_ = 0;
  u32 independent_instructions_ = 0;
  gpu::PipeLoads pipes_;
};

}  // namespace

void schedule(const Function& function, const gpu::Gpu& card, MachineCode& code) {
  Scheduler scheduler(function, card, code);
  for (u32 index = 0; index < function.blocks.size(); ++index) {
    scheduler.add(function.blocks[index], index);
  }
}

}  // namespace warplab::profile
