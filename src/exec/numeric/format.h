#pragma once

#include "exec/op.h"

// Any binary floating-point format, rounded in any direction with integers alone: WebAssembly has
// no rounding modes, and the host's belongs to the user's program.
namespace warplab::exec::numeric {

struct Format {
  // What the highest exponent stands for.
  enum class Specials : u8 { InfinityAndNan, OneNan, None };

  unsigned exponent_bits;
  unsigned fraction_bits;
  Specials specials = Specials::InfinityAndNan;

  constexpr unsigned width() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr u64 sign_bit() const { return u64{1} << (width() - 1); }
  constexpr u64 infinity() const { return low_bits(exponent_bits) << fraction_bits; }
  constexpr u64 nan() const { return sign_bit() - 1; }
  constexpr u64 one() const { return static_cast<u64>(bias()) << fraction_bits; }
  constexpr u64 largest() const {
    if (specials == Specials::InfinityAndNan) return infinity() - 1;
    return specials == Specials::OneNan ? nan() - 1 : nan();
  }
  constexpr bool operator==(const Format&) const = default;
};

inline constexpr Format kDouble{11, 52};
inline constexpr Format kSingle{8, 23};
// A register keeps these bits where a float has them.
inline constexpr Format kTensorFloat{8, 10};
inline constexpr Format kBfloat{8, 7};
inline constexpr Format kHalf{5, 10};
inline constexpr Format kE5M2{5, 2};
inline constexpr Format kE4M3{4, 3, Format::Specials::OneNan};
inline constexpr Format kE3M2{3, 2, Format::Specials::None};
inline constexpr Format kE2M3{2, 3, Format::Specials::None};
inline constexpr Format kE2M1{2, 1, Format::Specials::None};

// Bits of Mode::flags: .relu and .satfinite.
inline constexpr u32 kRelu = 1;
inline constexpr u32 kStaysFinite = 2;

// significand * 2^exponent. The last bit of a long significand may stand for any below it.
struct Number {
  bool negative = false;
  u128 significand = 0;
  int exponent = 0;
};

// `value` must be finite.
Number number_of(double value);

// Every value of every format is a double. A NaN keeps its sign and payload.
double decode(Format format, u64 bits, bool flush_to_zero = false);

// Rounds, then applies .ftz, .sat, .relu and .satfinite.
u64 encode(Format format, Mode mode, Number number);
// A NaN becomes Format::nan().
u64 encode(Format format, Mode mode, double value);

// The quiet NaN with the sign and the leading payload bits of `nan`.
u64 encode_payload(Format format, double nan);

}  // namespace warplab::exec::numeric
