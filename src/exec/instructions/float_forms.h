#pragma once

#include "exec/binding/lanewise.h"
#include "exec/numeric/format.h"

// What the families of floating-point instructions share.
namespace warplab::exec {

// Takes .ftz, .sat, .relu and .rn, .rz, .rm or .rp into the op's Mode.
inline Mode& take_float_mode(Binder& binder) {
  Mode& mode = binder.op.mode;
  mode.rounding =
      static_cast<Rounding>(binder.take_one_of({Mod::Rn, Mod::Rz, Mod::Rm, Mod::Rp}).value_or(0));
  mode.flush_to_zero = binder.take(Mod::Ftz);
  mode.saturate = binder.take(Mod::Sat);
  if (binder.take(Mod::Relu)) mode.flags |= numeric::kRelu;
  return mode;
}

// `type` is a floating-point type. A pair has the format of its elements.
inline numeric::Format format_of(Type type) {
  if (type == Type::F16 || type == Type::F16x2) return numeric::kHalf;
  if (type == Type::BF16 || type == Type::BF16x2) return numeric::kBfloat;
  if (type == Type::TF32) return numeric::kTensorFloat;
  return type == Type::F32 ? numeric::kSingle : numeric::kDouble;
}

inline bool is_half_pair(Type type) { return type == Type::F16x2 || type == Type::BF16x2; }

// Some fast paths compute in another way than their instruction's definition. Tests turn them off
// to compare the two.
inline bool allows_shortcuts(const Binder& binder) {
  return !binder.instrumentation.plain_definitions;
}

template <class T, class /*Ignored*/>
using Repeat = T;

// `F`, a function of floats, on one 16-bit `Element` or on a pair of them.
template <class Element, auto F, class Signature = decltype(F)>
struct Through;

template <class Element, auto F, class... Floats>
struct Through<Element, F, float (*)(Floats...)> {
  WARPLAB_INLINE static u32 one(Repeat<u32, Floats>... operands) {
    return Element::narrow(F(Element::widen(operands)...));
  }
  WARPLAB_INLINE static u32 pair(Repeat<u32, Floats>... operands) {
    return one(operands...) | one((operands >> 16)...) << 16;
  }
};

namespace detail {

template <auto F, class Word, class Signature = decltype(F)>
struct EachElement;

template <auto F, class Word, class... Bits>
struct EachElement<F, Word, u64 (*)(numeric::Format, Mode, Bits...)> {
  static Word apply(Mode mode, Repeat<Word, Bits>... operands) {
    const auto type = static_cast<Type>(mode.variant);
    const numeric::Format format = format_of(type);
    const auto low = static_cast<Word>(F(format, mode, operands...));
    if (!is_half_pair(type) && format.width() < 32) return low;
    if (format.width() == sizeof(Word) * 8) return low;
    return low | static_cast<Word>(F(format, mode, (operands >> format.width())...))
                     << format.width();
  }
};

}  // namespace detail

// Binds `u64 F(Format, Mode, u64...)`, which defines an instruction on one number's bits, for the
// type that is left among the modifiers. That may be a pair. The type goes in Mode::variant.
template <auto F>
bool bind_any_format(Binder& binder) {
  const bool is_single_pair = binder.take(Mod::F32x2);
  const auto type = is_single_pair ? Type::F32 : binder.take_type();
  if (!type || !ptx::is_floating(*type)) return false;
  binder.op.mode.variant = static_cast<u8>(*type);
  const bool bound = is_single_pair || type == Type::F64
                         ? bind_plain<detail::EachElement<F, u64>::apply>(binder)
                         : bind_plain<detail::EachElement<F, u32>::apply>(binder);
  binder.op.keeps_patterns = false;
  return bound;
}

}  // namespace warplab::exec
