#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "support/bits.h"

namespace warplab::exec {

struct TexelFormat {
  enum class Kind : u8 { Unsigned, Signed, Float };

  u32 bytes() const { return u32{channels} * channel_bytes; }

  Kind kind = Kind::Float;
  u8 channels = 1;
  u8 channel_bytes = 4;
  // Integers are read as floats, from 0 or -1 to 1.
  bool normalized = false;
};

// A texture or surface object: where its texels lie, and how they are sampled.
struct Texture {
  enum class AddressMode : u8 { Wrap, Clamp, Mirror, Border };

  // One mipmap level. Layers and cube faces are slices.
  struct Level {
    u64 address = 0;
    std::byte* bytes = nullptr;
    // At least 1 along each axis. The depth of a layered texture is 1.
    std::array<u32, 3> size{1, 1, 1};
    u64 row_pitch = 0;
    u64 slice_pitch = 0;
    // Keeps `bytes` valid.
    std::shared_ptr<void> backing;
  };

  TexelFormat format;
  std::vector<Level> levels;
  // Of one layer or face.
  u32 dimensions = 1;
  // 0 if it is not layered.
  u32 layers = 0;
  bool cubemap = false;
  // Plain linear memory, which is neither filtered nor clamped.
  bool buffer = false;

  std::array<AddressMode, 3> address_modes{};
  bool normalized_coordinates = false;
  bool linear_filter = false;
  bool srgb = false;
  bool seamless = false;
  std::array<float, 4> border{};
  bool linear_between_levels = false;
  float level_bias = 0;
  float min_level = 0;
  float max_level = 0;
};

}  // namespace warplab::exec
