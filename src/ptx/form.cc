#include "ptx/form.h"

#include <fmt/format.h>

#include <charconv>
#include <functional>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace warplab::ptx {
namespace {

constexpr std::string_view kModifiers[] = {
#define MODIFIER(name, spelling) spelling,
#include "ptx/modifiers.def"
#undef MODIFIER
};
static_assert(modifier_of(Type::F64) == Mod::F64);

constexpr u8 kBitWidths[] = {
#define TYPE(name, spelling, bits) bits,
#include "ptx/types.def"
#undef TYPE
};

struct SpecialFacts {
  std::string_view spelling;
  Type type;
  Special::Source source;
};

constexpr SpecialFacts kSpecials[] = {
#define SPECIAL(name, spelling, type, source) {spelling, Type::type, Special::Source::source},
#include "ptx/special_registers.def"
#undef SPECIAL
};

// The row of `table` with that spelling.
template <class Enum, class Row, std::size_t kSize, class Spelling = std::identity>
std::optional<Enum> look_up(const Row (&table)[kSize], std::string_view wanted,
                            Spelling spelling = {}) {
  static const auto* const index = [&] {
    auto* rows = new std::unordered_map<std::string_view, Enum>;
    for (const Row& row : table)
      rows->emplace(std::invoke(spelling, row), static_cast<Enum>(&row - table));
    return rows;
  }();
  const auto found = index->find(wanted);
  return found == index->end() ? std::nullopt : std::optional(found->second);
}

// `m16n8k16`, or `m8n8`.
std::optional<MatrixShape> decode_shape(std::string_view text) {
  MatrixShape shape;
  for (const auto& [letter, extent] :
       {std::pair('m', &shape.m), {'n', &shape.n}, {'k', &shape.k}}) {
    if (!text.starts_with(letter)) break;
    const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), *extent).ptr;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  }
  return text.empty() && shape.n != 0 ? std::optional(shape) : std::nullopt;
}

Mod decode_modifier(std::string_view text, MatrixShape& shape) {
  if (const auto known = look_up<Mod>(kModifiers, text)) return *known;
  if (text.starts_with("L1::")) return Mod::L1Hint;
  if (text.starts_with("L2::")) return Mod::L2Hint;
  const auto decoded = decode_shape(text);
  shape = decoded.value_or(shape);
  return decoded ? Mod::Shape : Mod::Other;
}

std::pair<Order, Scope> default_ordering(const Form& form) {
  if (form.is(Opcode::Membar)) return {Order::Sequential, Scope::Device};
  if (form.is(Opcode::Fence)) return {Order::AcquireRelease, Scope::Device};
  if (form.is(Opcode::Atom, Opcode::Red)) return {Order::Relaxed, Scope::Device};
  if (form.is(Opcode::Barrier) && form.has(Mod::Cluster))
    return {form.has(Mod::Arrive) ? Order::Release : Order::Acquire, Scope::Cluster};
  if (form.is(Opcode::Mbarrier) && !form.has(Mod::Init, Mod::Inval, Mod::PendingCount)) {
    if (form.has(Mod::Arrive, Mod::ArriveDrop)) return {Order::Release, Scope::Block};
    return {form.has(Mod::TestWait, Mod::TryWait) ? Order::Acquire : Order::Relaxed, Scope::Block};
  }
  return {Order::Weak, form.has(Mod::Volatile) ? Scope::System : Scope::Thread};
}

}  // namespace

std::optional<Space> parse_space(std::string_view name) {
  name = name.substr(0, name.find("::"));
  if (name == "reg") return Space::Register;
  if (name == "global") return Space::Global;
  if (name == "const") return Space::Constant;
  if (name == "shared") return Space::Shared;
  if (name == "local") return Space::Local;
  if (name == "param") return Space::Parameter;
  return std::nullopt;
}

std::optional<Type> parse_type(std::string_view name) {
  return type_of(look_up<Mod>(kModifiers, name).value_or(Mod::Other));
}

unsigned bit_width(Type type) { return kBitWidths[static_cast<u8>(type)]; }

std::optional<Space> space_of(Mod modifier) {
  const bool is_space = modifier >= Mod::Global && modifier <= Mod::ParamFunc;
  return is_space ? parse_space(kModifiers[static_cast<u16>(modifier)]) : std::nullopt;
}

Form::Form(Opcode opcode, std::vector<Mod> modifiers)
    : opcode_(opcode), modifiers_(std::move(modifiers)) {
  std::tie(order_, scope_) = default_ordering(*this);
  for (const Mod modifier : modifiers_) {
    if (const auto type = type_of(modifier)) type_ = type;
    if (!first_type_) first_type_ = type_;
    if (space_ == Space::Generic) space_ = space_of(modifier).value_or(space_);
    // The table has them in the order of Order.
    if (modifier >= Mod::Weak && modifier <= Mod::Sc)
      order_ = static_cast<Order>(static_cast<u16>(modifier) - static_cast<u16>(Mod::Weak));
    if (modifier == Mod::Cta) scope_ = Scope::Block;
    if (modifier == Mod::Cluster) scope_ = Scope::Cluster;
    if (modifier == Mod::Gpu) scope_ = Scope::Device;
    if (modifier == Mod::Sys) scope_ = Scope::System;
  }
}

Opcode decode_opcode(std::string_view mnemonic) {
  // PTX cannot name the opcodes that lowering adds.
  if (mnemonic.starts_with('$')) return Opcode::Unknown;
  const std::string_view name = mnemonic.substr(0, mnemonic.find('.'));
  return look_up<Opcode>(kOpcodes, name, &OpcodeFacts::spelling).value_or(Opcode::Unknown);
}

Form Form::decode(std::string_view mnemonic) {
  std::vector<Mod> modifiers;
  MatrixShape shape;
  for (std::string_view rest = mnemonic.substr(std::min(mnemonic.find('.'), mnemonic.size()));
       !rest.empty();) {
    const std::string_view text = rest.substr(1, rest.find('.', 1) - 1);
    modifiers.push_back(decode_modifier(text, shape));
    rest.remove_prefix(1 + text.size());
  }
  Form form(decode_opcode(mnemonic), std::move(modifiers));
  form.shape_ = shape;
  form.written_ = mnemonic;
  return form;
}

std::string Form::spelling() const {
  if (!written_.empty()) return written_;
  std::string text(facts_of(opcode_).spelling);
  for (const Mod modifier : modifiers_) {
    text.append(".").append(modifier < Mod::Shape ? kModifiers[static_cast<u16>(modifier)] : "?");
  }
  return text;
}

std::optional<Special> Special::decode(std::string_view spelling) {
  u8 index = 0;
  if (constexpr std::string_view kNumbered = "%envreg"; spelling.starts_with(kNumbered)) {
    const auto parsed = std::from_chars(spelling.data() + kNumbered.size(),
                                        spelling.data() + spelling.size(), index);
    if (parsed.ec != std::errc{} || index >= 32) return std::nullopt;
    spelling = kNumbered;
  } else if (spelling.ends_with(".x") || spelling.ends_with(".y") || spelling.ends_with(".z")) {
    index = static_cast<u8>(spelling.back() - 'x');
    spelling.remove_suffix(1);
  }
  const auto name = look_up<Name>(kSpecials, spelling, &SpecialFacts::spelling);
  return name ? std::optional(Special{*name, index}) : std::nullopt;
}

Type Special::type() const { return kSpecials[static_cast<u8>(name)].type; }

Special::Source Special::source() const { return kSpecials[static_cast<u8>(name)].source; }

std::string Special::spelling() const {
  const std::string_view stem = kSpecials[static_cast<u8>(name)].spelling;
  if (name == Name::Envreg) return fmt::format("{}{}", stem, index);
  return fmt::format("{}{}", stem, stem.ends_with('.') ? std::string(1, "xyz"[index]) : "");
}

}  // namespace warplab::ptx
