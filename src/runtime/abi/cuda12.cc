// The exports of libcudart.so.12.
#include <cstring>

#include "runtime/abi/cuda12_types.h"
#include "runtime/abi/entry.h"

namespace warplab::runtime {
namespace cuda12 {
namespace {

template <class T>
T widened(const void* narrow, std::size_t bytes) {
  T wide{};
  std::memcpy(&wide, narrow, bytes);
  return wide;
}

template <class T, class Query>
Status answer_narrowly(void* out, std::size_t bytes, Query query) {
  if (out == nullptr) return cudaErrorInvalidValue;
  T wide{};
  WARPLAB_PROPAGATE(query(&wide));
  std::memcpy(out, &wide, bytes);
  return cudaSuccess;
}

}  // namespace

// A name that is defined here hides CUDA 13's, which CUDA 12 has under a suffix if at all.
struct Call12 : Call {
  using Call::Call;

  Status cudaGetDeviceProperties(DeviceProperties* properties, int device) {
    cudaDeviceProp all{};
    WARPLAB_PROPAGATE(Call::cudaGetDeviceProperties(&all, device));
    WARPLAB_PROPAGATE(answer(properties, DeviceProperties{}));
#define WARPLAB_FIELD(name) std::memcpy(&properties->name, &all.name, sizeof all.name);
#include "runtime/abi/cuda12_properties.def"
#undef WARPLAB_FIELD
    return cudaSuccess;
  }

  Status cudaPointerGetAttributes(void* attributes, const void* pointer) {
    return answer_narrowly<cudaPointerAttributes>(
        attributes, kPointerAttributesBytes,
        [&](auto* wide) { return Call::cudaPointerGetAttributes(wide, pointer); });
  }

  Status cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream) {
    return Call::cudaMemPrefetchAsync(pointer, size, location_of(device), 0, stream);
  }

  Status cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise what, int device) {
    return Call::cudaMemAdvise(pointer, size, what, location_of(device));
  }

  Status cudaMemcpyBatchAsync(void** to, void** from, size_t* sizes, size_t count,
                              cudaMemcpyAttributes* attributes, size_t* first_of_attributes,
                              size_t attribute_count, size_t* failed_index, cudaStream_t stream) {
    // This value says that no one copy is to blame.
    answer_if_wanted(failed_index, SIZE_MAX);
    return Call::cudaMemcpyBatchAsync(to, from, sizes, count, attributes, first_of_attributes,
                                      attribute_count, stream);
  }

  Status cudaCreateTextureObject(cudaTextureObject_t* texture, const void* resource,
                                 const cudaTextureDesc* sampling, const void* view) {
    if (resource == nullptr) return cudaErrorInvalidValue;
    const auto wide_resource = widened<cudaResourceDesc>(resource, kResourceBytes);
    if (view == nullptr)
      return Call::cudaCreateTextureObject(texture, &wide_resource, sampling, nullptr);
    const auto wide_view = widened<cudaResourceViewDesc>(view, kResourceViewBytes);
    return Call::cudaCreateTextureObject(texture, &wide_resource, sampling, &wide_view);
  }

  Status cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const void* resource) {
    if (resource == nullptr) return cudaErrorInvalidValue;
    const auto wide = widened<cudaResourceDesc>(resource, kResourceBytes);
    return Call::cudaCreateSurfaceObject(surface, &wide);
  }

  Status cudaGetTextureObjectResourceDesc(void* resource, cudaTextureObject_t texture) {
    return answer_narrowly<cudaResourceDesc>(resource, kResourceBytes, [&](auto* wide) {
      return Call::cudaGetTextureObjectResourceDesc(wide, texture);
    });
  }

  Status cudaGetSurfaceObjectResourceDesc(void* resource, cudaSurfaceObject_t surface) {
    return cudaGetTextureObjectResourceDesc(resource, surface);
  }

  Status cudaGetTextureObjectResourceViewDesc(void* view, cudaTextureObject_t texture) {
    return answer_narrowly<cudaResourceViewDesc>(view, kResourceViewBytes, [&](auto* wide) {
      return Call::cudaGetTextureObjectResourceViewDesc(wide, texture);
    });
  }

  Status cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                  unsigned long long* id) {
    return Call::cudaStreamGetCaptureInfo(stream, status, id, nullptr, nullptr, nullptr, nullptr);
  }

  Status cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                             size_t count, unsigned int flags) {
    return Call::cudaStreamUpdateCaptureDependencies(stream, dependencies, nullptr, count, flags);
  }

  Status cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                          const cudaGraphNode_t* dependencies, size_t count,
                          cudaGraphNodeParams* params) {
    return Call::cudaGraphAddNode(node, graph, dependencies, nullptr, count, params);
  }

  Status cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                           size_t* count) {
    return Call::cudaGraphGetEdges(graph, from, to, nullptr, count);
  }

  Status cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
    return Call::cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
  }

  Status cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                        size_t* count) {
    return Call::cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
  }

  Status cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                  const cudaGraphNode_t* to, size_t count) {
    return Call::cudaGraphAddDependencies(graph, from, to, nullptr, count);
  }

  Status cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
    return Call::cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
  }

  // Every card that warplab knows has doubles, so there is nothing to convert.
  Status keep_double(double* /*value*/) { return cudaSuccess; }
};

}  // namespace cuda12

using Api = cuda12::Call12;
constexpr int kVersion = 12090;

#include "runtime/abi/launch_by_handle.def"
#include "runtime/api/calls.def"

#define WARPLAB_VERSIONED(name, version, ...) \
  WARPLAB_EXPORT(name##version, name, Call::name, true, false, __VA_ARGS__)
#define WARPLAB_VERSIONED_STREAM(name, version, body)    \
  WARPLAB_EXPORT(name##version, name, body, true, false) \
  WARPLAB_EXPORT(name##version##_ptsz, name, body, true, true)

// clang-format off
WARPLAB_EXPORT(cudaGetDeviceProperties_v2, cudaGetDeviceProperties, Api::cudaGetDeviceProperties, false, false)
WARPLAB_VERSIONED(cudaEventElapsedTime, _v2, Timing)
WARPLAB_VERSIONED(cudaGraphAddDependencies, _v2)
WARPLAB_VERSIONED(cudaGraphAddNode, _v2)
WARPLAB_VERSIONED(cudaGraphGetEdges, _v2)
WARPLAB_VERSIONED(cudaGraphNodeGetDependencies, _v2)
WARPLAB_VERSIONED(cudaGraphNodeGetDependentNodes, _v2)
WARPLAB_VERSIONED(cudaGraphRemoveDependencies, _v2)
WARPLAB_VERSIONED(cudaMemAdvise, _v2)
WARPLAB_VERSIONED_STREAM(cudaMemPrefetchAsync, _v2, Call::cudaMemPrefetchAsync)
WARPLAB_VERSIONED_STREAM(cudaStreamGetCaptureInfo, _v2, Api::capture_info_without_edges)
WARPLAB_VERSIONED_STREAM(cudaStreamGetCaptureInfo, _v3, Call::cudaStreamGetCaptureInfo)
WARPLAB_VERSIONED_STREAM(cudaStreamUpdateCaptureDependencies, _v2, Call::cudaStreamUpdateCaptureDependencies)

// Names that CUDA 13 dropped.
WARPLAB_EXPORT(cudaThreadExit, cudaDeviceReset, Call::cudaDeviceReset, false, false)
WARPLAB_EXPORT(cudaThreadSynchronize, cudaDeviceSynchronize, Call::cudaDeviceSynchronize, true, false)
WARPLAB_EXPORT(cudaThreadGetLimit, cudaDeviceGetLimit, Call::cudaDeviceGetLimit, true, false)
WARPLAB_EXPORT(cudaThreadSetLimit, cudaDeviceSetLimit, Call::cudaDeviceSetLimit, true, false)
WARPLAB_EXPORT(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig, Call::cudaDeviceGetCacheConfig, true, false)
WARPLAB_EXPORT(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig, Call::cudaDeviceSetCacheConfig, true, false)
WARPLAB_EXPORT(cudaSetDoubleForDevice, cudaSetDoubleForDevice, Api::keep_double, true, false)
WARPLAB_EXPORT(cudaSetDoubleForHost, cudaSetDoubleForHost, Api::keep_double, true, false)
// clang-format on

}  // namespace warplab::runtime
