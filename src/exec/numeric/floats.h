#pragma once

#include <cmath>
#include <limits>

#include "exec/op.h"
#include "exec/values/simd.h"

// A GPU's rules for float and double, without branches so that loops over lanes vectorise.
namespace warplab::exec::numeric {

template <class T>
WARPLAB_INLINE LaneOf<T> bits_of(T value) {
  return std::bit_cast<LaneOf<T>>(value);
}

template <class T>
inline constexpr LaneOf<T> kSignBit = LaneOf<T>{1} << (sizeof(T) * 8 - 1);

inline constexpr u32 kSingleNan = 0x7fff'ffff;
inline constexpr u64 kDoubleNan = u64{0xfff8} << 48;
inline constexpr u64 kDoubleQuietBit = u64{1} << 51;

// Single precision has one NaN. Double precision passes on the last of `operands` that is one.
template <class T, class... Operands>
WARPLAB_INLINE T with_gpu_nan(T result, [[maybe_unused]] Operands... operands) {
  if constexpr (sizeof(T) == 4) {
    return std::isnan(result) ? std::bit_cast<float>(kSingleNan) : result;
  } else {
    u64 nan = kDoubleNan;
    ((nan = std::isnan(operands) ? bits_of(operands) : nan), ...);
    // Compiled code takes the hint, and leaves NaNs to the interpreter.
    return __builtin_expect(std::isnan(result), 0) ? std::bit_cast<double>(nan | kDoubleQuietBit)
                                                   : result;
  }
}

template <class T>
WARPLAB_INLINE T zero_if(bool condition, T value) {
  return std::bit_cast<T>(bits_of(value) & (condition ? kSignBit<T> : ~LaneOf<T>{0}));
}

template <class T>
WARPLAB_INLINE T flushed(T value) {
  return zero_if(std::abs(value) < std::numeric_limits<T>::min(), value);
}

// Applies .ftz, which never concerns a double.
template <class T>
WARPLAB_INLINE T flushed(Mode mode, T value) {
  if constexpr (sizeof(T) == 8) return value;
  const T smallest_kept = mode.flush_to_zero ? std::numeric_limits<T>::min() : 0;
  return zero_if(std::abs(value) < smallest_kept, value);
}

// NaN becomes 0.
template <class T>
WARPLAB_INLINE T saturated(T value) {
  // Arm's maximum, which the compiler picks here, passes on a NaN unless it is a quiet one.
  const T quiet = value + 0;
  const T positive = quiet > 0 ? quiet : 0;
  return positive < 1 ? positive : 1;
}

template <class T>
WARPLAB_INLINE T round_to_integral(Rounding rounding, T value) {
  const T directed = rounding == Rounding::Down ? std::floor(value) : std::ceil(value);
  const T other = rounding == Rounding::Zero ? std::trunc(value) : std::rint(value);
  return rounding == Rounding::Down || rounding == Rounding::Up ? directed : other;
}

// What rounding took from a + b, exactly.
template <class T>
WARPLAB_INLINE T error_of_sum(T a, T b) {
  const T sum = a + b;
  const T b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

// The sum "rounded to odd": if it is inexact, its last bit is set. Rounding that once more, to at
// least two bits fewer, gives what rounding the exact sum would.
template <class T>
WARPLAB_INLINE T sum_to_odd(T a, T b) {
  const T sum = a + b;
  const T error = error_of_sum(a, b);
  const LaneOf<T> inexact = std::abs(error) > 0 ? 1 : 0;
  const LaneOf<T> too_large = (bits_of(sum) ^ bits_of(error)) >> (sizeof(T) * 8 - 1);
  return std::bit_cast<T>((bits_of(sum) - (inexact & too_large)) | inexact);
}

WARPLAB_INLINE float narrow_toward_zero(double value) {
  const auto nearest = static_cast<float>(value);
  const u32 too_large = std::abs(double{nearest}) > std::abs(value) ? 1 : 0;
  return std::bit_cast<float>(bits_of(nearest) - too_large);
}

WARPLAB_INLINE float narrow_to_odd(double value) {
  const float truncated = narrow_toward_zero(value);
  return std::bit_cast<float>(bits_of(truncated) | (double{truncated} != value ? 1 : 0));
}

// The smaller or the larger, with -0 below +0. A NaN loses to a number.
template <bool kSmaller, class T>
WARPLAB_INLINE T extreme(T a, T b) {
  const auto if_equal = kSmaller ? bits_of(a) | bits_of(b) : bits_of(a) & bits_of(b);
  const bool takes_b = std::isnan(a) || (kSmaller ? b < a : b > a);
  return a == b ? std::bit_cast<T>(if_equal) : takes_b ? b : a;
}

}  // namespace warplab::exec::numeric
