#include "check/flow/roles.h"

#include <map>
#include <set>

namespace warplab::check {
namespace {

using lower::Opcode;

// Whether the result points into whatever that source points into.
bool keeps_target(const lower::Instruction& instruction, u32 source) {
  if (instruction.is(Opcode::Mad)) return source == 2;
  if (instruction.is(Opcode::Sub, Opcode::Or, Opcode::And)) return source == 0;
  return instruction.is(Opcode::Mov, Opcode::Cvta, Opcode::Cvt, Opcode::Add, Opcode::Selp);
}

// Calls `found(access, variable)` for each access whose address can come from one variable alone.
// `variable_of(instruction)` tells those that take a variable's address, or use it directly.
template <class Variable, class VariableOf, class Found>
void follow_addresses(const lower::Function& function, const DataFlow& flow, VariableOf variable_of,
                      Found found) {
  // By register. Nothing stands for an address that may come from elsewhere too.
  std::map<u32, std::optional<Variable>> targets;
  std::vector<const lower::Operand*> pending;
  const auto give = [&](const lower::Instruction& writer, std::optional<Variable> target) {
    for (const lower::Operand& result : writer.results) {
      if (!result.is_register()) continue;
      const auto [entry, is_new] = targets.emplace(result.reg, target);
      if (!is_new && (!entry->second || entry->second == target)) continue;
      if (!is_new) entry->second.reset();
      pending.push_back(&result);
    }
  };
  const auto spread = [&] {
    while (!pending.empty()) {
      const lower::Operand& held = *pending.back();
      pending.pop_back();
      for (const DataFlow::Step& step : flow.readers_of(held)) {
        const lower::Instruction& user = *step.instruction;
        if (touches_memory(user)) continue;
        give(user, keeps_target(user, step.operand) ? targets[held.reg] : std::nullopt);
      }
    }
  };
  const auto has_target = [&](const lower::Operand& operand) {
    return operand.is_register() && targets.contains(operand.reg);
  };
  for (const lower::Instruction& instruction : instructions_of(function)) {
    const auto variable = variable_of(instruction);
    if (variable && !touches_memory(instruction)) give(instruction, variable);
  }
  spread();
  for (const lower::Instruction& instruction : instructions_of(function)) {
    if (variable_of(instruction) || !std::ranges::any_of(instruction.results, has_target)) continue;
    const auto inherited = std::ranges::count_if(instruction.sources, has_target);
    if (touches_memory(instruction) || inherited != (instruction.is(Opcode::Selp) ? 2 : 1)) {
      give(instruction, std::nullopt);
    }
  }
  spread();
  for (const lower::Instruction& access : instructions_of(function)) {
    if (!touches_memory(access)) continue;
    const lower::Operand& address = access.sources[0];
    const auto variable = has_target(address) ? targets[address.reg] : variable_of(access);
    if (variable) found(access, *variable);
  }
}

// %SPL or %SP.
bool is_frame_pointer(const lower::Function& function, const DataFlow& flow,
                      const lower::Operand& operand) {
  constexpr int kMostSteps = 3;
  const lower::Operand* value = &operand;
  for (int step = 0; step < kMostSteps && value->is_register(); ++step) {
    const auto writers = flow.writers_of(*value);
    if (writers.size() != 1 ||
        !writers[0].instruction->is(Opcode::Mov, Opcode::Cvta, Opcode::Frame)) {
      return false;
    }
    value = writers[0].instruction->sources.data();
  }
  return !value->is_register() && value->symbol == function.locals[0].name;
}

std::optional<std::string_view> dynamic_name_in(const lower::Program& program,
                                                const lower::Instruction& instruction) {
  if (program.shared.dynamic.name.empty() || instruction.is(Opcode::Probe)) return std::nullopt;
  for (const lower::Operand& source : instruction.sources) {
    const bool is_shared =
        source.bits >> lower::kSharedAddressBits == 0 && source.bits >= lower::kReservedSharedBytes;
    if (source.symbol.empty() || !is_shared || source.symbol.starts_with("__local_depot")) continue;
    if (std::ranges::count(program.shared.variables, source.symbol, &lower::SharedVariable::name) ==
        0) {
      return source.symbol;
    }
  }
  return std::nullopt;
}

}  // namespace

void find_local_variables(const lower::Function& function, const DataFlow& flow,
                          std::span<Provenance> provenances) {
  if (function.locals.empty()) return;
  const lower::LocalVariable& frame = function.locals[0];
  const auto start_of = [&](const lower::Instruction& instruction) -> std::optional<u64> {
    const bool takes_address = instruction.is(Opcode::Add) && instruction.has(lower::Mod::U64) &&
                               instruction.sources.size() == 2 &&
                               !instruction.sources[1].is_register() &&
                               instruction.sources[1].bits < frame.size &&
                               is_frame_pointer(function, flow, instruction.sources[0]);
    return takes_address ? std::optional(instruction.sources[1].bits) : std::nullopt;
  };
  std::set<u64> starts{frame.size};
  for (const lower::Instruction& instruction : instructions_of(function)) {
    if (const auto start = start_of(instruction)) starts.insert(*start);
  }
  follow_addresses<u64>(function, flow, start_of, [&](const lower::Instruction& access, u64 start) {
    provenances[access.id].local = {frame.offset + start,
                                    frame.offset + *starts.upper_bound(start)};
  });
}

bool has_several_dynamic_names(const lower::Program& program) {
  return any_instruction(program, [&](const lower::Instruction& instruction) {
    const auto name = dynamic_name_in(program, instruction);
    return name && *name != program.shared.dynamic.name;
  });
}

void find_dynamic_names(const lower::Program& program, const lower::Function& function,
                        const DataFlow& flow, std::span<Provenance> provenances) {
  follow_addresses<std::string_view>(
      function, flow,
      [&](const lower::Instruction& instruction) { return dynamic_name_in(program, instruction); },
      [&](const lower::Instruction& access, std::string_view name) {
        provenances[access.id].dynamic_name = name;
      });
}

}  // namespace warplab::check
