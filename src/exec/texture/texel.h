#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "exec/texture/texture.h"

// One texel, from its stored format to registers.
namespace warplab::exec {

// Four channels as a register holds them: integers, or the bits of floats. Absent ones are 0.
using Texel = std::array<u32, 4>;
using TexelPosition = std::array<i64, 3>;

inline i64 floor_of(double value) {
  constexpr double kFar = 0x1p40;
  return std::isnan(value) ? 0 : static_cast<i64>(std::floor(std::clamp(value, -kFar, kFar)));
}

Texel stored_bits(const TexelFormat& format, const std::byte* bytes);
// The border colour is stored in the texture's format, like any texel.
Texel border_bits(const Texture& texture);

// These take stored bits.
double as_real(const Texture& texture, u32 bits, unsigned channel);
Texel in_registers(const Texture& texture, Texel bits);

// A blend keeps the precision of the format, but of at least 16 bits.
float round_blend(const Texture& texture, double blend, unsigned channel);

}  // namespace warplab::exec
