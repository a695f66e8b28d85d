#pragma once

#include <driver_types.h>

#include <optional>

#include "runtime/program/function.h"
#include "runtime/status.h"
#include "runtime/work.h"

namespace warplab::runtime {

struct LaunchRequest {
  dim3 grid;
  dim3 block;
  u64 shared_bytes = 0;
  std::optional<Dim3> cluster;
  bool cooperative = false;
  std::optional<int> carveout;
  bool may_overlap = false;
  // A kernel asks.
  bool from_device = false;
};

inline Dim3 to_engine(dim3 extent) { return {extent.x, extent.y, extent.z}; }

// Each fails with the names of the cards that would do.
Status require_clusters(const Device& device, cudaError_t status);
Status require_shared_memory(const Function& function, u64 dynamic_bytes);

// Takes from an attribute whatever changes how a launch runs. The rest are hints.
void apply(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value, LaunchRequest& request);
LaunchRequest request_of(const cudaLaunchConfig_t& config);

// Checks a launch of a loaded function against the card. Its parameters are left zero.
Outcome<KernelLaunch> plan_launch(Function& function, const LaunchRequest& request);
// The same from a host address or handle, with a pointer to each argument, or else
// with the driver's `extra`, which names one buffer of them all.
Outcome<KernelLaunch> plan_launch(Device& device, const void* kernel, const LaunchRequest& request,
                                  void** arguments, void** extra = nullptr);
// Plans it and queues it.
Status launch_kernel(Device& device, const void* kernel, const LaunchRequest& request,
                     void** arguments, cudaStream_t stream, void** extra = nullptr);

u32 blocks_per_multiprocessor(const Function& function, u64 threads, u64 dynamic_shared_bytes);
u32 largest_cluster(const Function& function);

}  // namespace warplab::runtime
