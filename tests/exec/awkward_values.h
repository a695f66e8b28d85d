#pragma once

#include <array>
#include <random>

#include "support/bits.h"

namespace warplab::exec {

// Values with few and with many significant bits, at and near both ends of the exponent's range.
inline u64 awkward_float(std::mt19937_64& random, unsigned exponent_bits, unsigned fraction_bits) {
  const u64 top = low_bits(exponent_bits);
  const u64 near_one = top / 2 - 2 + random() % 5;
  const std::array<u64, 8> exponents{
      0, 1, top, top - 1, near_one, near_one, top / 2 + random() % 66, random()};
  const std::array<u64, 6> fractions{0,        1,        ~u64{0},
                                     random(), random(), random() << random() % fraction_bits};
  return (random() % 2 << exponent_bits | (exponents[random() % 8] & top)) << fraction_bits |
         (fractions[random() % 6] & low_bits(fraction_bits));
}

inline constexpr u64 kAwkwardKinds = 7;

inline u64 awkward_word(std::mt19937_64& random, u64 kind) {
  switch (kind) {
    case 0:
      return awkward_float(random, 11, 52);
    case 1:
      return awkward_float(random, 8, 23);
    case 2:
      return awkward_float(random, 5, 10) << 16 | awkward_float(random, 5, 10);
    case 3:
      return awkward_float(random, 8, 7) << 16 | awkward_float(random, 8, 7);
    case 4:
      // Moderate in every format, so that sums of many stay finite.
      return (random() & 0x87ff'87ff) | 0x3800'3800;
    case 5:
      // A double that is never a NaN, nor large enough to make one.
      return awkward_float(random, 11, 52) & ~(u64{1} << 62);
    default:
      return static_cast<u64>(static_cast<i64>(random()) >> random() % 64);
  }
}

}  // namespace warplab::exec
