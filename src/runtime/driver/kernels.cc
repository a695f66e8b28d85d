// Functions' attributes, launches, and the nodes of graphs.
#include "runtime/driver/driver_call.h"
#include "runtime/kernel/plan_launch.h"

namespace warplab::runtime {
namespace {

// The two APIs lay out an attribute alike.
cudaLaunchConfig_t runtime_form(const CUlaunchConfig& config) {
  return {{config.gridDimX, config.gridDimY, config.gridDimZ},
          {config.blockDimX, config.blockDimY, config.blockDimZ},
          config.sharedMemBytes,
          config.hStream,
          reinterpret_cast<cudaLaunchAttribute*>(config.attrs),
          config.numAttrs};
}

// And the start of a kernel node's parameters.
std::unique_ptr<cudaKernelNodeParams> runtime_form(const CUDA_KERNEL_NODE_PARAMS* launch) {
  if (launch == nullptr) return nullptr;
  auto params = std::make_unique<cudaKernelNodeParams>();
  std::memcpy(static_cast<void*>(params.get()), launch, sizeof *params);
  if (params->func == nullptr) params->func = launch->kern;
  return params;
}

}  // namespace

Status DriverCall::cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                      const void* function) {
  return cuKernelGetAttribute(value, attribute, function, static_cast<CUdevice>(device_.number));
}

Status DriverCall::cuKernelGetAttribute(int* value, CUfunction_attribute attribute,
                                        const void* kernel, CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  const auto function = process_.devices[device].program.loaded_kernel(kernel);
  if (!function) return function.error();
  const cudaFuncAttributes all = (*function)->attributes();
  // In the order of CUfunction_attribute.
  const auto values = std::to_array<int>(
      {all.maxThreadsPerBlock, static_cast<int>(all.sharedSizeBytes),
       static_cast<int>(all.constSizeBytes), static_cast<int>(all.localSizeBytes), all.numRegs,
       all.ptxVersion, all.binaryVersion, all.cacheModeCA, all.maxDynamicSharedSizeBytes,
       all.preferredShmemCarveout, all.clusterDimMustBeSet, all.requiredClusterWidth,
       all.requiredClusterHeight, all.requiredClusterDepth, all.nonPortableClusterSizeAllowed,
       all.clusterSchedulingPolicyPreference});
  return static_cast<unsigned>(attribute) < values.size() ? answer(value, values[attribute])
                                                          : cudaErrorInvalidValue;
}

Status DriverCall::cuKernelSetCacheConfig(cudaKernel_t kernel, cudaFuncCache preference,
                                          CUdevice device) {
  WARPLAB_PROPAGATE(check_device(device));
  const auto function = process_.devices[device].program.loaded_kernel(kernel);
  if (static_cast<unsigned>(preference) > cudaFuncCachePreferEqual) return cudaErrorInvalidValue;
  return function ? answer(&(*function)->options.cache, preference) : function.error();
}

// Only cuLaunchGrid would read it, but PyCUDA sets it before every cuLaunchKernel.
Status DriverCall::cuFuncSetBlockShape(const void* function, int x, int y, int z) {
  const auto found = device_.program.loaded_kernel(function);
  if (!found) return found.error();
  return std::min({x, y, z}) > 0 ? cudaSuccess : cudaErrorInvalidValue;
}

Status DriverCall::cuFuncGetModule(cudaLibrary_t* module, cudaKernel_t function) {
  const Function* found = Function::find(process_, function);
  return found == nullptr ? cudaErrorInvalidResourceHandle
                          : answer(module, found->module().handle());
}

// The largest block among those with which most threads fit.
Status DriverCall::cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* function,
                                                    CUoccupancyB2DSize shared_bytes_for,
                                                    size_t shared_bytes, int most_threads) {
  const auto found = device_.program.loaded_kernel(function);
  if (!found) return found.error();
  if (blocks == nullptr || threads == nullptr || most_threads < 0) return cudaErrorInvalidValue;
  constexpr int kWarp = 32;
  const auto limit = static_cast<int>((*found)->max_threads());
  int best = *threads = 0;
  for (int size = most_threads == 0 ? limit : std::min(most_threads, limit); size > 0;
       size = (size - 1) / kWarp * kWarp) {
    const auto resident = static_cast<int>(blocks_per_multiprocessor(
        **found, size, shared_bytes_for != nullptr ? shared_bytes_for(size) : shared_bytes));
    if (resident * size <= best * *threads) continue;
    best = resident;
    *threads = size;
  }
  return answer(blocks, best * device_.gpu.multiprocessors);
}

Status DriverCall::cuOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                      const CUlaunchConfig* config) {
  if (config == nullptr) return cudaErrorInvalidValue;
  const cudaLaunchConfig_t converted = runtime_form(*config);
  return cudaOccupancyMaxPotentialClusterSize(blocks, function, &converted);
}

Status DriverCall::cuOccupancyMaxActiveClusters(int* clusters, const void* function,
                                                const CUlaunchConfig* config) {
  if (config == nullptr) return cudaErrorInvalidValue;
  const cudaLaunchConfig_t converted = runtime_form(*config);
  return cudaOccupancyMaxActiveClusters(clusters, function, &converted);
}

Status DriverCall::cuLaunchKernel(const void* function, unsigned grid_x, unsigned grid_y,
                                  unsigned grid_z, unsigned block_x, unsigned block_y,
                                  unsigned block_z, unsigned shared_bytes, CUstream stream,
                                  void** arguments, void** extra) {
  return launch_kernel(device_, function,
                       {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
                       arguments, stream, extra);
}

Status DriverCall::cuLaunchKernelEx(const CUlaunchConfig* config, const void* function,
                                    void** arguments, void** extra) {
  if (config == nullptr) return cudaErrorInvalidValue;
  const cudaLaunchConfig_t converted = runtime_form(*config);
  if (extra == nullptr) return cudaLaunchKernelExC(&converted, function, arguments);
  return launch_kernel(device_, function, request_of(converted), arguments, converted.stream,
                       extra);
}

Status DriverCall::cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph,
                                        const CUgraphNode* dependencies, size_t count,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return cudaGraphAddKernelNode(node, graph, dependencies, count, runtime_form(launch).get());
}

Status DriverCall::cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  cudaKernelNodeParams params{};
  WARPLAB_PROPAGATE(cudaGraphKernelNodeGetParams(node, &params));
  WARPLAB_PROPAGATE(answer(launch, CUDA_KERNEL_NODE_PARAMS{}));
  std::memcpy(launch, &params, sizeof params);
  return cudaSuccess;
}

Status DriverCall::cuGraphKernelNodeSetParams(CUgraphNode node,
                                              const CUDA_KERNEL_NODE_PARAMS* launch) {
  return cudaGraphKernelNodeSetParams(node, runtime_form(launch).get());
}

Status DriverCall::cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                  const CUDA_KERNEL_NODE_PARAMS* launch) {
  return cudaGraphExecKernelNodeSetParams(executable, node, runtime_form(launch).get());
}

}  // namespace warplab::runtime
