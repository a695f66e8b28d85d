// Bitwise logic, shifts and bit fields.
#include "exec/instructions/table.h"
#include "exec/values/affine.h"

namespace warplab::exec {
namespace {

template <class T>
constexpr u32 kBits = sizeof(T) * 8;

template <class T>
constexpr T bitwise_and(T a, T b) {
  return a & b;
}
template <class T>
constexpr T bitwise_or(T a, T b) {
  return a | b;
}
template <class T>
constexpr T bitwise_xor(T a, T b) {
  return a ^ b;
}
template <class T>
T bitwise_not(T a) {
  return ~a;
}
template <class T>
T logical_not(T a) {
  return a == 0 ? 1 : 0;
}

// Unlike C++, PTX defines shifts by the width or more.
template <class T>
T shift_left(T a, u32 count) {
  return count >= kBits<T> ? 0 : static_cast<T>(a << count);
}
template <class T>
T shift_right(T a, u32 count) {
  if constexpr (std::is_signed_v<T>) return static_cast<T>(a >> std::min(count, kBits<T> - 1));
  return count >= kBits<T> ? 0 : static_cast<T>(a >> count);
}

template <class T>
T ones(u32 count) {
  return static_cast<T>(~shift_left<T>(static_cast<T>(~T{0}), count));
}

template <class T>
T extract_field(T a, u32 position, u32 length) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto kept = ones<Unsigned>(length & 0xff);
  const auto shifted = static_cast<Unsigned>(shift_right(a, position & 0xff));
  const bool negative = std::is_signed_v<T> && (shifted & (kept ^ kept >> 1)) != 0;
  return static_cast<T>(negative ? shifted | ~kept : shifted & kept);
}

template <class T>
T insert_field(T field, T into, u32 position, u32 length) {
  const T replaced = shift_left(ones<T>(length & 0xff), position & 0xff);
  return (into & ~replaced) | (shift_left(field, position & 0xff) & replaced);
}

// Affine rules.

// An index combined with a uniform mask, as in the partner `i ^ j` of a sorting network.
template <class T, T (*F)(T, T)>
WARPLAB_INLINE Value mask_rule(const Op* op, Context& context, const Value* in) {
  const std::size_t side = in[0].is_uniform() ? 1 : 0;
  const auto mask = static_cast<T>(in[1 - side].base);
  const auto known = affine::bounds<T>(context, in[side]);
  if (!known || !in[1 - side].is_uniform()) return derive_pattern(op, context, in);
  // Whether bits outside the mask pass through.
  constexpr bool kKeepsRest = F(1, 0) != 0;
  if ((known->lowest ^ known->highest) < (mask & (0 - mask))) {
    const T first = F(known->lowest, mask);
    return kKeepsRest ? Value{in[side].base + first - known->lowest, in[side].pattern}
                      : Value{first};
  }
  // Blocks that differ only above the mask share a pattern.
  const auto above = static_cast<T>(known->lowest & ~low_bits(std::bit_width(mask)));
  std::array<Value, 2> reduced{in[0], in[1]};
  reduced[side].base -= above;
  Value result = derive_pattern(op, context, reduced.data());
  if (kKeepsRest && !result.is_varying()) result.base += above;
  return result;
}

template <class T>
WARPLAB_INLINE Value and_rule(const Op* op, Context& context, const Value* in) {
  if (in[1].is_uniform()) {
    const auto mask = static_cast<T>(in[1].base);
    const T above = mask + 1;
    const T step = 0 - mask;
    if (std::has_single_bit(above)) return affine::divide<T>(op, context, in, above, 0);
    if (std::has_single_bit(step)) return affine::divide<T>(op, context, in, step, step);
  }
  return mask_rule<T, bitwise_and<T>>(op, context, in);
}

// Compilers turn a sum into `or` when they can prove that it has no carries.
template <class T, T (*F)(T, T)>
WARPLAB_INLINE Value disjoint_rule(const Op* op, Context& context, const Value* in) {
  if ((affine::possible_bits<T>(context, in[0]) & affine::possible_bits<T>(context, in[1])) == 0) {
    return affine::linear<T>(op, context, in[0], 1, in[1]);
  }
  return mask_rule<T, F>(op, context, in);
}

template <class T>
WARPLAB_INLINE Value not_rule(const Op* op, Context& context, const Value* in) {
  return affine::linear<T>(op, context, in[0], ~u64{0}, {~u64{0}});
}

template <class T>
WARPLAB_INLINE Value shift_left_rule(const Op* op, Context& context, const Value* in) {
  if (!in[1].is_uniform()) return derive_pattern(op, context, in);
  return affine::linear<T>(op, context, in[0], shift_left<T>(1, static_cast<u32>(in[1].base)), {});
}

template <class T>
WARPLAB_INLINE Value shift_right_rule(const Op* op, Context& context, const Value* in) {
  const auto count = static_cast<u32>(in[1].base);
  if (!in[1].is_uniform()) return derive_pattern(op, context, in);
  if (count < kBits<T> - 1) return affine::divide<T>(op, context, in, T{1} << count, 1);
  // The sign of an index, as signed division by a power of two takes it.
  const auto known = affine::bounds<T>(context, in[0]);
  if (known && shift_right(known->lowest, count) == shift_right(known->highest, count)) {
    return {static_cast<u64>(shift_right(known->lowest, count))};
  }
  return derive_pattern(op, context, in);
}

// Fields placed above an index are `or` with a shift.
template <class T>
WARPLAB_INLINE Value insert_rule(const Op* op, Context& context, const Value* in) {
  const u32 position = in[2].base & 0xff;
  const bool fills_top = position < kBits<T> && position + (in[3].base & 0xff) >= kBits<T>;
  if (in[2].is_uniform() && in[3].is_uniform() && fills_top &&
      affine::possible_bits<T>(context, in[1]) >> position == 0) {
    return affine::linear<T>(op, context, in[0], u64{1} << position, in[1]);
  }
  return derive_pattern(op, context, in);
}

bool bind_and(Binder& binder) {
  return with_bits(binder.take_type(),
                   [&]<class T>() { return bind_fast<bitwise_and<T>, and_rule<T>>(binder); });
}

template <bool kExclusive>
bool bind_or(Binder& binder) {
  return with_bits(binder.take_type(), [&]<class T>() {
    constexpr auto kDefinition = kExclusive ? bitwise_xor<T> : bitwise_or<T>;
    return bind_fast<kDefinition, disjoint_rule<T, kDefinition>>(binder);
  });
}

bool bind_not(Binder& binder) {
  return with_bits(binder.take_type(),
                   [&]<class T>() { return bind_fast<bitwise_not<T>, not_rule<T>>(binder); });
}

bool bind_logical_not(Binder& binder) {
  return with_bits(binder.take_type(),
                   [&]<class T>() { return bind_plain<logical_not<T>>(binder); });
}

bool bind_shift_left(Binder& binder) {
  return with_bits(binder.take_type(),
                   [&]<class T>() { return bind_fast<shift_left<T>, shift_left_rule<T>>(binder); });
}

bool bind_shift_right(Binder& binder) {
  return with_integer<16>(binder.take_type(), [&]<class T>() {
    return bind_fast<shift_right<T>, shift_right_rule<T>>(binder);
  });
}

bool bind_extract(Binder& binder) {
  return with_integer<32>(binder.take_type(),
                          [&]<class T>() { return bind_fast<extract_field<T>>(binder); });
}

}  // namespace

constinit const InstructionRows kLogicInstructions{
    {Opcode::And, bind_and},
    {Opcode::Bfe, bind_extract},
    {Opcode::Bfi, taking<bind_fast<insert_field<u32>, insert_rule<u32>>, Mod::B32>},
    {Opcode::Bfi, taking<bind_fast<insert_field<u64>, insert_rule<u64>>, Mod::B64>},
    {Opcode::Cnot, bind_logical_not},
    {Opcode::Not, bind_not},
    {Opcode::Or, bind_or<false>},
    {Opcode::Shl, bind_shift_left},
    {Opcode::Shr, bind_shift_right},
    {Opcode::Xor, bind_or<true>},
};

}  // namespace warplab::exec
