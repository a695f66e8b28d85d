// Correctly rounded floating-point arithmetic. numeric/arithmetic.h defines every form; the common
// ones take shortcuts through the host's own arithmetic.
#include <cfenv>

#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/arithmetic.h"
#include "exec/numeric/floats.h"

#ifdef __wasm_relaxed_simd__
#include "exec/numeric/fused_guess.h"
#endif

namespace warplab::exec {
namespace {

using numeric::flushed;
using numeric::fused_multiply_add;
using numeric::with_gpu_nan;

template <class T>
WARPLAB_INLINE T add(T a, T b) {
  return with_gpu_nan(a + b, a, b);
}
template <class T>
WARPLAB_INLINE T subtract(T a, T b) {
  return with_gpu_nan(a - b, a, b);
}
template <class T>
WARPLAB_INLINE T multiply(T a, T b) {
  return with_gpu_nan(a * b, a, b);
}
template <class T>
WARPLAB_INLINE T multiply_add(T a, T b, T c) {
  return with_gpu_nan(fused_multiply_add(a, b, c), a, c, b);
}
template <class T>
WARPLAB_INLINE T divide(T a, T b) {
  return with_gpu_nan(a / b, b, a);
}
template <class T>
WARPLAB_INLINE T reciprocal(T a) {
  return with_gpu_nan(1 / a, a);
}
template <class T>
WARPLAB_INLINE T square_root(T a) {
  // Without the copysign, LLVM's back end for WebAssembly lets the host's own NaN through.
  return with_gpu_nan(std::copysign(std::sqrt(a), a), a);
}

// The same with the host's own NaNs.
namespace host {

WARPLAB_INLINE float add(float a, float b) { return a + b; }
WARPLAB_INLINE float subtract(float a, float b) { return a - b; }
WARPLAB_INLINE float multiply(float a, float b) { return a * b; }
WARPLAB_INLINE float multiply_add(float a, float b, float c) { return fused_multiply_add(a, b, c); }
WARPLAB_INLINE float divide(float a, float b) { return a / b; }
WARPLAB_INLINE float reciprocal(float a) { return 1 / a; }
WARPLAB_INLINE float square_root(float a) { return std::sqrt(a); }

}  // namespace host
}  // namespace

#ifdef __wasm_relaxed_simd__
template <class Lane>
using Guess = bool (*)(Lane*, const Lane*, const Lane*, const Lane*);
template <>
constexpr Guess<u32> kGuessOf<host::multiply_add> = numeric::guess_multiply_add;
template <>
constexpr Guess<u32> kGuessOf<multiply_add<float>> = numeric::guess_multiply_add;
template <>
constexpr Guess<u64> kGuessOf<multiply_add<double>> = numeric::guess_multiply_add;
#endif

namespace {

// The .ftz forms.

template <auto F, class... Floats>
WARPLAB_INLINE float flushing(Floats... operands) {
  return flushed(F(flushed(operands)...));
}

// A result just below the normal range can reach it through the host's coarser rounding of
// subnormals, where a GPU flushes it. Computing twice the result tells the two apart.
WARPLAB_INLINE float flushed_by_double(float result, float doubled) {
  return numeric::zero_if(std::abs(doubled) < 2 * std::numeric_limits<float>::min(),
                          flushed(result));
}
WARPLAB_INLINE float multiply_flushing(float a, float b) {
  return flushed_by_double(multiply(flushed(a), flushed(b)), 2 * flushed(a) * flushed(b));
}
WARPLAB_INLINE float multiply_add_flushing(float a, float b, float c) {
  return flushed_by_double(multiply_add(flushed(a), flushed(b), flushed(c)),
                           fused_multiply_add(2 * flushed(a), flushed(b), 2 * flushed(c)));
}
WARPLAB_INLINE float divide_flushing(float a, float b) {
  return flushed_by_double(divide(flushed(a), flushed(b)), 2 * flushed(a) / flushed(b));
}

// expf and roundf round in a direction. A double holds a product of floats exactly.
WARPLAB_INLINE float through_doubles(Mode mode, float a, float b, float c) {
  const double product = double{a} * double{b};
  // Opposite terms cancel to -0 only when rounding down.
  const double sign = mode.rounding == Rounding::Down ? -1 : 1;
  const double sum = sign * numeric::sum_to_odd(sign * product, sign * c);
  const float truncated = numeric::narrow_toward_zero(sum);
  const bool moves_away = mode.rounding != Rounding::Zero && sign * sum > sign * truncated;
  return with_gpu_nan(std::bit_cast<float>(numeric::bits_of(truncated) + (moves_away ? 1 : 0)));
}
WARPLAB_INLINE float add_directed(Mode mode, float a, float b) {
  return through_doubles(mode, a, 1, b);
}
// Where c outweighs the product, as in expf, a second multiply-add tells which way the first erred.
WARPLAB_INLINE float multiply_add_directed(Mode mode, float a, float b, float c) {
  const float nearest = fused_multiply_add(a, b, c);
  const bool may_underflow = std::abs(a * b) < 0x1p-100F && a != 0 && b != 0;
  if (may_underflow || !(std::abs(nearest - c) < std::abs(c) / 4)) [[unlikely]]
    return through_doubles(mode, a, b, c);
  const float outwards = fused_multiply_add(a, b, c - nearest) * std::copysign(1.0F, c);
  const bool rounds_outwards = mode.rounding == (c < 0 ? Rounding::Down : Rounding::Up);
  const i32 step = rounds_outwards ? (outwards > 0 ? 1 : 0) : (outwards < 0 ? -1 : 0);
  return std::bit_cast<float>(numeric::bits_of(nearest) + step);
}

// The interpreter is quicker with the host's rounding modes, where it has any.
#ifndef __wasm__
const Op* run_directed(const Op* op, Context& context) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[static_cast<u8>(op->mode.rounding)]);
  op->general(op, context);
  std::fesetround(FE_TONEAREST);
  return op + 1;
}

template <auto kNearest>
bool use_rounding_modes(Binder& binder) {
  binder.op.general = for_this_cpu<&detail::DefinitionOf<kNearest>::template run_fast<nullptr>>();
  return binder.use(run_directed);
}
#endif

template <auto F, auto kNearest>
bool bind_directed_single(Binder& binder) {
  const Mode mode = take_float_mode(binder);
  const bool only_rounds = !mode.saturate && mode.flags == 0 && !mode.flush_to_zero;
  if (!only_rounds || mode.rounding == Rounding::Nearest || !allows_shortcuts(binder) ||
      !binder.take(Mod::F32)) {
    return false;
  }
#ifdef __wasm__
  return bind_fast<F>(binder);
#else
  return bind_plain<F>(binder) && use_rounding_modes<kNearest>(binder);
#endif
}

template <auto kDefinition, auto kSingle, auto kFlushing, auto kDouble, auto kHostSingle>
bool bind_rounded(Binder& binder) {
  const Mode mode = take_float_mode(binder);
  const bool only_rounds = !mode.saturate && mode.flags == 0;
  const bool is_simple = only_rounds && mode.rounding == Rounding::Nearest;
  if (binder.instruction.has(Mod::F64) && mode.flush_to_zero) return false;
  if (is_simple && !mode.flush_to_zero) {
    if (binder.take(Mod::F32))
      return binder.instruction.any_nan_will_do ? bind_fast<kHostSingle>(binder)
                                                : bind_fast<kSingle>(binder);
    if (binder.take(Mod::F64)) return bind_fast<kDouble>(binder);
  }
  if (is_simple && allows_shortcuts(binder) && binder.take(Mod::F32)) {
    return bind_fast<kFlushing>(binder);
  }
#ifndef __wasm__
  if (only_rounds && !mode.flush_to_zero && allows_shortcuts(binder)) {
    if (binder.instruction.has(Mod::F32))
      return bind_any_format<kDefinition>(binder) && use_rounding_modes<kSingle>(binder);
    if (binder.instruction.has(Mod::F64))
      return bind_any_format<kDefinition>(binder) && use_rounding_modes<kDouble>(binder);
  }
#endif
  return bind_any_format<kDefinition>(binder);
}

constexpr Bind kBindMultiplyAdd =
    bind_rounded<numeric::multiply_add, multiply_add<float>, multiply_add_flushing,
                 multiply_add<double>, host::multiply_add>;

}  // namespace

constinit const InstructionRows kFloatInstructions{
    {Opcode::Add, bind_directed_single<add_directed, add<float>>},
    {Opcode::Fma, bind_directed_single<multiply_add_directed, multiply_add<float>>},
    {Opcode::Add, bind_rounded<numeric::add, add<float>, flushing<add<float>, float, float>,
                               add<double>, host::add>},
    {Opcode::Div,
     bind_rounded<numeric::divide, divide<float>, divide_flushing, divide<double>, host::divide>},
    {Opcode::Fma, kBindMultiplyAdd},
    {Opcode::Mad, kBindMultiplyAdd},
    {Opcode::Mul, bind_rounded<numeric::multiply, multiply<float>, multiply_flushing,
                               multiply<double>, host::multiply>},
    {Opcode::Rcp,
     bind_rounded<numeric::reciprocal, reciprocal<float>, flushing<reciprocal<float>, float>,
                  reciprocal<double>, host::reciprocal>},
    {Opcode::Sqrt,
     bind_rounded<numeric::square_root, square_root<float>, flushing<square_root<float>, float>,
                  square_root<double>, host::square_root>},
    {Opcode::Sub,
     bind_rounded<numeric::subtract, subtract<float>, flushing<subtract<float>, float, float>,
                  subtract<double>, host::subtract>},
};

}  // namespace warplab::exec
