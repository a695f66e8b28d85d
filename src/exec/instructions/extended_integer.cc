// Integer arithmetic beyond C's operators: carries, saturation, 24-bit products, dot products and
// pairs of 16-bit numbers.
#include <algorithm>
#include <functional>
#include <limits>

#include "exec/binding/lanewise.h"
#include "exec/instructions/table.h"

namespace warplab::exec {
namespace {

// Carry chains. As in the hardware, subtraction adds the complement, so the flag means "no borrow".

enum class Chained : u8 { Add, Subtract, LowProduct, HighProduct, SignedHighProduct };

template <class T>
T product_part(Chained part, T a, T b) {
  if (part == Chained::LowProduct) return a * b;
  const auto extended = [&](T value) {
    return part == Chained::SignedHighProduct ? static_cast<u128>(sign_extend(value, sizeof(T) * 8))
                                              : u128{value};
  };
  return static_cast<T>(extended(a) * extended(b) >> sizeof(T) * 8);
}

// `Carry` is empty unless the instruction reads the flag.
template <class T, class... Carry>
std::pair<T, u32> add_with_carry(Mode mode, T a, T b, Carry... carry) {
  const bool subtracts = static_cast<Chained>(mode.variant) == Chained::Subtract;
  const u32 carried = sizeof...(Carry) == 0 && subtracts ? 1 : (0 + ... + (carry & 1));
  const u128 sum = u128{a} + static_cast<T>(subtracts ? ~b : b) + carried;
  return {static_cast<T>(sum), static_cast<u32>(sum >> sizeof(T) * 8)};
}

template <class T, class... Carry>
std::pair<T, u32> multiply_add_with_carry(Mode mode, T a, T b, T c, Carry... carry) {
  return add_with_carry(mode, product_part(static_cast<Chained>(mode.variant), a, b), c, carry...);
}

template <class T>
T end_sum(Mode mode, T a, T b, u32 carry) {
  return add_with_carry(mode, a, b, carry).first;
}
template <class T>
T end_multiply_add(Mode mode, T a, T b, T c, u32 carry) {
  return multiply_add_with_carry(mode, a, b, c, carry).first;
}

template <auto kFirst, auto kMiddle, auto kLast>
bool bind_link(Binder& binder) {
  const bool reads_flag = binder.instruction.has(ptx::kTakesCarry);
  if (!binder.take(Mod::Cc)) return reads_flag && bind_plain<kLast>(binder);
  return reads_flag ? bind_plain<kMiddle>(binder) : bind_plain<kFirst>(binder);
}

template <Chained kOperation>
bool bind_chained_sum(Binder& binder) {
  binder.op.mode.variant = static_cast<u8>(kOperation);
  return with_integer<32>(binder.take_type(), [&]<class Typed>() {
    using T = std::make_unsigned_t<Typed>;
    return bind_link<add_with_carry<T>, add_with_carry<T, u32>, end_sum<T>>(binder);
  });
}

bool bind_chained_product(Binder& binder) {
  const bool is_high = binder.take_one_of({Mod::Lo, Mod::Hi}) == 1U;
  return with_integer<32>(binder.take_type(), [&]<class Typed>() {
    using T = std::make_unsigned_t<Typed>;
    const Chained high =
        std::is_signed_v<Typed> ? Chained::SignedHighProduct : Chained::HighProduct;
    binder.op.mode.variant = static_cast<u8>(is_high ? high : Chained::LowProduct);
    return bind_link<multiply_add_with_carry<T>, multiply_add_with_carry<T, u32>,
                     end_multiply_add<T>>(binder);
  });
}

// Saturation.

i32 saturated(i64 value) {
  using Limits = std::numeric_limits<i32>;
  return static_cast<i32>(std::clamp<i64>(value, Limits::min(), Limits::max()));
}

template <class Operation>
i32 saturating(i32 a, i32 b) {
  return saturated(Operation{}(i64{a}, i64{b}));
}

i32 multiply_add_saturating(i32 a, i32 b, i32 c) { return saturated((i64{a} * b >> 32) + c); }

// 24-bit products.

template <class T, bool kHigh>
WARPLAB_INLINE u32 multiply_24(u32 a, u32 b) {
  const auto narrowed = [](u32 value) { return i64{static_cast<T>(value << 8) >> 8}; };
  return static_cast<u32>(narrowed(a) * narrowed(b) >> (kHigh ? 16 : 0));
}
template <class T, bool kHigh>
u32 multiply_add_24(u32 a, u32 b, u32 c) {
  return multiply_24<T, kHigh>(a, b) + c;
}
i32 multiply_add_24_saturating(u32 a, u32 b, i32 c) {
  return saturating<std::plus<>>(static_cast<i32>(multiply_24<i32, true>(a, b)), c);
}

template <class T>
T add_distance(T a, T b, T c) {
  return static_cast<T>(static_cast<u64>(std::max(a, b)) - static_cast<u64>(std::min(a, b)) +
                        static_cast<u64>(c));
}

bool bind_distance(Binder& binder) {
  return with_integer<16>(binder.take_type(),
                          [&]<class T>() { return bind_plain<add_distance<T>>(binder); });
}

// Dot products. Bits of Mode::flags:
constexpr u32 kFirstIsSigned = 1;
constexpr u32 kSecondIsSigned = 2;

template <unsigned kBits>
WARPLAB_INLINE u32 element_of(u32 word, unsigned index, bool is_signed) {
  const u32 sign = is_signed ? 1U << (kBits - 1) : 0;
  return ((word >> index * kBits & static_cast<u32>(low_bits(kBits))) ^ sign) - sign;
}

// Mode::variant is the first byte of `b` to use.
template <unsigned kCount>
WARPLAB_INLINE u32 dot_product(Mode mode, u32 a, u32 b, u32 c) {
  const auto term = [&](unsigned index) {
    return element_of<32 / kCount>(a, index, (mode.flags & kFirstIsSigned) != 0) *
           element_of<8>(b, mode.variant + index, (mode.flags & kSecondIsSigned) != 0);
  };
  if constexpr (kCount == 4) c += term(2) + term(3);
  return c + term(0) + term(1);
}

template <Bind kBind>
bool with_signs(Binder& binder) {
  const auto first = binder.take_type();
  const auto second = binder.take_type();
  binder.op.mode.flags =
      (first == Type::S32 ? kFirstIsSigned : 0) | (second == Type::S32 ? kSecondIsSigned : 0);
  return second && kBind(binder);
}

bool bind_dot_2(Binder& binder) {
  binder.op.mode.variant = binder.take_one_of({Mod::Lo, Mod::Hi}) == 1U ? 2 : 0;
  return bind_plain<dot_product<2>>(binder);
}

// Pairs, and .relu, which is Mode::saturate.

template <class T>
T add(Mode /*mode*/, T a, T b) {
  return static_cast<T>(a + b);
}
template <bool kSmaller, class T>
T extreme(Mode mode, T a, T b) {
  const T chosen = kSmaller ? std::min(a, b) : std::max(a, b);
  return mode.saturate ? std::max<T>(chosen, 0) : chosen;
}

template <class T, auto F>
u32 each_half(Mode mode, u32 a, u32 b) {
  const auto half = [&](unsigned shift) -> u32 {
    return static_cast<u16>(F(mode, static_cast<T>(a >> shift), static_cast<T>(b >> shift)));
  };
  return half(0) | half(16) << 16;
}

template <bool kSmaller>
bool bind_extreme(Binder& binder) {
  if (binder.take(Mod::U16x2)) return bind_plain<each_half<u16, extreme<kSmaller, u16>>>(binder);
  binder.op.mode.saturate = binder.take(Mod::Relu);
  if (binder.take(Mod::S16x2)) return bind_plain<each_half<i16, extreme<kSmaller, i16>>>(binder);
  return binder.op.mode.saturate && binder.take(Mod::S32) &&
         bind_plain<extreme<kSmaller, i32>>(binder);
}

}  // namespace

constinit const InstructionRows kExtendedIntegerInstructions{
    {Opcode::Add, bind_chained_sum<Chained::Add>},
    {Opcode::Add, taking<bind_plain<each_half<u16, add<u16>>>, Mod::U16x2>},
    {Opcode::Add, taking<bind_plain<each_half<u16, add<u16>>>, Mod::S16x2>},
    {Opcode::Add, taking<bind_plain<saturating<std::plus<>>>, Mod::Sat, Mod::S32>},
    {Opcode::Addc, bind_chained_sum<Chained::Add>},
    {Opcode::Dp2a, with_signs<bind_dot_2>},
    {Opcode::Dp4a, with_signs<bind_fast<dot_product<4>>>},
    {Opcode::Mad, bind_chained_product},
    {Opcode::Mad, taking<bind_plain<multiply_add_saturating>, Mod::Hi, Mod::Sat, Mod::S32>},
    {Opcode::Mad24, taking<bind_plain<multiply_add_24<i32, false>>, Mod::Lo, Mod::S32>},
    {Opcode::Mad24, taking<bind_plain<multiply_add_24<u32, false>>, Mod::Lo, Mod::U32>},
    {Opcode::Mad24, taking<bind_plain<multiply_add_24<i32, true>>, Mod::Hi, Mod::S32>},
    {Opcode::Mad24, taking<bind_plain<multiply_add_24<u32, true>>, Mod::Hi, Mod::U32>},
    {Opcode::Mad24, taking<bind_plain<multiply_add_24_saturating>, Mod::Hi, Mod::Sat, Mod::S32>},
    {Opcode::Madc, bind_chained_product},
    {Opcode::Max, bind_extreme<false>},
    {Opcode::Min, bind_extreme<true>},
    {Opcode::Mul24, taking<bind_fast<multiply_24<i32, false>>, Mod::Lo, Mod::S32>},
    {Opcode::Mul24, taking<bind_fast<multiply_24<u32, false>>, Mod::Lo, Mod::U32>},
    {Opcode::Mul24, taking<bind_plain<multiply_24<i32, true>>, Mod::Hi, Mod::S32>},
    {Opcode::Mul24, taking<bind_plain<multiply_24<u32, true>>, Mod::Hi, Mod::U32>},
    {Opcode::Sad, bind_distance},
    {Opcode::Sub, bind_chained_sum<Chained::Subtract>},
    {Opcode::Sub, taking<bind_plain<saturating<std::minus<>>>, Mod::Sat, Mod::S32>},
    {Opcode::Subc, bind_chained_sum<Chained::Subtract>},
};

}  // namespace warplab::exec
