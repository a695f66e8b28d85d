#include "jit/describe.h"

#include <algorithm>
#include <cstring>

#include "exec/memory/addresses.h"

namespace warplab::jit {
namespace {

using lower::Instruction;
using lower::Opcode;

// Visits every instruction, again and again until `visit` has returned false for all.
template <class Visit>
void settle(const lower::Function& function, Visit visit) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const lower::BasicBlock& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) changed |= visit(instruction);
    }
  }
}

class Registers {
 public:
  explicit Registers(const lower::Function& function) : has_(function.register_count) {}

  bool has(const lower::Operand& operand) const {
    return operand.is_register() && has_[operand.reg];
  }
  bool has_any(std::span<const lower::Operand> operands) const {
    return std::ranges::any_of(operands, [&](const lower::Operand& each) { return has(each); });
  }
  // Returns whether any is new.
  bool add(std::span<const lower::Operand> operands) {
    bool added = false;
    for (const lower::Operand& operand : operands) {
      if (operand.is_register() && !has(operand)) added = has_[operand.reg] = true;
    }
    return added;
  }

 private:
  std::vector<bool> has_;
};

bool is_on_integers(const Instruction& instruction) {
  return instruction.type() && ptx::is_integer(*instruction.type()) &&
         !instruction.has(ptx::kReads);
}

bool reads_grid_size(const Instruction& instruction) {
  return instruction.is(Opcode::Special) && instruction.special.name == ptx::Special::Name::Nctaid;
}

}  // namespace

std::optional<u64> parameter_offset(const Instruction& instruction) {
  if (!instruction.is(Opcode::Ld) || instruction.sources.empty() ||
      instruction.sources[0].is_register() || instruction.results.empty()) {
    return std::nullopt;
  }
  const u64 offset = instruction.sources[0].bits - lower::kParameterWindow;
  return offset < exec::kWindowSize ? std::optional(offset) : std::nullopt;
}

std::vector<const Instruction*> find_factors(const lower::Function& kernel) {
  Registers indices(kernel);
  settle(kernel, [&](const Instruction& instruction) {
    const bool is_index = instruction.is(Opcode::Special)
                              ? instruction.special.source() == ptx::Special::Source::Thread
                              : is_on_integers(instruction) && indices.has_any(instruction.sources);
    return is_index && indices.add(instruction.results);
  });

  Registers factors(kernel);
  settle(kernel, [&](const Instruction& instruction) {
    const std::span sources = instruction.sources;
    if (!is_on_integers(instruction)) return false;
    if (factors.has_any(instruction.results)) return factors.add(sources);
    if (!instruction.is(Opcode::Mul, Opcode::Mad, Opcode::Div, Opcode::Rem, Opcode::Shl) ||
        sources.size() < 2 || indices.has(sources[0]) == indices.has(sources[1])) {
      return false;
    }
    return factors.add(sources.subspan(indices.has(sources[0]) ? 1 : 0, 1));
  });

  std::vector<const Instruction*> found;
  settle(kernel, [&](const Instruction& instruction) {
    const bool reads_launch = reads_grid_size(instruction) ||
                              (parameter_offset(instruction) && instruction.bytes_moved() <= 8);
    if (reads_launch && factors.has_any(instruction.results)) found.push_back(&instruction);
    return false;
  });
  return found;
}

std::optional<u64> value_of_factor(const Instruction& factor, const exec::LaunchConfig& config) {
  if (reads_grid_size(factor)) return config.grid[factor.special.index];
  const u64 offset = parameter_offset(factor).value_or(0);
  if (offset + factor.bytes_moved() > config.parameters.size()) return std::nullopt;
  u64 bits = 0;
  std::memcpy(&bits, config.parameters.data() + offset, factor.bytes_moved());
  const bool may_be_pointer = factor.results.size() == 1 && bits >> 32 != 0;
  return may_be_pointer ? std::nullopt : std::optional(bits);
}

}  // namespace warplab::jit
