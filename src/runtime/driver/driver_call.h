#pragma once

#include <cuda.h>

#include "runtime/api/call.h"

namespace warplab::runtime {

// One call of the driver API, where it differs from the runtime's; abi/driver_calls.def has the
// rest. Parameters have the runtime's types where those are the same bytes, and statuses its names.
class WARPLAB_CORE DriverCall : public Call {
 public:
  using Call::Call;

  // contexts.cc
  Status cuInit(unsigned flags);
  Status cuGetErrorName(int status, const char** name);
  Status cuGetErrorString(int status, const char** description);
  Status cuDeviceGet(CUdevice* device, int number);
  Status cuDeviceGetName(char* name, int size, CUdevice device);
  Status cuDeviceGetUuid(CUuuid* uuid, CUdevice device);
  Status cuDeviceTotalMem(size_t* bytes, CUdevice device);
  Status cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device);
  Status cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
  Status cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
  Status cuDevicePrimaryCtxRelease(CUdevice device);
  Status cuDevicePrimaryCtxReset(CUdevice device);
  Status cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags);
  Status cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* active);
  Status cuCtxCreate(CUcontext* context, CUctxCreateParams* share, unsigned flags, CUdevice device);
  Status create_context(CUcontext* context, unsigned flags, CUdevice device);
  Status cuCtxDestroy(CUcontext context);
  Status cuCtxPushCurrent(CUcontext context);
  Status cuCtxPopCurrent(CUcontext* context);
  Status cuCtxSetCurrent(CUcontext context);
  Status cuCtxGetCurrent(CUcontext* context);
  Status device_of_context(CUdevice* device, CUcontext context);
  Status cuCtxGetFlags(unsigned* flags);
  Status cuCtxGetId(CUcontext context, unsigned long long* id);
  Status cuCtxGetApiVersion(CUcontext context, unsigned* version);
  Status synchronize_context(CUcontext context);
  Status cuCtxEnablePeerAccess(CUcontext peer, unsigned flags);
  Status cuCtxDisablePeerAccess(CUcontext peer);
  Status cuStreamGetCtx(CUstream stream, CUcontext* context);

  // modules.cc
  Status cuModuleLoad(cudaLibrary_t* module, const char* path);
  Status cuModuleLoadData(cudaLibrary_t* module, const void* image);
  Status cuModuleLoadDataEx(cudaLibrary_t* module, const void* image, unsigned count,
                            CUjit_option* options, void** values);
  Status cuModuleGetLoadingMode(CUmoduleLoadingMode* mode);
  Status cuModuleGetFunction(cudaKernel_t* function, cudaLibrary_t module, const char* name);
  Status cuLibraryGetModule(cudaLibrary_t* module, cudaLibrary_t library);
  Status cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state);
  Status cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size);
  Status cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path);
  Status cuLinkComplete(CUlinkState state, void** image, size_t* size);
  Status cuLinkDestroy(CUlinkState state);

  // kernels.cc
  Status cuFuncGetAttribute(int* value, CUfunction_attribute attribute, const void* function);
  Status cuKernelGetAttribute(int* value, CUfunction_attribute attribute, const void* kernel,
                              CUdevice device);
  Status cuKernelSetCacheConfig(cudaKernel_t kernel, cudaFuncCache preference, CUdevice device);
  Status cuFuncSetBlockShape(const void* function, int x, int y, int z);
  Status cuFuncGetModule(cudaLibrary_t* module, cudaKernel_t function);
  Status cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int most_threads);
  Status cuOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                            const CUlaunchConfig* config);
  Status cuOccupancyMaxActiveClusters(int* clusters, const void* function,
                                      const CUlaunchConfig* config);
  Status cuLaunchKernel(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra);
  Status cuLaunchKernelEx(const CUlaunchConfig* config, const void* function, void** arguments,
                          void** extra);
  Status cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS* launch);
  Status cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch);
  Status cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch);
  Status cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch);

  // pointers.cc
  Status cuMemAlloc(void** pointer, size_t size);
  Status cuMemAllocPitch(void** pointer, size_t* pitch, size_t width, size_t height,
                         unsigned element_bytes);
  Status cuMemAllocManaged(void** pointer, size_t size, unsigned flags);
  Status cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr pointer);
  Status cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer);
  Status cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr pointer);
  Status cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* kind);
  Status cuMemAddressReserve(CUdeviceptr* pointer, size_t size, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags);
  Status cuMemAddressFree(CUdeviceptr pointer, size_t size);
  Status cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* kind, unsigned long long flags);
  Status cuMemRelease(CUmemGenericAllocationHandle handle);
  Status cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* kind,
                                                CUmemGenericAllocationHandle handle);
  Status cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags);
  Status cuMemUnmap(CUdeviceptr pointer, size_t size);
  Status cuMemSetAccess(CUdeviceptr pointer, size_t size, const CUmemAccessDesc* grants,
                        size_t count);

  // transfers.cc
  Status cuMemcpy2D(const CUDA_MEMCPY2D* copy);
  Status cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream);
  Status cuMemcpy3D(const CUDA_MEMCPY3D* copy);
  Status cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream);
  Status cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                              size_t count, const CUDA_MEMCPY3D* copy);
  Status cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* copy);
  Status cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_MEMCPY3D* copy);

  // layouts.cc
  Status cuArrayCreate(cudaArray_t* array, const CUDA_ARRAY_DESCRIPTOR* shape);
  Status cuArray3DCreate(cudaArray_t* array, const CUDA_ARRAY3D_DESCRIPTOR* shape);
  Status cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, cudaArray_t array);
  Status cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, cudaArray_t array);
  Status cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const cudaResourceViewDesc* view);
  Status cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource);
  Status cuTensorMapEncodeTiled(void* encoded, unsigned type, u32 rank, void* tensor,
                                const u64* extents, const u64* pitches, const u32* box,
                                const u32* steps, unsigned interleave, unsigned swizzle,
                                unsigned promotion, unsigned fill);
  Status cuTensorMapReplaceAddress(void* encoded, void* tensor);

  // These only rearrange their arguments.
  Status cuKernelSetAttribute(cudaFuncAttribute attribute, int value, cudaKernel_t kernel,
                              CUdevice device) {
    return cudaKernelSetAttributeForDevice(kernel, attribute, value, device);
  }
  Status cuLaunchCooperativeKernel(const void* function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void** arguments) {
    return cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z},
                                       {block_x, block_y, block_z}, arguments, shared_bytes,
                                       stream);
  }
  Status cuMemcpyPeer(void* to, CUcontext /*to_context*/, const void* from,
                      CUcontext /*from_context*/, size_t size) {
    return cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice);
  }
  Status cuMemcpyPeerAsync(void* to, CUcontext /*to_context*/, const void* from,
                           CUcontext /*from_context*/, size_t size, CUstream stream) {
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
  }
  Status cuMemcpyHtoA(cudaArray_t to, size_t offset, const void* from, size_t size) {
    return cudaMemcpyToArray(to, offset, 0, from, size, cudaMemcpyDefault);
  }
  Status cuMemcpyAtoH(void* to, cudaArray_t from, size_t offset, size_t size) {
    return cudaMemcpyFromArray(to, from, offset, 0, size, cudaMemcpyDefault);
  }
  template <cudaMemcpyKind kKind>
  Status copy(void* to, const void* from, size_t size) {
    return cudaMemcpy(to, from, size, kKind);
  }
  template <cudaMemcpyKind kKind>
  Status copy_async(void* to, const void* from, size_t size, CUstream stream) {
    return cudaMemcpyAsync(to, from, size, kKind, stream);
  }
  template <class T>
  Status set(void* to, T value, size_t count) {
    return set_rows(to, 0, value, count, 1);
  }
  template <class T>
  Status set_async(void* to, T value, size_t count, CUstream stream) {
    return set_rows_async(to, 0, value, count, 1, stream);
  }
  template <class T>
  Status set_rows(void* to, size_t pitch, T value, size_t width, size_t height) {
    return fill_rows({to, pitch, width, height}, value, sizeof value, std::nullopt);
  }
  template <class T>
  Status set_rows_async(void* to, size_t pitch, T value, size_t width, size_t height,
                        CUstream stream) {
    return fill_rows({to, pitch, width, height}, value, sizeof value, stream);
  }

  // So do the forms of CUDA 12 and before.
  Status plain_edges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
    return cudaGraphGetEdges(graph, from, to, nullptr, count);
  }
  Status add_plain_edges(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                         size_t count) {
    return cudaGraphAddDependencies(graph, from, to, nullptr, count);
  }
  Status instantiate_with_log(CUgraphExec* executable, CUgraph graph) {
    return cudaGraphInstantiateWithFlags(executable, graph, 0);
  }
  Status prefetch_to_device(const void* pointer, size_t size, CUdevice device, CUstream stream) {
    return cudaMemPrefetchAsync(pointer, size, location_of(device), 0, stream);
  }
  Status advise_for_device(const void* pointer, size_t size, cudaMemoryAdvise advice,
                           CUdevice device) {
    return cudaMemAdvise(pointer, size, advice, location_of(device));
  }

 private:
  // Null if there is no such context.
  DriverContext* context_or_current(CUcontext context) const;
  Status load_module(cudaLibrary_t* module, Outcome<std::string> image);
  Status fill_rows(const cudaPitchedPtr& to, u32 value, u32 element_bytes,
                   std::optional<CUstream> stream);
};

}  // namespace warplab::runtime
