#pragma once

#include <array>

#include "support/bits.h"

// A fast path is an ordinary loop over a warp's 32 lanes. The compiler vectorises it once for each
// instruction set, and the best that the CPU has is chosen when a kernel is prepared.

// Marks a loop whose iterations are independent, though its input and output may be the same array.
#if defined(__clang__)
#define WARPLAB_VECTORIZE _Pragma("clang loop vectorize(assume_safety)")
#define WARPLAB_VECTORIZE_BY_8 _Pragma("clang loop vectorize(assume_safety) vectorize_width(8)")
#else
#define WARPLAB_VECTORIZE _Pragma("GCC ivdep")
#define WARPLAB_VECTORIZE_BY_8 WARPLAB_VECTORIZE
#endif

// Code must be inlined to take on its caller's instruction set.
#define WARPLAB_INLINE [[gnu::always_inline]] inline
#define WARPLAB_INLINE_LAMBDA __attribute__((always_inline))

namespace warplab::exec {

inline constexpr unsigned kWarpSize = 32;

using LaneMask = u32;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

// What holds one thread's `T` in a register.
template <class T>
using LaneOf = std::conditional_t<(sizeof(T) > 4), u64, u32>;

// Baseline is SSE2, NEON or WebAssembly SIMD, whichever the build is for.
enum class SimdLevel : u8 { Baseline, Avx2, Avx512 };

SimdLevel simd_level();
// Keeps kernels prepared from now on to `highest`, so that tests can reach every level.
void limit_simd_level(SimdLevel highest);

#ifdef __wasm__
// Relaxed SIMD has a multiply-add, which is fused only if the CPU's is.
inline bool relaxed_simd_fuses = false;
// Call it only if the module still has those instructions.
void use_relaxed_simd();
#endif

namespace detail {

template <auto Body, class Signature = decltype(Body)>
struct Versions;

template <auto Body, class Result, class... Args>
struct Versions<Body, Result (*)(Args...)> {
#if defined(__x86_64__)
  [[gnu::target("avx2,fma,f16c,bmi,bmi2,lzcnt,popcnt")]] static Result avx2(Args... args) {
    return Body(args...);
  }
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,f16c,bmi,bmi2,lzcnt,popcnt")]] static Result
  avx512(Args... args) {
    return Body(args...);
  }
#endif
};

}  // namespace detail

// `Body`, a WARPLAB_INLINE function, compiled for this CPU.
template <auto Body>
auto for_this_cpu() -> decltype(Body) {
#if defined(__x86_64__)
  if (simd_level() == SimdLevel::Avx512) return &detail::Versions<Body>::avx512;
  if (simd_level() == SimdLevel::Avx2) return &detail::Versions<Body>::avx2;
#endif
  return Body;
}

// A table, because not every instruction set can shift each lane by its own amount.
inline constexpr auto kLaneBit = [] {
  std::array<LaneMask, kWarpSize> bits{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

// Sets `row[lane]` to `compute(lane)` in the lanes of `mask`. It computes the others too.
template <class Lane, class Compute>
WARPLAB_INLINE void write_row(Lane* row, LaneMask mask, Compute compute) {
  if (mask == kAllLanes) {
    WARPLAB_VECTORIZE
    for (unsigned lane = 0; lane < kWarpSize; ++lane) row[lane] = compute(lane);
    return;
  }
  WARPLAB_VECTORIZE
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const Lane chosen = (mask & kLaneBit[lane]) != 0 ? ~Lane{0} : Lane{0};
    row[lane] = (compute(lane) & chosen) | (row[lane] & ~chosen);
  }
}

}  // namespace warplab::exec
