#include "check/flow/roles.h"

#include <map>

namespace warplab::check {
namespace {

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

}  // namespace

KernelRoles find_roles(const lower::Program& program) {
  KernelRoles kernel{std::vector<Role>(program.instruction_count),
                     std::vector<Provenance>(program.instruction_count)};
  const bool names_alias = has_several_dynamic_names(program);
  for (const lower::Function& function : program.functions) {
    const DataFlow flow(function);
    describe_function(function, flow, kernel);
    find_local_variables(function, flow, kernel.provenances);
    if (names_alias) find_dynamic_names(program, function, flow, kernel.provenances);
  }
  return kernel;
}

}  // namespace warplab::check
