#include <algorithm>
#include <span>
#include <utility>

#include "runtime/api/call.h"
#include "runtime/memory/array.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

using exec::Texture;
using Kind = exec::TexelFormat::Kind;

Status bind_arrays(Device& device, Texture& texture,
                   std::span<const std::shared_ptr<Array>> arrays) {
  const Array& first = *arrays.front();
  const bool layered = (first.flags & cudaArrayLayered) != 0;
  texture.format = texel_format(device, first.format).value_or(texture.format);
  texture.cubemap = (first.flags & cudaArrayCubemap) != 0;
  const bool solid = first.extent.depth != 0 && !layered && !texture.cubemap;
  texture.dimensions = 1 + u32{first.extent.height != 0} + u32{solid};
  if (layered)
    texture.layers = static_cast<u32>(first.slices()) / (texture.cubemap ? kCubeFaces : 1);
  for (const auto& array : arrays) {
    const Buffer& buffer = *array->buffer;
    texture.levels.push_back(
        {buffer.address,
         buffer.bytes,
         {static_cast<u32>(array->extent.width), static_cast<u32>(array->rows()),
          solid ? static_cast<u32>(array->slices()) : 1},
         array->row_bytes(),
         array->row_bytes() * array->rows(),
         buffer.backing});
  }
  return cudaSuccess;
}

Status bind_memory(Device& device, Texture& texture, const cudaResourceDesc& resource) {
  const cudaDeviceProp card = properties_of(device.gpu);
  texture.buffer = resource.resType == cudaResourceTypeLinear;
  // The two descriptions start alike.
  auto plane = resource.res.pitch2D;
  const auto format = texel_format(device, plane.desc);
  if (!format) return cudaErrorInvalidChannelDescriptor;
  if (texture.buffer)
    plane = {plane.devPtr, plane.desc, resource.res.linear.sizeInBytes / format->bytes(), 1, 0};
  const bool shape_fits =
      texture.buffer ? std::cmp_less_equal(plane.width, card.maxTexture1DLinear)
                     : std::cmp_less_equal(plane.width, card.maxTexture2DLinear[0]) &&
                           std::cmp_less_equal(plane.height, card.maxTexture2DLinear[1]) &&
                           std::cmp_less_equal(plane.pitchInBytes, card.maxTexture2DLinear[2]) &&
                           plane.pitchInBytes >= plane.width * format->bytes() &&
                           plane.pitchInBytes % card.texturePitchAlignment == 0;
  if (!shape_fits || (plane.width == 0 && !texture.buffer) || plane.height == 0)
    return cudaErrorInvalidValue;

  const u64 address = address_of(plane.devPtr);
  const auto buffer = device.process.memory.find(address);
  // A GPU takes a linear texture that is too long, and reads junk there. Here that part reads 0.
  if (buffer && texture.buffer)
    plane.width =
        std::min<u64>(plane.width, (buffer->address + buffer->size - address) / format->bytes());
  if (!buffer || !buffer->contains(address, (plane.height - 1) * plane.pitchInBytes +
                                                plane.width * format->bytes())) {
    return explain(
        cudaErrorInvalidValue,
        tr("the texture does not lie within one allocation", "纹理不在同一块已分配的内存之内"),
        address);
  }

  if ((address - buffer->address) % card.textureAlignment != 0) {
    return explain(cudaErrorInvalidValue,
                   tr("a texture's memory must be aligned to {} bytes",
                      "纹理的内存必须按 {} 字节对齐", card.textureAlignment),
                   address);
  }
  texture.format = *format;
  texture.dimensions = texture.buffer ? 1 : 2;
  texture.levels = {{address,
                     buffer->at(address),
                     {static_cast<u32>(plane.width), static_cast<u32>(plane.height), 1},
                     plane.pitchInBytes,
                     0,
                     buffer->backing}};
  return cudaSuccess;
}

Status bind(Device& device, Texture& texture, const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: {
      Array* array = Array::find(device.process, resource.res.array.array);
      return array == nullptr ? cudaErrorInvalidResourceHandle
                              : bind_arrays(device, texture, std::array{array->shared_from_this()});
    }
    case cudaResourceTypeMipmappedArray: {
      const MipmappedArray* mipmap =
          MipmappedArray::find(device.process, resource.res.mipmap.mipmap);
      return mipmap == nullptr ? cudaErrorInvalidResourceHandle
                               : bind_arrays(device, texture, mipmap->levels);
    }
    case cudaResourceTypeLinear:
    case cudaResourceTypePitch2D:
      return bind_memory(device, texture, resource);
  }
  return cudaErrorInvalidValue;
}

// View formats come in threes, of one, two and four channels.
std::optional<exec::TexelFormat> view_format(Device& device, cudaResourceViewFormat format) {
  static constexpr std::array<std::pair<cudaChannelFormatKind, int>, 8> kChannels = {
      {{cudaChannelFormatKindUnsigned, 8},
       {cudaChannelFormatKindSigned, 8},
       {cudaChannelFormatKindUnsigned, 16},
       {cudaChannelFormatKindSigned, 16},
       {cudaChannelFormatKindUnsigned, 32},
       {cudaChannelFormatKindSigned, 32},
       {cudaChannelFormatKindFloat, 16},
       {cudaChannelFormatKindFloat, 32}}};
  const unsigned index = format - cudaResViewFormatUnsignedChar1;
  if (index / 3 >= kChannels.size())
    return texel_format(device, {.f = cudaChannelFormatKindUnsignedBlockCompressed1});
  const auto [kind, bits] = kChannels.at(index / 3);
  const int third = index % 3 == 2 ? bits : 0;
  return texel_format(device, {bits, index % 3 >= 1 ? bits : 0, third, third, kind});
}

Status apply_view(Device& device, Texture& texture, const cudaResourceViewDesc& view) {
  if (view.format != cudaResViewFormatNone) {
    const auto format = view_format(device, view.format);
    if (!format || format->bytes() != texture.format.bytes()) return cudaErrorInvalidValue;
    texture.format = *format;
  }
  if (view.firstMipmapLevel > view.lastMipmapLevel ||
      view.lastMipmapLevel >= texture.levels.size() || view.firstLayer > view.lastLayer ||
      view.lastLayer >= std::max(texture.layers, 1U)) {
    return cudaErrorInvalidValue;
  }
  texture.levels.resize(view.lastMipmapLevel + 1);
  texture.levels.erase(texture.levels.begin(), texture.levels.begin() + view.firstMipmapLevel);
  if (texture.layers != 0) texture.layers = view.lastLayer - view.firstLayer + 1;
  for (Texture::Level& level : texture.levels) {
    const u64 skipped = level.slice_pitch * view.firstLayer * (texture.cubemap ? kCubeFaces : 1);
    level.address += skipped;
    level.bytes += skipped;
  }
  return cudaSuccess;
}

Status apply_sampling(Texture& texture, const cudaTextureDesc& sampling, bool mipmapped) {
  exec::TexelFormat& format = texture.format;
  if (sampling.readMode == cudaReadModeNormalizedFloat) {
    if (format.kind == Kind::Float || format.channel_bytes == 4) return cudaErrorInvalidNormSetting;
    format.normalized = true;
  }
  if (texture.buffer) return cudaSuccess;
  texture.linear_filter = sampling.filterMode == cudaFilterModeLinear;
  if (texture.linear_filter && format.kind != Kind::Float && !format.normalized)
    return cudaErrorInvalidFilterSetting;
  texture.normalized_coordinates = sampling.normalizedCoords != 0 || mipmapped;
  for (std::size_t axis = 0; axis < texture.address_modes.size(); ++axis) {
    cudaTextureAddressMode mode = sampling.addressMode[axis];
    if (static_cast<unsigned>(mode) > cudaAddressModeBorder) return cudaErrorInvalidValue;
    if (!texture.normalized_coordinates && mode != cudaAddressModeBorder)
      mode = cudaAddressModeClamp;
    texture.address_modes.at(axis) = static_cast<Texture::AddressMode>(mode);
  }
  std::ranges::copy(sampling.borderColor, texture.border.begin());
  texture.srgb = sampling.sRGB != 0;
  texture.seamless = sampling.seamlessCubemap != 0;
  texture.linear_between_levels = sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.level_bias = sampling.mipmapLevelBias;
  texture.min_level = sampling.minMipmapLevelClamp;
  texture.max_level = sampling.maxMipmapLevelClamp;
  return cudaSuccess;
}

// Kernels that are already queued may still look it up.
Status destroy(Device& device, u64 handle) {
  if (handle == 0) return cudaSuccess;
  if (!device.textures.find(handle)) return cudaErrorInvalidValue;
  device.streams.after_queued_work([handle](Task& task) { task.device->textures.remove(handle); });
  return cudaSuccess;
}

}  // namespace

Status Call::cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                     const cudaTextureDesc* sampling,
                                     const cudaResourceViewDesc* view) {
  if (texture == nullptr || resource == nullptr || sampling == nullptr)
    return cudaErrorInvalidValue;
  TextureObject object{.resource = *resource, .sampling = *sampling};
  WARPLAB_PROPAGATE(bind(device_, object.texture, *resource));
  if (view != nullptr) {
    WARPLAB_PROPAGATE(apply_view(device_, object.texture, *view));
    object.view = *view;
  }
  WARPLAB_PROPAGATE(apply_sampling(object.texture, *sampling,
                                   resource->resType == cudaResourceTypeMipmappedArray));
  return answer(texture, device_.textures.add(std::move(object)));
}

Status Call::cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy(device_, texture);
}

Status Call::cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                              cudaTextureObject_t texture) {
  const auto object = device_.textures.find(texture);
  return object ? answer(resource, object->resource) : cudaErrorInvalidValue;
}

Status Call::cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                             cudaTextureObject_t texture) {
  const auto object = device_.textures.find(texture);
  return object && object->sampling ? answer(sampling, *object->sampling) : cudaErrorInvalidValue;
}

Status Call::cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                  cudaTextureObject_t texture) {
  const auto object = device_.textures.find(texture);
  return object && object->view ? answer(view, *object->view) : cudaErrorInvalidValue;
}

Status Call::cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels,
                                                  const cudaChannelFormatDesc* format, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  if (format == nullptr || !texel_format(device_, *format))
    return cudaErrorInvalidChannelDescriptor;
  return answer(texels, properties_of(device_.gpu).maxTexture1DLinear);
}

Status Call::cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                     const cudaResourceDesc* resource) {
  if (surface == nullptr || resource == nullptr || resource->resType != cudaResourceTypeArray)
    return cudaErrorInvalidValue;
  TextureObject object{.resource = *resource};
  WARPLAB_PROPAGATE(bind(device_, object.texture, *resource));
  return answer(surface, device_.textures.add(std::move(object)));
}

Status Call::cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy(device_, surface);
}

Status Call::cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                              cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}

}  // namespace warplab::runtime
