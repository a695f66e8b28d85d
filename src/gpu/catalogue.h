#pragma once

#include <span>
#include <string_view>

#include "support/dim3.h"
#include "support/error.h"

namespace warplab::gpu {

// Limits that are the same on every card from Volta on.
inline constexpr u32 kMaxThreadsPerBlock = 1024;
inline constexpr Dim3 kMaxBlockExtent{1024, 1024, 64};
inline constexpr Dim3 kMaxGridExtent{2'147'483'647, 65'535, 65'535};
inline constexpr u32 kRegistersPerSm = 65'536;
inline constexpr u32 kRegistersPerBlock = 65'536;
inline constexpr u32 kMaxRegistersPerThread = 255;
inline constexpr u32 kSchedulersPerSm = 4;
// What a block may use without opting in through cudaFuncSetAttribute.
inline constexpr u32 kDefaultSharedBytesPerBlock = 48 * 1024;
inline constexpr u32 kConstantBytes = 64 * 1024;
inline constexpr u32 kMaxParameterBytes = 32'764;
inline constexpr u32 kMaxLocalBytesPerThread = 512 * 1024;
inline constexpr u32 kMaxPortableClusterBlocks = 8;

// What one multiprocessor can hold at once.
struct SmLimits {
  u32 max_warps;
  u32 max_blocks;
  // Named barriers for all resident blocks together. Zero where they never limit occupancy.
  u32 barriers;
  // The sizes that the shared part of the L1 and shared array can be set to, smallest first.
  std::span<const u32> carveouts_kib;
  u32 l1_and_shared_kib;
  // The driver keeps this much shared memory ahead of each block's own.
  u32 reserved_shared_bytes;
  u32 shared_allocation_unit;

  constexpr u32 max_threads() const { return max_warps * 32; }
  constexpr u32 shared_bytes() const { return carveouts_kib.back() * 1024; }
  constexpr u32 max_shared_bytes_per_block() const {
    return shared_bytes() - reserved_shared_bytes;
  }
};

struct Features {
  bool clusters = false;
  // With cudaFuncAttributeNonPortableClusterSizeAllowed. Zero without clusters.
  u32 max_cluster_blocks = 0;
};

// Results per multiprocessor per cycle, counted in lanes. A fused multiply-add is one result.
struct Throughput {
  u32 fp16;
  u32 fp32;
  u32 fp64;
  u32 int32;
  u32 special;     // reciprocal, square root, logarithm, exponential, sine
  u32 conversion;  // between 32-bit types
  u32 shuffle;
  u32 tensor_fp16;  // multiply-adds of dense FP16 matrices, accumulating in FP32
};

// Cycles from issuing an instruction until one that depends on it can issue.
struct Latencies {
  u32 arithmetic;
  u32 shared;
  u32 l1;
  u32 l2;
  u32 dram;
};

struct MemorySystem {
  // As cudaDeviceProp::totalGlobalMem reports it, which is less than the nominal size.
  u64 bytes;
  u32 clock_khz;
  u32 bus_bits;
  bool ecc;
  // What a large copy reaches, reads and writes together.
  double sustained_bytes_per_second;
  u32 l2_bytes;
  u32 persisting_l2_bytes;
  u32 access_policy_window_bytes;
  // Between L2 and all multiprocessors together.
  u32 l2_bytes_per_cycle;

  constexpr double peak_bytes_per_second() const { return 2e3 * clock_khz * bus_bits / 8; }
};

// The way to the host. These depend on the host as much as on the card.
struct HostLink {
  std::string_view name;
  double pinned_bytes_per_second;
  double pageable_bytes_per_second;
  u32 copy_engines;
  // The fixed cost of one synchronous copy.
  double copy_seconds = 7e-6;
  // The spacing of empty kernels launched back to back.
  double launch_seconds = 3.6e-6;
  // From launching an empty kernel until a synchronisation returns.
  double launch_and_wait_seconds = 9.4e-6;
};

struct Gpu {
  std::string_view name;          // as --gpu takes it
  std::string_view product;       // as cudaDeviceProp::name reports it
  std::string_view architecture;  // "Hopper"
  u32 major;
  u32 minor;
  u32 multiprocessors;
  // The boost clock.
  u32 clock_khz;
  SmLimits sm;
  Features features;
  Throughput throughput;
  Latencies latency;
  MemorySystem memory;
  HostLink link;
  // Whether latencies and sustained bandwidths were measured on this card, or are estimates.
  bool measured = false;
  std::string_view source;

  // 90 for sm_90.
  constexpr u32 compute_capability() const { return major * 10 + minor; }
  constexpr double clock_hz() const { return clock_khz * 1e3; }
  // Floating-point operations per second for one of `throughput`'s multiply-add rates.
  constexpr double peak_flops(u32 results_per_cycle) const {
    return 2.0 * results_per_cycle * multiprocessors * clock_hz();
  }
};

// Every known card, oldest architecture first.
std::span<const Gpu> catalogue();
const Gpu& default_gpu();

// Ignores case, spaces, hyphens and underscores. The error lists the known names.
Result<const Gpu*> find_gpu(std::string_view name);

}  // namespace warplab::gpu
