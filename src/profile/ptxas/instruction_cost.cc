#include "profile/ptxas/instruction_cost.h"

#include <algorithm>
#include <charconv>

#include "profile/ptxas/instruction_kinds.h"

namespace warplab::profile {
namespace {

using gpu::Pipe;
using lower::Instruction;
using ptx::Space;

constexpr u32 kDoubleLatency = 8;
constexpr u32 kSpecialLatency = 18;
constexpr u32 kTensorLatency = 32;
// A texture unit filters four samples a cycle.
constexpr u32 kTextureCycles = 8;
// Beyond that of a load from the same place.
constexpr u32 kTextureLatency = 60;

bool is_wide(const Instruction& instruction) {
  const auto type = instruction.type();
  return type && ptx::bit_width(*type) == 64;
}

// The m * n * k of a modifier such as `m16n8k16`.
u32 matrix_volume(const Instruction& instruction) {
  for (const std::string_view modifier : instruction.modifiers()) {
    if (!modifier.starts_with('m') || !modifier.contains('k')) continue;
    u32 volume = 1;
    const char* end = modifier.data() + modifier.size();
    for (const char* at = modifier.data(); at < end;) {
      u32 extent = 0;
      at = std::from_chars(at + 1, end, extent).ptr;
      volume *= extent;
    }
    if (volume != 0) return volume;
  }
  return 0;
}

class Costing {
 public:
  Costing(const Instruction& instruction, const gpu::Gpu& card)
      : instruction_(instruction), card_(card) {}

  InstructionCost cost() const {
    if (instruction_.synthetic && !is({"$special"})) return {};
    if (is({"mov", "cvta", "$frame", "$probe"})) return {};
    if (is({"$special"})) return special_register();
    if (is({"ld", "ldu", "st", "atom", "red", "cp", "ldmatrix", "stmatrix", "mbarrier"})) {
      return memory();
    }
    if (is({"mma", "wmma"})) return matrix();
    if (is({"shfl", "match", "redux"})) return through_l1(1, card_.latency.shared);
    if (is({"tex", "tld4"})) return through_l1(kTextureCycles, kTextureLatency);
    if (is({"suld", "sust"})) return through_l1(kTextureCycles, card_.latency.l2);
    if (is_block_barrier(instruction_)) return {.instructions = 1, .latency = gpu::kBarrierCycles};
    if (is({"membar", "fence"})) return fence();
    if (is({"bar", "bra", "brx", "exit", "ret", "call"})) return {.instructions = 1};
    if (is({"cvt"})) return conversion();
    if (is({"setp", "set", "selp", "slct", "min", "max"})) return comparison();
    return is_floating(instruction_) ? floating() : integer();
  }

 private:
  bool is(std::initializer_list<std::string_view> opcodes) const {
    return is_any(instruction_, opcodes);
  }
  bool has(std::string_view modifier) const { return instruction_.has(modifier); }

  InstructionCost on(Pipe pipe, u32 count) const {
    InstructionCost cost{.instructions = count, .latency = card_.latency.arithmetic};
    cost.pipes[pipe] = count;
    if (pipe == Pipe::Fp64) cost.latency = kDoubleLatency;
    if (pipe == Pipe::Special || pipe == Pipe::Conversion) cost.latency = kSpecialLatency;
    return cost;
  }

  static InstructionCost through_l1(u32 cycles, u32 latency) {
    return {.instructions = 1, .memory_instructions = 1, .l1_cycles = cycles, .latency = latency};
  }

  // The sizes of the grid and the block are operands, read from constant memory.
  InstructionCost special_register() const {
    if (instruction_.detail.starts_with("%n")) return {};
    return {.instructions = 1, .latency = kSpecialLatency};
  }

  InstructionCost memory() const {
    if (has("commit_group") || has("wait_group") || has("wait_all")) return {.instructions = 1};
    const Space space = instruction_.space();
    if (space == Space::Parameter || space == Space::Constant) {
      const bool indexed = !instruction_.sources.empty() && instruction_.sources[0].is_register();
      return indexed ? InstructionCost{.instructions = 1, .latency = card_.latency.l1}
                     : InstructionCost{};
    }
    return through_l1(0, space == Space::Shared ? card_.latency.shared : 0);
  }

  InstructionCost fence() const {
    return {.instructions = 1, .latency = has("cta") ? gpu::kBarrierCycles : 2 * card_.latency.l2};
  }

  InstructionCost matrix() const {
    if (has("load") || has("store")) {
      const std::size_t registers =
          std::max(instruction_.results.size(), instruction_.sources.size());
      const auto count = static_cast<u32>(std::max<std::size_t>(registers / 4, 1));
      return {.instructions = count, .memory_instructions = count, .latency = card_.latency.l1};
    }
    constexpr u32 kVolumePerInstruction = 16 * 8 * 16;
    const u32 volume = matrix_volume(instruction_);
    InstructionCost cost{.instructions = divide_up(volume, kVolumePerInstruction),
                         .latency = kTensorLatency,
                         .tensor_operations = 2 * volume};
    double slowness = 1;
    if (has("tf32")) slowness = 2;
    if (has("s8") || has("u8") || has("e4m3") || has("e5m2")) slowness = 0.5;
    if (has("f64")) slowness = card_.throughput.tensor_fp16 / (2.0 * card_.throughput.fp64);
    // Hopper and its data-centre successor reach their peak only with newer instructions.
    constexpr double kMmaShareOfPeak = 0.6;
    if (card_.major == 9 || card_.major == 10) slowness /= kMmaShareOfPeak;
    cost.pipes[Pipe::Tensor] = volume * slowness;
    return cost;
  }

  InstructionCost conversion() const {
    if (has("f16") || has("bf16") || has("f16x2") || has("bf16x2")) return on(Pipe::Fp16, 1);
    if (has("f64")) {
      InstructionCost cost = on(Pipe::Conversion, 1);
      if (card_.throughput.fp64 < card_.throughput.conversion) cost.pipes[Pipe::Fp64] = 1;
      return cost;
    }
    if (instruction_.mnemonic.ends_with("sat.f32.f32")) return on(Pipe::Fp32, 1);
    const bool from_integer = has("f32") && !is_floating(instruction_) && !is_wide(instruction_);
    if (from_integer && card_.compute_capability() >= 86) return on(Pipe::Integer, 1);
    if (has("f32")) return on(Pipe::Conversion, 1);
    // Other changes of width only rename registers.
    return has("s64") || has("s8") || has("s16") ? on(Pipe::Integer, 1) : InstructionCost{};
  }

  InstructionCost comparison() const {
    if (has("f64") && !is({"selp"})) return on(Pipe::Fp64, 1);
    return on(Pipe::Integer, is_wide(instruction_) ? 2 : 1);
  }

  InstructionCost floating() const {
    // These become a modifier of the next instruction's operand.
    if (is({"neg", "abs"})) return {};
    if (is({"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"})) return function();
    if (!is({"add", "sub", "mul", "fma", "mad"})) return on(Pipe::Integer, 1);
    const Arithmetic one{is({"add", "sub"}), is({"mul"}), is({"fma", "mad"})};
    if (has("f64") || has("f32")) {
      InstructionCost cost = on(has("f64") ? Pipe::Fp64 : Pipe::Fp32, 1);
      (has("f64") ? cost.fp64 : cost.fp32) = one;
      return cost;
    }
    InstructionCost cost = on(Pipe::Fp16, 1);
    cost.half_operations = (one.fmas + 1) * (instruction_.mnemonic.ends_with("x2") ? 2 : 1);
    return cost;
  }

  // An approximation from the special function unit, refined by ordinary arithmetic.
  InstructionCost refined(Arithmetic steps, u32 checks) const {
    const u32 count = steps.adds + steps.multiplies + steps.fmas;
    InstructionCost cost = on(has("f64") ? Pipe::Fp64 : Pipe::Fp32, count);
    (has("f64") ? cost.fp64 : cost.fp32) = steps;
    cost.pipes[Pipe::Special] = 1;
    cost.instructions += 1 + checks;
    cost.latency = kSpecialLatency + count * cost.latency + checks * card_.latency.arithmetic;
    return cost;
  }

  InstructionCost function() const {
    if (has("f64")) {
      if (has("approx")) return refined({}, 0);
      if (is({"sqrt"})) return refined({.multiplies = 3, .fmas = 5}, 7);
      return is({"div"}) ? refined({.multiplies = 1, .fmas = 7}, 7) : refined({.fmas = 5}, 6);
    }
    if (has("approx") || has("full")) {
      const u32 denormal_checks = has("ftz") || is({"sin", "cos", "tanh"}) ? 0 : 3;
      return refined({.multiplies = is({"div", "sin", "cos"})}, denormal_checks);
    }
    if (is({"sqrt"})) return refined({.multiplies = 2, .fmas = 2}, 5);
    return is({"div"}) ? refined({.fmas = 5}, 4) : refined({.adds = 1, .fmas = 2}, 6);
  }

  InstructionCost integer() const {
    const u32 words = is_wide(instruction_) ? 2 : 1;
    if (is({"div", "rem"})) return division(words);
    if (is({"popc", "clz", "bfind", "brev"})) return on(Pipe::Conversion, words);
    if (is({"mul", "mad", "madc", "mul24", "mad24", "dp4a", "dp2a"})) {
      // They take the multiply-add pipe, at half its rate on most cards.
      InstructionCost cost = on(Pipe::Fp32, words * words);
      cost.pipes[Pipe::Fp32] *= static_cast<double>(card_.throughput.fp32) / card_.throughput.int32;
      return cost;
    }
    InstructionCost cost = on(Pipe::Integer, words);
    // ptxas spreads these over both pipes.
    if (is({"add", "sub", "shl", "neg"})) cost.pipes[Pipe::Integer] /= 2;
    return cost;
  }

  // There is no instruction for it: a reciprocal in floating point, and then corrections.
  InstructionCost division(u32 words) const {
    const bool by_constant = !instruction_.sources.back().is_register();
    const bool is_signed = has("s32") || has("s64");
    const u32 count = ((by_constant ? 3 : 17) + (is_signed ? 5 : 0)) * words;
    InstructionCost cost = on(Pipe::Integer, count);
    cost.pipes[Pipe::Integer] /= 2;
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

InstructionCost cost_of(const Instruction& instruction, const gpu::Gpu& card) {
  return Costing(instruction, card).cost();
}

}  // namespace warplab::profile
