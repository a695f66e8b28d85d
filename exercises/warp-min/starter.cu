#include <climits>

constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
__global__ void warp_min(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int least = in[i];
  for (int gap = 16; gap > 0; gap /= 2) least = min(least, __shfl_down_sync(kAllLanes, least, gap));
  if (i % 32 == 0) out[i / 32] = least;
}
