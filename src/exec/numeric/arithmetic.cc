#include "exec/numeric/arithmetic.h"

#include <utility>

namespace warplab::exec::numeric {
namespace {

// The same nonzero number, with a significand of `width` bits.
Number widened(Number number, int width) {
  const auto high = static_cast<u64>(number.significand >> 64);
  const int zeros = high != 0 ? std::countl_zero(high)
                              : 64 + std::countl_zero(static_cast<u64>(number.significand));
  const int shift = zeros - (128 - width);
  return {number.negative, number.significand << shift, number.exponent - shift};
}

Number product(Number a, Number b) {
  return {a.negative != b.negative, a.significand * b.significand, a.exponent + b.exponent};
}

Number sum(Number a, Number b, Rounding rounding) {
  const Number cancelled{rounding == Rounding::Down};
  if (a.significand == 0 && b.significand == 0) return a.negative == b.negative ? a : cancelled;
  if (a.significand == 0 || b.significand == 0) return a.significand == 0 ? b : a;
  a = widened(a, 126);
  b = widened(b, 126);
  if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand)) std::swap(a, b);
  const int gap = std::min(a.exponent - b.exponent, 127);
  u128 aligned = b.significand >> gap;
  aligned |= aligned << gap != b.significand ? 1 : 0;
  a.significand = a.negative == b.negative ? a.significand + aligned : a.significand - aligned;
  return a.significand == 0 ? cancelled : a;
}

Number quotient(Number a, Number b) {
  a = widened(a, 128);
  const u128 inexact = a.significand % b.significand != 0 ? 1 : 0;
  return {a.negative != b.negative, a.significand / b.significand | inexact,
          a.exponent - b.exponent};
}

Number root(Number a) {
  a = widened(a, 123);
  if (a.exponent % 2 != 0) a = widened(a, 124);
  // One step of Newton's method takes the host's 53 bits to all 62, and never falls short.
  u128 estimate = static_cast<u64>(std::sqrt(static_cast<double>(a.significand)));
  estimate = (estimate + a.significand / estimate) / 2;
  if (estimate * estimate > a.significand) --estimate;
  return {false, estimate | (estimate * estimate != a.significand ? 1 : 0), a.exponent / 2};
}

// For a result that needs no rounding, which the host has therefore got right.
template <class... Operands>
u64 encode_special(Format format, Mode mode, double result, Operands... operands) {
  if (format == kDouble) return bits_of(with_gpu_nan(result, operands...));
  return encode(format, mode, result);
}

u64 add_values(Format format, Mode mode, double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return encode_special(format, mode, x + y, x, y);
  return encode(format, mode, sum(number_of(x), number_of(y), mode.rounding));
}

}  // namespace

u64 add(Format format, Mode mode, u64 a, u64 b) {
  return add_values(format, mode, decode(format, a, mode.flush_to_zero),
                    decode(format, b, mode.flush_to_zero));
}

u64 subtract(Format format, Mode mode, u64 a, u64 b) {
  const double y = decode(format, b, mode.flush_to_zero);
  return add_values(format, mode, decode(format, a, mode.flush_to_zero), std::isnan(y) ? y : -y);
}

u64 multiply(Format format, Mode mode, u64 a, u64 b) {
  const double x = decode(format, a, mode.flush_to_zero);
  const double y = decode(format, b, mode.flush_to_zero);
  if (!std::isfinite(x) || !std::isfinite(y)) return encode_special(format, mode, x * y, x, y);
  return encode(format, mode, product(number_of(x), number_of(y)));
}

u64 multiply_add(Format format, Mode mode, u64 a, u64 b, u64 c) {
  const double x = decode(format, a, mode.flush_to_zero);
  const double y = decode(format, b, mode.flush_to_zero);
  const double z = decode(format, c, mode.flush_to_zero);
  if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) {
    return encode_special(format, mode, std::fma(x, y, z), x, z, y);
  }
  return encode(format, mode,
                sum(product(number_of(x), number_of(y)), number_of(z), mode.rounding));
}

u64 divide(Format format, Mode mode, u64 a, u64 b) {
  const double x = decode(format, a, mode.flush_to_zero);
  const double y = decode(format, b, mode.flush_to_zero);
  if (!std::isfinite(x) || !std::isfinite(y) || x == 0 || y == 0) {
    return encode_special(format, mode, x / y, y, x);
  }
  return encode(format, mode, quotient(number_of(x), number_of(y)));
}

u64 reciprocal(Format format, Mode mode, u64 a) { return divide(format, mode, format.one(), a); }

u64 square_root(Format format, Mode mode, u64 a) {
  const double x = decode(format, a, mode.flush_to_zero);
  if (!std::isfinite(x) || x <= 0) return encode_special(format, mode, std::sqrt(x), x);
  return encode(format, mode, root(number_of(x)));
}

}  // namespace warplab::exec::numeric
