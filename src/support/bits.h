#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace warplab {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

template <std::unsigned_integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::unsigned_integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_up(value, multiple) * multiple;
}

// A word whose lowest `count` bits are set.
constexpr u64 low_bits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

constexpr i64 sign_extend(u64 value, unsigned bits) {
  return static_cast<i64>(value << (64 - bits)) >> (64 - bits);
}

// The positions of a word's set bits, lowest first: `for (unsigned lane : SetBits(mask))`.
class SetBits {
 public:
  constexpr explicit SetBits(u32 word) : word_(word) {}
  constexpr SetBits begin() const { return *this; }
  static constexpr SetBits end() { return SetBits(0); }
  constexpr unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(word_)); }
  constexpr void operator++() { word_ &= word_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  u32 word_;
};

}  // namespace warplab
