// 8-bit floating point, for storage: E4M3, which has no infinity, and E5M2.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// Rounds to the nearest, and a tie to even.
WARPLAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value,
                                                              __nv_saturation_t saturation,
                                                              __nv_fp8_interpretation_t format) {
  if (value != value) return 0x7f;
  const int fraction_bits = format == __NV_E4M3 ? 3 : 2;
  const int least_exponent = format == __NV_E4M3 ? -6 : -14;
  const unsigned largest = format == __NV_E4M3 ? 0x7e : 0x7b;
  const unsigned long long bits = __builtin_bit_cast(unsigned long long, value);

  const double size = __builtin_fmin(__builtin_fabs(value), 1e6);
  int exponent = static_cast<int>(__builtin_bit_cast(unsigned long long, size) >> 52) - 1023;
  if (exponent < least_exponent) exponent = least_exponent;
  const double scale = __builtin_bit_cast(double, (1023ull + fraction_bits - exponent) << 52);
  // The leading bit adds one to the exponent's field, and so does a carry from rounding.
  unsigned code = static_cast<unsigned>(__builtin_rint(size * scale)) +
                  ((exponent - least_exponent) << fraction_bits);
  if (code > largest) code = saturation == __NV_SATFINITE ? largest : largest + 1;
  return (bits >> 56 & 0x80) | code;
}

WARPLAB_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                       __nv_fp8_interpretation_t format) {
  const unsigned size = code & 0x7f;
  if (size > (format == __NV_E4M3 ? 0x7e : 0x7c)) return __ushort_as_half(0x7fff);
  if (format == __NV_E5M2) return __ushort_as_half(code << 8);
  // Shifted into a half's place, it is off only by the difference of the biases.
  return __float2half(__half2float(__ushort_as_half((code & 0x80) << 8 | size << 7)) * 256);
}

WARPLAB_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes,
                                                           __nv_fp8_interpretation_t format) {
  return __half2(__nv_cvt_fp8_to_halfraw(codes & 0xff, format),
                 __nv_cvt_fp8_to_halfraw(codes >> 8, format));
}

#define WARPLAB_TO_FP8(name, One, Pair, Wide, WidePair)                                 \
  WARPLAB_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                      \
      One value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {      \
    return __nv_cvt_double_to_fp8(static_cast<float>(Wide(value)), saturation, format); \
  }                                                                                     \
  WARPLAB_PAIR_TO_FP8(name, Pair, WidePair)
#define WARPLAB_PAIR_TO_FP8(name, Pair, WidePair)                                    \
  WARPLAB_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(              \
      Pair values, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    const WidePair pair = values;                                                    \
    return __nv_cvt_##name##_to_fp8(pair.x, saturation, format) |                    \
           __nv_cvt_##name##_to_fp8(pair.y, saturation, format) << 8;                \
  }
WARPLAB_PAIR_TO_FP8(double, double2, double2)
WARPLAB_TO_FP8(float, float, float2, float, float2)
WARPLAB_TO_FP8(halfraw, __half_raw, __half2_raw, __half, __half2)
WARPLAB_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, __nv_bfloat162)
#undef WARPLAB_PAIR_TO_FP8
#undef WARPLAB_TO_FP8

namespace __warplab {

// The types saturate, and convert only when asked to.
template <__nv_fp8_interpretation_t kFormat>
struct Fp8 {
  Fp8() = default;
  template <class Number>
  WARPLAB_HOST_DEVICE explicit Fp8(Number value)
      : __x(__nv_cvt_double_to_fp8(widened(value), __NV_SATFINITE, kFormat)) {}
  template <class Number, class = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
  WARPLAB_HOST_DEVICE explicit operator Number() const {
    return static_cast<Number>(static_cast<__half>(*this));
  }
  WARPLAB_HOST_DEVICE explicit operator double() const { return static_cast<float>(*this); }
  WARPLAB_HOST_DEVICE explicit operator __half() const {
    return __nv_cvt_fp8_to_halfraw(__x, kFormat);
  }
  WARPLAB_HOST_DEVICE explicit operator __nv_bfloat16() const {
    return __float2bfloat16(static_cast<float>(*this));
  }

  __nv_fp8_storage_t __x;

 private:
  static WARPLAB_HOST_DEVICE double widened(double value) { return value; }
  template <class Number>
  static WARPLAB_HOST_DEVICE double widened(Number value) {
    return static_cast<float>(value);
  }
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8Pair {
  Fp8Pair() = default;
  template <class Pair>
  WARPLAB_HOST_DEVICE explicit Fp8Pair(Pair pair)
      : __x(Fp8<kFormat>(pair.x).__x | Fp8<kFormat>(pair.y).__x << 8) {}
  WARPLAB_HOST_DEVICE explicit operator __half2() const {
    return __nv_cvt_fp8x2_to_halfraw2(__x, kFormat);
  }
  WARPLAB_HOST_DEVICE explicit operator float2() const {
    return __half22float2(static_cast<__half2>(*this));
  }

  __nv_fp8x2_storage_t __x;
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8Quad {
  Fp8Quad() = default;
  template <class Pair>
  WARPLAB_HOST_DEVICE explicit Fp8Quad(Pair low, Pair high)
      : __x(Fp8Pair<kFormat>(low).__x | unsigned{Fp8Pair<kFormat>(high).__x} << 16) {}
  template <class Quad>
  WARPLAB_HOST_DEVICE explicit Fp8Quad(Quad quad)
      : Fp8Quad(make_double2(quad.x, quad.y), make_double2(quad.z, quad.w)) {}
  WARPLAB_HOST_DEVICE explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, kFormat));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kFormat));
    return {low.x, low.y, high.x, high.y};
  }

  __nv_fp8x4_storage_t __x;
};

}  // namespace __warplab

typedef __warplab::Fp8<__NV_E4M3> __nv_fp8_e4m3;
typedef __warplab::Fp8<__NV_E5M2> __nv_fp8_e5m2;
typedef __warplab::Fp8Pair<__NV_E4M3> __nv_fp8x2_e4m3;
typedef __warplab::Fp8Pair<__NV_E5M2> __nv_fp8x2_e5m2;
typedef __warplab::Fp8Quad<__NV_E4M3> __nv_fp8x4_e4m3;
typedef __warplab::Fp8Quad<__NV_E5M2> __nv_fp8x4_e5m2;
