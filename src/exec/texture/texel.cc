#include "exec/texture/texel.h"

#include <cstring>

#include "exec/numeric/half.h"

namespace warplab::exec {
namespace {

using Kind = TexelFormat::Kind;

double largest_integer(const TexelFormat& format, unsigned bytes) {
  return static_cast<double>(low_bits(8 * bytes - (format.kind == Kind::Signed ? 1 : 0)));
}

// Close to the hardware's table, which keeps about eight significant bits.
double from_srgb(double encoded) {
  const double linear =
      encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
  return numeric::Bfloat::widen(numeric::Bfloat::narrow(static_cast<float>(linear)));
}

bool is_srgb(const Texture& texture, unsigned channel) {
  const TexelFormat& format = texture.format;
  return texture.srgb && channel < 3 && format.kind == Kind::Unsigned && format.channel_bytes == 1;
}

}  // namespace

Texel stored_bits(const TexelFormat& format, const std::byte* bytes) {
  Texel bits{};
  for (unsigned channel = 0; channel < format.channels; ++channel, bytes += format.channel_bytes) {
    if (format.channel_bytes == 4) std::memcpy(&bits[channel], bytes, 4);
    if (format.channel_bytes == 2) std::memcpy(&bits[channel], bytes, 2);
    if (format.channel_bytes == 1) std::memcpy(&bits[channel], bytes, 1);
  }
  return bits;
}

Texel border_bits(const Texture& texture) {
  const TexelFormat& format = texture.format;
  Texel bits{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    const float colour = texture.border[channel];
    bits[channel] = std::bit_cast<u32>(colour);
    if (format.kind == Kind::Float && format.channel_bytes == 2)
      bits[channel] = numeric::Half::narrow(colour);
    if (format.normalized) {
      const double kept = std::clamp<double>(colour, format.kind == Kind::Signed ? -1 : 0, 1);
      bits[channel] =
          static_cast<u32>(floor_of(kept * largest_integer(format, format.channel_bytes)));
    }
    bits[channel] &= static_cast<u32>(low_bits(8 * format.channel_bytes));
  }
  return bits;
}

double as_real(const Texture& texture, u32 bits, unsigned channel) {
  const TexelFormat& format = texture.format;
  if (format.kind == Kind::Float)
    return format.channel_bytes == 4 ? std::bit_cast<float>(bits) : numeric::Half::widen(bits);
  const i64 integer =
      format.kind == Kind::Signed ? sign_extend(bits, 8 * format.channel_bytes) : bits;
  const double fraction =
      std::max(static_cast<double>(integer) / largest_integer(format, format.channel_bytes), -1.0);
  return is_srgb(texture, channel) ? from_srgb(fraction) : fraction;
}

Texel in_registers(const Texture& texture, Texel bits) {
  const TexelFormat& format = texture.format;
  const bool converts =
      format.normalized || (format.kind == Kind::Float && format.channel_bytes == 2);
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    u32& word = bits[channel];
    if (converts) {
      word = std::bit_cast<u32>(static_cast<float>(as_real(texture, word, channel)));
    } else if (format.kind == Kind::Signed) {
      word = static_cast<u32>(sign_extend(word, 8 * format.channel_bytes));
    }
  }
  return bits;
}

float round_blend(const Texture& texture, double blend, unsigned channel) {
  const TexelFormat& format = texture.format;
  if (format.kind != Kind::Float && !is_srgb(texture, channel)) {
    const double steps = largest_integer(format, 2);
    return static_cast<float>(std::round(blend * steps) / steps);
  }
  // The lowest bit of the double sends a tie away from zero.
  const auto nearest = static_cast<float>(
      std::isfinite(blend) ? std::bit_cast<double>(std::bit_cast<u64>(blend) | 1) : blend);
  return format.channel_bytes == 2 ? numeric::Half::widen(numeric::Half::narrow(nearest)) : nearest;
}

}  // namespace warplab::exec
