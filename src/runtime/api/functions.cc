#include <algorithm>

#include "runtime/api/call.h"
#include "runtime/kernel/plan_launch.h"

namespace warplab::runtime {
namespace {

template <class Use>
Status with_kernel(Device& device, const void* kernel, Use use) {
  const auto function = device.program.loaded_kernel(kernel);
  return function ? use(**function) : function.error();
}

Status set_attribute(Function& function, cudaFuncAttribute attribute, int value) {
  FunctionOptions& options = function.options;
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    const bool valid =
        value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared;
    return valid ? answer(&options.carveout, value) : cudaErrorInvalidValue;
  }
  if (value < 0) return cudaErrorInvalidValue;
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    WARPLAB_PROPAGATE(require_shared_memory(function, value));
    return answer(&options.max_dynamic_shared_bytes, static_cast<u32>(value));
  }
  if (attribute < cudaFuncAttributeRequiredClusterWidth || attribute >= cudaFuncAttributeMax)
    return cudaErrorInvalidValue;
  WARPLAB_PROPAGATE(require_clusters(function.device, cudaErrorInvalidValue));
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
    return answer(&options.non_portable_cluster, value != 0);
  if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference)
    return answer(&options.cluster_policy, value);
  if (function.facts()->info.required_cluster) return cudaErrorNotPermitted;
  if (attribute == cudaFuncAttributeRequiredClusterWidth) return answer(&options.cluster.x, value);
  return answer(
      attribute == cudaFuncAttributeRequiredClusterHeight ? &options.cluster.y : &options.cluster.z,
      value);
}

}  // namespace

Status Call::cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return with_kernel(device_, kernel, [&](const Function& function) {
    return answer(attributes, function.attributes());
  });
}

Status Call::cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return with_kernel(device_, kernel,
                     [&](Function& function) { return set_attribute(function, attribute, value); });
}

Status Call::cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                             int value, int device) {
  WARPLAB_PROPAGATE(check_device(device));
  return with_kernel(process_.devices[device], kernel,
                     [&](Function& function) { return set_attribute(function, attribute, value); });
}

Status Call::cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  if (static_cast<unsigned>(preference) > cudaFuncCachePreferEqual) return cudaErrorInvalidValue;
  return with_kernel(device_, kernel, [&](Function& function) {
    return answer(&function.options.cache, preference);
  });
}

Status Call::cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig banks) {
  return with_kernel(device_, kernel,
                     [&](const Function&) { return cudaDeviceSetSharedMemConfig(banks); });
}

Status Call::cudaFuncGetName(const char** name, const void* kernel) {
  return with_kernel(device_, kernel, [&](const Function& function) {
    return answer(name, function.symbol().c_str());
  });
}

Status Call::cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size) {
  return with_kernel(device_, kernel, [&](const Function& function) -> Status {
    const auto& parameters = function.facts()->info.parameters;
    if (index >= parameters.size()) return cudaErrorInvalidValue;
    answer_if_wanted(size, parameters[index].size);
    return answer(offset, parameters[index].offset);
  });
}

Status Call::cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  const Function* function = device_.program.find_kernel(kernel);
  return function == nullptr ? cudaErrorInvalidDeviceFunction : answer(handle, function->handle());
}

Status Call::cudaGetFuncBySymbol(cudaFunction_t* handle, const void* kernel) {
  return with_kernel(device_, kernel, [&](const Function& function) {
    return answer(handle, std::bit_cast<cudaFunction_t>(function.handle()));
  });
}

Status Call::cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                           int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, cudaOccupancyDefault);
}

Status Call::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                    int threads,
                                                                    size_t shared_bytes,
                                                                    unsigned int flags) {
  if (threads <= 0 || flags > cudaOccupancyDisableCachingOverride) return cudaErrorInvalidValue;
  return with_kernel(device_, kernel, [&](const Function& function) {
    return answer(blocks, blocks_per_multiprocessor(function, threads, shared_bytes));
  });
}

// As on an H100, this leaves out the shared memory that the driver keeps for each block.
Status Call::cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                       int blocks, int threads) {
  if (blocks <= 0 || threads <= 0) return cudaErrorInvalidValue;
  return with_kernel(device_, kernel, [&](const Function& function) -> Status {
    if (std::cmp_less(blocks_per_multiprocessor(function, threads, 0), blocks))
      return cudaErrorInvalidValue;
    const gpu::SmLimits& sm = device_.gpu.sm;
    const u32 share =
        sm.shared_bytes() / blocks / sm.shared_allocation_unit * sm.shared_allocation_unit;
    return answer(shared_bytes, std::min(share - function.facts()->info.static_shared_bytes,
                                         function.max_dynamic_shared_bytes()));
  });
}

Status Call::cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                  const cudaLaunchConfig_t* config) {
  if (config == nullptr) return cudaErrorInvalidValue;
  WARPLAB_PROPAGATE(require_clusters(device_, cudaErrorNotSupported));
  return with_kernel(device_, kernel, [&](const Function& function) {
    if (blocks_per_multiprocessor(function, to_engine(config->blockDim).volume(),
                                  config->dynamicSmemBytes) == 0)
      return answer(blocks, 0);
    const auto required = function.required_cluster();
    return answer(blocks, required ? required->volume() : largest_cluster(function));
  });
}

// An upper bound: on a card, a cluster must also fit within one group of multiprocessors.
Status Call::cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                            const cudaLaunchConfig_t* config) {
  if (config == nullptr) return cudaErrorInvalidValue;
  WARPLAB_PROPAGATE(require_clusters(device_, cudaErrorNotSupported));
  return with_kernel(device_, kernel, [&](Function& function) -> Status {
    const auto launch = plan_launch(function, request_of(*config));
    if (!launch) return launch.error();
    if (!launch->config.cluster) return cudaErrorInvalidClusterSize;
    return answer(clusters, launch->config.resident_blocks / launch->config.cluster->volume());
  });
}

}  // namespace warplab::runtime
