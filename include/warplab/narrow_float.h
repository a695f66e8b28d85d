// A 16-bit floating-point type and its functions. cuda_fp16.h and cuda_bf16.h each include this,
// and then narrow_pair.h, having defined:
//   NARROW, NARROW2, NARROW_RAW, NARROW2_RAW   the types
//   NARROW_NAME(before, after)                 a function's name, around "half" or "bfloat16"
//   NARROW_FORMAT                              its __warplab::NarrowFormat
//   NARROW_PTX                                 its type in PTX
//   NARROW_NATIVE                              whether this pass has instructions for it

#define NARROW_WIDEN NARROW_NAME(__, 2float)
#define NARROW_ROUND NARROW_NAME(__float2, )
#define NARROW_OF_BITS NARROW_NAME(__ushort_as_, )

struct __align__(2) NARROW_RAW {
  unsigned short x;
};

struct NARROW;
WARPLAB_HOST_DEVICE float NARROW_WIDEN(NARROW value);
WARPLAB_HOST_DEVICE NARROW NARROW_ROUND(float value);

struct __align__(2) NARROW {
  unsigned short __x;

  NARROW() = default;
  WARPLAB_HOST_DEVICE constexpr NARROW(const NARROW_RAW& raw) : __x(raw.x) {}
  WARPLAB_HOST_DEVICE NARROW(float value) : NARROW(NARROW_ROUND(value)) {}
  WARPLAB_HOST_DEVICE NARROW(double value)
      : __x(NARROW_FORMAT::narrow(value, __warplab::Rounding::rn)) {}
  template <class Integer, class = char[__is_class(Integer) ? -1 : 1],
            class = decltype(Integer() % 1)>
  WARPLAB_HOST_DEVICE NARROW(Integer value)
      : NARROW(sizeof value <= 2 ? NARROW(static_cast<float>(value))
                                 : NARROW(__warplab::roundable(+value))) {}

  WARPLAB_HOST_DEVICE operator float() const { return NARROW_WIDEN(*this); }
  WARPLAB_HOST_DEVICE operator NARROW_RAW() const { return {__x}; }
  WARPLAB_HOST_DEVICE operator NARROW_RAW() const volatile { return {__x}; }
  // As a template, it leaves the class its plain assignment.
  template <class = void>
  WARPLAB_HOST_DEVICE void operator=(const NARROW_RAW& raw) volatile {
    __x = raw.x;
  }
};

WARPLAB_HOST_DEVICE NARROW NARROW_OF_BITS(unsigned short bits) { return NARROW_RAW{bits}; }
WARPLAB_HOST_DEVICE NARROW NARROW_NAME(__short_as_, )(short bits) { return NARROW_OF_BITS(bits); }
WARPLAB_HOST_DEVICE unsigned short NARROW_NAME(__, _as_ushort)(NARROW value) { return value.__x; }
WARPLAB_HOST_DEVICE short NARROW_NAME(__, _as_short)(NARROW value) { return value.__x; }

// Conversions.

WARPLAB_HOST_DEVICE float NARROW_WIDEN(NARROW value) {
#if NARROW_NATIVE
  float wide;
  asm("cvt.f32." NARROW_PTX " %0, %1;" : "=f"(wide) : "h"(value.__x));
  return wide;
#else
  return NARROW_FORMAT::widen(value.__x);
#endif
}

WARPLAB_HOST_DEVICE NARROW NARROW_ROUND(float value) {
#if NARROW_NATIVE
  NARROW narrow;
  asm("cvt.rn." NARROW_PTX ".f32 %0, %1;" : "=h"(narrow.__x) : "f"(value));
  return narrow;
#else
  return static_cast<double>(value);
#endif
}

WARPLAB_HOST_DEVICE NARROW NARROW_NAME(__double2, )(double value) { return value; }
WARPLAB_HOST_DEVICE NARROW NARROW_NAME(__float2, _rn)(float value) { return value; }

#define NARROW_DIRECTED(mode)                                                       \
  WARPLAB_HOST_DEVICE NARROW NARROW_NAME(__float2, _##mode)(float value) {          \
    return NARROW_OF_BITS(NARROW_FORMAT::narrow(value, __warplab::Rounding::mode)); \
  }
NARROW_DIRECTED(rz)
NARROW_DIRECTED(ru)
NARROW_DIRECTED(rd)

#define NARROW_INTEGER_AS(word, Integer, mode)                                          \
  WARPLAB_HOST_DEVICE NARROW NARROW_NAME(__##word##2, _##mode)(Integer value) {         \
    return NARROW_OF_BITS(                                                              \
        NARROW_FORMAT::narrow(__warplab::roundable(value), __warplab::Rounding::mode)); \
  }                                                                                     \
  WARPLAB_HOST_DEVICE Integer NARROW_NAME(__, 2##word##_##mode)(NARROW value) {         \
    return __warplab::to_integer<Integer>(value, __warplab::Rounding::mode);            \
  }
#define NARROW_INTEGER(word, Integer)  \
  NARROW_INTEGER_AS(word, Integer, rn) \
  NARROW_INTEGER_AS(word, Integer, rz) \
  NARROW_INTEGER_AS(word, Integer, ru) \
  NARROW_INTEGER_AS(word, Integer, rd)
NARROW_INTEGER(short, short)
NARROW_INTEGER(ushort, unsigned short)
NARROW_INTEGER(int, int)
NARROW_INTEGER(uint, unsigned)
NARROW_INTEGER(ll, long long)
NARROW_INTEGER(ull, unsigned long long)

// Comparisons. Those ending in u also hold when either side is a NaN.

WARPLAB_HOST_DEVICE bool __hisnan(NARROW a) { return (a.__x & 0x7fff) > NARROW_FORMAT::kInfinity; }
WARPLAB_HOST_DEVICE int __hisinf(NARROW a) {
  return (a.__x & 0x7fff) != NARROW_FORMAT::kInfinity ? 0 : a.__x >> 15 ? -1 : 1;
}

#define NARROW_COMPARISON(name, relation)                                        \
  WARPLAB_HOST_DEVICE bool operator relation(const NARROW& a, const NARROW& b) { \
    return NARROW_WIDEN(a) relation NARROW_WIDEN(b);                             \
  }                                                                              \
  WARPLAB_HOST_DEVICE bool __h##name(NARROW a, NARROW b) {                       \
    return !__hisnan(a) && !__hisnan(b) && a relation b;                         \
  }                                                                              \
  WARPLAB_HOST_DEVICE bool __h##name##u(NARROW a, NARROW b) {                    \
    return __hisnan(a) || __hisnan(b) || a relation b;                           \
  }
NARROW_COMPARISON(eq, ==)
NARROW_COMPARISON(ne, !=)
NARROW_COMPARISON(lt, <)
NARROW_COMPARISON(le, <=)
NARROW_COMPARISON(gt, >)
NARROW_COMPARISON(ge, >=)

// Arithmetic. A float is wide enough that rounding twice gives what rounding once would.

#if NARROW_NATIVE
#define NARROW_COMPUTE(instruction, expression, ...) \
  NARROW result;                                     \
  asm(instruction : "=h"(result.__x) : __VA_ARGS__); \
  return result
#else
#define NARROW_COMPUTE(instruction, expression, ...) return expression
#endif

namespace __warplab {
WARPLAB_HOST_DEVICE NARROW clamped_to_unit(NARROW a) {
  return a > NARROW(1.0f) ? NARROW(1.0f) : a > NARROW(0.0f) ? a : NARROW(0.0f);
}
}  // namespace __warplab

#define NARROW_OPERATOR(name, symbol)                                            \
  WARPLAB_HOST_DEVICE NARROW operator symbol(const NARROW& a, const NARROW& b) { \
    return name(a, b);                                                           \
  }                                                                              \
  WARPLAB_HOST_DEVICE NARROW& operator symbol##=(NARROW & a, const NARROW & b) { \
    return a = name(a, b);                                                       \
  }
#define NARROW_ARITHMETIC(name, symbol)                                                            \
  WARPLAB_HOST_DEVICE NARROW __h##name(NARROW a, NARROW b) {                                       \
    NARROW_COMPUTE(#name ".rn." NARROW_PTX " %0, %1, %2;", NARROW_WIDEN(a) symbol NARROW_WIDEN(b), \
                   "h"(a.__x), "h"(b.__x));                                                        \
  }                                                                                                \
  WARPLAB_HOST_DEVICE NARROW __h##name##_rn(NARROW a, NARROW b) { return __h##name(a, b); }        \
  WARPLAB_HOST_DEVICE NARROW __h##name##_sat(NARROW a, NARROW b) {                                 \
    return __warplab::clamped_to_unit(__h##name(a, b));                                            \
  }                                                                                                \
  NARROW_OPERATOR(__h##name, symbol)
NARROW_ARITHMETIC(add, +)
NARROW_ARITHMETIC(sub, -)
NARROW_ARITHMETIC(mul, *)

WARPLAB_HOST_DEVICE NARROW __hdiv(NARROW a, NARROW b) { return NARROW_WIDEN(a) / NARROW_WIDEN(b); }
NARROW_OPERATOR(__hdiv, /)

WARPLAB_HOST_DEVICE NARROW __hfma(NARROW a, NARROW b, NARROW c) {
  NARROW_COMPUTE("fma.rn." NARROW_PTX " %0, %1, %2, %3;", __builtin_fma(a, b, c), "h"(a.__x),
                 "h"(b.__x), "h"(c.__x));
}
WARPLAB_HOST_DEVICE NARROW __hfma_sat(NARROW a, NARROW b, NARROW c) {
  return __warplab::clamped_to_unit(__hfma(a, b, c));
}

WARPLAB_HOST_DEVICE NARROW __hneg(NARROW a) { return NARROW_OF_BITS(a.__x ^ 0x8000); }
WARPLAB_HOST_DEVICE NARROW __habs(NARROW a) { return NARROW_OF_BITS(a.__x & 0x7fff); }
WARPLAB_HOST_DEVICE NARROW operator+(const NARROW& a) { return a; }
WARPLAB_HOST_DEVICE NARROW operator-(const NARROW& a) { return __hneg(a); }
WARPLAB_HOST_DEVICE NARROW& operator++(NARROW& a) { return a += NARROW(1.0f); }
WARPLAB_HOST_DEVICE NARROW& operator--(NARROW& a) { return a -= NARROW(1.0f); }
WARPLAB_HOST_DEVICE NARROW operator++(NARROW& a, int) {
  const NARROW before = a;
  ++a;
  return before;
}
WARPLAB_HOST_DEVICE NARROW operator--(NARROW& a, int) {
  const NARROW before = a;
  --a;
  return before;
}

WARPLAB_HOST_DEVICE NARROW __hmax(NARROW a, NARROW b) { return __builtin_fmaxf(a, b); }
WARPLAB_HOST_DEVICE NARROW __hmin(NARROW a, NARROW b) { return __builtin_fminf(a, b); }
WARPLAB_HOST_DEVICE NARROW __hmax_nan(NARROW a, NARROW b) {
  return __hisnan(a) || __hisnan(b) ? a + b : __hmax(a, b);
}
WARPLAB_HOST_DEVICE NARROW __hmin_nan(NARROW a, NARROW b) {
  return __hisnan(a) || __hisnan(b) ? a + b : __hmin(a, b);
}
WARPLAB_HOST_DEVICE NARROW __hfma_relu(NARROW a, NARROW b, NARROW c) {
  return __hmax_nan(__hfma(a, b, c), NARROW(0.0f));
}

#undef NARROW_ARITHMETIC
#undef NARROW_OPERATOR
#undef NARROW_COMPUTE
#undef NARROW_COMPARISON
#undef NARROW_INTEGER
#undef NARROW_INTEGER_AS
#undef NARROW_DIRECTED
