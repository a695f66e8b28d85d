#include <span>
#include <utility>

#include "runtime/api/api.h"
#include "runtime/context.h"
#include "runtime/kernel/plan_launch.h"

namespace warplab::runtime::api {
namespace {

bool launches_block() {
  static const bool kBlock = report::environment_variable("CUDA_LAUNCH_BLOCKING") == "1";
  return kBlock;
}

cudaError_t launch(const void* kernel, const LaunchRequest& request, void** arguments,
                   cudaStream_t stream) {
  auto planned = plan_launch(kernel, request, arguments);
  if (!planned) return planned.error();
  Streams& streams = context().streams;
  const Stream* queue = launches_block() ? streams.find(stream) : nullptr;
  const bool waits = queue != nullptr && !queue->capturing();
  return waits ? streams.enqueue_and_wait(stream, std::move(*planned))
               : streams.enqueue(stream, std::move(*planned));
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch(kernel, {grid, block, shared_bytes}, arguments, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch(kernel,
                {.grid = grid, .block = block, .shared_bytes = shared_bytes, .cooperative = true},
                arguments, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  if (config == nullptr || (config->attrs == nullptr && config->numAttrs != 0))
    return cudaErrorInvalidValue;
  WARPLAB_PROPAGATE(launch(kernel, request_of(*config), arguments, config->stream));
  // These events may fire before the kernel ends, but need not.
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent) {
      WARPLAB_PROPAGATE(
          api::cudaEventRecord(attribute.val.programmaticEvent.event, config->stream));
    }
    if (attribute.id == cudaLaunchAttributeLaunchCompletionEvent) {
      WARPLAB_PROPAGATE(
          api::cudaEventRecord(attribute.val.launchCompletionEvent.event, config->stream));
    }
  }
  return cudaSuccess;
}

}  // namespace warplab::runtime::api
