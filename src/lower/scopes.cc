#include "lower/scopes.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "lower/symbol_table.h"

namespace warplab::lower {
namespace {

constexpr u32 kFrameAlignment = 16;

Width width_of(const ptx::Variable& variable) {
  if (variable.type == ptx::Type::Pred) return Width::Predicate;
  const bool is_register = variable.space == ptx::Space::Register;
  const u64 bytes = is_register ? ptx::byte_size(variable.type) : variable.size();
  return bytes <= 4 ? Width::Narrow : Width::Wide;
}

// The parser has bounded their total.
u32 registers_per_name(const ptx::Variable& variable) {
  if (variable.space == ptx::Space::Parameter)
    return static_cast<u32>(divide_up(variable.size(), 8));
  if (variable.space != ptx::Space::Register) return 0;
  return variable.vector_length * (variable.type == ptx::Type::B128 ? 2 : 1);
}

std::vector<Operand> registers(const ptx::Variable& variable, u32 first) {
  std::vector<Operand> all(registers_per_name(variable),
                           {.kind = Operand::Kind::Register, .width = width_of(variable)});
  for (Operand& operand : all) operand.reg = first++;
  return all;
}

std::set<std::string_view> names_with_address_taken(const ptx::Function& function) {
  std::set<std::string_view> names;
  for (const ptx::Instruction& instruction : function.instructions) {
    const auto& operands = instruction.operands;
    if (operands.size() == 2 && !operands[1].name.starts_with('%') &&
        Form::decode(instruction.mnemonic).is(Opcode::Mov, Opcode::Cvta)) {
      names.insert(instruction.operands[1].name);
    }
  }
  return names;
}

u32 place_in_frame(const ptx::Variable& variable, Function& function) {
  const u32 offset =
      append_aligned(function.frame_bytes, variable.size(), std::max(variable.alignment(), 8U));
  function.locals.push_back({std::string(variable.name), offset, function.frame_bytes - offset});
  // A parameter is copied here in whole words.
  append_aligned(function.frame_bytes, 0, 8);
  return offset;
}

}  // namespace

Scopes::Scopes(const ptx::Function& syntax, Function& lowered) : syntax_(syntax) {
  if (syntax.is_kernel) {
    const std::vector<Parameter> layout = place_parameters(syntax);
    for (std::size_t index = 0; index < layout.size(); ++index) {
      const ptx::Variable& parameter = syntax.parameters[index];
      names_[{0, parameter.name}] = {&parameter, 0, layout[index].offset};
    }
  } else {
    const auto addressed = names_with_address_taken(syntax);
    for (const ptx::Variable& parameter : syntax.parameters) {
      Entry& entry = declare(parameter, lowered);
      if (parameter.space == ptx::Space::Parameter && addressed.contains(parameter.name)) {
        entry.offset = place_in_frame(parameter, lowered);
      }
    }
  }
  for (const ptx::Variable& result : syntax.results) declare(result, lowered);
  for (const ptx::Variable& variable : syntax.variables) {
    Entry& entry = declare(variable, lowered);
    if (variable.space == ptx::Space::Local) entry.offset = place_in_frame(variable, lowered);
  }
  append_aligned(lowered.frame_bytes, 0, kFrameAlignment);
  for (const ptx::Label& label : syntax.labels) labels_[{label.scope, label.name}] = &label;
}

Scopes::Entry& Scopes::declare(const ptx::Variable& variable, Function& lowered) {
  auto& table = variable.name_range == 0 ? names_ : name_ranges_;
  Entry& entry = table[{variable.scope, variable.name}] = {&variable, lowered.register_count};
  lowered.register_count += std::max(variable.name_range, 1U) * registers_per_name(variable);
  return entry;
}

std::optional<Declared> Scopes::find_in(std::string_view name, u32 scope) const {
  if (const auto exact = names_.find({scope, name}); exact != names_.end()) {
    const auto& [variable, first, offset] = exact->second;
    const bool in_buffer = syntax_.is_kernel && variable->space == ptx::Space::Parameter && offset;
    return Declared{variable, in_buffer ? std::vector<Operand>{} : registers(*variable, first),
                    offset};
  }
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto range = name_ranges_.find({scope, name.substr(0, digits)});
  u32 number = 0;
  if (range == name_ranges_.end() ||
      std::from_chars(name.data() + digits, name.data() + name.size(), number).ec != std::errc{}) {
    return std::nullopt;
  }
  const ptx::Variable& variable = *range->second.variable;
  if (number >= variable.name_range) return std::nullopt;
  const u32 first = range->second.first_register + number * registers_per_name(variable);
  return Declared{&variable, registers(variable, first)};
}

std::optional<Declared> Scopes::find(std::string_view name, u32 scope) const {
  const std::size_t dot = name.find('.');
  auto found = find_in(name.substr(0, dot), scope);
  while (!found && scope != 0) {
    scope = syntax_.scope_parents[scope];
    found = find_in(name.substr(0, dot), scope);
  }
  if (!found || dot == std::string_view::npos) return found;

  const std::string_view suffix = name.substr(dot + 1);
  if (found->variable->vector_length == 1) {
    found->selector = suffix;
    return found;
  }
  const std::size_t element =
      std::min(std::string_view("xyzw").find(suffix), std::string_view("rgba").find(suffix));
  if (element >= found->registers.size()) return std::nullopt;
  found->registers = {found->registers[element]};
  return found;
}

const ptx::Label* Scopes::find_label(std::string_view name, u32 scope) const {
  for (;; scope = syntax_.scope_parents[scope]) {
    if (const auto found = labels_.find({scope, name}); found != labels_.end())
      return found->second;
    if (scope == 0) return nullptr;
  }
}

std::vector<Operand> Scopes::registers_of(std::span<const ptx::Variable> variables) const {
  std::vector<Operand> all;
  for (const ptx::Variable& variable : variables) {
    if (const auto declared = find(variable.name, 0)) {
      all.insert(all.end(), declared->registers.begin(), declared->registers.end());
    }
  }
  return all;
}

}  // namespace warplab::lower
