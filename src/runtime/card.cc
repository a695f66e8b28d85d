#include <fmt/format.h>

#include <vector>

#include "runtime/device.h"
#include "runtime/status.h"
#include "support/language.h"

namespace warplab::runtime {
namespace {

template <class T>
int as_int(T value) {
  return static_cast<int>(value);
}

// What is the same on every card from Volta on, in a Linux PC.
constexpr cudaDeviceProp kCommonProperties = {
    .sharedMemPerBlock = gpu::kDefaultSharedBytesPerBlock,
    .regsPerBlock = gpu::kRegistersPerBlock,
    .warpSize = 32,
    .memPitch = 2'147'483'647,
    .maxThreadsPerBlock = gpu::kMaxThreadsPerBlock,
    .maxThreadsDim = {gpu::kMaxBlockExtent.x, gpu::kMaxBlockExtent.y, gpu::kMaxBlockExtent.z},
    .maxGridSize = {gpu::kMaxGridExtent.x, gpu::kMaxGridExtent.y, gpu::kMaxGridExtent.z},
    .totalConstMem = gpu::kConstantBytes,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .canMapHostMemory = 1,
    .maxTexture1D = 131072,
    .maxTexture1DMipmap = 32768,
    .maxTexture2D = {131072, 65536},
    .maxTexture2DMipmap = {32768, 32768},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DGather = {32768, 32768},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 32768},
    .maxTextureCubemap = 32768,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTextureCubemapLayered = {32768, 2046},
    .maxSurface1D = 32768,
    .maxSurface2D = {131072, 65536},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurfaceCubemap = 32768,
    .maxSurfaceCubemapLayered = {32768, 2046},
    .surfaceAlignment = 512,
    .concurrentKernels = 1,
    .pciBusID = 1,
    .unifiedAddressing = 1,
    .streamPrioritiesSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .regsPerMultiprocessor = gpu::kRegistersPerSm,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .computePreemptionSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .cooperativeLaunch = 1,
    .hostRegisterSupported = 1,
    .hostRegisterReadOnlySupported = 1,
    .memoryPoolsSupported = 1,
    .deviceNumaId = -1,
    .deviceOverlap = 1,
    .maxTexture1DLinear = 1 << 28,
};

}  // namespace

// What warplab lacks (sparse arrays, sharing with other processes and APIs) is reported as absent,
// so that programs which ask first take their other path.
cudaDeviceProp properties_of(const gpu::Gpu& card, u32 device) {
  cudaDeviceProp properties = kCommonProperties;
  fmt::format_to_n(properties.name, sizeof properties.name - 1, "{} (simulated by warplab)",
                   card.product);
  fmt::format_to_n(properties.uuid.bytes, sizeof properties.uuid.bytes, "warplab {}", card.name);
  properties.uuid.bytes[sizeof properties.uuid.bytes - 1] ^= static_cast<char>(device);
  properties.pciBusID += as_int(device);
  properties.totalGlobalMem = card.memory.bytes;
  properties.major = as_int(card.major);
  properties.minor = as_int(card.minor);
  properties.multiProcessorCount = as_int(card.multiprocessors);
  properties.ECCEnabled = as_int(card.memory.ecc);
  properties.asyncEngineCount = as_int(card.link.copy_engines);
  properties.memoryBusWidth = as_int(card.memory.bus_bits);
  properties.l2CacheSize = as_int(card.memory.l2_bytes);
  properties.persistingL2CacheMaxSize = as_int(card.memory.persisting_l2_bytes);
  properties.accessPolicyMaxWindowSize = as_int(card.memory.access_policy_window_bytes);
  properties.maxThreadsPerMultiProcessor = as_int(card.sm.max_threads());
  properties.maxBlocksPerMultiProcessor = as_int(card.sm.max_blocks);
  properties.sharedMemPerMultiprocessor = card.sm.shared_bytes();
  properties.sharedMemPerBlockOptin = card.sm.max_shared_bytes_per_block();
  properties.reservedSharedMemPerBlock = card.sm.reserved_shared_bytes;
  properties.clusterLaunch = as_int(card.features.clusters);
  properties.unifiedFunctionPointers = as_int(card.major >= 9);
  properties.clockRate = as_int(card.clock_khz);
  properties.memoryClockRate = as_int(card.memory.clock_khz);
  properties.singleToDoublePrecisionPerfRatio = as_int(card.throughput.fp32 / card.throughput.fp64);
  return properties;
}

std::optional<int> attribute_of(const gpu::Gpu& card, cudaDeviceAttr attribute, u32 device) {
  const cudaDeviceProp properties = properties_of(card, device);
  switch (attribute) {
#define WARPLAB_ATTRIBUTE(name, field) \
  case cudaDevAttr##name:              \
    return as_int(properties.field);
#include "runtime/card_attributes.def"
#undef WARPLAB_ATTRIBUTE
    case cudaDevAttrMemSyncDomainCount:
      return card.major >= 9 ? 4 : 1;
    default:
      // The rest ask about features that are absent.
      if (attribute > 0 && attribute < cudaDevAttrMax) return 0;
      return std::nullopt;
  }
}

Status Device::lacking(cudaError_t code, const std::string& what,
                       const std::function<bool(const gpu::Gpu&)>& has_it) const {
  std::vector<std::string_view> names;
  for (const gpu::Gpu& card : gpu::catalogue()) {
    if (has_it(card)) names.push_back(card.name);
  }
  const std::string_view chosen = gpu.name;
  if (names.empty()) {
    return explain(code, tr("the {} does not support {}, nor does any other GPU in warplab",
                            "{} 不支持{}，warplab 中的其他 GPU 也都不支持", chosen, what));
  }
  return explain(code, tr("the {} does not support {}; these do (choose with --gpu): {}",
                          "{} 不支持{}；支持的 GPU 有（用 --gpu 选择）：{}", chosen, what,
                          fmt::format("{}", fmt::join(names, ", "))));
}

}  // namespace warplab::runtime
