#include "debug/symbols/homes.h"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>

namespace warplab::debug {
namespace {

constexpr const char* kHomes = "$variables";
constexpr u64 kLargestCopiedArgument = 1024;

// A register's number is its name, read as the digits of a number in base 256.
std::string register_name(u64 number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

bool writes_register(const ptx::Instruction& instruction, std::string_view name) {
  if (instruction.operands.empty()) return false;
  const ptx::Operand& first = instruction.operands[0];
  if (first.kind == ptx::Operand::Kind::Vector)
    return std::ranges::count(first.items, name, &ptx::Operand::name) != 0;
  return first.name == name;
}

std::string copy_of_argument(std::string_view name, u64 size, u64 offset) {
  std::string code = "{ .reg .b32 %word;";
  const u64 step = size % 4 == 0 ? 4 : 1;
  for (u64 at = 0; at < size; at += step) {
    code += fmt::format("ld.param.b{0} %word, [{1}+{2}]; st.local.b{0} [{3}+{4}], %word;", 8 * step,
                        name, at, kHomes, offset + at);
  }
  return code + '}';
}

}  // namespace

Homes::~Homes() {
  if (bytes_ != 0)
    insertions_.at_start(*function_, fmt::format(".local .align 8 .b8 {}[{}];", kHomes, bytes_));
}

Home Homes::find(const Entry& variable, const Type& type, const ptx::Variable* argument) {
  if (const auto constant = variable.number(DW_AT_const_value)) return {.constant = constant};
  const u64 size = type.plain().size;
  const auto& placements = variable.placements;
  if (placements.size() == 1) {
    Home home = in_memory(placements[0]);
    const bool is_argument =
        function_ != nullptr &&
        std::ranges::count(function_->parameters, home.symbol, &ptx::Variable::name) != 0;
    if (is_argument) home.last_change = 0;
    // A device function's arguments are in no memory here.
    if (!home.symbol.empty() && (!is_argument || function_->is_kernel)) return home;
  }
  if (argument != nullptr && argument->size() != size && (argument->size() != 4 || size > 4))
    argument = nullptr;
  if (function_ == nullptr || (placements.empty() && argument == nullptr)) return {};
  if (placements.empty() && function_->is_kernel)
    return {.symbol = std::string(argument->name), .last_change = 0};
  if (size > kLargestCopiedArgument) return {};

  Home home{.symbol = kHomes, .offset = bytes_, .last_change = 0};
  bytes_ += round_up(std::max<u64>(size, 1), 8);
  for (const Placement& placement : placements) follow(placement, home, size);
  if (argument != nullptr && !home.beyond_pointer)
    insertions_.at_start(*function_, copy_of_argument(argument->name, size, home.offset));
  return home;
}

Home Homes::in_memory(const Placement& placement) const {
  Home home;
  for (const Placement::Operation& operation : placement.operations) {
    if (operation.code == DW_OP_addr) {
      home.symbol = assembler_.symbol_at(operation.first);
    } else if (operation.code == DW_OP_plus_uconst) {
      *(home.beyond_pointer ? &*home.beyond_pointer : &home.offset) += operation.first;
    } else if (operation.code == DW_OP_deref && !home.beyond_pointer) {
      home.beyond_pointer = 0;
    } else {
      return {};
    }
  }
  const auto declared = std::ranges::find(module_.variables, home.symbol, &ptx::Variable::name);
  home.is_dynamic_shared = declared != module_.variables.end() &&
                           declared->space == ptx::Space::Shared && declared->count == 0;
  return home;
}

// nvcc's ranges go by the order of the text, so after an `if` they name the register of a branch
// that the thread may not have taken. Each range's start is an assignment, though, and is right.
void Homes::follow(const Placement& placement, Home& home, u64 size) {
  const ptx::Label* start = assembler_.label_at(placement.begin).label;
  const ptx::Label* end = assembler_.label_at(placement.end).label;
  if (placement.operations.empty()) return;
  const Placement::Operation& first = placement.operations[0];
  std::string copy;
  const auto& code = function_->instructions;
  const auto note_change = [&](u32 at) {
    if (at < code.size())
      home.last_change = std::max(*home.last_change, function_->locations[code[at].location].line);
  };
  if (start != nullptr) note_change(start->position - 1);
  if (first.code == DW_OP_regx || first.code == DW_OP_bregx) {
    if (first.code == DW_OP_bregx) home.beyond_pointer = first.second;
    const std::string name = register_name(first.first);
    copy = copy_of_register(name, home.offset);
    for (u32 at = start ? start->position : 0; at < (end ? end->position : code.size()); ++at) {
      if (!writes_register(code[at], name)) continue;
      insertions_.after(code[at], copy);
      note_change(at);
    }
  } else if (first.code == DW_OP_constu || first.code == DW_OP_consts ||
             (first.code >= DW_OP_lit0 && first.code <= DW_OP_lit31)) {
    const u64 value = first.code >= DW_OP_lit0 ? first.code - DW_OP_lit0 : first.first;
    copy = fmt::format("st.local.b64 [{}+{}], {:#x};", kHomes, home.offset, value);
  } else if (const Home other = in_memory(placement);
             std::ranges::count(function_->parameters, other.symbol, &ptx::Variable::name) != 0) {
    copy = copy_of_argument(other.symbol, size, home.offset);
  }
  if (start != nullptr) {
    insertions_.at(*start, copy);
  } else if (first.code != DW_OP_regx && first.code != DW_OP_bregx) {
    insertions_.at_start(*function_, copy);
  }
}

std::string Homes::copy_of_register(std::string_view name, u64 offset) const {
  const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const auto declared = std::ranges::find_if(function_->variables, [&](const ptx::Variable& each) {
    return each.scope == 0 && each.name == (each.name_range == 0 ? name : family);
  });
  if (declared == function_->variables.end()) return "";
  if (declared->type == ptx::Type::Pred) {
    return fmt::format(
        "{{ .reg .b32 %truth; selp.b32 %truth, 1, 0, {}; st.local.b32 [{}+{}], %truth; }}", name,
        kHomes, offset);
  }
  return fmt::format("st.local.b{} [{}+{}], {};", std::min(ptx::bit_width(declared->type), 64U),
                     kHomes, offset, name);
}

}  // namespace warplab::debug
