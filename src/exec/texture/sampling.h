#pragma once

#include <array>
#include <optional>

#include "exec/texture/texel.h"

// What a texture unit does, with an H100's fixed-point weights and rounding.
namespace warplab::exec {

struct TexturePoint {
  // For a cube map, a direction.
  std::array<float, 3> coordinates{};
  u32 layer = 0;
  // In texels.
  std::array<i32, 3> offset{};
  // The texture's bias applies only to a level that is given.
  std::optional<float> level;
};

struct TexelPlace {
  std::array<i32, 3> position{};
  u32 layer = 0;
  u32 level = 0;
};

Texel sample(const Texture& texture, TexturePoint point);

// One channel of the four texels that linear filtering would blend, anticlockwise from lower left.
Texel gather(const Texture& texture, TexturePoint point, unsigned channel);

// By position, unfiltered. Outside the texture it is 0.
Texel fetch(const Texture& texture, const TexelPlace& place);

// Where the nearest texel is stored. Empty if the read touches no memory.
std::optional<u64> texel_address(const Texture& texture, const TexelPlace& place);
std::optional<u64> texel_address(const Texture& texture, const TexturePoint& point);

// The mipmap level for the change in coordinates from one pixel to the next, along x and y.
float level_for_gradients(const Texture& texture, const TexturePoint& point,
                          const std::array<std::array<float, 3>, 2>& gradients);

}  // namespace warplab::exec
