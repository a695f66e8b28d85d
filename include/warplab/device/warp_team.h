// What lets several warps of a block act as one tile of cooperative groups.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {
namespace details {

WARPLAB_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
WARPLAB_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }

// A block has too few hardware barriers for tiles of every size, so these count in shared memory.
template <unsigned kSize>
class WarpTeam {
  static constexpr unsigned kWarps = kSize / 32;
  static constexpr unsigned kMostThreads = 1024;

 public:
  // All of `parent` calls this before any of its teams meets.
  template <class Parent>
  static WARPLAB_DEVICE void form(const Parent& parent) {
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  WARPLAB_DEVICE WarpTeam(unsigned meta_rank, unsigned meta_size)
      : meta_rank_(meta_rank), meta_size_(meta_size) {}

  static WARPLAB_HOST_DEVICE constexpr unsigned num_threads() { return kSize; }
  static WARPLAB_HOST_DEVICE constexpr unsigned size() { return kSize; }
  static WARPLAB_DEVICE unsigned thread_rank() { return rank_in_block() % kSize; }
  WARPLAB_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WARPLAB_DEVICE unsigned meta_group_size() const { return meta_size_; }

  static WARPLAB_DEVICE void sync() {
    __syncwarp();
    if (lane() == 0) {
      __threadfence_block();
      const unsigned round = atomicAdd(arrivals(), 1) / kWarps;
      while (atomicAdd(arrivals(), 0) / kWarps == round) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

  // Takes `value` from one lane of each warp, and combines those of the first `warps` warps.
  template <class T, class Combine>
  static WARPLAB_DEVICE T combine_warps(T value, unsigned from_lane, unsigned warps,
                                        Combine combine) {
    const T* values = post(value, from_lane);
    T result = values[0];
    for (unsigned warp = 1; warp < warps; ++warp) result = combine(result, values[warp]);
    sync();
    return result;
  }

  template <class T>
  static WARPLAB_DEVICE T shfl(T value, unsigned rank) {
    const T result = post(value, rank % 32)[rank % kSize / 32];
    sync();
    return result;
  }
  static WARPLAB_DEVICE int any(int predicate) {
    return combine_warps(__any_sync(~0u, predicate), 0, kWarps, [](int a, int b) { return a | b; });
  }
  static WARPLAB_DEVICE int all(int predicate) { return !any(!predicate); }

 private:
  static WARPLAB_DEVICE unsigned* arrivals() {
    __shared__ unsigned counts[kMostThreads / kSize];
    return &counts[rank_in_block() / kSize];
  }

  // Returns the team's values by warp, which last until its next sync().
  template <class T>
  static WARPLAB_DEVICE const T* post(T value, unsigned from_lane) {
    __shared__ __align__(16) char bytes[kMostThreads / 32 * sizeof(T)];
    T* values = reinterpret_cast<T*>(bytes) + rank_in_block() / kSize * kWarps;
    if (lane() == from_lane) values[thread_rank() / 32] = value;
    sync();
    return values;
  }

  unsigned meta_rank_, meta_size_;
};

}  // namespace details
}  // namespace cooperative_groups
