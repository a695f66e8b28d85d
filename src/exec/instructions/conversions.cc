// cvt from or to one floating-point number. packing.cc has the forms with several in a register.
#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/half.h"

namespace warplab::exec {
namespace {

using numeric::flushed;
using numeric::round_to_integral;
using numeric::with_gpu_nan;

// What Mode::flags holds here.
struct Conversion {
  // Those of numeric/format.h.
  u8 flags;
  Type to;
  Type from;
  bool to_integral;
};

// The definition.

u64 to_integer(double integral, Type to, Type from) {
  const unsigned width = ptx::bit_width(to);
  const u64 top_bit = u64{1} << (width - 1);
  const u64 lowest = ptx::is_signed(to) ? 0 - top_bit : 0;
  if (std::isnan(integral)) return from == Type::F64 || width == 64 ? top_bit | lowest : 0;
  const u64 highest = ptx::is_signed(to) ? top_bit - 1 : low_bits(width);
  if (integral >= static_cast<double>(highest)) return highest;
  if (integral <= static_cast<double>(static_cast<i64>(lowest))) return lowest;
  return integral < 0 ? static_cast<u64>(static_cast<i64>(integral)) : static_cast<u64>(integral);
}

numeric::Number integer_value(u64 bits, Type type) {
  const unsigned width = ptx::bit_width(type);
  const bool negative = ptx::is_signed(type) && sign_extend(bits, width) < 0;
  return {negative, (negative ? 0 - bits : bits) & low_bits(width)};
}

u64 to_tensor_float(Mode mode, double value, u64 single) {
  constexpr unsigned kDropped = numeric::kSingle.width() - numeric::kTensorFloat.width();
  // .rna is integer arithmetic on the float's bits, which takes a NaN for an infinity.
  if (std::isnan(value) && mode.rounding == Rounding::NearestAway) {
    return ((single >> kDropped) - ((mode.flags & numeric::kStaysFinite) != 0 ? 1 : 0)) << kDropped;
  }
  return encode(numeric::kTensorFloat, mode, value) << kDropped;
}

u64 convert_bits(Mode mode, u64 bits) {
  const auto [flags, to, from, to_integral] = std::bit_cast<Conversion>(mode.flags);
  const bool flushes_source =
      mode.flush_to_zero && (from == Type::F32 || from == Type::BF16) && to != Type::F16;
  mode.flags = flags;
  mode.flush_to_zero = mode.flush_to_zero && to == Type::F32;
  if (ptx::is_integer(from)) return encode(format_of(to), mode, integer_value(bits, from));

  double value = decode(format_of(from), bits, flushes_source);
  // Flushing is an operation on floats, and so loses a NaN's payload.
  if (flushes_source) value = with_gpu_nan(static_cast<float>(value));
  if (std::isnan(value) && ptx::is_floating(to) && !mode.saturate) {
    if (from == Type::F64 || to == Type::F64) return encode_payload(format_of(to), value);
    if (from == Type::BF16 && to == Type::F32 && !flushes_source) return bits << 16;
  }
  if (to_integral) value = round_to_integral(mode.rounding, value);
  if (ptx::is_integer(to)) return to_integer(value, to, from);
  return to == Type::TF32 ? to_tensor_float(mode, value, bits) : encode(format_of(to), mode, value);
}

template <class To, class From>
To convert(Mode mode, From bits) {
  return static_cast<To>(convert_bits(mode, bits));
}

// Shortcuts.

template <class Float, class Integer>
WARPLAB_INLINE Float from_integer(Integer a) {
#if defined(__aarch64__)
  // clang's vector code goes by way of a double. Rounded to odd first, the value survives that.
  if constexpr (sizeof(Integer) == 8 && sizeof(Float) == 4) {
    const bool is_large = a / (Integer{1} << 53) != 0;
    if (is_large && (a & 0x7ff) != 0) a = (a & ~Integer{0x7ff}) | 0x800;
  }
#endif
  return static_cast<Float>(a);
}

template <class Integer, class Float>
WARPLAB_INLINE Integer from_float(Mode mode, Float a) {
  using Limits = std::numeric_limits<Integer>;
  constexpr auto kLowest = static_cast<Float>(Limits::min());
  constexpr auto kHighest = static_cast<Float>(Limits::max());
  constexpr bool kNanIsZero = sizeof(Float) == 4 && sizeof(Integer) == 4;
  constexpr auto kIfNan = static_cast<Integer>(kNanIsZero ? 0 : numeric::kSignBit<Integer>);
  const Float integral = round_to_integral(mode.rounding, flushed(mode, a));
  const bool fits = integral > kLowest && integral < kHighest;
  const auto converted = static_cast<Integer>(fits ? integral : 0);
  const Integer limit = std::isnan(a) ? kIfNan : integral > 0 ? Limits::max() : Limits::min();
  return fits ? converted : limit;
}

template <class Float>
WARPLAB_INLINE Float to_integral(Mode mode, Float a) {
  return with_gpu_nan(round_to_integral(mode.rounding, flushed(mode, a)), a);
}

WARPLAB_INLINE float saturate(Mode mode, float a) { return numeric::saturated(flushed(mode, a)); }

// Hosts keep a NaN's payload here, as GPUs do.
WARPLAB_INLINE double widen_single(Mode mode, float a) {
  return mode.flush_to_zero ? with_gpu_nan(flushed(a)) : a;
}
WARPLAB_INLINE float narrow_double(double a) { return static_cast<float>(a); }

WARPLAB_INLINE float widen_half(u32 a) { return with_gpu_nan(numeric::Half::widen(a)); }

template <class Float>
bool bind_from_integer(Binder& binder, Type from) {
  return with_integer<16>(
      from, [&]<class Integer>() { return bind_fast<from_integer<Float, Integer>>(binder); });
}

template <class Float>
bool bind_to_integral(Binder& binder, Type to, Type from) {
  if (to == from) return bind_fast<to_integral<Float>>(binder);
  if (to == Type::S32) return bind_fast<from_float<i32, Float>>(binder);
  if (to == Type::U32) return bind_fast<from_float<u32, Float>>(binder);
  return to == Type::S64 && bind_fast<from_float<i64, Float>>(binder);
}

bool bind_shortcut(Binder& binder, Conversion conversion) {
  const auto [flags, to, from, to_integral] = conversion;
  const Mode mode = binder.op.mode;
  if (flags != 0) return false;
  if (mode.saturate) {
    return to == Type::F32 && from == Type::F32 && !to_integral && bind_fast<saturate>(binder);
  }
  if (to_integral) {
    if (from == Type::F32) return bind_to_integral<float>(binder, to, from);
    return from == Type::F64 && bind_to_integral<double>(binder, to, from);
  }
  if (to == Type::F64 && from == Type::F32) return bind_fast<widen_single>(binder);
  if (mode.rounding != Rounding::Nearest) return false;
  if (ptx::is_integer(from)) {
    if (to == Type::F32) return bind_from_integer<float>(binder, from);
    return to == Type::F64 && bind_from_integer<double>(binder, from);
  }
  if (mode.flush_to_zero) return false;
  if (to == Type::F32) {
    if (from == Type::F64) return bind_fast<narrow_double>(binder);
    if (from == Type::F16) return bind_fast<widen_half>(binder);
    return from == Type::BF16 && bind_fast<numeric::Bfloat::widen>(binder);
  }
  if (from != Type::F32) return false;
  if (to == Type::F16) return bind_fast<numeric::Half::narrow>(binder);
  return to == Type::BF16 && bind_fast<numeric::Bfloat::narrow>(binder);
}

bool is_scalar(std::optional<Type> type) {
  if (!type) return false;
  if (ptx::is_integer(*type)) return ptx::bit_width(*type) <= 64;
  return ptx::is_floating(*type) && !is_half_pair(*type);
}

bool bind_convert(Binder& binder) {
  const auto to = binder.take_type();
  const auto from = binder.take_type();
  if (!to || !from || !is_scalar(to) || !is_scalar(from)) return false;
  if (ptx::is_integer(*to) && ptx::is_integer(*from)) return false;
  Mode& mode = take_float_mode(binder);
  if (binder.take(Mod::Rna)) mode.rounding = Rounding::NearestAway;
  if (binder.take(Mod::Satfinite)) mode.flags |= numeric::kStaysFinite;
  const auto integral = binder.take_one_of({Mod::Rni, Mod::Rzi, Mod::Rmi, Mod::Rpi});
  if (integral) mode.rounding = static_cast<Rounding>(*integral);
  if (ptx::is_integer(*to) && !integral) return false;
  const Conversion conversion{static_cast<u8>(mode.flags), *to, *from, integral.has_value()};
  mode.flags = std::bit_cast<u32>(conversion);

  if (allows_shortcuts(binder) && bind_shortcut(binder, conversion)) return true;
  const bool from_wide = width_of(*from) == Width::Wide;
  if (width_of(*to) == Width::Wide) {
    return from_wide ? bind_plain<convert<u64, u64>>(binder)
                     : bind_plain<convert<u64, u32>>(binder);
  }
  return from_wide ? bind_plain<convert<u32, u64>>(binder) : bind_plain<convert<u32, u32>>(binder);
}

}  // namespace

constinit const InstructionRows kConversionInstructions{{Opcode::Cvt, bind_convert}};

}  // namespace warplab::exec
