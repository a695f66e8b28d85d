#include "runtime/program/function.h"

#include <algorithm>

#include "gpu/occupancy.h"
#include "jit/jit.h"
#include "report/settings.h"
#include "runtime/context.h"
#include "runtime/program/module.h"

namespace warplab::runtime {

cudaError_t Function::load() {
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
  switch (options.cache != cudaFuncCachePreferNone ? options.cache : context().options.cache) {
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

Result<std::shared_ptr<exec::Kernel>> Function::prepared(
    const lower::Instrumentation& instrumentation) {
  const std::lock_guard lock(preparing_);
  for (const auto& [wanted, kernel] : variants_) {
    if (wanted == instrumentation) return kernel;
  }
  auto kernel = exec::prepare_kernel(facts_->image, facts_->info, instrumentation);
  if (!kernel) return kernel;
  const std::string_view compiling = report::environment_variable("WARPLAB_JIT");
  if (compiling != "off") jit::enable(**kernel, compiling == "eager" ? 0 : jit::kUsualWarmUp);
  variants_.emplace_back(instrumentation, *kernel);
  return kernel;
}

}  // namespace warplab::runtime
