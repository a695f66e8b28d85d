// Floating-point instructions that never round: signs, minimum and maximum.
#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/floats.h"

namespace warplab::exec {
namespace {

using numeric::flushed;
using numeric::Format;
using numeric::with_gpu_nan;

template <class T>
WARPLAB_INLINE T negate(Mode mode, T a) {
  return with_gpu_nan(-flushed(mode, a), a);
}
template <class T>
WARPLAB_INLINE T absolute(Mode mode, T a) {
  return with_gpu_nan(std::abs(flushed(mode, a)), a);
}
template <class T>
WARPLAB_INLINE T copy_sign(T sign, T magnitude) {
  return std::copysign(magnitude, sign);
}
template <bool kSmaller, class T>
WARPLAB_INLINE T extreme(Mode mode, T a, T b) {
  return with_gpu_nan(numeric::extreme<kSmaller>(flushed(mode, a), flushed(mode, b)), a, b);
}

u64 negate_any(Format format, Mode mode, u64 a) {
  return encode(format, mode, -decode(format, a, mode.flush_to_zero));
}
u64 absolute_any(Format format, Mode mode, u64 a) {
  return encode(format, mode, std::abs(decode(format, a, mode.flush_to_zero)));
}

// Bits of Mode::flags, above those of numeric/format.h: .NaN, .abs and .xorsign.
constexpr u32 kNanWins = 1 << 8;
constexpr u32 kComparesMagnitudes = 1 << 9;
constexpr u32 kMultipliesSigns = 1 << 10;

template <bool kSmaller>
u64 extreme_any(Format format, Mode mode, u64 a, u64 b) {
  const u64 ignored = (mode.flags & kComparesMagnitudes) != 0 ? format.sign_bit() : 0;
  const double x = decode(format, a & ~ignored, mode.flush_to_zero);
  const double y = decode(format, b & ~ignored, mode.flush_to_zero);
  if ((mode.flags & kNanWins) != 0 && std::isunordered(x, y)) return format.nan();
  const double chosen = numeric::extreme<kSmaller>(x, y);
  const bool negates = (mode.flags & kMultipliesSigns) != 0 && ((a ^ b) & format.sign_bit()) != 0;
  return encode(format, mode, negates ? -chosen : chosen);
}

template <bool kSmaller>
u64 extreme_of_three(Format format, Mode mode, u64 a, u64 b, u64 c) {
  return extreme_any<kSmaller>(format, mode, extreme_any<kSmaller>(format, mode, a, b), c);
}

template <auto kDefinition, auto kSingle, auto kDouble>
bool bind_by_type(Binder& binder) {
  if (binder.take(Mod::F64)) return bind_fast<kDouble>(binder);
  binder.op.mode.flush_to_zero = binder.take(Mod::Ftz);
  if (allows_shortcuts(binder) && binder.take(Mod::F32)) return bind_fast<kSingle>(binder);
  return bind_any_format<kDefinition>(binder);
}

template <bool kSmaller>
bool bind_extreme(Binder& binder) {
  Mode& mode = binder.op.mode;
  if (binder.take(Mod::NanWins)) mode.flags |= kNanWins;
  if (binder.take(Mod::Abs)) mode.flags |= kComparesMagnitudes;
  if (binder.take(Mod::Xorsign)) mode.flags |= kMultipliesSigns;
  if (mode.flags == 0 && binder.sources().size() == 2) {
    return bind_by_type<extreme_any<kSmaller>, extreme<kSmaller, float>, extreme<kSmaller, double>>(
        binder);
  }
  mode.flush_to_zero = binder.take(Mod::Ftz);
  return binder.sources().size() == 2 ? bind_any_format<extreme_any<kSmaller>>(binder)
                                      : bind_any_format<extreme_of_three<kSmaller>>(binder);
}

WARPLAB_INLINE float flip_sign(float a) { return -a; }

bool bind_negate(Binder& binder) {
  if (binder.instruction.any_nan_will_do && !binder.instruction.has(Mod::Ftz) &&
      binder.take(Mod::F32)) {
    return bind_fast<flip_sign>(binder);
  }
  return bind_by_type<negate_any, negate<float>, negate<double>>(binder);
}

}  // namespace

constinit const InstructionRows kFloatSelectionInstructions{
    {Opcode::Abs, bind_by_type<absolute_any, absolute<float>, absolute<double>>},
    {Opcode::Copysign, taking<bind_fast<copy_sign<float>>, Mod::F32>},
    {Opcode::Copysign, taking<bind_fast<copy_sign<double>>, Mod::F64>},
    {Opcode::Max, bind_extreme<false>},
    {Opcode::Min, bind_extreme<true>},
    {Opcode::Neg, bind_negate},
};

}  // namespace warplab::exec
