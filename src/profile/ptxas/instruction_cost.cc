#include "profile/ptxas/instruction_cost.h"

#include <algorithm>
#include <utility>

#include "profile/ptxas/instruction_kinds.h"
#include "profile/ptxas/library_cost.h"

namespace warplab::profile {
namespace {

using gpu::Pipe;

constexpr u32 kDoubleLatency = 8;
constexpr u32 kSpecialLatency = 18;
constexpr u32 kTensorLatency = 32;
constexpr u32 kCallSlots = 6;
// The branch around the slow path of an exact quotient or root.
constexpr u32 kSlowPathSlots = 3;
// A texture unit filters four samples a cycle.
constexpr u32 kTextureCycles = 8;
// Beyond that of a load from the same place.
constexpr u32 kTextureLatency = 60;

bool is_wide(const Instruction& instruction) {
  const auto type = instruction.type();
  return type && ptx::bit_width(*type) == 64;
}

class Costing {
 public:
  Costing(const Instruction& instruction, const gpu::Gpu& card)
      : instruction_(instruction), card_(card) {}

  InstructionCost cost() const {
    if (instruction_.synthetic && !is(Opcode::Special)) return {};
    if (const auto call = library_cost(instruction_)) return of_library(*call);
    using enum ptx::Family;
    switch (instruction_.form.family()) {
      case Move:
        return {};
      case Special:
        return special_register();
      case Memory:
        return memory();
      case Matrix:
        return matrix();
      case Exchange:
        return through_l1(1, card_.latency.shared);
      case Texture:
        return through_l1(kTextureCycles, kTextureLatency);
      case Surface:
        return through_l1(kTextureCycles, card_.latency.l2);
      case Barrier:
        return {.instructions = 1,
                .latency = is_block_barrier(instruction_) ? gpu::kBarrierCycles : 0};
      case Fence:
        return fence();
      case Control:
        if (is(Opcode::Call, Opcode::Ret)) {
          return {.instructions = 1, .extra_slots = kCallSlots, .latency = gpu::kBranchCycles};
        }
        return {.instructions = 1};
      case Convert:
        return conversion();
      case Compare:
        return comparison();
      case BitCount:
        return on(Pipe::Conversion, is_wide(instruction_) ? 2 : 1);
      case Arithmetic:
      case Function:
      case Bits:
        return is_floating(instruction_) ? floating() : integer();
      case Query:
      case Vote:
      case Hint:
        return on(Pipe::Integer, 1);
    }
    std::unreachable();
  }

 private:
  bool is(auto... opcodes) const { return instruction_.is(opcodes...); }
  bool has(auto... modifiers) const { return instruction_.has(modifiers...); }

  InstructionCost on(Pipe pipe, u32 count) const {
    InstructionCost cost{.instructions = count, .latency = card_.latency.arithmetic};
    cost.pipes[pipe] = count;
    if (pipe == Pipe::Fp64) {
      cost.latency = kDoubleLatency;
      cost.extra_slots = count;
    }
    if (pipe == Pipe::Special || pipe == Pipe::Conversion) cost.latency = kSpecialLatency;
    return cost;
  }

  // About half of the rest are FP32 or integer arithmetic, and two can be under way at once.
  InstructionCost of_library(LibraryCost call) const {
    InstructionCost cost = on(Pipe::Fp64, call.fp64);
    cost.instructions = call.instructions;
    cost.is_library_call = true;
    cost.pipes[Pipe::Special] = call.special;
    cost.pipes[Pipe::Fp32] = (call.instructions - call.fp64 - call.special) / 2.0;
    cost.latency = (call.instructions + call.fp64) * card_.latency.arithmetic / 2;
    // The instruction itself is all that can be counted.
    if (is(Opcode::Fma)) (has(Mod::F64) ? cost.fp64 : cost.fp32).multiplies = 1;
    return cost;
  }

  static InstructionCost through_l1(u32 cycles, u32 latency) {
    return {.instructions = 1, .memory_instructions = 1, .l1_cycles = cycles, .latency = latency};
  }

  // The sizes of the grid and the block are operands, read from constant memory.
  InstructionCost special_register() const {
    if (instruction_.special.source() == ptx::Special::Source::Launch) return {};
    return {.instructions = 1, .latency = kSpecialLatency};
  }

  InstructionCost memory() const {
    if (has(Mod::CommitGroup, Mod::WaitGroup, Mod::WaitAll)) return {.instructions = 1};
    const Space space = instruction_.space();
    if (space == Space::Parameter || space == Space::Constant) {
      const bool indexed = !instruction_.sources.empty() && instruction_.sources[0].is_register();
      return indexed ? InstructionCost{.instructions = 1, .latency = card_.latency.l1}
                     : InstructionCost{};
    }
    return through_l1(0, space == Space::Shared ? card_.latency.shared : 0);
  }

  InstructionCost fence() const {
    return {.instructions = 1,
            .latency = instruction_.form.scope() == ptx::Scope::Block ? gpu::kBarrierCycles
                                                                      : 2 * card_.latency.l2};
  }

  InstructionCost matrix() const {
    if (is(Opcode::Wgmma) && !has(Mod::MmaAsync)) return {.instructions = 1};
    if (has(Mod::Load, Mod::Store)) {
      const std::size_t registers =
          std::max(instruction_.results.size(), instruction_.sources.size());
      const auto count = static_cast<u32>(std::max<std::size_t>(registers / 4, 1));
      return {.instructions = count, .memory_instructions = count, .latency = card_.latency.l1};
    }
    constexpr u32 kVolumePerInstruction = 16 * 8 * 16;
    const auto [m, n, k] = instruction_.form.shape();
    // Each of a warpgroup's four warps issues one instruction, for a quarter of the rows.
    const bool by_group = is(Opcode::Wgmma);
    const u32 volume =
        m * n * k / (by_group ? 4 : 1) / (has(Mod::Sparse, Mod::SparseOrdered) ? 2 : 1);
    InstructionCost cost{.instructions = by_group ? 1 : divide_up(volume, kVolumePerInstruction),
                         .latency = kTensorLatency,
                         .tensor_operations = 2 * volume};
    double slowness = 1;
    if (has(Mod::TF32)) slowness = 2;
    if (has(Mod::S8, Mod::U8) || has(Mod::E4m3, Mod::E5m2)) slowness = 0.5;
    if (has(Mod::F64)) slowness = card_.throughput.tensor_fp16 / (2.0 * card_.throughput.fp64);
    // Hopper and its data-centre successor reach their peak only with newer instructions.
    constexpr double kMmaShareOfPeak = 0.6;
    if (!by_group && (card_.major == 9 || card_.major == 10)) slowness /= kMmaShareOfPeak;
    cost.pipes[Pipe::Tensor] = volume * slowness;
    return cost;
  }

  InstructionCost conversion() const {
    if (has(Mod::F16, Mod::BF16) || has(Mod::F16x2, Mod::BF16x2)) return on(Pipe::Fp16, 1);
    if (has(Mod::F64)) {
      InstructionCost cost = on(Pipe::Conversion, 1);
      if (card_.throughput.fp64 < card_.throughput.conversion) cost.pipes[Pipe::Fp64] = 1;
      return cost;
    }
    if (has(Mod::Sat) && instruction_.form.first_type() == ptx::Type::F32 &&
        instruction_.type() == ptx::Type::F32)
      return on(Pipe::Fp32, 1);
    const bool from_integer = has(Mod::F32) && !is_floating(instruction_) && !is_wide(instruction_);
    if (from_integer && card_.compute_capability() >= 86) return on(Pipe::Integer, 1);
    if (has(Mod::F32)) return on(Pipe::Conversion, 1);
    // Other changes of width only rename registers.
    return has(Mod::S64, Mod::S8, Mod::S16) ? on(Pipe::Integer, 1) : InstructionCost{};
  }

  InstructionCost comparison() const {
    if (has(Mod::F64) && !is(Opcode::Selp)) return on(Pipe::Fp64, 1);
    return on(Pipe::Integer, is_wide(instruction_) ? 2 : 1);
  }

  InstructionCost floating() const {
    // These become a modifier of the next instruction's operand.
    if (is(Opcode::Neg, Opcode::Abs)) return {};
    if (instruction_.form.family() == ptx::Family::Function) return function();
    if (!is(Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Fma, Opcode::Mad))
      return on(Pipe::Integer, 1);
    const Arithmetic one{is(Opcode::Add, Opcode::Sub), is(Opcode::Mul),
                         is(Opcode::Fma, Opcode::Mad)};
    if (has(Mod::F64, Mod::F32)) {
      InstructionCost cost = on(has(Mod::F64) ? Pipe::Fp64 : Pipe::Fp32, 1);
      (has(Mod::F64) ? cost.fp64 : cost.fp32) = one;
      return cost;
    }
    InstructionCost cost = on(Pipe::Fp16, 1);
    cost.half_operations = (one.fmas + 1) * (has(Mod::F16x2, Mod::BF16x2, Mod::F32x2) ? 2 : 1);
    return cost;
  }

  // An approximation from the special function unit, refined by ordinary arithmetic.
  InstructionCost refined(Arithmetic steps, u32 checks) const {
    const u32 count = steps.adds + steps.multiplies + steps.fmas;
    InstructionCost cost = on(has(Mod::F64) ? Pipe::Fp64 : Pipe::Fp32, count);
    (has(Mod::F64) ? cost.fp64 : cost.fp32) = steps;
    cost.pipes[Pipe::Special] = 1;
    cost.instructions += 1 + checks;
    cost.latency = kSpecialLatency + count * cost.latency + checks * card_.latency.arithmetic;
    cost.divides_floats = !has(Mod::Approx, Mod::Full);
    if (cost.divides_floats) cost.extra_slots += kSlowPathSlots;
    return cost;
  }

  InstructionCost function() const {
    if (has(Mod::F64)) {
      if (has(Mod::Approx)) return refined({}, 0);
      if (is(Opcode::Sqrt)) return refined({.multiplies = 3, .fmas = 5}, 7);
      return is(Opcode::Div) ? refined({.multiplies = 1, .fmas = 7}, 7) : refined({.fmas = 5}, 6);
    }
    if (has(Mod::Approx, Mod::Full)) {
      const u32 denormal_checks =
          has(Mod::Ftz) || is(Opcode::Sin, Opcode::Cos, Opcode::Tanh) ? 0 : 3;
      return refined({.multiplies = is(Opcode::Div, Opcode::Sin, Opcode::Cos)}, denormal_checks);
    }
    if (is(Opcode::Sqrt)) return refined({.multiplies = 2, .fmas = 2}, 5);
    return is(Opcode::Div) ? refined({.fmas = 5}, 4) : refined({.adds = 1, .fmas = 2}, 6);
  }

  InstructionCost integer() const {
    const u32 words = is_wide(instruction_) ? 2 : 1;
    if (is(Opcode::Div, Opcode::Rem)) return division(words);
    if (is(Opcode::Mul, Opcode::Mad, Opcode::Madc, Opcode::Mul24, Opcode::Mad24, Opcode::Dp4a,
           Opcode::Dp2a)) {
      // They take the multiply-add pipe, at half its rate on most cards.
      InstructionCost cost = on(Pipe::Fp32, words * words);
      cost.pipes[Pipe::Fp32] *= static_cast<double>(card_.throughput.fp32) / card_.throughput.int32;
      return cost;
    }
    InstructionCost cost = on(Pipe::Integer, words);
    // ptxas spreads these over both pipes.
    if (is(Opcode::Add, Opcode::Sub, Opcode::Shl, Opcode::Neg)) cost.pipes[Pipe::Integer] /= 2;
    return cost;
  }

  // There is no instruction for it: a reciprocal in floating point, and then corrections.
  InstructionCost division(u32 words) const {
    const bool by_constant = !instruction_.sources.back().is_register();
    const bool is_signed = has(Mod::S32, Mod::S64);
    const u32 count = ((by_constant ? 3 : 17) + (is_signed ? 5 : 0)) * words * words;
    InstructionCost cost = on(Pipe::Integer, count);
    if (words == 1) cost.pipes[Pipe::Integer] /= 2;
    cost.latency *= count;
    if (by_constant) return cost;
    cost.pipes[Pipe::Conversion] = 3;
    cost.latency += 3 * kSpecialLatency;
    cost.divides_integers = true;
    return cost;
  }

  const Instruction& instruction_;
  const gpu::Gpu& card_;
};

}  // namespace

InstructionCost without_reciprocal(const Instruction& division, InstructionCost cost) {
  // The 64-bit one is a subroutine, and starts afresh each time.
  if (is_wide(division) || cost.pipes[Pipe::Conversion] == 0) return cost;
  constexpr u32 kReciprocalInstructions = 10;
  const u32 left = cost.instructions - kReciprocalInstructions;
  cost.pipes = {};
  cost.pipes[Pipe::Integer] = left * 0.75;
  cost.latency = (cost.latency - 3 * kSpecialLatency) / cost.instructions * left;
  cost.instructions = left;
  return cost;
}

InstructionCost cost_of(const Instruction& instruction, const gpu::Gpu& card) {
  return Costing(instruction, card).cost();
}

}  // namespace warplab::profile
