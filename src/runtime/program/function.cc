#include "runtime/program/function.h"

#include <algorithm>

#include "gpu/occupancy.h"
#include "jit/jit.h"
#include "lower/search.h"
#include "runtime/kernel/kernel_traits.h"
#include "runtime/process.h"
#include "runtime/program/module.h"
#include "support/environment.h"

namespace warplab::runtime {

Function::Function(Module& module, std::string symbol)
    : Handled(module.device), module_(module), symbol_(std::move(symbol)) {}

Status Function::load() {
  if (facts_) return cudaSuccess;
  auto found = module_.describe_kernel(symbol_);
  if (!found) return found.error();
  facts_ = std::make_shared<const KernelFacts>(std::move(*found));
  return cudaSuccess;
}

u32 Function::max_dynamic_shared_bytes() const {
  constexpr u32 kLimit = gpu::kDefaultSharedBytesPerBlock;
  return options.max_dynamic_shared_bytes.value_or(
      kLimit - std::min(facts_->info.static_shared_bytes, kLimit));
}

u32 Function::max_threads() const {
  u64 most = gpu::kMaxThreadsPerBlock;
  if (facts_->registers_counted) most = gpu::max_threads_per_block(facts_->registers);
  for (const auto& bound : {facts_->info.max_threads, facts_->info.required_threads}) {
    if (bound) most = std::min(most, bound->volume());
  }
  return static_cast<u32>(most);
}

int Function::carveout() const {
  if (options.carveout != cudaSharedmemCarveoutDefault) return options.carveout;
  switch (options.cache != cudaFuncCachePreferNone ? options.cache : device.options.cache) {
    case cudaFuncCachePreferShared:
      return cudaSharedmemCarveoutMaxShared;
    case cudaFuncCachePreferL1:
      return cudaSharedmemCarveoutMaxL1;
    case cudaFuncCachePreferEqual:
      return cudaSharedmemCarveoutMaxShared / 2;
    default:
      return cudaSharedmemCarveoutDefault;
  }
}

std::optional<Dim3> Function::required_cluster() const {
  if (facts_->info.required_cluster || options.cluster.volume() == 0)
    return facts_->info.required_cluster;
  return options.cluster;
}

cudaFuncAttributes Function::attributes() const {
  const KernelFacts& kernel = *facts_;
  const Dim3 cluster = kernel.info.required_cluster.value_or(options.cluster);
  // CUB's host code chooses its tiles by this, so it must be that of the PTX which runs.
  const u32 ptx_version = module().of_framework
                              ? kernel.info.target
                              : std::min(kernel.info.target, device.gpu.compute_capability());
  return {.sharedSizeBytes = kernel.info.static_shared_bytes,
          .constSizeBytes = module().constant_bytes(),
          .localSizeBytes = kernel.local_bytes,
          .maxThreadsPerBlock = static_cast<int>(max_threads()),
          .numRegs = static_cast<int>(kernel.registers),
          .ptxVersion = static_cast<int>(ptx_version),
          .binaryVersion = static_cast<int>(device.gpu.compute_capability()),
          .maxDynamicSharedSizeBytes = static_cast<int>(max_dynamic_shared_bytes()),
          .preferredShmemCarveout = options.carveout,
          .clusterDimMustBeSet = kernel.info.required_cluster ? 1 : 0,
          .requiredClusterWidth = static_cast<int>(cluster.x),
          .requiredClusterHeight = static_cast<int>(cluster.y),
          .requiredClusterDepth = static_cast<int>(cluster.z),
          .clusterSchedulingPolicyPreference = options.cluster_policy,
          .nonPortableClusterSizeAllowed = options.non_portable_cluster ? 1 : 0};
}

Result<std::shared_ptr<exec::Kernel>> Function::prepared(
    const lower::Instrumentation& instrumentation) {
  for (const auto& [wanted, kernel] : variants_) {
    if (wanted == instrumentation) return kernel;
  }
  auto kernel = [&] {
    const Unlocked unlocked(device.process);
    return exec::prepare_kernel(facts_->image, facts_->info, instrumentation);
  }();
  if (!kernel) return kernel;
  const std::string compiling = environment_variable("WARPLAB_JIT");
  if (compiling != "off") jit::enable(**kernel, {.waits = compiling == "eager"});
  never_waits = !has_loops((*kernel)->program());
  variants_.emplace_back(instrumentation, *kernel);
  device.options.printf_in_use |=
      any_instruction((*kernel)->program(), [](const lower::Instruction& instruction) {
        return instruction.builtin == lower::Builtin::Printf;
      });
  return kernel;
}

}  // namespace warplab::runtime
