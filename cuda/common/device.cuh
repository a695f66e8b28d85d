// Error checking, and facts about the GPU in use.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

// #region check
inline void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cudaGetErrorString(status));
  std::exit(2);
}

// A launch returns nothing, so follow it with CUDA_CHECK(cudaGetLastError()).
#define CUDA_CHECK(...) check_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
// #endregion check

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// #region ceil_div
__host__ __device__ constexpr int ceil_div(int count, int group) {
  return (count + group - 1) / group;
}
// #endregion ceil_div

__host__ __device__ constexpr int round_up(int count, int group) {
  return ceil_div(count, group) * group;
}

inline const cudaDeviceProp& gpu() {
  static const cudaDeviceProp properties = [] {
    int device = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    cudaDeviceProp found{};
    CUDA_CHECK(cudaGetDeviceProperties(&found, device));
    return found;
  }();
  return properties;
}

// A simulator is far slower than a card, so it gets smaller default sizes.
inline bool gpu_is_simulated() { return std::strstr(gpu().name, "simulated") != nullptr; }

// Every report starts with this, so that no one takes simulated times for a GPU's.
inline void print_gpu_name() {
  std::printf("%s%s\n", gpu().name,
              gpu_is_simulated() ? ": no time below was measured on a GPU" : "");
}

// How many blocks of a kernel fit on one SM at once.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads) {
  int blocks = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0));
  return blocks;
}

// A program that this card cannot run says why and succeeds, so that `make run` carries on.
inline void skip_below_capability(int major, int minor, const char* feature) {
  if (gpu().major * 10 + gpu().minor >= major * 10 + minor) return;
  std::printf("skipped: needs %s (compute capability %d.%d), and %s has %d.%d\n", feature, major,
              minor, gpu().name, gpu().major, gpu().minor);
  std::exit(0);
}

// Prints the outcome of a program's own check, and returns its exit status.
inline int verdict(bool passed, const char* claim) {
  std::printf("%s: %s\n", passed ? "ok" : "WRONG", claim);
  return passed ? 0 : 1;
}
