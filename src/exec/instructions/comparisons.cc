// setp, set, slct and testp in all their forms but the plain integer setp of predicates.cc.
#include <functional>

#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/floats.h"

namespace warplab::exec {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr u8 kLess = 1;
constexpr u8 kEqual = 2;
constexpr u8 kGreater = 4;
constexpr u8 kUnordered = 8;

// What Mode::flags holds here.
struct Comparison {
  u8 outcomes;
  Type source;
  // Of `set`.
  Type result;
  // How a third source is combined with the answer: bit `answer + 2 * third` is the result.
  u8 truth_table;
};

Comparison comparison_of(Mode mode) { return std::bit_cast<Comparison>(mode.flags); }

template <class T>
WARPLAB_INLINE u32 outcome_of(T a, T b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}

template <class T>
WARPLAB_INLINE bool compare_floats(Mode mode, T a, T b) {
  return (outcome_of(numeric::flushed(mode, a), numeric::flushed(mode, b)) &
          comparison_of(mode).outcomes) != 0;
}

// The usual ones, each as one of the host's comparisons or its opposite.
template <class T, class Compare, bool kOpposite>
WARPLAB_INLINE bool compare_in_order(T a, T b) {
  return Compare{}(a, b) != kOpposite;
}

template <class T>
bool bind_float_comparison(Binder& binder, u8 outcomes) {
  const auto binds = [&]<class Compare>(Compare, u8 wanted) {
    constexpr u8 kAll = kLess | kEqual | kGreater | kUnordered;
    if (outcomes == wanted) return bind_fast<compare_in_order<T, Compare, false>>(binder);
    return outcomes == (kAll ^ wanted) && bind_fast<compare_in_order<T, Compare, true>>(binder);
  };
  const bool is_usual =
      !binder.op.mode.flush_to_zero &&
      (binds(std::less{}, kLess) || binds(std::less_equal{}, kLess | kEqual) ||
       binds(std::greater{}, kGreater) || binds(std::greater_equal{}, kGreater | kEqual) ||
       binds(std::equal_to{}, kEqual));
  return is_usual || bind_fast<compare_floats<T>>(binder);
}

bool holds(Mode mode, u64 a, u64 b) {
  const Comparison comparison = comparison_of(mode);
  const unsigned width = ptx::bit_width(comparison.source);
  u32 outcome = outcome_of(a & low_bits(width), b & low_bits(width));
  if (ptx::is_signed(comparison.source)) {
    outcome = outcome_of(sign_extend(a, width), sign_extend(b, width));
  } else if (ptx::is_floating(comparison.source)) {
    const numeric::Format format = format_of(comparison.source);
    const bool flushes = mode.flush_to_zero && format != numeric::kDouble;
    outcome = outcome_of(decode(format, a, flushes), decode(format, b, flushes));
  }
  return (outcome & comparison.outcomes) != 0;
}

// The second answer is the opposite of the first, or for pairs is that of the high halves.
template <class Word, class... Third>
std::pair<bool, bool> set_two_predicates(Mode mode, Word a, Word b, Third... third) {
  const Comparison comparison = comparison_of(mode);
  const auto combined = [&](bool answer) {
    return (comparison.truth_table >> ((answer ? 1 : 0) + ... + (third ? 2 : 0)) & 1) != 0;
  };
  const bool first = holds(mode, a, b);
  const bool second = is_half_pair(comparison.source) ? holds(mode, a >> 16, b >> 16) : !first;
  return {combined(first), combined(second)};
}

template <class Word, class... Third>
bool set_predicate(Mode mode, Word a, Word b, Third... third) {
  return set_two_predicates(mode, a, b, third...).first;
}

template <class Word, class... Third>
u32 set_register(Mode mode, Word a, Word b, Third... third) {
  const Comparison comparison = comparison_of(mode);
  const auto [first, second] = set_two_predicates(mode, a, b, third...);
  const auto truth = static_cast<u32>(
      ptx::is_floating(comparison.result) ? format_of(comparison.result).one() : low_bits(32));
  if (!is_half_pair(comparison.source)) return first ? truth : 0;
  return (first ? truth & 0xffff : 0) | (second ? truth << 16 : 0);
}

std::optional<u8> take_outcomes(Binder& binder) {
  // In this order, a name's position is one less than its set of outcomes.
  const auto index =
      binder.take_one_of({Mod::Lt, Mod::Eq, Mod::Le, Mod::Gt, Mod::Ne, Mod::Ge, Mod::Num, Mod::Nan,
                          Mod::Ltu, Mod::Equ, Mod::Leu, Mod::Gtu, Mod::Neu, Mod::Geu});
  if (index) return *index + 1;
  constexpr std::array<u8, 4> kUnsigned{kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  const auto order = binder.take_one_of({Mod::Lo, Mod::Ls, Mod::Hi, Mod::Hs});
  return order ? std::optional(kUnsigned[*order]) : std::nullopt;
}

template <class Word, class... Third>
bool bind_results(Binder& binder) {
  if (binder.instruction.is(Opcode::Set)) return bind_plain<set_register<Word, Third...>>(binder);
  return binder.results().size() == 2 ? bind_plain<set_two_predicates<Word, Third...>>(binder)
                                      : bind_plain<set_predicate<Word, Third...>>(binder);
}

bool bind_comparison(Binder& binder) {
  const bool sets_register = binder.instruction.is(Opcode::Set);
  const auto outcomes = take_outcomes(binder);
  const auto result = sets_register ? binder.take_type() : Type::Pred;
  const auto source = binder.take_type();
  if (!outcomes || !result || !source) return false;
  constexpr std::array<u8, 3> kTruthTables{0b1000, 0b1110, 0b0110};
  const auto operation = binder.take_one_of({Mod::And, Mod::Or, Mod::Xor});
  const u8 truth_table = operation ? kTruthTables[*operation] : 0b10;
  binder.op.mode.flags = std::bit_cast<u32>(Comparison{*outcomes, *source, *result, truth_table});
  binder.op.mode.flush_to_zero = binder.take(Mod::Ftz);

  const bool is_wide = width_of(*source) == Width::Wide;
  if (operation) return is_wide ? bind_results<u64, bool>(binder) : bind_results<u32, bool>(binder);
  const bool is_plain = !sets_register && binder.results().size() == 1;
  if (is_plain && ptx::is_integer(*source)) return false;
  if (is_plain && allows_shortcuts(binder)) {
    if (source == Type::F32) return bind_float_comparison<float>(binder, *outcomes);
    if (source == Type::F64) return bind_fast<compare_floats<double>>(binder);
  }
  return is_wide ? bind_results<u64>(binder) : bind_results<u32>(binder);
}

template <class Word>
Word select_by_integer(Word a, Word b, i32 sign) {
  return sign >= 0 ? a : b;
}
template <class Word>
Word select_by_float(Mode mode, Word a, Word b, float sign) {
  return numeric::flushed(mode, sign) >= 0 ? a : b;
}

bool bind_select_by_sign(Binder& binder) {
  const auto type = binder.take_type();
  if (!type) return false;
  const bool is_wide = width_of(*type) == Width::Wide;
  if (binder.take(Mod::S32)) {
    return is_wide ? bind_plain<select_by_integer<u64>>(binder)
                   : bind_plain<select_by_integer<u32>>(binder);
  }
  binder.op.mode.flush_to_zero = binder.take(Mod::Ftz);
  return binder.take(Mod::F32) && (is_wide ? bind_plain<select_by_float<u64>>(binder)
                                           : bind_plain<select_by_float<u32>>(binder));
}

// In the order of `bind_test`'s modifiers.
enum class Property : u8 { Finite, Infinite, Number, NotANumber, Normal, Subnormal };

template <class T>
bool has_property(Mode mode, T a) {
  switch (static_cast<Property>(mode.variant)) {
    case Property::Finite:
      return std::isfinite(a);
    case Property::Infinite:
      return std::isinf(a);
    case Property::Number:
      return !std::isnan(a);
    case Property::NotANumber:
      return std::isnan(a);
    case Property::Normal:
      return std::isnormal(a) || a == 0;
    default:
      return std::fpclassify(a) == FP_SUBNORMAL;
  }
}

template <class T>
bool bind_test(Binder& binder) {
  const auto property = binder.take_one_of(
      {Mod::Finite, Mod::Infinite, Mod::Number, Mod::Notanumber, Mod::Normal, Mod::Subnormal});
  binder.op.mode.variant = static_cast<u8>(property.value_or(0));
  return property && bind_plain<has_property<T>>(binder);
}

}  // namespace

constinit const InstructionRows kComparisonInstructions{
    {Opcode::Set, bind_comparison},
    {Opcode::Setp, bind_comparison},
    {Opcode::Slct, bind_select_by_sign},
    {Opcode::Testp, taking<bind_test<float>, Mod::F32>},
    {Opcode::Testp, taking<bind_test<double>, Mod::F64>},
};

}  // namespace warplab::exec
