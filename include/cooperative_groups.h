// Cooperative groups: blocks, parts of warps, clusters and grids.
#pragma once

// Programs rely on NVIDIA's header to bring this in.
#include <cfloat>

#include "cuda_runtime.h"

#ifdef __CUDA__

#include "warplab/device/warp_team.h"

namespace cooperative_groups {
namespace details {

WARPLAB_DEVICE unsigned volume(dim3 extent) { return extent.x * extent.y * extent.z; }
WARPLAB_DEVICE unsigned long long rank_in(dim3 at, dim3 extent) {
  return (1ull * at.z * extent.y + at.y) * extent.x + at.x;
}
WARPLAB_DEVICE unsigned lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

// A cooperative launch passes the address of a small workspace in these registers.
WARPLAB_DEVICE unsigned* grid_workspace() {
  unsigned high, low;
  asm("mov.u32 %0, %%envreg1;" : "=r"(high));
  asm("mov.u32 %0, %%envreg2;" : "=r"(low));
  return reinterpret_cast<unsigned*>(1ull * high << 32 | low);
}

// The last block to arrive clears the count and flips the top bit, which the others wait for.
WARPLAB_DEVICE void synchronize_grid() {
  constexpr unsigned kPhase = 0x80000000;
  if (grid_workspace() == nullptr) __trap();
  __syncthreads();
  if (rank_in_block() == 0) {
    unsigned* barrier = grid_workspace() + 1;
    __threadfence();
    const unsigned before = atomicAdd(barrier, 1);
    if ((before & ~kPhase) + 1 == volume(gridDim)) atomicAdd(barrier, kPhase - volume(gridDim));
    while (((*static_cast<volatile unsigned*>(barrier) ^ before) & kPhase) == 0) {
    }
    __threadfence();
  }
  __syncthreads();
}

// A barrier in two halves, all of whose waiting is done in the second.
template <class Group>
struct SplitBarrier {
  struct arrival_token {};

  static WARPLAB_DEVICE arrival_token barrier_arrive() { return {}; }
  static WARPLAB_DEVICE void barrier_wait(arrival_token&&) { Group::sync(); }
};

}  // namespace details

// Any group, known only at run time.
class thread_group {
 public:
  WARPLAB_DEVICE void sync() const {
    if (kind_ == Kind::Lanes) __syncwarp(lanes_);
    if (kind_ == Kind::Block) __syncthreads();
    if (kind_ == Kind::Grid) details::synchronize_grid();
  }
  WARPLAB_DEVICE unsigned long long num_threads() const {
    if (kind_ == Kind::Lanes) return __popc(lanes_);
    return details::volume(blockDim) *
           (kind_ == Kind::Grid ? 1ull * gridDim.x * gridDim.y * gridDim.z : 1);
  }
  WARPLAB_DEVICE unsigned long long size() const { return num_threads(); }
  WARPLAB_DEVICE unsigned long long thread_rank() const {
    if (kind_ == Kind::Lanes) return __popc(lanes_ & details::lanes_below());
    const unsigned long long blocks_before =
        kind_ == Kind::Grid ? details::rank_in(blockIdx, gridDim) : 0;
    return blocks_before * details::volume(blockDim) + details::rank_in_block();
  }
  // The members that are in this thread's warp.
  WARPLAB_DEVICE unsigned get_mask() const { return lanes_; }

 protected:
  enum class Kind { Lanes, Block, Grid };
  WARPLAB_DEVICE thread_group(Kind kind, unsigned lanes = ~0u) : kind_(kind), lanes_(lanes) {}

  Kind kind_;
  unsigned lanes_;
};

class thread_block : public thread_group, public details::SplitBarrier<thread_block> {
 public:
  WARPLAB_DEVICE thread_block() : thread_group(Kind::Block) {}
  static WARPLAB_DEVICE void sync() { __syncthreads(); }
  static WARPLAB_DEVICE unsigned num_threads() { return details::volume(blockDim); }
  static WARPLAB_DEVICE unsigned size() { return num_threads(); }
  static WARPLAB_DEVICE unsigned thread_rank() { return details::rank_in_block(); }
  static WARPLAB_DEVICE dim3 group_index() { return blockIdx; }
  static WARPLAB_DEVICE dim3 thread_index() { return threadIdx; }
  static WARPLAB_DEVICE dim3 dim_threads() { return blockDim; }
  static WARPLAB_DEVICE dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group, public details::SplitBarrier<grid_group> {
 public:
  WARPLAB_DEVICE grid_group() : thread_group(Kind::Grid) {}
  static WARPLAB_DEVICE bool is_valid() { return details::grid_workspace() != nullptr; }
  static WARPLAB_DEVICE void sync() { details::synchronize_grid(); }
  static WARPLAB_DEVICE unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  static WARPLAB_DEVICE unsigned long long block_rank() {
    return details::rank_in(blockIdx, gridDim);
  }
  static WARPLAB_DEVICE dim3 block_index() { return blockIdx; }
  static WARPLAB_DEVICE dim3 dim_blocks() { return gridDim; }
  static WARPLAB_DEVICE dim3 group_dim() { return gridDim; }
#if WARPLAB_SINCE_SM(90)
  static WARPLAB_DEVICE dim3 dim_clusters() {
    return dim3(__nvvm_read_ptx_sreg_nclusterid_x(), __nvvm_read_ptx_sreg_nclusterid_y(),
                __nvvm_read_ptx_sreg_nclusterid_z());
  }
  static WARPLAB_DEVICE dim3 cluster_index() {
    return dim3(__nvvm_read_ptx_sreg_clusterid_x(), __nvvm_read_ptx_sreg_clusterid_y(),
                __nvvm_read_ptx_sreg_clusterid_z());
  }
  static WARPLAB_DEVICE unsigned long long num_clusters() {
    return details::volume(dim_clusters());
  }
  static WARPLAB_DEVICE unsigned long long cluster_rank() {
    return details::rank_in(cluster_index(), dim_clusters());
  }
#endif
  static WARPLAB_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static WARPLAB_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

// Any lanes of one warp.
class coalesced_group : public thread_group {
 public:
  WARPLAB_DEVICE explicit coalesced_group(unsigned lanes, unsigned meta_rank = 0,
                                          unsigned meta_size = 1)
      : thread_group(Kind::Lanes, lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  WARPLAB_DEVICE void sync() const { __syncwarp(lanes_); }
  WARPLAB_DEVICE unsigned num_threads() const { return __popc(lanes_); }
  WARPLAB_DEVICE unsigned size() const { return num_threads(); }
  WARPLAB_DEVICE unsigned thread_rank() const { return __popc(lanes_ & details::lanes_below()); }
  WARPLAB_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WARPLAB_DEVICE unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  WARPLAB_DEVICE T shfl(T value, unsigned rank) const {
    return __warplab::shuffle<__warplab::Shuffle::Index>(lanes_, value,
                                                         __fns(lanes_, 0, rank % size() + 1), 32);
  }
  template <class T>
  WARPLAB_DEVICE T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  WARPLAB_DEVICE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
  }

  WARPLAB_DEVICE int any(int predicate) const { return __any_sync(lanes_, predicate); }
  WARPLAB_DEVICE int all(int predicate) const { return __all_sync(lanes_, predicate); }
  WARPLAB_DEVICE unsigned ballot(int predicate) const {
    return as_ranks(__ballot_sync(lanes_, predicate));
  }
  template <class T>
  WARPLAB_DEVICE unsigned match_any(T value) const {
    return as_ranks(__match_any_sync(lanes_, value));
  }
  template <class T>
  WARPLAB_DEVICE unsigned match_all(T value, int& all_equal) const {
    return as_ranks(__match_all_sync(lanes_, value, &all_equal));
  }

 private:
  // From a bit for each lane to a bit for each member.
  WARPLAB_DEVICE unsigned as_ranks(unsigned lanes) const {
    const int first = __ffs(lanes_) - 1;
    const unsigned from_first = lanes_ >> first;
    if ((from_first & (from_first + 1)) == 0) return (lanes & lanes_) >> first;
    unsigned ranks = 0;
    for (unsigned rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
      if (lanes & rest & -rest) ranks |= bit;
    }
    return ranks;
  }

  unsigned meta_rank_, meta_size_;
};

// kSize neighbouring lanes.
template <unsigned kSize, class Parent = void, bool kSeveralWarps = (kSize > 32)>
class thread_block_tile : public coalesced_group {
  static_assert((kSize & (kSize - 1)) == 0, "a tile's size must be a power of two");
  using Shuffle = __warplab::Shuffle;

 public:
  WARPLAB_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : coalesced_group(kSize == 32 ? ~0u : ~0u >> (32 - kSize) << (details::lane() & ~(kSize - 1)),
                        meta_rank, meta_size) {}
  template <class Other>
  WARPLAB_DEVICE thread_block_tile(const thread_block_tile<kSize, Other>& other)
      : coalesced_group(other) {}

  static WARPLAB_HOST_DEVICE constexpr unsigned num_threads() { return kSize; }
  static WARPLAB_HOST_DEVICE constexpr unsigned size() { return kSize; }
  static WARPLAB_DEVICE unsigned thread_rank() { return details::rank_in_block() % kSize; }

  template <class T>
  WARPLAB_DEVICE T shfl(T value, int rank) const {
    return __warplab::shuffle<Shuffle::Index>(lanes_, value, rank, kSize);
  }
  template <class T>
  WARPLAB_DEVICE T shfl_up(T value, unsigned delta) const {
    return __warplab::shuffle<Shuffle::Up>(lanes_, value, delta, kSize);
  }
  template <class T>
  WARPLAB_DEVICE T shfl_down(T value, unsigned delta) const {
    return __warplab::shuffle<Shuffle::Down>(lanes_, value, delta, kSize);
  }
  template <class T>
  WARPLAB_DEVICE T shfl_xor(T value, unsigned lane_mask) const {
    return __warplab::shuffle<Shuffle::Xor>(lanes_, value, lane_mask, kSize);
  }
};

// kSize neighbouring threads in several warps, which meet in shared memory.
template <unsigned kSize, class Parent>
class thread_block_tile<kSize, Parent, true> : public details::WarpTeam<kSize> {
  static_assert((kSize & (kSize - 1)) == 0, "a tile's size must be a power of two");

 public:
  WARPLAB_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : details::WarpTeam<kSize>(meta_rank, meta_size) {}
  template <class Other>
  WARPLAB_DEVICE thread_block_tile(const thread_block_tile<kSize, Other>& other)
      : details::WarpTeam<kSize>(other) {}
};

#if WARPLAB_SINCE_SM(90)
class cluster_group {
 public:
  struct arrival_token {};

  static WARPLAB_DEVICE arrival_token barrier_arrive() {
    asm volatile("barrier.cluster.arrive;" ::: "memory");
    return {};
  }
  static WARPLAB_DEVICE void barrier_wait(arrival_token = {}) {
    asm volatile("barrier.cluster.wait;" ::: "memory");
  }
  static WARPLAB_DEVICE void sync() { barrier_wait(barrier_arrive()); }

  static WARPLAB_DEVICE unsigned num_blocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
  static WARPLAB_DEVICE unsigned block_rank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
  static WARPLAB_DEVICE unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static WARPLAB_DEVICE unsigned size() { return num_threads(); }
  static WARPLAB_DEVICE unsigned thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static WARPLAB_DEVICE dim3 dim_blocks() {
    return dim3(__nvvm_read_ptx_sreg_cluster_nctaid_x(), __nvvm_read_ptx_sreg_cluster_nctaid_y(),
                __nvvm_read_ptx_sreg_cluster_nctaid_z());
  }
  static WARPLAB_DEVICE dim3 block_index() {
    return dim3(__nvvm_read_ptx_sreg_cluster_ctaid_x(), __nvvm_read_ptx_sreg_cluster_ctaid_y(),
                __nvvm_read_ptx_sreg_cluster_ctaid_z());
  }

  template <class T>
  static WARPLAB_DEVICE T* map_shared_rank(T* address, int rank) {
    return static_cast<T*>(__nvvm_mapa((void*)address, rank));
  }
  static WARPLAB_DEVICE unsigned query_shared_rank(const void* address) {
    return __nvvm_getctarank((void*)address);
  }
};

WARPLAB_DEVICE cluster_group this_cluster() { return {}; }
#endif

template <unsigned kMostThreads = 1024>
struct block_tile_memory {};

WARPLAB_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned kMostThreads>
WARPLAB_DEVICE thread_block this_thread_block(block_tile_memory<kMostThreads>&) {
  return {};
}
WARPLAB_DEVICE grid_group this_grid() { return {}; }
WARPLAB_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
WARPLAB_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }

template <unsigned kSize, class Parent>
WARPLAB_DEVICE thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  if constexpr (kSize > 32) details::WarpTeam<kSize>::form(parent);
  return thread_block_tile<kSize, Parent>(parent.thread_rank() / kSize,
                                          (parent.size() + kSize - 1) / kSize);
}

WARPLAB_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned first_rank = __popc(parent.get_mask() & details::lanes_below()) / size * size;
  unsigned lanes = 0;
  unsigned rank = 0;
  for (unsigned rest = parent.get_mask(); rest != 0; rest &= rest - 1, ++rank) {
    if (rank - first_rank < size) lanes |= rest & -rest;
  }
  return coalesced_group(lanes, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}

template <class Label>
WARPLAB_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const unsigned lanes = __match_any_sync(parent.get_mask(), (unsigned long long)label);
  const unsigned leader = lanes & -lanes;
  const unsigned leaders = __ballot_sync(parent.get_mask(), leader == 1u << details::lane());
  return coalesced_group(lanes, __popc(leaders & (leader - 1)), __popc(leaders));
}

WARPLAB_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned chosen = __ballot_sync(parent.get_mask(), predicate);
  const unsigned lanes = predicate ? chosen : parent.get_mask() & ~chosen;
  return lanes == parent.get_mask() ? coalesced_group(lanes) : coalesced_group(lanes, predicate, 2);
}

template <class Group>
WARPLAB_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
WARPLAB_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
WARPLAB_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
WARPLAB_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
WARPLAB_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
WARPLAB_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function,
                                         Arguments&&... arguments) ->
    typename std::decay<decltype(function(arguments...))>::type {
  typename std::decay<decltype(function(arguments...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups

#endif
