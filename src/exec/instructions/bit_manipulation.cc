// Counting, finding, masking and rearranging the bits and bytes of a word.
#include "exec/binding/lanewise.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

template <class T>
u32 population_count(T a) {
  return static_cast<u32>(std::popcount(a));
}
template <class T>
u32 leading_zeros(T a) {
  return static_cast<u32>(std::countl_zero(a));
}

template <class T>
WARPLAB_INLINE T reverse_bits(T a) {
  const auto swap_groups = [](T word, unsigned width) {
    const T low_groups = ~T{0} / ((T{1} << width) + 1);
    return (word >> width & low_groups) | (word & low_groups) << width;
  };
  return std::byteswap(swap_groups(swap_groups(swap_groups(a, 1), 2), 4));
}

constexpr u32 kNotFound = ~u32{0};

// The highest bit that differs from the sign. Mode::variant asks for its distance from the top.
template <class T>
u32 find_highest_bit(Mode mode, T a) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(std::cmp_less(a, 0) ? ~a : a);
  if (bits == 0) return kNotFound;
  return mode.variant != 0 ? leading_zeros(bits) : sizeof(T) * 8 - 1 - leading_zeros(bits);
}

u32 find_nth_bit(u32 mask, u32 base, i32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : kNotFound;
  const i32 step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if ((mask >> position & 1) != 0) offset -= step;
    if (offset == 0) return position;
  }
  return kNotFound;
}

// Mode::flags is the largest count: 32 with .clamp. With .wrap it is 0, and counts are modulo 32.
WARPLAB_INLINE u32 limited_count(Mode mode, u32 count) {
  return mode.flags != 0 ? std::min(count, mode.flags) : count % 32;
}

u32 bit_mask(Mode mode, u32 position, u32 length) {
  return static_cast<u32>(low_bits(limited_count(mode, length)) << limited_count(mode, position));
}

template <bool kSigned>
u32 extend_low_bits(Mode mode, u32 a, u32 length) {
  const u32 kept = limited_count(mode, length);
  if (kept == 0) return 0;
  return static_cast<u32>(kSigned ? static_cast<u64>(sign_extend(a, kept)) : a & low_bits(kept));
}

template <bool kLeft>
WARPLAB_INLINE u32 funnel_shift(Mode mode, u32 low, u32 high, u32 count) {
  const u32 limited = limited_count(mode, count);
  const u32 right = kLeft ? 32 - limited : limited;
  return right == 32 ? high : low >> right % 32 | high << 1 << (31 - right % 32);
}

// Three bits of `selector` choose one of eight bytes, and the fourth spreads its sign over it.
WARPLAB_INLINE u32 select_byte(u32 a, u32 b, u32 selector) {
  const u32 byte = ((selector & 4) != 0 ? b : a) >> (selector & 3) * 8 & 0xff;
  return (selector & 8) != 0 ? (byte >> 7) * 0xff : byte;
}

WARPLAB_INLINE u32 permute(u32 a, u32 b, u32 selectors) {
  return select_byte(a, b, selectors) | select_byte(a, b, selectors >> 4) << 8 |
         select_byte(a, b, selectors >> 8) << 16 | select_byte(a, b, selectors >> 12) << 24;
}

u32 permute_by_mode(Mode mode, u32 a, u32 b, u32 choice) {
  // In the order of `bind_permute`'s modifiers.
  constexpr std::array<std::array<u16, 4>, 6> kSelectors{{
      {0x3210, 0x4321, 0x5432, 0x6543},
      {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333},
      {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210},
      {0x1010, 0x3232, 0x1010, 0x3232},
  }};
  return permute(a, b, kSelectors[mode.variant][choice % 4]);
}

// Bit `4a + 2b + c` of the table is the result for the bits a, b and c.
WARPLAB_INLINE u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  const auto choose = [](u32 by, u32 if_set, u32 if_clear) {
    return (by & if_set) | (~by & if_clear);
  };
  const auto by_c = [&](unsigned row) {
    return choose(c, 0 - (table >> (row + 1) & 1), 0 - (table >> row & 1));
  };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

template <bool kOr>
std::pair<u32, bool> look_up_and_test(u32 a, u32 b, u32 c, u32 table, bool other) {
  const u32 result = look_up(a, b, c, table);
  return {result, kOr ? result != 0 || other : result != 0 && other};
}

bool bind_find_highest(Binder& binder) {
  binder.op.mode.variant = binder.take(Mod::Shiftamt) ? 1 : 0;
  return with_integer<32>(binder.take_type(),
                          [&]<class T>() { return bind_plain<find_highest_bit<T>>(binder); });
}

template <Bind kBind>
bool with_count_limit(Binder& binder) {
  binder.op.mode.flags = binder.take(Mod::Clamp) ? 32 : 0;
  return (binder.op.mode.flags != 0 || binder.take(Mod::Wrap)) && kBind(binder);
}

bool bind_permute(Binder& binder) {
  const auto mode =
      binder.take_one_of({Mod::F4e, Mod::B4e, Mod::Rc8, Mod::Ecl, Mod::Ecr, Mod::Rc16});
  if (!mode) return bind_fast<permute>(binder);
  binder.op.mode.variant = static_cast<u8>(*mode);
  return bind_plain<permute_by_mode>(binder);
}

}  // namespace

constinit const InstructionRows kBitManipulationInstructions{
    {Opcode::Bfind, bind_find_highest},
    {Opcode::Bmsk, taking<with_count_limit<bind_plain<bit_mask>>, Mod::B32>},
    {Opcode::Brev, taking<bind_fast<reverse_bits<u32>>, Mod::B32>},
    {Opcode::Brev, taking<bind_plain<reverse_bits<u64>>, Mod::B64>},
    {Opcode::Clz, taking<bind_fast<leading_zeros<u32>>, Mod::B32>},
    {Opcode::Clz, taking<bind_plain<leading_zeros<u64>>, Mod::B64>},
    {Opcode::Fns, taking<bind_plain<find_nth_bit>, Mod::B32>},
    {Opcode::Lop3, taking<bind_fast<look_up>, Mod::B32>},
    {Opcode::Lop3, taking<bind_plain<look_up_and_test<true>>, Mod::Or, Mod::B32>},
    {Opcode::Lop3, taking<bind_plain<look_up_and_test<false>>, Mod::And, Mod::B32>},
    {Opcode::Popc, taking<bind_fast<population_count<u32>>, Mod::B32>},
    {Opcode::Popc, taking<bind_plain<population_count<u64>>, Mod::B64>},
    {Opcode::Prmt, taking<bind_permute, Mod::B32>},
    {Opcode::Shf, taking<with_count_limit<bind_fast<funnel_shift<true>>>, Mod::L, Mod::B32>},
    {Opcode::Shf, taking<with_count_limit<bind_fast<funnel_shift<false>>>, Mod::R, Mod::B32>},
    {Opcode::Szext, taking<with_count_limit<bind_plain<extend_low_bits<true>>>, Mod::S32>},
    {Opcode::Szext, taking<with_count_limit<bind_plain<extend_low_bits<false>>>, Mod::U32>},
};

}  // namespace warplab::exec
