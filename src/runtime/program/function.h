#pragma once

#include <driver_types.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/handle.h"
#include "runtime/status.h"
#include "runtime/work.h"

namespace warplab::runtime {

class Module;

// What cudaFuncSetAttribute can change.
struct FunctionOptions {
  std::optional<u32> max_dynamic_shared_bytes;
  int carveout = cudaSharedmemCarveoutDefault;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  Dim3 cluster{0, 0, 0};
  bool non_portable_cluster = false;
  int cluster_policy = cudaClusterSchedulingPolicyDefault;
};

// A kernel, from its registration on.
class Function : public Handled<Function, cudaKernel_t> {
 public:
  Function(Module& module, std::string symbol);

  Module& module() const { return module_; }
  const std::string& symbol() const { return symbol_; }

  // Loads its module if need be. The members below are for after it has succeeded.
  Status load();
  const std::shared_ptr<const KernelFacts>& facts() const { return facts_; }
  u32 max_dynamic_shared_bytes() const;
  u32 max_threads() const;
  // The percentage asked for by its own options or the device's, or -1.
  int carveout() const;
  std::optional<Dim3> required_cluster() const;
  cudaFuncAttributes attributes() const;

  // Lowers it the first time. It releases the runtime's lock meanwhile.
  Result<std::shared_ptr<exec::Kernel>> prepared(const lower::Instrumentation& instrumentation);

  FunctionOptions options;
  // From its last launch: the CPU time of one block. 0 if it has not run.
  u64 nanoseconds_per_block = 0;
  // It has been lowered, and has no loop in which to wait for anything.
  bool never_waits = false;

 private:
  Module& module_;
  std::string symbol_;
  std::shared_ptr<const KernelFacts> facts_;

  std::vector<std::pair<lower::Instrumentation, std::shared_ptr<exec::Kernel>>> variants_;
};

}  // namespace warplab::runtime
