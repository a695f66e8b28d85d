#pragma once

#include <optional>
#include <string_view>

#include "support/bits.h"

namespace warplab::ptx {

enum class Space : u8 { Generic, Register, Global, Constant, Shared, Local, Parameter, Texture };

enum class Type : u8 {
#define TYPE(name, spelling, bits) name,
#include "ptx/types.def"
#undef TYPE
};

// Names are without their dot. `shared::cta` and its kin name the space before the colons.
std::optional<Space> parse_space(std::string_view name);
std::optional<Type> parse_type(std::string_view name);

unsigned bit_width(Type type);
inline unsigned byte_size(Type type) { return divide_up(bit_width(type), 8U); }

constexpr bool is_signed(Type type) { return type >= Type::S8 && type <= Type::S64; }
constexpr bool is_integer(Type type) { return type >= Type::B8 && type <= Type::S64; }
constexpr bool is_floating(Type type) { return type >= Type::F16; }

// A NaN is what exceeds infinity, once its sign is dropped.
struct NanTest {
  u64 magnitude;
  u64 infinity;
  bool is_pair = false;
};

constexpr NanTest nan_test_of(Type type) {
  using enum Type;
  if (type == F16 || type == F16x2) return {0x7fff, 0x7c00, type == F16x2};
  if (type == BF16 || type == BF16x2) return {0x7fff, 0x7f80, type == BF16x2};
  if (type == F64) return {low_bits(63), u64{0x7ff} << 52};
  return {low_bits(31), 0x7f80'0000};
}

}  // namespace warplab::ptx
