#include "check/flow/roles.h"
#include "lower/data_flow.h"

#include <map>
#include <set>

namespace warplab::check {
namespace {

using lower::DataFlow;
using lower::Instruction;
using lower::Mod;
using lower::Opcode;
using Step = DataFlow::Step;

void describe_strong_read(const DataFlow& flow, const Instruction& read, u32 block, Role& role) {
  bool tested = false;
  bool ends_loop = false;
  bool is_data = false;
  bool returned = false;
  // Unoptimised code keeps every variable in memory, where the trail ends.
  bool put_aside = false;
  flow.follow(read.results, [&](const Step& step) {
    const Instruction& user = *step.instruction;
    if (user.is(Opcode::Bra, Opcode::Brx)) {
      tested = true;
      ends_loop |= flow.leaves_loop_of(step, block);
    } else if (user.is(Opcode::Ret, Opcode::Call)) {
      returned = true;
    } else if (touches_memory(user)) {
      const bool stores = user.is(Opcode::St) && !user.sources[step.operand].is_address;
      const bool in_variable = user.space() == ptx::Space::Local ||
                               (user.space() == ptx::Space::Generic && !user.has(Mod::Volatile));
      (stores && in_variable ? put_aside : is_data) = true;
      role.is_heeded |= !stores || user.space() != ptx::Space::Global;
      return false;
    }
    return true;
  });
  role.is_heeded |= tested || returned;
  role.polls = ends_loop || (tested && !is_data && role.in_loop);
  role.is_tested_once = tested && !role.in_loop;
  role.is_flag = role.polls || (!is_data && (tested || returned || (put_aside && role.in_loop)));
}

bool is_same_place(const lower::Operand& a, const lower::Operand& b) {
  return a.kind == b.kind && a.reg == b.reg && a.bits == b.bits;
}

void find_update_in_place(const DataFlow& flow, const Instruction& store, std::span<Role> roles) {
  constexpr int kMostSteps = 64;
  int steps = 0;
  flow.trace(std::span(store.sources).subspan(1), [&](const Step& step) {
    const Instruction& source = *step.instruction;
    if (source.is(Opcode::Ld) && is_same_place(source.sources[0], store.sources[0])) {
      roles[source.id].updates_in_place = roles[store.id].updates_in_place = true;
    }
    return !touches_memory(source) && ++steps < kMostSteps;
  });
}

void find_lone_stores(const lower::BasicBlock& block, std::span<Role> roles) {
  std::map<u32, std::vector<const Instruction*>> by_base;
  for (const Instruction& store : block.instructions) {
    if (store.is(Opcode::St) && !store.sources.empty()) {
      by_base[store.sources[0].reg].push_back(&store);
    }
  }
  for (const auto& [base, stores] : by_base) {
    roles[stores[0]->id].stores_alone = stores.size() == 1 && stores[0]->sources.size() == 2;
  }
}

void describe_function(const lower::Function& function, const DataFlow& flow, KernelRoles& kernel) {
  std::vector<lower::Operand> exchanged;
  std::vector<lower::Operand> guesses;
  for (u32 block = 0; block < function.blocks.size(); ++block) {
    find_lone_stores(function.blocks[block], kernel.roles);
    const bool in_loop = flow.is_in_loop(block);
    for (const Instruction& instruction : function.blocks[block].instructions) {
      if (instruction.sources.empty()) continue;
      if (instruction.is(Opcode::Shfl, Opcode::Vote, Opcode::Match, Opcode::Redux)) {
        exchanged.push_back(instruction.sources[0]);
      }
      // Unoptimised code calls a function for each shuffle.
      if (instruction.is(Opcode::Call)) {
        exchanged.insert(exchanged.end(), instruction.sources.begin(), instruction.sources.end());
      }
      if (!touches_memory(instruction)) continue;
      Role& role = kernel.roles[instruction.id];
      role.in_loop = in_loop;
      kernel.has_volatile |= instruction.has(Mod::Volatile);
      if (instruction.form.order() != ptx::Order::Weak || instruction.has(Mod::Cv)) {
        describe_strong_read(flow, instruction, block, role);
      }
      if (instruction.is(Opcode::St)) find_update_in_place(flow, instruction, kernel.roles);
      if (instruction.has(Mod::Cas) && instruction.sources.size() > 1) {
        guesses.push_back(instruction.sources[1]);
      }
    }
  }
  const auto mark_loads = [&](std::span<const lower::Operand> values, bool Role::* part) {
    flow.trace(values, [&](const Step& step) {
      if (step.instruction->is(Opcode::Ld)) kernel.roles[step.instruction->id].*part = true;
      return !touches_memory(*step.instruction);
    });
  };
  mark_loads(exchanged, &Role::feeds_exchange);
  mark_loads(guesses, &Role::starts_swap);
}

// Whether the result points into whatever that source points into.
bool keeps_target(const Instruction& instruction, u32 source) {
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
  const auto give = [&](const Instruction& writer, std::optional<Variable> target) {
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
      for (const Step& step : flow.readers_of(held)) {
        const Instruction& user = *step.instruction;
        if (touches_memory(user)) continue;
        give(user, keeps_target(user, step.operand) ? targets[held.reg] : std::nullopt);
      }
    }
  };
  const auto has_target = [&](const lower::Operand& operand) {
    return operand.is_register() && targets.contains(operand.reg);
  };
  for (const Instruction& instruction : instructions_of(function)) {
    const auto variable = variable_of(instruction);
    if (variable && !touches_memory(instruction)) give(instruction, variable);
  }
  spread();
  for (const Instruction& instruction : instructions_of(function)) {
    if (variable_of(instruction) || !std::ranges::any_of(instruction.results, has_target)) continue;
    const auto inherited = std::ranges::count_if(instruction.sources, has_target);
    if (touches_memory(instruction) || inherited != (instruction.is(Opcode::Selp) ? 2 : 1)) {
      give(instruction, std::nullopt);
    }
  }
  spread();
  for (const Instruction& access : instructions_of(function)) {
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
                                                const Instruction& instruction) {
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

// Compilers pack a function's local variables into one frame, but take the address of each by an
// instruction of its own. A variable reaches as far as the next.
void find_local_variables(const lower::Function& function, const DataFlow& flow,
                          std::span<Provenance> provenances) {
  if (function.locals.empty()) return;
  const lower::LocalVariable& frame = function.locals[0];
  const auto start_of = [&](const Instruction& instruction) -> std::optional<u64> {
    const bool takes_address = instruction.is(Opcode::Add) && instruction.has(Mod::U64) &&
                               instruction.sources.size() == 2 &&
                               !instruction.sources[1].is_register() &&
                               instruction.sources[1].bits < frame.size &&
                               is_frame_pointer(function, flow, instruction.sources[0]);
    return takes_address ? std::optional(instruction.sources[1].bits) : std::nullopt;
  };
  std::set<u64> starts{frame.size};
  for (const Instruction& instruction : instructions_of(function)) {
    if (const auto start = start_of(instruction)) starts.insert(*start);
  }
  follow_addresses<u64>(function, flow, start_of, [&](const Instruction& access, u64 start) {
    provenances[access.id].local = {frame.offset + start,
                                    frame.offset + *starts.upper_bound(start)};
  });
}

}  // namespace

KernelRoles find_roles(const lower::Program& program) {
  KernelRoles kernel{std::vector<Role>(program.instruction_count),
                     std::vector<Provenance>(program.instruction_count)};
  const auto name_in = [&](const Instruction& each) { return dynamic_name_in(program, each); };
  const bool names_alias = any_instruction(program, [&](const Instruction& each) {
    const auto name = name_in(each);
    return name && *name != program.shared.dynamic.name;
  });
  for (const lower::Function& function : program.functions) {
    const DataFlow flow(function);
    describe_function(function, flow, kernel);
    find_local_variables(function, flow, kernel.provenances);
    if (!names_alias) continue;
    follow_addresses<std::string_view>(function, flow, name_in,
                                       [&](const Instruction& access, auto name) {
                                         kernel.provenances[access.id].dynamic_name = name;
                                       });
  }
  return kernel;
}

}  // namespace warplab::check
