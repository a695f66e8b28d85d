// Copies and fills.
#include "runtime/driver/driver_call.h"
#include "runtime/memory/array.h"
#include "runtime/memory/transfer.h"

namespace warplab::runtime {
namespace {

// One side of a copy, as the driver's structures spell it.
struct CopySide {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch;
  size_t x;
  size_t y;
  size_t z = 0;
  size_t rows = 0;
};

// The runtime counts an array's columns in elements, and the driver in bytes.
Outcome<cudaMemcpy3DParms> request_for(Process& process, CopySide to, CopySide from,
                                       cudaExtent extent) {
  cudaMemcpy3DParms request{.extent = extent, .kind = cudaMemcpyDefault};
  for (const auto& [side, array, at, pointer] :
       {std::tie(to, request.dstArray, request.dstPos, request.dstPtr),
        std::tie(from, request.srcArray, request.srcPos, request.srcPtr)}) {
    if (side.type < CU_MEMORYTYPE_HOST || side.type > CU_MEMORYTYPE_UNIFIED)
      return Refusal(cudaErrorInvalidValue);
    at = {side.x, side.y, side.z};
    if (side.type != CU_MEMORYTYPE_ARRAY) {
      void* start =
          side.type == CU_MEMORYTYPE_HOST ? const_cast<void*>(side.host) : pointer_to(side.device);
      pointer = {start, side.pitch != 0 ? side.pitch : extent.width, extent.width,
                 side.rows != 0 ? side.rows : extent.height};
      continue;
    }
    array = reinterpret_cast<cudaArray_t>(side.array);
    const Array* found = Array::find(process, array);
    if (found == nullptr) return Refusal(cudaErrorInvalidResourceHandle);
    if (at.x % found->element_bytes != 0 || extent.width % found->element_bytes != 0)
      return Refusal(cudaErrorInvalidValue);
    at.x /= found->element_bytes;
    request.extent.width = extent.width / found->element_bytes;
  }
  if (to.type == CU_MEMORYTYPE_DEVICE)
    request.kind = from.type == CU_MEMORYTYPE_DEVICE || from.type == CU_MEMORYTYPE_ARRAY
                       ? cudaMemcpyDeviceToDevice
                       : cudaMemcpyHostToDevice;
  if (from.type == CU_MEMORYTYPE_DEVICE && to.type == CU_MEMORYTYPE_HOST)
    request.kind = cudaMemcpyDeviceToHost;
  return request;
}

// A CUDA_MEMCPY3D has all the fields of a CUDA_MEMCPY2D.
template <class Description, class Use>
Status with_request(Process& process, const Description* copy, Use use) {
  if (copy == nullptr) return cudaErrorInvalidValue;
  CopySide to{copy->dstMemoryType, copy->dstHost,     copy->dstDevice, copy->dstArray,
              copy->dstPitch,      copy->dstXInBytes, copy->dstY};
  CopySide from{copy->srcMemoryType, copy->srcHost,     copy->srcDevice, copy->srcArray,
                copy->srcPitch,      copy->srcXInBytes, copy->srcY};
  cudaExtent extent{copy->WidthInBytes, copy->Height, 1};
  if constexpr (std::is_same_v<Description, CUDA_MEMCPY3D>) {
    to.z = copy->dstZ;
    to.rows = copy->dstHeight;
    from.z = copy->srcZ;
    from.rows = copy->srcHeight;
    extent.depth = copy->Depth;
  }
  const auto request = request_for(process, to, from, extent);
  return request ? use(&*request) : request.error();
}

}  // namespace

Status DriverCall::cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return with_request(process_, copy, [&](auto* request) { return cudaMemcpy3D(request); });
}

Status DriverCall::cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return with_request(process_, copy,
                      [&](auto* request) { return cudaMemcpy3DAsync(request, stream); });
}

Status DriverCall::cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  return with_request(process_, copy, [&](auto* request) { return cudaMemcpy3D(request); });
}

Status DriverCall::cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return with_request(process_, copy,
                      [&](auto* request) { return cudaMemcpy3DAsync(request, stream); });
}

Status DriverCall::cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph,
                                        const CUgraphNode* dependencies, size_t count,
                                        const CUDA_MEMCPY3D* copy) {
  return with_request(process_, copy, [&](auto* request) {
    return cudaGraphAddMemcpyNode(node, graph, dependencies, count, request);
  });
}

Status DriverCall::cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* copy) {
  return with_request(process_, copy,
                      [&](auto* request) { return cudaGraphMemcpyNodeSetParams(node, request); });
}

Status DriverCall::cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                  const CUDA_MEMCPY3D* copy) {
  return with_request(process_, copy, [&](auto* request) {
    return cudaGraphExecMemcpyNodeSetParams(executable, node, request);
  });
}

Status DriverCall::fill_rows(const cudaPitchedPtr& to, u32 value, u32 element_bytes,
                             std::optional<CUstream> stream) {
  return queue_fill(device_, plan_fill(device_, to, {to.xsize, to.ysize, 1}, value, element_bytes),
                    stream);
}

}  // namespace warplab::runtime
