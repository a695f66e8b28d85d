#include "lower/symbol_table.h"

#include <algorithm>

namespace warplab::lower {
namespace {
constexpr u64 kFunctionSpacing = 16;
}

const ptx::Operand* call_target(const ptx::Instruction& call) {
  const auto name = std::ranges::find(call.operands, ptx::Operand::Kind::Name, &ptx::Operand::kind);
  return name == call.operands.end() ? nullptr : &*name;
}

SymbolTable::SymbolTable(std::vector<ptx::Module> parsed)
    : modules(std::move(parsed)), private_names_(modules.size()) {
  for (u32 module = 0; module < modules.size(); ++module) define_names(module);
  for (LinkedFunction& function : functions) note_uses(function);
  for (std::size_t index = 0; index < variables.size(); ++index) {
    LinkedFunction holder{.module = variables[index].module};
    for (const ptx::Initializer& element : variable_declarations[index]->initializers) {
      note_use(element.value, false, holder);
    }
  }
}

void SymbolTable::define(u32 module, std::string_view name, const Symbol& symbol) {
  if (symbol.linkage == ptx::Linkage::Private || symbol.linkage == ptx::Linkage::External) {
    private_names_[module].emplace(name, symbol);
    return;
  }
  const auto [entry, added] = public_names_.emplace(name, symbol);
  if (added || symbol.linkage == ptx::Linkage::Weak) return;
  if (entry->second.linkage == ptx::Linkage::Weak) {
    entry->second = symbol;
  } else {
    private_names_[module].emplace(name, symbol);
  }
}

void SymbolTable::define_names(u32 module) {
  for (const ptx::Variable& variable : modules[module].variables) {
    if (variable.space == ptx::Space::Shared) {
      define(module, variable.name, {Symbol::Kind::Shared, variable.linkage, 0, &variable});
    } else if (variable.linkage != ptx::Linkage::External) {
      const auto index = static_cast<u32>(variables.size());
      define(module, variable.name, {Symbol::Kind::Variable, variable.linkage, index, &variable});
      variables.push_back({.name = std::string(variable.name),
                           .module = module,
                           .size = variable.size(),
                           .alignment = variable.alignment(),
                           .constant = variable.space == ptx::Space::Constant,
                           .managed = variable.managed});
      variable_declarations.push_back(&variable);
    }
  }
  for (const ptx::Function& function : modules[module].functions) {
    if (!function.defined) continue;
    const auto index = static_cast<u32>(functions.size());
    define(module, function.name, {Symbol::Kind::Function, function.linkage, index});
    functions.push_back({.syntax = &function, .module = module});
  }
  for (const auto& [alias, original] : modules[module].aliases) {
    if (const Symbol* symbol = find(module, original)) define(module, alias, Symbol(*symbol));
  }
}

void SymbolTable::note_use(const ptx::Operand& operand, bool is_call, LinkedFunction& user) {
  for (const ptx::Operand& item : operand.items) note_use(item, false, user);
  if (operand.kind != ptx::Operand::Kind::Name) return;
  const Symbol* symbol = find(user.module, operand.name);
  if (symbol == nullptr) return;
  if (symbol->kind == Symbol::Kind::Shared) user.shared_variables.push_back(symbol->declaration);
  if (symbol->kind != Symbol::Kind::Function) return;
  if (is_call) {
    user.callees.push_back(symbol->index);
  } else {
    functions[symbol->index].address_taken = true;
  }
}

void SymbolTable::note_uses(LinkedFunction& function) {
  for (const ptx::Variable& variable : function.syntax->variables) {
    if (variable.space == ptx::Space::Shared) function.shared_variables.push_back(&variable);
  }
  for (const ptx::Instruction& instruction : function.syntax->instructions) {
    const bool is_call = instruction.mnemonic.starts_with("call");
    for (const ptx::Operand& operand : instruction.operands) note_use(operand, is_call, function);
    // Only an indirect call names a prototype after its target.
    if (is_call && std::ranges::count(instruction.operands, ptx::Operand::Kind::Name,
                                      &ptx::Operand::kind) > 1) {
      function.calls_indirectly = true;
    }
  }
}

const Symbol* SymbolTable::find(u32 module, std::string_view name) const {
  if (module < private_names_.size()) {
    const auto own = private_names_[module].find(name);
    if (own != private_names_[module].end()) return &own->second;
  }
  const auto shared = public_names_.find(name);
  return shared == public_names_.end() ? nullptr : &shared->second;
}

const Symbol* SymbolTable::find_anywhere(u32 module, std::string_view name) const {
  const Symbol* symbol = find(module, name);
  for (u32 other = 0; symbol == nullptr && other < modules.size(); ++other) {
    symbol = find(other, name);
  }
  return symbol;
}

u64 SymbolTable::address_of(const Symbol& symbol) const {
  return symbol.kind == Symbol::Kind::Function ? function_address(symbol.index)
                                               : variables[symbol.index].address;
}

u64 SymbolTable::function_address(u32 function) {
  return kFunctionWindow + function * kFunctionSpacing;
}

std::optional<u32> SymbolTable::function_at(u64 address) const {
  const u64 index = (address - kFunctionWindow) / kFunctionSpacing;
  if (address % kFunctionSpacing != 0 || index >= functions.size()) return std::nullopt;
  return static_cast<u32>(index);
}

std::vector<u32> SymbolTable::reachable_from(u32 function) const {
  std::vector<u32> found;
  std::vector<bool> seen(functions.size());
  const auto visit = [&](u32 index) {
    if (!seen[index]) found.push_back(index);
    seen[index] = true;
  };
  visit(function);
  bool indirect_targets_added = false;
  for (std::size_t next = 0; next < found.size();) {
    const LinkedFunction& caller = functions[found[next++]];
    std::ranges::for_each(caller.callees, visit);
    if (!caller.calls_indirectly || std::exchange(indirect_targets_added, true)) continue;
    for (u32 index = 0; index < functions.size(); ++index) {
      if (functions[index].address_taken && !functions[index].syntax->is_kernel) visit(index);
    }
  }
  return found;
}

}  // namespace warplab::lower
