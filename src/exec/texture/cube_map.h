#pragma once

#include "exec/texture/texel.h"

// Faces come in the order +x, -x, +y, -y, +z, -z.
namespace warplab::exec {

inline constexpr u32 kCubeFaces = 6;

// Turns a direction into coordinates on a face, and returns the face.
u32 project(std::array<float, 3>& coordinates);
// Moves a position just outside a face onto the neighbouring one, and returns that.
u32 cross_seam(u32 face, TexelPosition& at, u32 size);

}  // namespace warplab::exec
