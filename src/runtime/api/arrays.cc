#include <algorithm>
#include <bit>

#include "runtime/api/call.h"
#include "runtime/memory/array.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

bool within(cudaExtent extent, int width, int height, int depth) {
  return std::cmp_less_equal(extent.width, width) && std::cmp_less_equal(extent.height, height) &&
         std::cmp_less_equal(extent.depth, depth);
}

bool is_valid_shape(Device& device, cudaExtent extent, unsigned flags) {
  const cudaDeviceProp card = properties_of(device.gpu);
  const bool layered = (flags & cudaArrayLayered) != 0;
  if (extent.width == 0) return false;
  if ((flags & cudaArrayCubemap) != 0) {
    const int most_faces =
        layered ? card.maxTextureCubemapLayered[1] * int{kCubeFaces} : int{kCubeFaces};
    return extent.width == extent.height && extent.depth != 0 && extent.depth % kCubeFaces == 0 &&
           within(extent, card.maxTextureCubemap, card.maxTextureCubemap, most_faces);
  }
  const auto fits = [&](const auto& limit) { return within(extent, limit[0], limit[1], limit[2]); };
  if (layered) return extent.depth != 0 && fits(card.maxTexture2DLayered);
  if (extent.depth == 0) return within(extent, card.maxTexture2D[0], card.maxTexture2D[1], 0);
  return extent.height != 0 && (fits(card.maxTexture3D) || fits(card.maxTexture3DAlt));
}

Outcome<std::shared_ptr<Array>> make_array(Device& device, const cudaChannelFormatDesc* format,
                                           cudaExtent extent, unsigned flags) {
  constexpr unsigned kKnown = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                              cudaArrayTextureGather | cudaArrayColorAttachment;
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0) {
    device.process.end_as_unsupported(
        tr("warplab does not support sparse or deferred-mapping arrays",
           "warplab 不支持稀疏数组或延迟映射的数组"));
  }
  if (const Status status = device.process.captures.check_unsafe_call(); status != cudaSuccess)
    return Refusal(status);
  if (format == nullptr || (flags & ~kKnown) != 0 || !is_valid_shape(device, extent, flags))
    return Refusal(cudaErrorInvalidValue);
  const auto texel = texel_format(device, *format);
  if (!texel) return Refusal(cudaErrorInvalidChannelDescriptor);
  auto array = std::make_shared<Array>(device);
  array->format = *format;
  array->element_bytes = texel->bytes();
  array->extent = extent;
  array->flags = flags;
  auto buffer = allocate_for_program(device, AllocationKind::Array,
                                     array->row_bytes() * array->rows() * array->slices());
  if (!buffer) return Refusal(buffer.error());
  array->buffer = std::move(*buffer);
  return array;
}

Status release(Device& device, const std::vector<std::shared_ptr<Array>>& arrays) {
  const Status status = device.streams.synchronize_device();
  for (const auto& array : arrays) {
    device.process.memory.free(*array->buffer);
    array->destroy();
  }
  return status;
}

size_t halved(size_t size) { return size <= 1 ? size : size / 2; }

}  // namespace

Status Call::cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                             size_t height, unsigned int flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

Status Call::cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                               cudaExtent extent, unsigned int flags) {
  WARPLAB_PROPAGATE(answer(array, nullptr));
  const auto made = make_array(device_, format, extent, flags);
  return made ? answer(array, (*made)->give_to_program()) : made.error();
}

Status Call::cudaFreeArray(cudaArray_t array) {
  if (array == nullptr) return cudaSuccess;
  Array* found = Array::find(process_, array);
  if (found == nullptr || !found->owned_by_program()) return cudaErrorInvalidResourceHandle;
  return release(device_, {found->shared_from_this()});
}

Status Call::cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                      const cudaChannelFormatDesc* format, cudaExtent extent,
                                      unsigned int levels, unsigned int flags) {
  WARPLAB_PROPAGATE(answer(mipmap, nullptr));
  const bool depth_shrinks = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  const size_t longest =
      std::max({extent.width, extent.height, depth_shrinks ? extent.depth : 1, size_t{1}});
  const auto made = std::make_shared<MipmappedArray>(device_);
  while (made->levels.size() < std::clamp<size_t>(levels, 1, std::bit_width(longest))) {
    auto level = make_array(device_, format, extent, flags);
    if (!level) {
      for (const auto& earlier : made->levels) process_.memory.free(*earlier->buffer);
      return level.error();
    }
    made->levels.push_back(std::move(*level));
    extent = {halved(extent.width), halved(extent.height),
              depth_shrinks ? halved(extent.depth) : extent.depth};
  }
  return answer(mipmap, made->give_to_program());
}

Status Call::cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (mipmap == nullptr) return cudaSuccess;
  MipmappedArray* found = MipmappedArray::find(process_, mipmap);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  const auto levels = std::move(found->levels);
  found->destroy();
  return release(device_, levels);
}

Status Call::cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                        unsigned int level) {
  const MipmappedArray* found =
      MipmappedArray::find(process_, const_cast<cudaMipmappedArray_t>(mipmap));
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  return level < found->levels.size() ? answer(array, found->levels[level]->handle())
                                      : cudaErrorInvalidValue;
}

Status Call::cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent,
                              unsigned int* flags, cudaArray_t array) {
  const Array* found = Array::find(process_, array);
  if (found == nullptr) return cudaErrorInvalidResourceHandle;
  answer_if_wanted(format, found->format);
  answer_if_wanted(extent, found->extent);
  answer_if_wanted(flags, found->flags);
  return cudaSuccess;
}

Status Call::cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  const Array* found = Array::find_const(process_, array);
  return found == nullptr ? cudaErrorInvalidResourceHandle : answer(format, found->format);
}

}  // namespace warplab::runtime
