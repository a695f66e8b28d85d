#include "exec/texture/cube_map.h"

namespace warplab::exec {
namespace {

struct FaceAxes {
  unsigned right;
  float right_sign;
  unsigned down;
  float down_sign;
};

constexpr std::array<FaceAxes, kCubeFaces> kFaceAxes = {
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

}  // namespace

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

}  // namespace warplab::exec
