#pragma once

#include <algorithm>

#include "exec/numeric/floats.h"

// The two 16-bit formats to and from float, rounding to nearest, without branches. The bits lie in
// the low half of a word, whose high half is ignored.
namespace warplab::exec::numeric {

struct Half {
  WARPLAB_INLINE static float widen(u32 bits) {
    const u32 magnitude = bits & 0x7fff;
    const u32 normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * kRebias : kRebias);
    const float subnormal = static_cast<float>(static_cast<i32>(magnitude)) * 0x1p-24F;
    return std::bit_cast<float>((magnitude < 0x400 ? bits_of(subnormal) : normal) | (bits & 0x8000)
                                                                                        << 16);
  }

  WARPLAB_INLINE static u32 narrow(float value) {
    const float magnitude = std::abs(value);
    const u32 bits = bits_of(magnitude);
    const u32 normal = std::min((bits - kRebias + 0xfff + (bits >> 13 & 1)) >> 13, 0x7c00U);
    // The last place of a float near 0.5 is that of a subnormal half.
    const u32 subnormal = bits_of(magnitude + 0.5F) - bits_of(0.5F);
    const u32 sign = bits_of(value) >> 16 & 0x8000;
    return std::isnan(value) ? 0x7fff : (magnitude < 0x1p-14F ? subnormal : normal) | sign;
  }

  // Accurate enough that `narrow` rounds it correctly.
  WARPLAB_INLINE static float multiply_add(float a, float b, float c) {
    return sum_to_odd(a * b, c);
  }

 private:
  static constexpr u32 kRebias = (127 - 15) << 23;
};

struct Bfloat {
  WARPLAB_INLINE static float widen(u32 bits) { return std::bit_cast<float>(bits << 16); }

  WARPLAB_INLINE static u32 narrow(float value) {
    const u32 bits = bits_of(value);
    return std::isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  // The product may be beyond a float's range.
  WARPLAB_INLINE static float multiply_add(float a, float b, float c) {
    return narrow_to_odd(sum_to_odd(double{a} * double{b}, double{c}));
  }
};

}  // namespace warplab::exec::numeric
