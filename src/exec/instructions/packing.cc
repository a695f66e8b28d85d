// cvt to or from several numbers in one register.
#include <algorithm>

#include "exec/instructions/float_forms.h"
#include "exec/instructions/table.h"
#include "exec/numeric/half.h"

namespace warplab::exec {
namespace {

struct PairType {
  Mod name;
  numeric::Format format;
  // Where the second number starts.
  unsigned spacing;
};

constexpr auto kPairTypes = std::to_array<PairType>({
    {Mod::F16x2, numeric::kHalf, 16},
    {Mod::BF16x2, numeric::kBfloat, 16},
    {Mod::E4m3x2, numeric::kE4M3, 8},
    {Mod::E5m2x2, numeric::kE5M2, 8},
    {Mod::E2m3x2, numeric::kE2M3, 8},
    {Mod::E3m2x2, numeric::kE3M2, 8},
    {Mod::E2m1x2, numeric::kE2M1, 4},
});

// Mode::variant holds the position in kPairTypes of the result's type, and above it the source's.
constexpr unsigned kTypeBits = 4;

u32 encode_pair(Mode mode, double high, double low) {
  const PairType& to = kPairTypes[mode.variant & low_bits(kTypeBits)];
  return static_cast<u32>(encode(to.format, mode, high) << to.spacing |
                          encode(to.format, mode, low));
}

u32 pair_from_singles(Mode mode, float high, float low) { return encode_pair(mode, high, low); }

u32 pair_from_pair(Mode mode, u32 pair) {
  const PairType& from = kPairTypes[mode.variant >> kTypeBits];
  return encode_pair(mode, decode(from.format, pair >> from.spacing), decode(from.format, pair));
}

template <class Element>
WARPLAB_INLINE u32 nearest_pair(float high, float low) {
  return Element::narrow(high) << 16 | Element::narrow(low);
}

std::optional<u8> take_pair_type(Binder& binder) {
  const auto found =
      std::ranges::find(kPairTypes, binder.take_next().value_or(Mod::Other), &PairType::name);
  if (found == kPairTypes.end()) return std::nullopt;
  return static_cast<u8>(found - kPairTypes.begin());
}

bool bind_float_pair(Binder& binder) {
  Mode& mode = take_float_mode(binder);
  if (binder.take(Mod::Satfinite)) mode.flags |= numeric::kStaysFinite;
  const auto to = take_pair_type(binder);
  if (!to) return false;
  mode.variant = *to;
  if (binder.take(Mod::F32)) {
    const auto is_nearest = [&](Mod pair) {
      return allows_shortcuts(binder) &&
             binder.instruction.form == ptx::Form{Opcode::Cvt, {Mod::Rn, pair, Mod::F32}};
    };
    if (is_nearest(Mod::F16x2)) return bind_fast<nearest_pair<numeric::Half>>(binder);
    if (is_nearest(Mod::BF16x2)) return bind_fast<nearest_pair<numeric::Bfloat>>(binder);
    return bind_plain<pair_from_singles>(binder);
  }
  const auto from = take_pair_type(binder);
  if (!from) return false;
  mode.variant |= *from << kTypeBits;
  return bind_plain<pair_from_pair>(binder);
}

// cvt.pack. Mode::variant is the width of each field, and Mode::flags says whether it is signed.

u32 pack_two(Mode mode, i32 high, i32 low) {
  const i32 values = 1 << mode.variant;
  const i32 lowest = mode.flags != 0 ? -values / 2 : 0;
  const auto field = [&](i32 value) {
    return static_cast<u32>(std::clamp(value, lowest, lowest + values - 1) & (values - 1));
  };
  return field(high) << mode.variant | field(low);
}

u32 pack_below(Mode mode, i32 high, i32 low, u32 earlier) {
  return earlier << 2 * mode.variant | pack_two(mode, high, low);
}

bool bind_integer_pack(Binder& binder) {
  const auto type = binder.take_one_of(
      {Mod::U2, Mod::S2, Mod::U4, Mod::S4, Mod::U8, Mod::S8, Mod::U16, Mod::S16});
  if (!type) return false;
  binder.op.mode.variant = static_cast<u8>(2 << *type / 2);
  binder.op.mode.flags = *type % 2;
  if (binder.op.mode.variant == 16) return bind_plain<pack_two>(binder);
  return binder.take(Mod::B32) && bind_plain<pack_below>(binder);
}

}  // namespace

constinit const InstructionRows kPackingInstructions{
    {Opcode::Cvt, bind_float_pair},
    {Opcode::Cvt, taking<bind_integer_pack, Mod::Pack, Mod::Sat, Mod::S32>},
};

}  // namespace warplab::exec
