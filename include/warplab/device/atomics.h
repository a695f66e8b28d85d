// Atomic functions, at the scope of the device, the block (_block) and the system (_system).
#pragma once

#include "vector_types.h"
#include "warplab/qualifiers.h"

// At device scope these are the compiler's own operations, so it can tell shared from global.
#define WARPLAB_ATOMIC(name, T, r, operation, ...)                   \
  WARPLAB_DEVICE T name(T* address, T value) { return __VA_ARGS__; } \
  WARPLAB_SCOPED_ATOMIC(name##_block, T, r, "atom.cta." operation)   \
  WARPLAB_SCOPED_ATOMIC(name##_system, T, r, "atom.sys." operation)
#define WARPLAB_SCOPED_ATOMIC(name, T, r, instruction)                                             \
  WARPLAB_DEVICE T name(T* address, T value) {                                                     \
    asm volatile(instruction " %0, [%1], %2;" : "=" r(value) : "l"(address), r(value) : "memory"); \
    return value;                                                                                  \
  }
#define WARPLAB_COMPARE_AND_SWAP(name, T, r, instruction)  \
  WARPLAB_DEVICE T name(T* address, T expected, T value) { \
    asm volatile(instruction " %0, [%1], %2, %3;"          \
                 : "=" r(value)                            \
                 : "l"(address), r(expected), r(value)     \
                 : "memory");                              \
    return value;                                          \
  }
// Relaxed order would let the compiler turn an exchange into a store; PTX gets no fence from this.
#define WARPLAB_FETCH(operation) __atomic_fetch_##operation(address, value, __ATOMIC_SEQ_CST)

#define WARPLAB_COMBINING_ATOMICS(T, r, sign, bits)                     \
  WARPLAB_ATOMIC(atomicMin, T, r, "min." sign bits, WARPLAB_FETCH(min)) \
  WARPLAB_ATOMIC(atomicMax, T, r, "max." sign bits, WARPLAB_FETCH(max)) \
  WARPLAB_ATOMIC(atomicAnd, T, r, "and.b" bits, WARPLAB_FETCH(and))     \
  WARPLAB_ATOMIC(atomicOr, T, r, "or.b" bits, WARPLAB_FETCH(or))        \
  WARPLAB_ATOMIC(atomicXor, T, r, "xor.b" bits, WARPLAB_FETCH(xor))
#define WARPLAB_INTEGER_ATOMICS(T, r, sign, bits)                        \
  WARPLAB_COMBINING_ATOMICS(T, r, sign, bits)                            \
  WARPLAB_ATOMIC(atomicAdd, T, r, "add.u" bits, WARPLAB_FETCH(add))      \
  WARPLAB_ATOMIC(atomicExch, T, r, "exch.b" bits,                        \
                 __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST))  \
  WARPLAB_DEVICE T atomicCAS(T* address, T expected, T value) {          \
    return __sync_val_compare_and_swap(address, expected, value);        \
  }                                                                      \
  WARPLAB_COMPARE_AND_SWAP(atomicCAS_block, T, r, "atom.cta.cas.b" bits) \
  WARPLAB_COMPARE_AND_SWAP(atomicCAS_system, T, r, "atom.sys.cas.b" bits)
WARPLAB_INTEGER_ATOMICS(int, "r", "s", "32")
WARPLAB_INTEGER_ATOMICS(unsigned, "r", "u", "32")
// CUDA has no others for this type, so programs define their own.
WARPLAB_COMBINING_ATOMICS(long long, "l", "s", "64")
WARPLAB_INTEGER_ATOMICS(unsigned long long, "l", "u", "64")
WARPLAB_COMPARE_AND_SWAP(atomicCAS, unsigned short, "h", "atom.cas.b16")

WARPLAB_ATOMIC(atomicInc, unsigned, "r", "inc.u32", __nvvm_atom_inc_gen_ui(address, value))
WARPLAB_ATOMIC(atomicDec, unsigned, "r", "dec.u32", __nvvm_atom_dec_gen_ui(address, value))
WARPLAB_ATOMIC(atomicAdd, float, "f", "add.f32", __nvvm_atom_add_gen_f(address, value))
WARPLAB_ATOMIC(atomicAdd, double, "d", "add.f64", __nvvm_atom_add_gen_d(address, value))
WARPLAB_ATOMIC(atomicExch, float, "f", "exch.b32",
               __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value))))

// A vector's elements are each added atomically, which is all that CUDA promises.
#define WARPLAB_DERIVED_ATOMICS(scope)                                                       \
  WARPLAB_DEVICE unsigned atomicSub##scope(unsigned* address, unsigned value) {              \
    return atomicAdd##scope(address, -value);                                                \
  }                                                                                          \
  WARPLAB_DEVICE int atomicSub##scope(int* address, int value) {                             \
    return atomicSub##scope((unsigned*)address, value);                                      \
  }                                                                                          \
  WARPLAB_DEVICE float2 atomicAdd##scope(float2* address, float2 value) {                    \
    return {atomicAdd##scope(&address->x, value.x), atomicAdd##scope(&address->y, value.y)}; \
  }                                                                                          \
  WARPLAB_DEVICE float4 atomicAdd##scope(float4* address, float4 value) {                    \
    return {atomicAdd##scope(&address->x, value.x), atomicAdd##scope(&address->y, value.y),  \
            atomicAdd##scope(&address->z, value.z), atomicAdd##scope(&address->w, value.w)}; \
  }
WARPLAB_DERIVED_ATOMICS()
WARPLAB_DERIVED_ATOMICS(_block)
WARPLAB_DERIVED_ATOMICS(_system)

#if WARPLAB_SINCE_SM(90)
// Any plain type of 16 bytes can be exchanged, or compared and swapped.
#define WARPLAB_WIDE_ATOMIC(instruction)                                                    \
  unsigned long long was[2], now[2];                                                        \
  __builtin_memcpy(was, &expected, sizeof was);                                             \
  __builtin_memcpy(now, &value, sizeof now);                                                \
  asm volatile(                                                                             \
      "{ .reg .b128 was, now; mov.b128 was, {%0, %1}; mov.b128 now, {%3, %4}; " instruction \
      "; mov.b128 {%0, %1}, was; }"                                                         \
      : "+l"(was[0]), "+l"(was[1])                                                          \
      : "l"(address), "l"(now[0]), "l"(now[1])                                              \
      : "memory");                                                                          \
  return __builtin_bit_cast(T, was)
#define WARPLAB_WIDE_ATOMICS(suffix, scope)                                                       \
  template <class T, typename std::enable_if<alignof(T) >= 16 && sizeof(T) == 16, int>::type = 0> \
  WARPLAB_DEVICE T atomicCAS##suffix(T* address, T expected, T value) {                           \
    WARPLAB_WIDE_ATOMIC("atom" scope ".cas.b128 was, [%2], was, now");                            \
  }                                                                                               \
  template <class T, typename std::enable_if<alignof(T) >= 16 && sizeof(T) == 16, int>::type = 0> \
  WARPLAB_DEVICE T atomicExch##suffix(T* address, T value) {                                      \
    const T& expected = value;                                                                    \
    WARPLAB_WIDE_ATOMIC("atom" scope ".exch.b128 was, [%2], now");                                \
  }
WARPLAB_WIDE_ATOMICS(, "")
WARPLAB_WIDE_ATOMICS(_block, ".cta")
WARPLAB_WIDE_ATOMICS(_system, ".sys")
#undef WARPLAB_WIDE_ATOMICS
#undef WARPLAB_WIDE_ATOMIC
#endif

#undef WARPLAB_DERIVED_ATOMICS
#undef WARPLAB_INTEGER_ATOMICS
#undef WARPLAB_COMBINING_ATOMICS
#undef WARPLAB_FETCH
#undef WARPLAB_COMPARE_AND_SWAP
#undef WARPLAB_SCOPED_ATOMIC
#undef WARPLAB_ATOMIC
