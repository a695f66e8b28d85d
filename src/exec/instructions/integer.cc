// Integer arithmetic.
#include "exec/instructions/table.h"
#include "exec/values/affine.h"

namespace warplab::exec {
namespace {

template <class T>
using Doubled = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, i32, std::conditional_t<sizeof(T) == 4, i64, i128>>,
    std::conditional_t<sizeof(T) == 2, u32, std::conditional_t<sizeof(T) == 4, u64, u128>>>;

// A lane is unsigned and at least as wide as int, so its arithmetic wraps.
template <class T>
T add(T a, T b) {
  return static_cast<T>(static_cast<LaneOf<T>>(a) + static_cast<LaneOf<T>>(b));
}
template <class T>
T subtract(T a, T b) {
  return static_cast<T>(static_cast<LaneOf<T>>(a) - static_cast<LaneOf<T>>(b));
}
template <class T>
T negate(T a) {
  return subtract<T>(0, a);
}
template <class T>
T absolute(T a) {
  return a < 0 ? negate(a) : a;
}
template <class T>
T multiply_low(T a, T b) {
  return static_cast<T>(static_cast<LaneOf<T>>(a) * static_cast<LaneOf<T>>(b));
}
template <class T>
Doubled<T> multiply_wide(T a, T b) {
  return static_cast<Doubled<T>>(a) * static_cast<Doubled<T>>(b);
}
template <class T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide(a, b) >> (sizeof(T) * 8));
}
template <class T>
T multiply_add_low(T a, T b, T c) {
  return add(multiply_low(a, b), c);
}
template <class T>
T multiply_add_high(T a, T b, T c) {
  return add(multiply_high(a, b), c);
}
template <class T>
Doubled<T> multiply_add_wide(T a, T b, Doubled<T> c) {
  return add(multiply_wide(a, b), c);
}
template <class T>
T minimum(T a, T b) {
  return std::min(a, b);
}
template <class T>
T maximum(T a, T b) {
  return std::max(a, b);
}

// A GPU gives all ones for a division or remainder by zero. Up to 32 bits, the truncated quotient
// of two doubles is exact, and unlike integer division it vectorises. src/codegen does the
// same by itself, unless it knows the divisor.
template <class T>
T divide(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  T quotient = 0;
  if constexpr (sizeof(T) == 8 || kIsBitcode) {
    quotient = a / divisor;
  } else {
    quotient = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
  }
  return b == 0 ? static_cast<T>(-1) : negates ? negate(a) : quotient;
}
template <class T>
T remainder(T a, T b) {
  return b == 0 ? static_cast<T>(-1) : subtract(a, multiply_low(divide(a, b), b));
}

// Affine rules.

template <class T>
WARPLAB_INLINE Value add_rule(const Op* op, Context& context, const Value* in) {
  return affine::linear<T>(op, context, in[0], 1, in[1]);
}
template <class T>
WARPLAB_INLINE Value subtract_rule(const Op* op, Context& context, const Value* in) {
  return affine::linear<T>(op, context, in[1], ~u64{0}, in[0]);
}
template <class T>
WARPLAB_INLINE Value negate_rule(const Op* op, Context& context, const Value* in) {
  return affine::linear<T>(op, context, in[0], ~u64{0}, {});
}
template <class T, bool kAdds>
WARPLAB_INLINE Value multiply_rule(const Op* op, Context& context, const Value* in) {
  if (!in[0].is_uniform() && !in[1].is_uniform()) return derive_pattern(op, context, in);
  return affine::multiply_add<T>(op, context, in[0], in[1], kAdds ? in[2] : Value{});
}
template <class T, bool kAdds>
WARPLAB_INLINE Value multiply_wide_rule(const Op* op, Context& context, const Value* in) {
  const Value a = affine::extend<T>(context, in[0]);
  const Value b = affine::extend<T>(context, in[1]);
  if (a.is_varying() || b.is_varying()) return Value::varying();
  return affine::multiply_add<u64>(op, context, a, b, kAdds ? in[2] : Value{});
}
template <class T, bool kQuotient>
WARPLAB_INLINE Value divide_rule(const Op* op, Context& context, const Value* in) {
  if (!in[1].is_uniform()) return derive_pattern(op, context, in);
  return affine::divide<T>(op, context, in, static_cast<T>(in[1].base), kQuotient ? 1 : 0);
}
template <class T, bool kSmaller>
WARPLAB_INLINE Value extreme_rule(const Op* op, Context& context, const Value* in) {
  const auto a = affine::bounds<T>(context, in[0]);
  const auto b = affine::bounds<T>(context, in[1]);
  if (a && b && a->highest <= b->lowest) return in[kSmaller ? 0 : 1];
  if (a && b && b->highest <= a->lowest) return in[kSmaller ? 1 : 0];
  return derive_pattern(op, context, in);
}

// Where the sign makes no difference, the unsigned definition serves both.
template <class BindType>
bool with_wrapping_type(Binder& binder, BindType bind) {
  const auto type = binder.take_type();
  return type && ptx::is_integer(*type) && with_bits(type, bind);
}

bool bind_add(Binder& binder) {
  return with_wrapping_type(binder,
                            [&]<class T>() { return bind_fast<add<T>, add_rule<T>>(binder); });
}

bool bind_subtract(Binder& binder) {
  return with_wrapping_type(
      binder, [&]<class T>() { return bind_fast<subtract<T>, subtract_rule<T>>(binder); });
}

bool bind_negate(Binder& binder) {
  return with_wrapping_type(
      binder, [&]<class T>() { return bind_fast<negate<T>, negate_rule<T>>(binder); });
}

bool bind_absolute(Binder& binder) {
  return with_wrapping_type(
      binder, [&]<class T>() { return bind_fast<absolute<std::make_signed_t<T>>>(binder); });
}

bool bind_multiply(Binder& binder) {
  if (binder.take(Mod::Lo)) {
    return with_wrapping_type(binder, [&]<class T>() {
      return bind_fast<multiply_low<T>, multiply_rule<T, false>>(binder);
    });
  }
  const auto part = binder.take_one_of({Mod::Hi, Mod::Wide});
  return part && with_integer<16>(binder.take_type(), [&]<class T>() {
           if constexpr (sizeof(T) == 8) {
             return *part == 0 && bind_plain<multiply_high<T>>(binder);
           } else {
             if (*part == 0) return bind_fast<multiply_high<T>>(binder);
             return bind_fast<multiply_wide<T>, multiply_wide_rule<T, false>>(binder);
           }
         });
}

bool bind_multiply_add(Binder& binder) {
  if (binder.take(Mod::Lo)) {
    return with_wrapping_type(binder, [&]<class T>() {
      return bind_fast<multiply_add_low<T>, multiply_rule<T, true>>(binder);
    });
  }
  const auto part = binder.take_one_of({Mod::Hi, Mod::Wide});
  return part && with_integer<16>(binder.take_type(), [&]<class T>() {
           if (*part == 0) return bind_plain<multiply_add_high<T>>(binder);
           if constexpr (sizeof(T) == 4) {
             return bind_fast<multiply_add_wide<T>, multiply_wide_rule<T, true>>(binder);
           } else if constexpr (sizeof(T) == 2) {
             return bind_plain<multiply_add_wide<T>>(binder);
           }
           return false;
         });
}

template <bool kQuotient>
bool bind_division(Binder& binder) {
  return with_integer<16>(binder.take_type(), [&]<class T>() {
    constexpr auto kDefinition = kQuotient ? divide<T> : remainder<T>;
    if constexpr (sizeof(T) >= 4) {
      return bind_fast<kDefinition, divide_rule<T, kQuotient>>(binder);
    } else {
      return bind_plain<kDefinition>(binder);
    }
  });
}

template <bool kSmaller>
bool bind_extreme(Binder& binder) {
  return with_integer<16>(binder.take_type(), [&]<class T>() {
    constexpr auto kDefinition = kSmaller ? minimum<T> : maximum<T>;
    return bind_fast<kDefinition, extreme_rule<T, kSmaller>>(binder);
  });
}

}  // namespace

constinit const InstructionRows kIntegerInstructions{
    {Opcode::Abs, bind_absolute},        {Opcode::Add, bind_add},
    {Opcode::Div, bind_division<true>},  {Opcode::Mad, bind_multiply_add},
    {Opcode::Max, bind_extreme<false>},  {Opcode::Min, bind_extreme<true>},
    {Opcode::Mul, bind_multiply},        {Opcode::Neg, bind_negate},
    {Opcode::Rem, bind_division<false>}, {Opcode::Sub, bind_subtract},
};

}  // namespace warplab::exec
