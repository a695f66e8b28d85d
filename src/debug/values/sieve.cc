#include "debug/values/sieve.h"

#include "support/attempt.h"

namespace warplab::debug {
namespace {

using source::Expression;
using Term = Sieve::Term;

Term term_of(const Expression& expression, const Viewpoint& from, int& definitions) {
  using enum Expression::Kind;
  const std::vector<Expression>& operands = expression.operands;
  if (expression.kind == Binary) {
    return {.sign = expression.text,
            .operands = {term_of(operands[0], from, definitions),
                         term_of(operands[1], from, definitions)}};
  }
  if (expression.kind == Member && operands[0].text == "threadIdx") {
    const std::size_t axis = std::string_view("xyz").find(expression.text);
    if (axis > 2) return {};
    const u32 last = from.block.launch->config.block[axis] - 1;
    return {Value{&from.symbols.types.integer(false, false), {}, last}, true};
  }
  // Such types hold every bound.
  if (expression.kind == Cast) {
    const Type* type = from.find_type(expression.text);
    const bool is_wide = type != nullptr && type->plain().is_integer() && type->plain().size >= 4;
    return is_wide ? term_of(operands[0], from, definitions) : Term{};
  }
  if (expression.kind == Name) {
    const Variable* variable = from.find_variable(expression.text);
    if (variable == nullptr || (variable->home.symbol.empty() && !variable->home.constant)) {
      // A member, or a macro, may mean something else to each thread.
      const Definition* definition = from.definition_of(expression.text);
      if (definition == nullptr || from.find(expression.text) || ++definitions > 16) return {};
      if (definition->is_macro) return term_of(*definition->value, from, definitions);
    } else if (variable->home.beyond_pointer || !variable->type->plain().is_integer()) {
      return {};
    }
  } else if (expression.kind != Number &&
             (expression.kind != Member || operands[0].kind != Name ||
              std::ranges::count(kBuiltInNames, operands[0].text) == 0)) {
    return {};
  }
  const Result<Value> value = attempt([&] { return evaluate(expression, from); });
  return value && value->plain().is_integer() ? Term{*value} : Term{};
}

// Kept from 0 to kLargestBound, where int, unsigned and long all agree.
struct Bounds {
  i64 least = 0;
  i64 most = 0;
};

constexpr i64 kLargestBound = 0x7fff'ffff;
constexpr Bounds kEitherTruth{0, 1};

class Bounder {
 public:
  Bounder(const Viewpoint& from, const ThreadSet& threads) : from_(from), threads_(threads) {}

  Bounds truth_of(const Term& term) const {
    const std::optional<Bounds> found = of(term);
    return found ? Bounds{found->least != 0, found->most != 0} : kEitherTruth;
  }

 private:
  std::optional<Bounds> of(const Term& term) const {
    std::optional<Bounds> found;
    if (!term.operands.empty()) found = binary(term.sign, term.operands[0], term.operands[1]);
    if (term.value) found = of_value(*term.value);
    if (found && term.is_limit) found->least = 0;
    return found && found->least >= 0 && found->most <= kLargestBound ? found : std::nullopt;
  }

  std::optional<Bounds> of_value(const Value& value) const {
    const auto first = static_cast<i64>(from_.bits_of(value));
    const exec::Place place = exec::locate(Space::Generic, value.address.value_or(0));
    if (place.space != Space::Local) return Bounds{first, first};
    if (value.plain().size % 4 != 0 || place.address % 4 != 0) return std::nullopt;
    if (value.plain().size == 8 && of_word(place.address + 4).most != 0) return std::nullopt;
    return of_word(place.address);
  }

  Bounds of_word(u64 address) const {
    const auto* row = reinterpret_cast<const u32*>(from_.block.local_byte(address, 0));
    u32 least = ~u32{0};
    u32 most = 0;
    // Threads in between that are elsewhere only widen it.
    for (const u32 word : std::span(row + threads_.first(), row + threads_.last() + 1)) {
      least = std::min(least, word);
      most = std::max(most, word);
    }
    return {least, most};
  }

  std::optional<Bounds> binary(std::string_view sign, const Term& left, const Term& right) const {
    if (sign == "&&" || sign == "||") {
      const Bounds a = truth_of(left);
      if (sign == "&&" ? a.most == 0 : a.least == 1) return a;
      const Bounds b = truth_of(right);
      return sign == "&&" ? Bounds{a.least & b.least, b.most} : Bounds{b.least, a.most | b.most};
    }
    const std::optional<Bounds> first = of(left);
    const std::optional<Bounds> second = first ? of(right) : std::nullopt;
    if (!second) return std::nullopt;
    const Bounds a = *first;
    const Bounds b = *second;
    if (sign == "==") return Bounds{0, a.least <= b.most && b.least <= a.most};
    if (sign == "+") return Bounds{a.least + b.least, a.most + b.most};
    if (sign == "-") return Bounds{a.least - b.most, a.most - b.least};
    if (sign == "*") return Bounds{a.least * b.least, a.most * b.most};
    if (sign == "/" && b.least != 0) return Bounds{a.least / b.most, a.most / b.least};
    if (sign == "%" && b.least != 0) {
      const bool wraps = b.least != b.most || a.least / b.most != a.most / b.most;
      return wraps ? Bounds{0, b.most - 1} : Bounds{a.least % b.most, a.most % b.most};
    }
    if (sign == "!=") return Bounds{0, a.least != b.most || a.most != b.least};
    if (sign == "<") return Bounds{a.most < b.least, a.least < b.most};
    if (sign == "<=") return Bounds{a.most <= b.least, a.least <= b.most};
    if (sign == ">") return Bounds{a.least > b.most, a.most > b.least};
    if (sign == ">=") return Bounds{a.least >= b.most, a.most >= b.least};
    return std::nullopt;
  }

  const Viewpoint& from_;
  const ThreadSet& threads_;
};

}  // namespace

Sieve::Sieve(const source::Expression& condition, const Viewpoint& from) {
  int definitions = 0;
  condition_ = term_of(condition, from, definitions);
}

bool Sieve::may_hold(const Viewpoint& from, const ThreadSet& threads) const {
  return Bounder(from, threads).truth_of(condition_).most != 0;
}

}  // namespace warplab::debug
