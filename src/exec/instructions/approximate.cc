// The .approx and .full instructions, of which PTX promises only a bound on the error.
#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/approximations.h"

namespace warplab::exec {
namespace {

using numeric::flushed;
using numeric::with_gpu_nan;

template <class T>
WARPLAB_INLINE T reciprocal(T a) {
  return 1 / a;
}
WARPLAB_INLINE float square_root(float a) { return std::copysign(std::sqrt(a), a); }
template <class T>
WARPLAB_INLINE T reciprocal_root(T a) {
  return 1 / std::sqrt(a);
}

template <auto F>
WARPLAB_INLINE float of_single(Mode mode, float a) {
  return with_gpu_nan(flushed(mode, F(flushed(mode, a))));
}

template <auto F>
u64 of_half(numeric::Format format, Mode mode, u64 a) {
  const auto argument = static_cast<float>(decode(format, a, mode.flush_to_zero));
  return encode(format, mode, double{F(argument)});
}

// A first guess for Newton's method, from and to the high word of a double.
template <auto F>
WARPLAB_INLINE double of_high_word(double a) {
  constexpr u64 kHighWord = ~low_bits(32);
  const double result = flushed(F(flushed(std::bit_cast<double>(numeric::bits_of(a) & kHighWord))));
  const u64 bits = std::isnan(result) ? numeric::kDouble.nan() : numeric::bits_of(result);
  return std::bit_cast<double>(bits & kHighWord);
}

double double_reciprocal_root(double a) { return with_gpu_nan(reciprocal_root(a), a); }

// A GPU multiplies by the reciprocal, so that 21 / 7 is not 3. Only div.full scales a huge divisor
// down; otherwise its reciprocal is flushed to zero.
template <bool kFull>
WARPLAB_INLINE float quotient(Mode mode, float a, float b) {
  const float size = std::abs(b);
  const float scale = size < 0x1p-126F ? 0x1p24F : kFull && size > 0x1p126F ? 0.25F : 1;
  const float factor = flushed(reciprocal(flushed(mode, b) * scale));
  return with_gpu_nan(flushed(mode, flushed(mode, flushed(mode, a) * scale) * factor));
}

template <Bind kBind>
bool with_flushing(Binder& binder) {
  binder.op.mode.flush_to_zero = binder.take(Mod::Ftz);
  return kBind(binder);
}

template <auto F>
constexpr Bind kBindSingle = taking<with_flushing<bind_fast<of_single<F>>>, Mod::Approx, Mod::F32>;

template <auto F>
bool bind_half(Binder& binder) {
  return !binder.instruction.has(Mod::F32, Mod::F64) && binder.take(Mod::Approx) &&
         with_flushing<bind_any_format<of_half<F>>>(binder);
}

}  // namespace

constinit const InstructionRows kApproximateInstructions{
    {Opcode::Cos, kBindSingle<numeric::approximate_cosine>},
    {Opcode::Div, taking<with_flushing<bind_fast<quotient<true>>>, Mod::Full, Mod::F32>},
    {Opcode::Div, taking<with_flushing<bind_fast<quotient<false>>>, Mod::Approx, Mod::F32>},
    {Opcode::Ex2, kBindSingle<numeric::approximate_exp2>},
    {Opcode::Ex2, bind_half<numeric::approximate_exp2>},
    {Opcode::Lg2, kBindSingle<numeric::approximate_log2>},
    {Opcode::Rcp, kBindSingle<reciprocal<float>>},
    {Opcode::Rcp,
     taking<bind_fast<of_high_word<reciprocal<double>>>, Mod::Approx, Mod::Ftz, Mod::F64>},
    {Opcode::Rsqrt, kBindSingle<reciprocal_root<float>>},
    {Opcode::Rsqrt,
     taking<bind_plain<of_high_word<reciprocal_root<double>>>, Mod::Approx, Mod::Ftz, Mod::F64>},
    {Opcode::Rsqrt, taking<bind_fast<double_reciprocal_root>, Mod::Approx, Mod::F64>},
    {Opcode::Sin, kBindSingle<numeric::approximate_sine>},
    {Opcode::Sqrt, kBindSingle<square_root>},
    {Opcode::Tanh, kBindSingle<numeric::approximate_tanh>},
    {Opcode::Tanh, bind_half<numeric::approximate_tanh>},
};

}  // namespace warplab::exec
