// Cooperative groups, managed variables and cuda::atomic_ref, which clang gets from warplab.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;

__managed__ int arrivals = 100;
__managed__ int results[6];

__device__ int total(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return value;
}

__global__ void cooperate(int* out) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  const auto tile = cg::tiled_partition<8>(block);
  const auto thirds = cg::labeled_partition(cg::tiled_partition<32>(block), rank % 3);
  const int found[] = {total(cg::tiled_partition(block, 16), scratch + rank / 16 * 16, rank),
                       cg::reduce(tile, rank, cg::greater<int>()),
                       static_cast<int>(tile.ballot(rank % 2)), cg::exclusive_scan(thirds, rank),
                       cg::reduce(thirds, 1, cg::plus<int>())};

  cuda::atomic_ref<int, cuda::thread_scope_device>(arrivals).fetch_add(1,
                                                                       cuda::memory_order_relaxed);
  const cg::grid_group grid = cg::this_grid();
  grid.barrier_wait(grid.barrier_arrive());
  if (grid.thread_rank() != 48) return;
  for (int i = 0; i < 5; ++i) out[i] = found[i];
  out[5] = arrivals;
}

int main() {
  int* out = results;
  void* arguments[] = {&out};
  arrivals += 1000;
  cudaLaunchCooperativeKernel(cooperate, 5, 64, arguments);
  const cudaError_t status = cudaDeviceSynchronize();
  for (const int result : results) printf("%d\n", result);
  return status;
}
