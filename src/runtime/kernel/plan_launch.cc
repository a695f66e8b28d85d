#include "runtime/kernel/plan_launch.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "gpu/occupancy.h"

#include "runtime/process.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

std::string text_of(Dim3 extent) {
  return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z);
}

bool fits(Dim3 extent, Dim3 limit) {
  return extent.x <= limit.x && extent.y <= limit.y && extent.z <= limit.z;
}

Status check_shape(const Function& function, const LaunchRequest& request) {
  const Dim3 grid = to_engine(request.grid);
  const Dim3 block = to_engine(request.block);
  // Kernels and CUDA 12 hear of a bad shape by another status.

  const cudaError_t bad_shape =
      request.from_device || function.device.process.runtime_version < CUDART_VERSION
          ? cudaErrorInvalidConfiguration
          : cudaErrorInvalidValue;
  if (!fits({1, 1, 1}, grid) || !fits({1, 1, 1}, block)) {
    return explain(bad_shape,
                   tr("a grid of {} blocks of {} threads is empty",
                      "网格 {}、线程块 {} 中没有任何线程", text_of(grid), text_of(block)));
  }
  if (!fits(block, gpu::kMaxBlockExtent) || block.volume() > gpu::kMaxThreadsPerBlock) {
    return explain(
        bad_shape,
        tr("a block of {} threads is too large: the limit is {} threads in all, and {} along z",
           "线程块 {} 过大：总共最多 {} 个线程，z 方向最多 {} 个", text_of(block),
           gpu::kMaxThreadsPerBlock, gpu::kMaxBlockExtent.z));
  }
  if (!fits(grid, gpu::kMaxGridExtent)) {
    return explain(bad_shape,
                   tr("a grid of {} blocks exceeds the limit of {}", "网格 {} 超出了上限 {}",
                      text_of(grid), text_of(gpu::kMaxGridExtent)));
  }
  const KernelFacts& kernel = *function.facts();
  if (const auto& bound = kernel.info.max_threads; bound && block.volume() > bound->volume()) {
    return explain(cudaErrorInvalidValue,
                   tr("a block of {} threads exceeds the kernel's __launch_bounds__ of {}",
                      "线程块有 {} 个线程，超出了核函数 __launch_bounds__ 规定的 {}",
                      block.volume(), bound->volume()));
  }
  if (const auto& required = kernel.info.required_threads; required && block != *required) {
    return explain(cudaErrorInvalidValue, tr("the kernel requires blocks of {} threads",
                                             "该核函数要求线程块的形状为 {}", text_of(*required)));
  }
  if (block.volume() > function.max_threads()) {
    return explain(
        cudaErrorLaunchOutOfResources,
        tr("the kernel uses {} registers a thread, which allows blocks of {} threads at most",
           "该核函数每个线程使用 {} 个寄存器，因此每个线程块最多 {} 个线程", kernel.registers,
           function.max_threads()));
  }
  return cudaSuccess;
}

Status check_shared_memory(const Function& function, u64 dynamic_bytes) {
  if (dynamic_bytes <= function.max_dynamic_shared_bytes()) return cudaSuccess;
  WARPLAB_PROPAGATE(require_shared_memory(function, dynamic_bytes));
  return explain(
      cudaErrorInvalidValue,
      tr("{} bytes of dynamic shared memory exceed the kernel's limit of {}; raise it with "
         "cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)",
         "{} 字节的动态共享内存超出了该核函数的上限 {}；可用 cudaFuncSetAttribute(kernel, "
         "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes) 提高上限",
         dynamic_bytes, function.max_dynamic_shared_bytes()));
}

Status check_cluster(const Function& function, Dim3 cluster, Dim3 grid) {
  if (cluster == Dim3{} && !function.device.gpu.features.clusters) return cudaSuccess;
  WARPLAB_PROPAGATE(require_clusters(function.device, cudaErrorInvalidClusterSize));
  if (const auto required = function.required_cluster(); required && cluster != *required) {
    return explain(cudaErrorInvalidClusterSize,
                   tr("the kernel requires clusters of {} blocks", "该核函数要求簇的形状为 {}",
                      text_of(*required)));
  }
  if (!fits({1, 1, 1}, cluster) || grid.x % cluster.x != 0 || grid.y % cluster.y != 0 ||
      grid.z % cluster.z != 0) {
    return explain(cudaErrorInvalidClusterSize,
                   tr("clusters of {} blocks do not divide a grid of {}", "簇 {} 不能整除网格 {}",
                      text_of(cluster), text_of(grid)));
  }
  if (cluster.volume() > largest_cluster(function)) {
    return explain(cudaErrorInvalidClusterSize,
                   tr("a cluster of {} blocks exceeds the kernel's limit of {}",
                      "簇有 {} 个线程块，超出了该核函数的上限 {}", cluster.volume(),
                      largest_cluster(function)));
  }
  return cudaSuccess;
}

bool unpack_arguments(void* const* extra, std::span<std::byte> parameters) {
  const std::byte* buffer = nullptr;
  std::size_t size = 0;
  for (void* const* pair = extra; pair[0] != nullptr; pair += 2) {
    if (address_of(pair[0]) == 1) buffer = static_cast<const std::byte*>(pair[1]);
    if (address_of(pair[0]) == 2) size = *static_cast<const std::size_t*>(pair[1]);
  }
  if (!parameters.empty() && (buffer == nullptr || size < parameters.size())) return false;
  std::copy_n(buffer, parameters.size(), parameters.begin());
  return true;
}

Status check(const Function& function, const LaunchRequest& request,
             const exec::LaunchConfig& config) {
  WARPLAB_PROPAGATE(check_shape(function, request));
  WARPLAB_PROPAGATE(check_shared_memory(function, request.shared_bytes));
  if (config.cluster) WARPLAB_PROPAGATE(check_cluster(function, *config.cluster, config.grid));
  if (request.cooperative && config.grid.volume() > config.resident_blocks) {
    return explain(
        cudaErrorCooperativeLaunchTooLarge,
        tr("a cooperative launch needs all {} blocks on the GPU at once, but the {} holds {}",
           "协作式启动要求全部 {} 个线程块同时驻留，但 {} 只能容纳 {} 个", config.grid.volume(),
           function.device.gpu.name, config.resident_blocks));
  }
  return cudaSuccess;
}

}  // namespace

Status require_clusters(const Device& device, cudaError_t status) {
  const auto has_them = [](const gpu::Gpu& card) { return card.features.clusters; };
  return has_them(device.gpu)
             ? cudaSuccess
             : device.lacking(status, tr("thread block clusters", "线程块簇"), has_them);
}

Status require_shared_memory(const Function& function, u64 dynamic_bytes) {
  const u64 total =
      std::max(dynamic_bytes + function.facts()->info.static_shared_bytes, dynamic_bytes);
  const auto holds = [&](const gpu::Gpu& card) {
    return total <= card.sm.max_shared_bytes_per_block();
  };
  if (holds(function.device.gpu)) return cudaSuccess;
  return function.device.lacking(
      cudaErrorInvalidValue,
      tr("{} bytes of shared memory in a block", "每个线程块 {} 字节的共享内存", total), holds);
}

void apply(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value,
           LaunchRequest& request) {
  if (id == cudaLaunchAttributeCooperative) request.cooperative = value.cooperative != 0;
  if (id == cudaLaunchAttributePreferredSharedMemoryCarveout)
    request.carveout = static_cast<int>(value.sharedMemCarveout);
  if (id == cudaLaunchAttributeProgrammaticStreamSerialization)
    request.may_overlap = value.programmaticStreamSerializationAllowed != 0;
  if (id == cudaLaunchAttributeClusterDimension) {
    request.cluster = Dim3{value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    if (request.cluster == Dim3{0, 0, 0}) request.cluster.reset();
  }
}

LaunchRequest request_of(const cudaLaunchConfig_t& config) {
  LaunchRequest request{config.gridDim, config.blockDim, config.dynamicSmemBytes};
  if (config.attrs == nullptr) return request;
  for (const auto& attribute : std::span(config.attrs, config.numAttrs))
    apply(attribute.id, attribute.val, request);
  return request;
}

Outcome<KernelLaunch> plan_launch(Function& function, const LaunchRequest& request) {
  const gpu::Gpu& card = function.device.gpu;
  KernelLaunch launch{.function = function.shared_from_this(),
                      .kernel = function.facts(),
                      .cooperative = request.cooperative,
                      .may_overlap = request.may_overlap,
                      .carveout = request.carveout.value_or(function.carveout())};
  exec::LaunchConfig& config = launch.config;
  config.grid = to_engine(request.grid);
  config.block = to_engine(request.block);
  config.cluster = request.cluster ? request.cluster : function.required_cluster();
  config.dynamic_shared_bytes = static_cast<u32>(request.shared_bytes);
  config.machine = {card.multiprocessors, card.clock_khz, card.sm.reserved_shared_bytes};
  const u32 resident =
      blocks_per_multiprocessor(function, config.block.volume(), request.shared_bytes);
  config.resident_blocks = u64{std::max(resident, 1U)} * card.multiprocessors;
  if (const Status status = check(function, request, config); status != cudaSuccess)
    return Refusal(status);
  config.parameters.resize(launch.kernel->info.parameter_bytes);
  return launch;
}

Outcome<KernelLaunch> plan_launch(Device& device, const void* kernel, const LaunchRequest& request,
                                  void** arguments, void** extra) {
  if (arguments != nullptr && extra != nullptr) return Refusal(cudaErrorInvalidValue);
  const auto function = device.program.loaded_kernel(kernel);
  if (!function) return Refusal(function.error());
  auto launch = plan_launch(**function, request);
  if (!launch) return launch;
  if (extra != nullptr) {
    if (!unpack_arguments(extra, launch->config.parameters)) return Refusal(cudaErrorInvalidValue);
    return launch;
  }
  for (const lower::Parameter& parameter : launch->kernel->info.parameters) {
    if (arguments == nullptr || *arguments == nullptr) return Refusal(cudaErrorInvalidValue);
    std::memcpy(launch->config.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }
  return launch;
}

u32 blocks_per_multiprocessor(const Function& function, u64 threads, u64 dynamic_shared_bytes) {
  if (threads == 0 || threads > gpu::kMaxThreadsPerBlock ||
      dynamic_shared_bytes > function.max_dynamic_shared_bytes())
    return 0;
  const KernelFacts& kernel = *function.facts();
  gpu::BlockResources block{.threads = static_cast<u32>(threads),
                            .registers_per_thread = kernel.registers,
                            .shared_bytes = kernel.info.static_shared_bytes + dynamic_shared_bytes};
  block.barriers = std::max(kernel.info.barriers, 1U);
  if (const int carveout = function.carveout(); carveout >= 0) block.carveout_percent = carveout;
  return gpu::occupancy(function.device.gpu, block).blocks_per_sm;
}

u32 largest_cluster(const Function& function) {
  const u32 on_card = function.device.gpu.features.max_cluster_blocks;
  const u32 allowed = function.options.non_portable_cluster
                          ? on_card
                          : std::min(on_card, gpu::kMaxPortableClusterBlocks);
  return std::min(allowed, function.facts()->info.max_cluster_blocks.value_or(allowed));
}

}  // namespace warplab::runtime
