#pragma once

#include <limits>

#include "exec/binding/lanewise.h"

// Integer arithmetic on uniform and affine values, in time independent of the number of threads.
// `T` is the instruction's type. Each function returns Value::varying() where it has no answer.
namespace warplab::exec::affine {

// The pattern of `a * factor + b`, wrapped to `bits`. Its base is 0.
Value combine_patterns(const Op* op, Context& context, const Pattern* a, u64 factor,
                       const Pattern* b, unsigned bits);

// `a * factor + b`
template <class T>
WARPLAB_INLINE Value linear(const Op* op, Context& context, Value a, u64 factor, Value b) {
  const u64 base = a.base * factor + b.base;
  if (a.is_uniform()) return {base, b.pattern};
  if (b.is_uniform() && factor == 1) return {base, a.pattern};
  const OpCache& cache = context.cache(op);
  const bool cached = cache.a == a.pattern && cache.factor == factor && cache.b == b.pattern;
  const Value combined =
      cached ? cache.result
             : combine_patterns(op, context, a.pattern, factor, b.pattern, sizeof(T) * 8);
  return combined.is_varying() ? combined : Value{base, combined.pattern};
}

// The values that the running threads hold. They run from `lowest` to `highest` without wrapping,
// and thread t holds `lowest + (offsets[t] - lowest_offset)`.
template <class T>
struct Bounds {
  T lowest;
  T highest;
  i64 lowest_offset;
};

template <class T>
WARPLAB_INLINE std::optional<Bounds<T>> bounds_within(u64 base, Range range) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto lowest = static_cast<T>(base + static_cast<u64>(range.lowest));
  const u64 span = static_cast<u64>(range.highest) - static_cast<u64>(range.lowest);
  const auto room = static_cast<Unsigned>(static_cast<Unsigned>(std::numeric_limits<T>::max()) -
                                          static_cast<Unsigned>(lowest));
  if (span > room) return std::nullopt;
  return Bounds<T>{lowest, static_cast<T>(static_cast<Unsigned>(lowest) + span), range.lowest};
}

template <class T>
WARPLAB_INLINE std::optional<Bounds<T>> bounds(const Context& context, Value value) {
  if (value.is_uniform()) return bounds_within<T>(value.base, {});
  if (const auto whole_block = bounds_within<T>(value.base, value.pattern->range))
    return whole_block;
  // Often only threads that a guard has excluded wrap, as in `if (i > 0) a[i - 1]`.
  return bounds_within<T>(value.base, value.pattern->range_over(context.threads()));
}

// A 32-bit value extended to 64 bits.
template <class T>
WARPLAB_INLINE Value extend(const Context& context, Value value) {
  const auto known = bounds<T>(context, value);
  if (!known) return Value::varying();
  return {static_cast<u64>(i64{known->lowest} - known->lowest_offset), value.pattern};
}

template <class T>
WARPLAB_INLINE Value multiply_add(const Op* op, Context& context, Value a, Value b, Value c) {
  if (b.is_uniform()) return linear<T>(op, context, a, static_cast<T>(b.base), c);
  if (a.is_uniform()) return linear<T>(op, context, b, static_cast<T>(a.base), c);
  return Value::varying();
}

// For an op whose first source is divided by `divisor` in some way. `scale` is what each whole
// divisor adds to the result: 1 for a quotient, 0 for a remainder, `divisor` for rounding down.
template <class T>
WARPLAB_INLINE Value divide(const Op* op, Context& context, const Value* sources, T divisor,
                            u64 scale) {
  const auto known = bounds<T>(context, sources[0]);
  if (!known || std::cmp_less(known->lowest, 0) || divisor <= 0)
    return derive_pattern(op, context, sources);
  // Whole divisors are taken off, so that blocks that differ by them share a pattern.
  const T quotient = known->lowest / divisor;
  const T multiple = quotient * divisor;
  const Value rest{sources[0].base - static_cast<u64>(multiple), sources[0].pattern};
  const u64 added = static_cast<u64>(quotient) * scale;
  const bool all_have_that_quotient = known->highest - multiple < divisor;
  if (all_have_that_quotient) return scale == 0 ? rest : Value{added};
  const std::array<Value, 2> reduced{rest, sources[1]};
  Value result = derive_pattern(op, context, reduced.data());
  if (!result.is_varying()) result.base += added;
  return result;
}

// The bits that may be set in some running thread.
template <class T>
WARPLAB_INLINE T possible_bits(const Context& context, Value value) {
  if (value.is_uniform()) return static_cast<T>(value.base);
  const auto known = bounds<T>(context, value);
  const u64 up_to_highest = known ? low_bits(std::bit_width(known->highest)) : ~u64{0};
  return static_cast<T>(up_to_highest &
                        ~low_bits(std::countr_zero(value.base | value.pattern->used_bits)));
}

}  // namespace warplab::exec::affine
