#include "exec/numeric/tensor_core.h"

#include <algorithm>
#include <span>

namespace warplab::exec::numeric {
namespace {

float defined_sum(const TensorProduct& product, std::size_t row, std::size_t column, float start,
                  i32 kept_bits = kKeptBits) {
  i32 largest = exponent_of(start, lowest_exponent(product.sum_format));
  std::array<double, kCoarseDepth + 1> terms{start};
  for (std::size_t step = 0; step < product.depth; ++step) {
    const float a = product.a[row * product.a_stride + step];
    const float b = product.b[step * product.columns + column];
    terms[step + 1] = double{a} * double{b};
    largest = std::max(largest, exponent_of(a, lowest_exponent(product.a_format)) +
                                    exponent_of(b, lowest_exponent(product.b_format)));
  }
  // Terms that are all zero, or not all finite, need no scale.
  const double scale = std::ldexp(1.0, kept_bits - std::clamp(largest, -300, 300));
  double units = 0;
  for (const double term : std::span(terms).first(product.depth + 1))
    units += std::trunc(term * scale);
  const double sum = units / scale;
  if (std::abs(sum) >= 0x1p128) return static_cast<float>(sum);
  return with_gpu_nan(product.becomes_half ? narrow_to_odd(sum) : narrow_toward_zero(sum));
}

WARPLAB_INLINE void find_exponents(const float* values, std::size_t count, i32 lowest,
                                   i32* exponents) {
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < count; ++at) exponents[at] = exponent_of(values[at], lowest);
}

WARPLAB_INLINE void accumulate(const TensorProduct& product) {
  using Floats [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = float;
  using Integers [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = i32;
  constexpr std::size_t kWidth = sizeof(Floats) / sizeof(float);
  constexpr std::size_t kMaxFactors = TensorProduct::kMaxRows * TensorProduct::kMaxDepth;
  const std::size_t columns = product.columns;
  const std::size_t depth = product.depth;
  const std::size_t count = product.rows * columns;
  float* sums = product.sums;

  std::array<i32, kMaxFactors> a_exponents;
  std::array<i32, kMaxFactors> b_exponents;
  std::array<i32, TensorProduct::kMaxSums> largest;

  find_exponents(product.a, (product.rows - 1) * product.a_stride + depth,
                 lowest_exponent(product.a_format), a_exponents.data());
  find_exponents(product.b, depth * columns, lowest_exponent(product.b_format), b_exponents.data());
  find_exponents(sums, count, lowest_exponent(product.sum_format), largest.data());

  // Sixteen products of less than 2^27 units each fit an i32.
  std::array<i32, TensorProduct::kMaxSums> units;
  std::array<float, TensorProduct::kMaxSums> scales;
  for (std::size_t row = 0; row < product.rows; ++row) {
    const std::size_t first = row * product.a_stride;
    for (std::size_t column = 0; column < columns; column += kWidth) {
      const std::size_t at = row * columns + column;
      Integers top = *reinterpret_cast<const Integers*>(&largest[at]);
      for (std::size_t step = 0; step < depth; ++step) {
        const Integers exponents =
            *reinterpret_cast<const Integers*>(&b_exponents[step * columns + column]) +
            a_exponents[first + step];
        top = exponents > top ? exponents : top;
      }
      *reinterpret_cast<Integers*>(&largest[at]) = top;
      top = top < kLowestFast ? kLowestFast : top;
      top = top > kHighestFast ? kHighestFast : top;
      const auto scale = reinterpret_cast<Floats>((127 + kKeptBits - top) << 23);
      *reinterpret_cast<Floats*>(&scales[at]) = scale;
      Integers total{};
      for (std::size_t step = 0; step < depth; ++step) {
        const Floats terms = *reinterpret_cast<const Floats*>(product.b + step * columns + column) *
                             product.a[first + step];
        total += __builtin_convertvector(terms * scale, Integers);
      }
      *reinterpret_cast<Integers*>(&units[at]) = total;
    }
  }

  u32 extremes = 0;
  const u32 odd_bit = product.becomes_half ? 1 : 0;
  WARPLAB_VECTORIZE
  for (std::size_t at = 0; at < count; ++at) {
    const double total = static_cast<double>(units[at]) + std::trunc(sums[at] * scales[at]);
    // Clearing a double's last 29 bits leaves a float.
    const u64 kept = bits_of(total) & ~low_bits(29);
    const u32 rounded = bits_of(static_cast<float>(std::bit_cast<double>(kept))) |
                        (kept != bits_of(total) ? odd_bit : 0);
    const bool skipped = is_extreme(largest[at]);
    sums[at] = skipped ? sums[at] : std::bit_cast<float>(rounded) / scales[at];
    extremes |= skipped ? 1 : 0;
  }
  for (std::size_t at = 0; extremes != 0 && at < count; ++at) {
    if (is_extreme(largest[at]))
      sums[at] = defined_sum(product, at / columns, at % columns, sums[at]);
  }
}

}  // namespace

void accumulate_by_definition(const TensorProduct& product) {
  for (std::size_t at = 0; at < product.rows * product.columns; ++at) {
    product.sums[at] =
        defined_sum(product, at / product.columns, at % product.columns, product.sums[at]);
  }
}

void accumulate_coarsely(const TensorProduct& product) {
  constexpr i32 kCoarseBits = 13;
  for (std::size_t at = 0; at < product.rows * product.columns; ++at) {
    const float sum = defined_sum(product, at / product.columns, at % product.columns,
                                  product.sums[at], kCoarseBits);
    const auto dropped = static_cast<u32>(low_bits(kSingle.fraction_bits - kCoarseBits));
    product.sums[at] = product.becomes_half || std::isnan(sum)
                           ? sum
                           : std::bit_cast<float>(bits_of(sum) & ~dropped);
  }
}

Accumulate fast_accumulate() { return for_this_cpu<accumulate>(); }

}  // namespace warplab::exec::numeric
