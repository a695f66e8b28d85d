#include "jit/describe.h"

#include <algorithm>
#include <cstring>

#include "exec/memory/addresses.h"
#include "lower/data_flow.h"

namespace warplab::jit {
namespace {

using lower::Instruction;
using lower::Opcode;
using lower::Operand;

auto is_among(lower::DataFlow::Registers registers) {
  return [registers = std::move(registers)](const Operand& operand) {
    return operand.is_register() && registers.contains(operand.reg);
  };
}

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
  const lower::DataFlow flow(kernel);
  const auto passes_on = [](const auto& step) { return is_on_integers(*step.instruction); };

  std::vector<Operand> thread_numbers;
  for (const Instruction& each : instructions_of(kernel)) {
    if (each.is(Opcode::Special) && each.special.source() == ptx::Special::Source::Thread)
      thread_numbers.push_back(each.results[0]);
  }
  const auto is_index = is_among(flow.follow(thread_numbers, passes_on));

  std::vector<Operand> scales;
  for (const Instruction& each : instructions_of(kernel)) {
    const std::span sources = each.sources;
    if (each.is(Opcode::Mul, Opcode::Mad, Opcode::Div, Opcode::Rem, Opcode::Shl) &&
        is_on_integers(each) && sources.size() >= 2 &&
        is_index(sources[0]) != is_index(sources[1])) {
      scales.push_back(sources[is_index(sources[0]) ? 1 : 0]);
    }
  }
  const auto is_factor = is_among(flow.trace(scales, passes_on));

  std::vector<const Instruction*> found;
  for (const Instruction& each : instructions_of(kernel)) {
    const bool reads_launch =
        reads_grid_size(each) || (parameter_offset(each) && each.bytes_moved() <= 8);
    if (reads_launch && std::ranges::any_of(each.results, is_factor)) found.push_back(&each);
  }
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
