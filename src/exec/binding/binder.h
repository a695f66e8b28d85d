#pragma once

#include <initializer_list>
#include <optional>

#include "exec/op.h"
#include "lower/instrumentation.h"

namespace warplab::exec {

// Reads one instruction's modifiers and operands to choose its handler. An instruction is supported
// only if every modifier has been taken, so none is ever ignored by accident.
class Binder {
 public:
  // `operands` are the results, then the sources.
  Binder(const lower::Instruction& bound, std::span<Operand> operands,
         const lower::Instrumentation& wanted);

  bool take(Mod modifier);
  // The position in `modifiers` of the one that is present.
  std::optional<unsigned> take_one_of(std::initializer_list<Mod> modifiers);
  // For modifiers that change nothing here, such as cache hints.
  void ignore(std::initializer_list<Mod> modifiers);
  void ignore_the_rest() { modifiers_.clear(); }
  // These take the first that is left.
  std::optional<Type> take_type();
  std::optional<Mod> take_next();
  Space take_space();
  // 1 without a .v2, .v4 or .v8.
  unsigned take_vector_length();
  // Takes the memory order and scope. Returns whether the access is more than a weak one.
  bool take_ordering();
  // The selector of a source such as `%r1.b0`; empty without one.
  std::string_view take_selector(const lower::Operand& operand);
  bool everything_taken() const;

  std::span<Operand> results() const { return operands_.first(instruction.results.size()); }
  std::span<Operand> sources() const { return operands_.subspan(instruction.results.size()); }
  // These check registers' widths, and give immediates and sinks theirs.
  bool expect(Operand& operand, Width width) const;
  bool expect_all(std::span<Operand> operands, Width width) const;
  bool expect(std::span<const Width> result_widths, std::span<const Width> source_widths) const;
  bool expect(std::initializer_list<Width> result_widths,
              std::initializer_list<Width> source_widths) const {
    return expect(std::span(result_widths), std::span(source_widths));
  }
  // Whether there is a source at `index` and it is in square brackets.
  bool has_address(std::size_t index) const;

  // Returns true, so that a bind function can end with it.
  bool use(Handler handler) {
    op.run = handler;
    return true;
  }
  template <class T>
  void attach(T detail) {
    op.attachment = std::make_shared<const T>(std::move(detail));
  }

  const lower::Instruction& instruction;
  const lower::Instrumentation& instrumentation;
  Op op;

 private:
  std::span<Operand> operands_;
  std::vector<Mod> modifiers_;
  std::ptrdiff_t selectors_left_ = 0;
};

// Returns whether it recognises the instruction.
using Bind = bool (*)(Binder&);

// `kBind`, for an instruction that has all these modifiers.
template <Bind kBind, Mod... kModifiers>
bool taking(Binder& binder) {
  return (binder.take(kModifiers) && ...) && kBind(binder);
}

template <Handler kHandler>
bool bind_handler(Binder& binder) {
  return binder.use(kHandler);
}

inline const Op* run_nothing(const Op* op, Context& /*context*/) { return op + 1; }

// Calls `bind.template operator()<T>()` with the unsigned C++ type of a PTX type's size, for an
// instruction that cares only for that. `Smallest` is the narrowest that it has, in bits.
template <unsigned Smallest = 16, class BindType>
bool with_bits(std::optional<Type> type, BindType bind) {
  const unsigned bits = type ? ptx::bit_width(*type) : 0;
  if constexpr (Smallest <= 8) {
    if (bits == 8) return bind.template operator()<u8>();
  }
  if constexpr (Smallest <= 16) {
    if (bits == 16) return bind.template operator()<u16>();
  }
  if (bits == 32) return bind.template operator()<u32>();
  return bits == 64 && bind.template operator()<u64>();
}

// Likewise for an integer type, with its sign. Untyped counts as unsigned.
template <unsigned Smallest, class BindType>
bool with_integer(std::optional<Type> type, BindType bind) {
  return type && ptx::is_integer(*type) && with_bits<Smallest>(type, [&]<class Unsigned>() {
           return ptx::is_signed(*type) ? bind.template operator()<std::make_signed_t<Unsigned>>()
                                        : bind.template operator()<Unsigned>();
         });
}

}  // namespace warplab::exec
