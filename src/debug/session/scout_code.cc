#include "debug/session/scout_code.h"

#include <algorithm>

namespace warplab::debug {
namespace {

using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using lower::Operand;

// The registers that can only hold addresses in local memory.
std::vector<bool> find_local_pointers(const lower::Function& function) {
  std::vector<bool> found(function.register_count, true);
  for (const Operand& parameter : function.parameters) found[parameter.reg] = false;
  for (const lower::BasicBlock& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.is(Opcode::Cvta) && !instruction.has(Mod::To) &&
          instruction.space() == Space::Local) {
        continue;
      }
      for (const Operand& result : instruction.results) {
        if (result.is_register()) found[result.reg] = false;
      }
    }
  }
  return found;
}

bool may_write_global(const Instruction& instruction) {
  const bool writes = instruction.has(ptx::kWrites) ||
                      (instruction.is(Opcode::Wmma) && instruction.has(Mod::Store));
  if (instruction.is(Opcode::Cp)) return instruction.has(Mod::Bulk);
  return writes && !instruction.is(Opcode::Mbarrier, Opcode::Stmatrix) &&
         (instruction.space() == Space::Global || instruction.space() == Space::Generic);
}

Instruction probe_at(const Instruction& instruction, std::vector<Operand> sources) {
  return {.form = Opcode::Probe,
          .sources = std::move(sources),
          .location = instruction.location,
          .synthetic = true};
}

std::optional<Instruction> probe_before(const Instruction& instruction,
                                        const std::vector<bool>& local_pointers) {
  if (!may_write_global(instruction)) return std::nullopt;
  if (!instruction.is(Opcode::St, Opcode::Atom, Opcode::Red))
    return probe_at(instruction, {Operand::immediate(ScoutCode::kGiveUp)});
  const Operand& address = instruction.sources[0];
  if (address.is_register() && local_pointers[address.reg]) return std::nullopt;
  return probe_at(instruction, {Operand::immediate(ScoutCode::kStore),
                                Operand::immediate(instruction.bytes_moved()), address});
}

Instruction nan_probe(const Instruction& mark, ptx::Type type) {
  Instruction probe = probe_at(mark, {Operand::immediate(ScoutCode::kResult), mark.sources[1]});
  const ptx::NanTest test = ptx::nan_test_of(type);
  probe.idle_within = {{1, test.magnitude, 0, test.infinity}};
  if (test.is_pair) probe.idle_within->push_back({1, test.magnitude << 16, 0, test.infinity << 16});
  return probe;
}

}  // namespace

void ScoutCode::apply(lower::Function& function) const {
  const std::vector<bool> local_pointers = find_local_pointers(function);
  for (lower::BasicBlock& block : function.blocks) {
    std::vector<Instruction> probed;
    for (Instruction& instruction : block.instructions) {
      const u64 mark = mark_of(instruction);
      if (mark == 0) {
        if (auto probe = probe_before(instruction, local_pointers)) probed.push_back(*probe);
        probed.push_back(std::move(instruction));
      } else if (mark < kOperationMarks) {
        const Point& point = symbols.points[mark - kPointMarks];
        if (std::ranges::any_of(breakpoints, [&](const auto& each) { return each.is_at(point); }))
          probed.push_back(probe_at(instruction, {instruction.sources[0]}));
      } else if (seeks_nan) {
        probed.push_back(nan_probe(instruction, symbols.operations[mark - kOperationMarks].type));
      }
    }
    block.instructions = std::move(probed);
  }
}

}  // namespace warplab::debug
