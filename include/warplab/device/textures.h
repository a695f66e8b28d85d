// Reading texture objects, and reading and writing surface objects.
#pragma once

#include "channel_descriptor.h"
#include "warplab/qualifiers.h"

namespace __warplab {

template <class T>
WARPLAB_DEVICE T texel_from(const unsigned (&words)[4]) {
  typedef typename Texel<T>::Channel Channel;
  Channel channels[Texel<T>::kChannels];
  for (int index = 0; index < Texel<T>::kChannels; ++index)
    __builtin_memcpy(&channels[index], &words[index], sizeof(Channel));
  return __builtin_bit_cast(T, channels);
}

}  // namespace __warplab

// In `operands`, %4 is the texture and %5 onward are the inputs.
#define WARPLAB_SAMPLE_AS(type, instruction, coordinates, operands, ...)             \
  asm volatile(instruction ".v4" type coordinates " {%0, %1, %2, %3}, " operands ";" \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])      \
               : "l"(texture), __VA_ARGS__)
#define WARPLAB_SAMPLE(...)                                                                   \
  unsigned words[4];                                                                          \
  constexpr auto kKind = __warplab::format_kind<typename __warplab::Texel<T>::Channel>();     \
  if constexpr (kKind == cudaChannelFormatKindFloat) WARPLAB_SAMPLE_AS(".f32", __VA_ARGS__);  \
  if constexpr (kKind == cudaChannelFormatKindSigned) WARPLAB_SAMPLE_AS(".s32", __VA_ARGS__); \
  if constexpr (kKind == cudaChannelFormatKindUnsigned) WARPLAB_SAMPLE_AS(".u32", __VA_ARGS__)
#define WARPLAB_UNPACK(...) __VA_ARGS__
// Each function also has a form that stores its result through a first parameter.
#define WARPLAB_TEXTURE(name, parameters, ...)                                                   \
  template <class T>                                                                             \
  WARPLAB_DEVICE T name(cudaTextureObject_t texture, WARPLAB_UNPACK parameters) {                \
    WARPLAB_SAMPLE(__VA_ARGS__);                                                                 \
    return __warplab::texel_from<T>(words);                                                      \
  }                                                                                              \
  template <class T, class... Coordinates>                                                       \
  WARPLAB_DEVICE void name(T* result, cudaTextureObject_t texture, Coordinates... coordinates) { \
    *result = name<T>(texture, coordinates...);                                                  \
  }
// With its twin that takes a mipmap level, which is input number `level`.
#define WARPLAB_TEXTURES(name, parameters, geometry, place, level, ...)                      \
  WARPLAB_TEXTURE(name, parameters, "tex." geometry, ".f32", "[%4, " place "]", __VA_ARGS__) \
  WARPLAB_TEXTURE(name##Lod, (WARPLAB_UNPACK parameters, float lod), "tex.level." geometry,  \
                  ".f32", "[%4, " place "], " level, __VA_ARGS__, "f"(lod))

WARPLAB_TEXTURE(tex1Dfetch, (int x), "tex.1d", ".s32", "[%4, {%5}]", "r"(x))
WARPLAB_TEXTURES(tex1D, (float x), "1d", "{%5}", "%6", "f"(x))
WARPLAB_TEXTURES(tex2D, (float x, float y), "2d", "{%5, %6}", "%7", "f"(x), "f"(y))
WARPLAB_TEXTURES(tex3D, (float x, float y, float z), "3d", "{%5, %6, %7, %7}", "%8", "f"(x), "f"(y),
                 "f"(z))
WARPLAB_TEXTURES(tex1DLayered, (float x, int layer), "a1d", "{%5, %6}", "%7", "r"(layer), "f"(x))
WARPLAB_TEXTURES(tex2DLayered, (float x, float y, int layer), "a2d", "{%5, %6, %7, %7}", "%8",
                 "r"(layer), "f"(x), "f"(y))
WARPLAB_TEXTURES(texCubemap, (float x, float y, float z), "cube", "{%5, %6, %7, %7}", "%8", "f"(x),
                 "f"(y), "f"(z))
WARPLAB_TEXTURES(texCubemapLayered, (float x, float y, float z, int layer), "acube",
                 "{%5, %6, %7, %8}", "%9", "r"(layer), "f"(x), "f"(y), "f"(z))

// The level follows from how the coordinates change across and down the screen.
WARPLAB_TEXTURE(tex1DGrad, (float x, float dx, float dy), "tex.grad.1d", ".f32",
                "[%4, {%5}], {%6}, {%7}", "f"(x), "f"(dx), "f"(dy))
WARPLAB_TEXTURE(tex1DLayeredGrad, (float x, int layer, float dx, float dy), "tex.grad.a1d", ".f32",
                "[%4, {%5, %6}], {%7}, {%8}", "r"(layer), "f"(x), "f"(dx), "f"(dy))
WARPLAB_TEXTURE(tex2DGrad, (float x, float y, float2 dx, float2 dy), "tex.grad.2d", ".f32",
                "[%4, {%5, %6}], {%7, %8}, {%9, %10}", "f"(x), "f"(y), "f"(dx.x), "f"(dx.y),
                "f"(dy.x), "f"(dy.y))
WARPLAB_TEXTURE(tex2DLayeredGrad, (float x, float y, int layer, float2 dx, float2 dy),
                "tex.grad.a2d", ".f32", "[%4, {%5, %6, %7, %7}], {%8, %9}, {%10, %11}", "r"(layer),
                "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y))
#define WARPLAB_SPATIAL_GRADIENT(name, geometry)                                                 \
  WARPLAB_TEXTURE(name, (float x, float y, float z, float4 dx, float4 dy), "tex.grad." geometry, \
                  ".f32", "[%4, {%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13}",    \
                  "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), \
                  "f"(dy.z))
WARPLAB_SPATIAL_GRADIENT(tex3DGrad, "3d")
WARPLAB_SPATIAL_GRADIENT(texCubemapGrad, "cube")
#undef WARPLAB_SPATIAL_GRADIENT

template <class T>
WARPLAB_DEVICE T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
#define WARPLAB_GATHER(number, letter)                                              \
  if (channel == number) {                                                          \
    WARPLAB_SAMPLE("tld4." letter ".2d", ".f32", "[%4, {%5, %6}]", "f"(x), "f"(y)); \
    return __warplab::texel_from<T>(words);                                         \
  }
  WARPLAB_GATHER(0, "r")
  WARPLAB_GATHER(1, "g")
  WARPLAB_GATHER(2, "b")
  WARPLAB_GATHER(3, "a")
#undef WARPLAB_GATHER
  return T();
}

// Surfaces move raw bytes. %0 to %3 are the data, %4 is the surface, and %5 onward the place.
#define WARPLAB_SURFACE_SIZED(ACCESS, geometry, boundary, ...)                                \
  if constexpr (sizeof(T) == 1) ACCESS(geometry ".b8" boundary, "{%0}", __VA_ARGS__);         \
  if constexpr (sizeof(T) == 2) ACCESS(geometry ".b16" boundary, "{%0}", __VA_ARGS__);        \
  if constexpr (sizeof(T) == 4) ACCESS(geometry ".b32" boundary, "{%0}", __VA_ARGS__);        \
  if constexpr (sizeof(T) == 8) ACCESS(geometry ".v2.b32" boundary, "{%0, %1}", __VA_ARGS__); \
  if constexpr (sizeof(T) == 16)                                                              \
  ACCESS(geometry ".v4.b32" boundary, "{%0, %1, %2, %3}", __VA_ARGS__)
#define WARPLAB_SURFACE_ACCESS(ACCESS, geometry, ...)               \
  if (mode == cudaBoundaryModeZero) {                               \
    WARPLAB_SURFACE_SIZED(ACCESS, geometry, ".zero", __VA_ARGS__);  \
  } else if (mode == cudaBoundaryModeClamp) {                       \
    WARPLAB_SURFACE_SIZED(ACCESS, geometry, ".clamp", __VA_ARGS__); \
  } else {                                                          \
    WARPLAB_SURFACE_SIZED(ACCESS, geometry, ".trap", __VA_ARGS__);  \
  }
#define WARPLAB_SURFACE_LOAD(form, data, place, ...)                            \
  asm volatile("suld.b." form " " data ", [%4, " place "];"                     \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) \
               : "l"(surface), __VA_ARGS__)
#define WARPLAB_SURFACE_STORE(form, data, place, ...)                                       \
  asm volatile("sust.b." form " [%4, " place "], " data ";" ::"r"(words[0]), "r"(words[1]), \
               "r"(words[2]), "r"(words[3]), "l"(surface), __VA_ARGS__)
#define WARPLAB_SURFACE(name, parameters, ...)                                                     \
  template <class T>                                                                               \
  WARPLAB_DEVICE T name##read(cudaSurfaceObject_t surface, WARPLAB_UNPACK parameters,              \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {               \
    unsigned words[4];                                                                             \
    WARPLAB_SURFACE_ACCESS(WARPLAB_SURFACE_LOAD, __VA_ARGS__)                                      \
    T value;                                                                                       \
    __builtin_memcpy(&value, words, sizeof value);                                                 \
    return value;                                                                                  \
  }                                                                                                \
  template <class T, class... Place>                                                               \
  WARPLAB_DEVICE void name##read(T* result, cudaSurfaceObject_t surface, Place... place) {         \
    *result = name##read<T>(surface, place...);                                                    \
  }                                                                                                \
  template <class T>                                                                               \
  WARPLAB_DEVICE void name##write(T value, cudaSurfaceObject_t surface, WARPLAB_UNPACK parameters, \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {           \
    unsigned words[4] = {};                                                                        \
    __builtin_memcpy(words, &value, sizeof value);                                                 \
    WARPLAB_SURFACE_ACCESS(WARPLAB_SURFACE_STORE, __VA_ARGS__)                                     \
  }

WARPLAB_SURFACE(surf1D, (int x), "1d", "{%5}", "r"(x))
WARPLAB_SURFACE(surf2D, (int x, int y), "2d", "{%5, %6}", "r"(x), "r"(y))
WARPLAB_SURFACE(surf3D, (int x, int y, int z), "3d", "{%5, %6, %7, %7}", "r"(x), "r"(y), "r"(z))
WARPLAB_SURFACE(surf1DLayered, (int x, int layer), "a1d", "{%5, %6}", "r"(layer), "r"(x))
WARPLAB_SURFACE(surf2DLayered, (int x, int y, int layer), "a2d", "{%5, %6, %7, %7}", "r"(layer),
                "r"(x), "r"(y))
// A cube's faces are stored as layers.
WARPLAB_SURFACE(surfCubemap, (int x, int y, int face), "a2d", "{%5, %6, %7, %7}", "r"(face), "r"(x),
                "r"(y))
WARPLAB_SURFACE(surfCubemapLayered, (int x, int y, int layer_face), "a2d", "{%5, %6, %7, %7}",
                "r"(layer_face), "r"(x), "r"(y))

#undef WARPLAB_SURFACE
#undef WARPLAB_SURFACE_STORE
#undef WARPLAB_SURFACE_LOAD
#undef WARPLAB_SURFACE_ACCESS
#undef WARPLAB_SURFACE_SIZED
#undef WARPLAB_TEXTURES
#undef WARPLAB_TEXTURE
#undef WARPLAB_UNPACK
#undef WARPLAB_SAMPLE
#undef WARPLAB_SAMPLE_AS
