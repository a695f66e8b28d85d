#include "lower/decode.h"

#include <utility>

#include "support/language.h"

namespace warplab::lower {

using Written = ptx::Operand::Kind;

void OperandResolver::resolve(const ptx::Operand& operand, std::optional<ptx::Type> type,
                              std::vector<Operand>& into) {
  const std::size_t first = into.size();
  if (operand.kind == Written::Name) {
    resolve_name(operand, into);
  } else if (operand.kind == Written::Sink) {
    into.push_back({.kind = Operand::Kind::Sink});
  } else if (operand.kind == Written::Address && !operand.items.empty()) {
    ptx::Operand base = operand.items[0];
    const u64 offset = std::exchange(base.bits, 0);
    resolve(base, std::nullopt, into);
    if (!into.empty()) into.back().bits += offset;
    for (const ptx::Operand& item : std::span(operand.items).subspan(1)) resolve(item, type, into);
    if (into.size() > first) into[first].is_address = true;
  } else if (operand.kind == Written::Vector) {
    for (const ptx::Operand& item : operand.items) resolve(item, type, into);
  } else {
    into.push_back(Operand::immediate(type ? ptx::literal_bits(operand, *type) : operand.bits));
  }
}

void OperandResolver::resolve_name(const ptx::Operand& operand, std::vector<Operand>& into) {
  const auto declared = find(operand.name);
  if (declared && declared->variable->space == ptx::Space::Register) {
    for (Operand element : declared->registers) {
      if (operand.negated) element = negation(element);
      if (operand.bits != 0) {
        const Form add{Opcode::Add, {element.width == Width::Wide ? Mod::S64 : Mod::S32}};
        element = builder_.compute(add, element.width, {element, Operand::immediate(operand.bits)});
      }
      element.selector = declared->selector;
      into.push_back(element);
    }
  } else if (declared && declared->offset) {
    const bool in_buffer =
        linked_.syntax->is_kernel && declared->variable->space != ptx::Space::Local;
    const u64 offset = *declared->offset + operand.bits;
    into.push_back(in_buffer ? Operand::immediate(kParameterWindow + offset)
                             : frame_address(offset, operand.name));
  } else if (const auto address = symbol_address(operand.name, declared)) {
    into.push_back(Operand::immediate(*address + operand.bits));
    into.back().symbol = operand.name;
  } else if (operand.name.starts_with('%')) {
    into.push_back(special_register(operand.name));
  } else {
    complain(tr("the undefined symbol {}", "未定义的符号 {}", operand.name));
  }
}

std::optional<u64> OperandResolver::symbol_address(std::string_view name,
                                                   const std::optional<Declared>& declared) const {
  const Symbol* symbol = declared ? nullptr : context_.symbols.find(linked_.module, name);
  if (symbol != nullptr && symbol->kind != Symbol::Kind::Shared) {
    return context_.symbols.address_of(*symbol);
  }
  if (!declared && symbol == nullptr) return std::nullopt;
  const auto& addresses = context_.shared.addresses;
  const auto shared = addresses.find(declared ? declared->variable : symbol->declaration);
  return shared == addresses.end() ? std::nullopt : std::optional<u64>(shared->second);
}

Operand OperandResolver::negation(const Operand& operand) {
  if (operand.width == Width::Predicate) {
    return builder_.compute({Opcode::Not, {Mod::Pred}}, Width::Predicate, {operand});
  }
  complain(tr("a negated register operand", "取负的寄存器操作数"));
  return operand;
}

Operand OperandResolver::frame_address(u64 offset, std::string_view name) {
  const Operand within{.bits = offset, .symbol = name};
  // A kernel's frame is the first on the stack.
  if (linked_.syntax->is_kernel) return within;
  return builder_.compute(Opcode::Frame, Width::Wide, {within});
}

Operand OperandResolver::special_register(std::string_view name) {
  const auto special = ptx::Special::decode(name);
  const Operand value = builder_.new_register(special ? width_of(special->type()) : Width::Narrow);
  if (special) {
    builder_.add(Opcode::Special, {value}, {}).special = *special;
  } else {
    complain(tr("the special register {}", "特殊寄存器 {}", name));
  }
  return value;
}

}  // namespace warplab::lower
