#pragma once

#include <algorithm>

#include "exec/numeric/floats.h"
#include "exec/numeric/format.h"

// How an H100's tensor core adds up products. They are exact, but before they are added each term
// is cut off 25 bits below the largest exponent among them, and the sum is rounded toward zero.
namespace warplab::exec::numeric {

// sums += a * b, for matrices stored row by row.
struct TensorProduct {
  static constexpr std::size_t kMaxRows = 32;
  static constexpr std::size_t kMaxSums = 256;
  static constexpr std::size_t kMaxDepth = 16;

  std::size_t rows;
  // A multiple of 8.
  std::size_t columns;
  std::size_t depth;
  const float* a;
  // From one row of `a` to the next.
  std::size_t a_stride;
  const float* b;
  float* sums;
  // Subnormals of these formats count as having the smallest normal exponent.
  Format a_format;
  Format b_format;
  Format sum_format;
  // The sums are then left for the caller to round to nearest.
  bool becomes_half;
};

using Accumulate = void (*)(const TensorProduct&);

void accumulate_by_definition(const TensorProduct& product);
// The same, vectorised for this CPU.
Accumulate fast_accumulate();

// wgmma adds up 32 products of 8-bit factors at once, and keeps only 13 bits below the largest.
inline constexpr std::size_t kCoarseDepth = 32;
void accumulate_coarsely(const TensorProduct& product);

// How the terms of a sum are lined up.

inline constexpr i32 kKeptBits = 25;
// Far enough out to stay recognisable when another exponent is added.
inline constexpr i32 kExponentOfZero = -1000;
inline constexpr i32 kExponentOfNonFinite = 4000;

WARPLAB_INLINE i32 exponent_of(float value, i32 lowest) {
  const i32 exponent = static_cast<i32>(bits_of(value) >> 23 & 0xff) - 127;
  if (value == 0) return kExponentOfZero;
  return exponent == 128 ? kExponentOfNonFinite : std::max(exponent, lowest);
}

constexpr i32 lowest_exponent(Format format) { return 1 - format.bias(); }

// Between these exponents, floats hold the products and the factor that scales them.
inline constexpr i32 kLowestFast = -100;
inline constexpr i32 kHighestFast = 120;

WARPLAB_INLINE bool is_extreme(i32 largest) {
  return largest > kHighestFast || (largest < kLowestFast && largest > kExponentOfZero / 2);
}

}  // namespace warplab::exec::numeric
