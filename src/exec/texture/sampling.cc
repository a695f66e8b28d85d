#include "exec/texture/sampling.h"

#include <algorithm>
#include <cmath>

namespace warplab::exec {
namespace {

using AddressMode = Texture::AddressMode;

// Channels before conversion: an integer's own value, or a float's.
using Values = std::array<double, 4>;

// Weights are fixed-point numbers with this for 1.
constexpr i32 kOne = 256;

// A cube map's faces come in the order +x, -x, +y, -y, +z, -z.
constexpr u32 kCubeFaces = 6;

struct FaceAxes {
  unsigned right;
  float right_sign;
  unsigned down;
  float down_sign;
};

constexpr std::array<FaceAxes, kCubeFaces> kFaceAxes = {
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

// Turns a direction into coordinates on a face, and returns the face.
u32 project(std::array<float, 3>& coordinates) {
  const std::array<float, 3> direction = coordinates;
  unsigned major = 2;
  for (const unsigned axis : {1U, 0U}) {
    if (std::abs(direction[axis]) > std::abs(direction[major])) major = axis;
  }
  const u32 face = 2 * major + (direction[major] < 0 ? 1 : 0);
  const FaceAxes& axes = kFaceAxes[face];
  const float scale = 0.5F / std::abs(direction[major]);
  coordinates = {direction[axes.right] * axes.right_sign * scale + 0.5F,
                 direction[axes.down] * axes.down_sign * scale + 0.5F, 0};
  return face;
}

// Moves a position just outside a face onto the neighbouring one, and returns that.
u32 cross_seam(u32 face, TexelPosition& at, u32 size) {
  const auto centred = [size](i64 index) {
    return static_cast<float>(2 * index + 1 - size) / static_cast<float>(size);
  };
  const FaceAxes& axes = kFaceAxes[face];
  std::array<float, 3> direction{};
  direction[face / 2] = face % 2 == 0 ? 1 : -1;
  direction[axes.right] = centred(at[0]) * axes.right_sign;
  direction[axes.down] = centred(at[1]) * axes.down_sign;
  face = project(direction);
  for (const unsigned axis : {0U, 1U})
    at[axis] = std::clamp<i64>(floor_of(double{direction[axis]} * size), 0, size - 1);
  return face;
}

u64 offset_of(const Texture& texture, const Texture::Level& level, TexelPosition at, u64 slice) {
  return (slice + at[2]) * level.slice_pitch + at[1] * level.row_pitch +
         at[0] * texture.format.bytes();
}

// Empty outside the texture.
std::optional<u64> offset_of(const Texture& texture, const TexelPlace& place) {
  if (place.level >= texture.levels.size() || place.layer >= std::max(texture.layers, 1U))
    return {};
  const Texture::Level& level = texture.levels[place.level];
  const auto& at = place.position;
  for (unsigned axis = 0; axis < at.size(); ++axis) {
    if (static_cast<u32>(at[axis]) >= level.size[axis]) return {};
  }
  return offset_of(texture, level, {at[0], at[1], at[2]}, place.layer);
}

// Returns false for the border.
bool bring_inside(i64& index, i64 size, AddressMode mode) {
  if (index >= 0 && index < size) return true;
  if (mode == AddressMode::Clamp) index = index < 0 ? 0 : size - 1;
  if (mode == AddressMode::Wrap) index = (index % size + size) % size;
  if (mode == AddressMode::Mirror) {
    index = (index < 0 ? -1 - index : index) % (2 * size);
    if (index >= size) index = 2 * size - 1 - index;
  }
  return mode != AddressMode::Border;
}

// Divides a weight between two neighbours. Each step rounds, so the order of the steps matters.
std::array<i32, 2> split(i32 weight, i32 fraction, bool ties_to_first = false) {
  const i32 second = (weight * fraction + kOne / 2 - (ties_to_first ? 1 : 0)) / kOne;
  return {weight - second, second};
}

// The texels around one point of one level.
class Neighbourhood {
 public:
  Neighbourhood(const Texture& texture, TexturePoint point, u32 level, bool filtered)
      : texture_(texture), level_(texture.levels[level]) {
    if (texture.cubemap) face_ = project(point.coordinates);
    layer_ = std::min(point.layer, std::max(texture.layers, 1U) - 1);
    for (unsigned axis = 0; axis < texture.dimensions; ++axis) {
      const double texels = in_texels(point.coordinates[axis], axis);
      // A filter's first texel is the one whose centre lies before the point.
      const i64 fixed = filtered ? floor_of((texels - 0.5) * kOne + 0.5) : floor_of(texels) * kOne;
      first_[axis] = (fixed >> 8) + point.offset[axis];
      fractions_[axis] = static_cast<i32>(fixed & (kOne - 1));
    }
  }

  Texel bits(TexelPosition step) const {
    const std::optional<u64> at = offset(step);
    return at ? stored_bits(texture_.format, level_.bytes + *at) : border_bits(texture_);
  }

  // Empty for the border.
  std::optional<u64> offset(TexelPosition step) const {
    TexelPosition at{first_[0] + step[0], first_[1] + step[1], first_[2] + step[2]};
    const u32 face =
        texture_.cubemap && texture_.seamless ? cross_seam(face_, at, level_.size[0]) : face_;
    for (unsigned axis = 0; axis < texture_.dimensions; ++axis) {
      if (!bring_inside(at[axis], level_.size[axis], texture_.address_modes[axis])) return {};
    }
    return offset_of(texture_, level_, at, texture_.cubemap ? layer_ * kCubeFaces + face : layer_);
  }

  void blend(i32 weight, Values& sum) const {
    const auto by_slice = split(weight, fractions_[2]);
    for (const int z : {0, 1}) {
      const auto by_column = split(by_slice[z], fractions_[0]);
      for (const int x : {0, 1}) {
        const auto by_row = split(by_column[x], fractions_[1], x == 0);
        for (const int y : {0, 1}) add({x, y, z}, by_row[y], sum);
      }
    }
  }

 private:
  double in_texels(double coordinate, unsigned axis) const {
    if (std::isnan(coordinate)) return 0;
    if (!texture_.normalized_coordinates && !texture_.cubemap) return coordinate;
    const AddressMode mode = texture_.address_modes[axis];
    if (std::abs(coordinate) > 2 && (mode == AddressMode::Wrap || mode == AddressMode::Mirror)) {
      coordinate = std::isinf(coordinate) ? 0 : std::fmod(coordinate, 2);
    }
    // A normalised coordinate is first cut to 21 fractional bits, as measured with 1000 texels.
    // Larger textures must keep more.
    const u32 size = level_.size[axis];
    const double scale = std::max(0x1p21, 0x1p11 * std::bit_ceil(size));
    return std::floor(coordinate * scale) / scale * size;
  }

  void add(TexelPosition step, i32 weight, Values& sum) const {
    if (weight == 0) return;
    const Texel texel = bits(step);
    for (unsigned channel = 0; channel < texture_.format.channels; ++channel) {
      sum[channel] += as_real(texture_, texel[channel], channel) * weight / kOne;
    }
  }

  const Texture& texture_;
  const Texture::Level& level_;
  u32 layer_ = 0;
  u32 face_ = 0;
  TexelPosition first_{};
  std::array<i32, 3> fractions_{};
};

TexelPlace in_buffer(const TexturePoint& point) {
  return {.position = {static_cast<i32>(floor_of(point.coordinates[0]))}};
}

// In units of 1/256.
i32 fixed_level(const Texture& texture, std::optional<float> wanted) {
  if (texture.levels.size() == 1) return 0;
  const float biased = wanted ? *wanted + texture.level_bias : 0;
  const float limited = std::min(std::max(biased, texture.min_level), texture.max_level);
  const auto level = static_cast<i32>(
      std::clamp<i64>(floor_of(limited * kOne), 0, (std::ssize(texture.levels) - 1) * kOne));
  return texture.linear_between_levels ? level : (level + kOne / 2) / kOne * kOne;
}

}  // namespace

Texel sample(const Texture& texture, TexturePoint point) {
  if (texture.buffer) return fetch(texture, in_buffer(point));
  const i32 level = fixed_level(texture, point.level);
  const Neighbourhood finer(texture, point, level / kOne, texture.linear_filter);
  const bool blendable =
      texture.format.kind == TexelFormat::Kind::Float || texture.format.normalized;
  if (!blendable || (!texture.linear_filter && level % kOne == 0))
    return in_registers(texture, finer.bits({}));

  Values sum{};
  finer.blend(kOne - level % kOne, sum);
  if (level % kOne != 0)
    Neighbourhood(texture, point, level / kOne + 1, texture.linear_filter).blend(level % kOne, sum);
  Texel result{};
  for (unsigned channel = 0; channel < texture.format.channels; ++channel) {
    result[channel] = std::bit_cast<u32>(round_blend(texture, sum[channel], channel));
  }
  return result;
}

Texel gather(const Texture& texture, TexturePoint point, unsigned channel) {
  if (texture.buffer) return {};
  const Neighbourhood around(texture, point, 0, true);
  const auto at = [&](i64 x, i64 y) {
    return in_registers(texture, around.bits({x, texture.dimensions > 1 ? y : 0, 0}))[channel];
  };
  return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
}

Texel fetch(const Texture& texture, const TexelPlace& place) {
  const std::optional<u64> at = offset_of(texture, place);
  if (!at) return {};
  return in_registers(texture,
                      stored_bits(texture.format, texture.levels[place.level].bytes + *at));
}

std::optional<u64> texel_address(const Texture& texture, const TexelPlace& place) {
  const std::optional<u64> at = offset_of(texture, place);
  return at ? std::optional(texture.levels[place.level].address + *at) : std::nullopt;
}

std::optional<u64> texel_address(const Texture& texture, const TexturePoint& point) {
  if (texture.buffer) return texel_address(texture, in_buffer(point));
  const u32 level = fixed_level(texture, point.level) / kOne;
  const std::optional<u64> at = Neighbourhood(texture, point, level, false).offset({});
  return at ? std::optional(texture.levels[level].address + *at) : std::nullopt;
}

float level_for_gradients(const Texture& texture, const TexturePoint& point,
                          const std::array<std::array<float, 3>, 2>& gradients) {
  const auto& size = texture.levels[0].size;
  const auto [x, y, z] = point.coordinates;
  // A face spans twice the direction's largest component.
  const float cube_scale =
      static_cast<float>(size[0]) / (2 * std::max({std::abs(x), std::abs(y), std::abs(z)}));
  float longest = 0;
  for (const auto& gradient : gradients) {
    float squared = 0;
    for (unsigned axis = 0; axis < size.size(); ++axis) {
      const float texels =
          gradient[axis] * (texture.cubemap ? cube_scale : static_cast<float>(size[axis]));
      squared += texels * texels;
    }
    longest = std::max(longest, squared);
  }
  return std::log2(longest) / 2;
}

}  // namespace warplab::exec
