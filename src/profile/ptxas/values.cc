#include "profile/ptxas/values.h"

#include <algorithm>
#include <utility>

#include "profile/ptxas/instruction_kinds.h"

namespace warplab::profile {
namespace {

// Enough for any alignment that matters, and for any constant shift.
constexpr u32 kTracked = 8;

LowBits known(u32 count, u64 bits) {
  count = std::min(count, kTracked);
  return {count, bits & low_bits(count)};
}

u32 zeros(LowBits value) { return std::min<u32>(value.count, std::countr_zero(value.bits)); }

LowBits sum(LowBits a, LowBits b) { return known(std::min(a.count, b.count), a.bits + b.bits); }

LowBits product(LowBits a, LowBits b) {
  return known(std::min(a.count + zeros(b), b.count + zeros(a)), a.bits * b.bits);
}

LowBits either(LowBits a, LowBits b) {
  return known(
      std::min<u32>({a.count, b.count, static_cast<u32>(std::countr_zero(a.bits ^ b.bits))}),
      a.bits);
}

bool differs_by_lane(const Instruction& instruction) {
  if (!instruction.is(Opcode::Special))
    return instruction.is(Opcode::Atom, Opcode::Shfl, Opcode::Call);
  return instruction.special.source() == ptx::Special::Source::Thread &&
         instruction.special.name != ptx::Special::Name::Warpid;
}

}  // namespace

Values::Values(const Function& function) : registers_(function.register_count) {
  for (const Operand& parameter : function.parameters) {
    registers_[parameter.reg] = {.writers = 2, .known = LowBits{}};
  }
  for (const Instruction& instruction : instructions_of(function.blocks)) {
    for (const Operand& result : instruction.results) {
      if (!result.is_register()) continue;
      registers_[result.reg].writer = &instruction;
      ++registers_[result.reg].writers;
    }
    for (const Operand& source : instruction.sources) {
      if (!source.is_register()) continue;
      ++registers_[source.reg].readers;
      registers_[source.reg].address_readers += source.is_address ? 1 : 0;
    }
  }
  // Knowledge only shrinks from pass to pass, so this ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (const Instruction& instruction : instructions_of(function.blocks))
      changed |= refine(instruction);
  }
}

const Instruction* Values::definition(const Operand& operand) const {
  if (!operand.is_register() || registers_[operand.reg].writers != 1) return nullptr;
  return registers_[operand.reg].writer;
}

std::optional<u64> Values::constant(const Operand& operand) const {
  const Instruction* writer = definition(operand);
  const Operand& source = writer && writer->is(Opcode::Mov) ? writer->sources[0] : operand;
  return source.is_register() ? std::nullopt : std::optional(source.bits);
}

bool Values::is_only_an_address(const Operand& operand) const {
  return operand.is_register() &&
         registers_[operand.reg].readers == registers_[operand.reg].address_readers;
}

LowBits Values::low_bits_of(const Operand& operand) const {
  const LowBits constant = known(kTracked, operand.bits);
  if (!operand.is_register()) return constant;
  return sum(registers_[operand.reg].known.value_or(LowBits{}), constant);
}

SplitAddress Values::split(const Operand& address) const {
  constexpr int kLongestChain = 64;
  auto offset = static_cast<i64>(address.bits);
  const Operand* base = &address;
  for (int step = 0; step < kLongestChain && base->is_register(); ++step) {
    const Instruction* writer = definition(*base);
    if (writer == nullptr || writer->results.size() != 1 || is_floating(*writer)) break;
    const bool adds = writer->is(Opcode::Add) && !writer->sources[1].is_register();
    const bool copies =
        writer->is(Opcode::Mov, Opcode::Cvta, Opcode::Cvt) && writer->sources.size() == 1;
    if (!adds && !copies) break;
    // A register that changes may no longer hold what this one was made from.
    const Operand& from = writer->sources[0];
    if (from.is_register() && definition(from) == nullptr) break;
    if (adds) offset += sign_extend(writer->sources[1].bits, 32);
    base = &from;
    offset += static_cast<i64>(from.bits);
  }
  return {base->is_register() ? base->reg : SplitAddress::kNoRegister, offset};
}

bool Values::refine(const Instruction& instruction) {
  bool changed = false;
  const bool varying = differs_by_lane(instruction) ||
                       std::ranges::any_of(instruction.sources,
                                           [&](const Operand& source) { return varies(source); });
  for (const Operand& result : instruction.results) {
    if (!result.is_register()) continue;
    if (varying) changed |= !std::exchange(registers_[result.reg].varies, true);
    std::optional<LowBits>& held = registers_[result.reg].known;
    if (held && held->count == 0) continue;
    const LowBits value = instruction.results.size() == 1 ? evaluate(instruction) : LowBits{};
    const LowBits merged = held ? either(*held, value) : value;
    changed |= held != merged;
    held = merged;
  }
  return changed;
}

LowBits Values::evaluate(const Instruction& instruction) const {
  const Opcode opcode = instruction.opcode();
  const std::size_t count = instruction.sources.size();
  if (count == 0 || is_floating(instruction) || instruction.has(Mod::Hi)) return {};
  const LowBits a = low_bits_of(instruction.sources[0]);
  if (count == 1) {
    if (opcode == Opcode::Neg) return known(a.count, -a.bits);
    return instruction.is(Opcode::Mov, Opcode::Cvt, Opcode::Cvta) ? a : LowBits{};
  }
  const LowBits b = low_bits_of(instruction.sources[1]);
  const u32 both = std::min(a.count, b.count);
  if (opcode == Opcode::Add) return sum(a, b);
  if (opcode == Opcode::Sub) return known(both, a.bits - b.bits);
  if (opcode == Opcode::Mul) return product(a, b);
  if (opcode == Opcode::Mad && count == 3)
    return sum(product(a, b), low_bits_of(instruction.sources[2]));
  if (opcode == Opcode::And) return known(std::max({both, zeros(a), zeros(b)}), a.bits & b.bits);
  if (opcode == Opcode::Or) return known(both, a.bits | b.bits);
  if (opcode == Opcode::Xor) return known(both, a.bits ^ b.bits);
  if (opcode == Opcode::Selp || opcode == Opcode::Min || opcode == Opcode::Max) return either(a, b);
  const bool by_constant = b.count == kTracked && b.bits < 64;
  const auto shift = static_cast<u32>(b.bits);
  if (opcode == Opcode::Shl) {
    return by_constant ? known(a.count + shift, a.bits << shift) : known(zeros(a), 0);
  }
  if (opcode == Opcode::Shr && by_constant && shift < a.count) {
    return known(a.count - shift, a.bits >> shift);
  }
  return {};
}

}  // namespace warplab::profile
