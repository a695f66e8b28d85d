#include "lower/transforms.h"

#include <algorithm>
#include <span>
#include <utility>

#include "lower/data_flow.h"

namespace warplab::lower {
namespace {

// How far back to look for a register's definition.
constexpr std::size_t kWindow = 256;

bool mentions(std::span<const Operand> operands, const Operand& wanted) {
  return wanted.is_register() && std::ranges::any_of(operands, [&](const Operand& operand) {
           return operand.is_register() && operand.reg == wanted.reg;
         });
}

// The instructions from the one that writes `operand` to the end; empty if it is not near.
std::span<Instruction> since_definition(std::span<Instruction> earlier, const Operand& operand) {
  for (std::size_t back = 1; back <= std::min(earlier.size(), kWindow); ++back) {
    if (mentions(earlier.last(back)[0].results, operand)) return earlier.last(back);
  }
  return {};
}

// Whether it names only a floating-point type, or `.ftz.f32`.
bool is_fusable(const Instruction& instruction) {
  const bool flushes = instruction.has(Mod::Ftz) && instruction.has(Mod::F32);
  return instruction.form.modifiers().size() == (flushes ? 2 : 1) && instruction.type() &&
         ptx::is_floating(*instruction.type()) && instruction.sources.size() == 2 &&
         instruction.results.size() == 1;
}

// The modifiers of `form` after `leading`, with another opcode.
Form recast(const Form& form, Opcode opcode, std::vector<Mod> leading = {}) {
  leading.insert(leading.end(), form.modifiers().begin(), form.modifiers().end());
  return {opcode, std::move(leading)};
}

// Removes and returns the instruction that computes `operand`, if `wanted` accepts it and its
// sources still hold the same values.
template <class Wanted>
std::optional<Instruction> take_definition(std::vector<Instruction>& earlier,
                                           const Operand& operand, std::size_t sources,
                                           Wanted wanted) {
  const std::span<Instruction> since = since_definition(earlier, operand);
  if (since.empty() || since[0].sources.size() != sources || !wanted(since[0])) return std::nullopt;
  for (const Instruction& between : since) {
    for (const Operand& source : since[0].sources) {
      if (mentions(between.results, source)) return std::nullopt;
    }
  }
  Instruction definition = std::move(since[0]);
  earlier.erase(earlier.end() - static_cast<std::ptrdiff_t>(since.size()));
  return definition;
}

// `sum` as an instruction that multiplies `a` by `b` in place of its source `side`.
Instruction with_product(Instruction sum, std::size_t side, Form form, Operand a, Operand b) {
  sum.form = std::move(form);
  sum.sources = {a, b, sum.sources[1 - side]};
  return sum;
}

// Each of these appends one instruction for `sum` and the product at its source `side`, if it can.

bool fuse_floats(Function& function, std::vector<Instruction>& earlier, const Instruction& sum,
                 std::size_t side, const Usage& /*usage*/) {
  if (!is_fusable(sum)) return false;
  const auto product =
      take_definition(earlier, sum.sources[side], 2, [&](const Instruction& found) {
        return is_fusable(found) && found.form == recast(sum.form, Opcode::Mul);
      });
  if (!product) return false;
  Instruction fused = with_product(sum, side, recast(sum.form, Opcode::Fma, {Mod::Rn}),
                                   product->sources[0], product->sources[1]);
  if (sum.is(Opcode::Sub)) {
    Operand& negative = fused.sources[side == 0 ? 2 : 0];
    const Operand negated = function.new_register(sum.results[0].width);
    earlier.push_back(synthesize(recast(sum.form, Opcode::Neg), {negated},
                                 {std::exchange(negative, negated)}, sum.location));
  }
  earlier.push_back(std::move(fused));
  return true;
}

bool fuse_integers(Function& /*function*/, std::vector<Instruction>& earlier,
                   const Instruction& sum, std::size_t side, const Usage& /*usage*/) {
  const bool wide = sum.form == Form{Opcode::Add, {Mod::S64}};
  if (!wide && sum.form != Form{Opcode::Add, {Mod::S32}}) return false;
  auto product = take_definition(earlier, sum.sources[side], 2, [&](const Instruction& found) {
    if (wide) return found.is(Opcode::Mul) && found.has(Mod::Wide) && found.has(Mod::S32, Mod::U32);
    return found.form == Form{Opcode::Shl, {Mod::B32}} && !found.sources[1].is_register() &&
           found.sources[1].bits < 32;
  });
  if (!product) return false;
  if (!wide) product->sources[1].bits = u64{1} << product->sources[1].bits;
  const Form mad =
      wide ? recast(product->form, Opcode::Mad) : Form{Opcode::Mad, {Mod::Lo, Mod::S32}};
  earlier.push_back(with_product(sum, side, mad, product->sources[0], product->sources[1]));
  return true;
}

// A 64-bit index made from a 32-bit one: `cvt.u64.u32`, then perhaps `and` with a 32-bit mask, then
// the sum with a base. Lanes of 32 bits are twice as quick.
bool fuse_extension(Function& function, std::vector<Instruction>& earlier, const Instruction& sum,
                    std::size_t side, const Usage& usage) {
  if (sum.form != Form{Opcode::Add, {Mod::S64}}) return false;
  std::span<Instruction> since = since_definition(earlier, sum.sources[side]);
  if (since.empty()) return false;
  std::optional<u64> mask;
  Operand extended = sum.sources[side];
  if (const Instruction& found = since[0];
      found.form == Form{Opcode::And, {Mod::B64}} && found.sources.size() == 2 &&
      !found.sources[1].is_register() && found.sources[1].bits >> 32 == 0 &&
      usage.has_one_writer_and_reader(found.sources[0])) {
    mask = found.sources[1].bits;
    extended = found.sources[0];
  }
  const auto extension = take_definition(earlier, extended, 1, [](const Instruction& found) {
    return found.form == Form{Opcode::Cvt, {Mod::U64, Mod::U32}} &&
           found.sources[0].width == Width::Narrow;
  });
  if (!extension) return false;
  Operand index = extension->sources[0];
  if (mask) {
    earlier.erase(earlier.end() - std::ssize(since_definition(earlier, sum.sources[side])));
    const Operand masked = function.new_register(Width::Narrow);
    earlier.push_back({.form = {Opcode::And, {Mod::B32}},
                       .results = {masked},
                       .sources = {std::exchange(index, masked), Operand::immediate(*mask)},
                       .location = sum.location});
  }
  earlier.push_back(
      with_product(sum, side, {Opcode::Mad, {Mod::Wide, Mod::U32}}, index, Operand::immediate(1)));
  return true;
}

// Drops each instruction whose work `absorb` has given to the earlier ones of its block.
void absorb_instructions(Function& function, auto absorb) {
  const Usage usage(function);
  for (BasicBlock& block : function.blocks) {
    std::vector<Instruction> kept;
    for (Instruction& instruction : block.instructions) {
      if (!absorb(kept, instruction, usage)) kept.push_back(std::move(instruction));
    }
    block.instructions = std::move(kept);
  }
}

void fuse_sums(Function& function, decltype(fuse_floats) fuse) {
  absorb_instructions(function, [&](auto& earlier, const Instruction& sum, const Usage& usage) {
    const auto fuses = [&](std::size_t side) {
      return usage.has_one_writer_and_reader(sum.sources[side]) &&
             fuse(function, earlier, sum, side, usage);
    };
    return sum.is(Opcode::Add, Opcode::Sub) && sum.sources.size() == 2 && (fuses(0) || fuses(1));
  });
}

bool redirect_definition(std::span<Instruction> earlier, const Instruction& copy,
                         const Usage& usage) {
  if (!copy.is(Opcode::Mov) || copy.results.size() != 1 || copy.sources.size() != 1) return false;
  const Operand& from = copy.sources[0];
  const Operand& to = copy.results[0];
  if (!usage.has_one_writer_and_reader(from)) return false;
  const std::span<Instruction> since = since_definition(earlier, from);
  if (since.empty() || !to.is_register() || to.width != from.width) return false;
  if (mentions(since[0].results, to)) return false;
  for (const Instruction& between : since.subspan(1)) {
    if (mentions(between.sources, to) || mentions(between.results, to)) return false;
  }
  for (Operand& result : since[0].results) {
    if (result.is_register() && result.reg == from.reg) result.reg = to.reg;
  }
  return true;
}

}  // namespace

void contract_multiply_adds(Function& function) { fuse_sums(function, fuse_floats); }

void fuse_address_arithmetic(Function& function) {
  fuse_sums(function, fuse_integers);
  fuse_sums(function, fuse_extension);
}

void remove_copies(Function& function) { absorb_instructions(function, redirect_definition); }

void mark_unused_results(Function& function) {
  const Usage usage(function);
  for (Instruction& instruction : instructions_of(function)) {
    instruction.results_unused = std::ranges::none_of(
        instruction.results, [&](const Operand& result) { return usage.is_read(result); });
  }
}

void mark_unseen_nans(Function& function) {
  std::vector<bool> is_seen(function.register_count);
  for (const Instruction& instruction : instructions_of(function)) {
    if (instruction.has(ptx::kQuietsNans) && instruction.type() == ptx::Type::F32) continue;
    for (const Operand& source : instruction.sources) {
      if (source.is_register()) is_seen[source.reg] = true;
    }
  }
  for (Instruction& instruction : instructions_of(function)) {
    const auto& results = instruction.results;
    instruction.any_nan_will_do =
        results.size() == 1 && results[0].is_register() && !is_seen[results[0].reg];
  }
}

}  // namespace warplab::lower
