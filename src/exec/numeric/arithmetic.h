#pragma once

#include "exec/numeric/floats.h"
#include "exec/numeric/format.h"

// Correctly rounded arithmetic on the bits of any format, under every modifier in Mode.
namespace warplab::exec::numeric {

u64 add(Format format, Mode mode, u64 a, u64 b);
u64 subtract(Format format, Mode mode, u64 a, u64 b);
u64 multiply(Format format, Mode mode, u64 a, u64 b);
u64 multiply_add(Format format, Mode mode, u64 a, u64 b, u64 c);
u64 divide(Format format, Mode mode, u64 a, u64 b);
u64 reciprocal(Format format, Mode mode, u64 a);
u64 square_root(Format format, Mode mode, u64 a);

// a * b + c, rounded once to nearest. WebAssembly has no such instruction, and its C library gets
// ties and the signs of zeros wrong.
template <class T>
WARPLAB_INLINE T fused_multiply_add(T a, T b, T c) {
#ifdef __wasm__
  if constexpr (sizeof(T) == 4) {
    return static_cast<float>(sum_to_odd(double{a} * double{b}, double{c}));
  } else {
    return std::bit_cast<double>(multiply_add(kDouble, {}, bits_of(a), bits_of(b), bits_of(c)));
  }
#else
  return std::fma(a, b, c);
#endif
}

}  // namespace warplab::exec::numeric
