#include <climits>

constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
__global__ void warp_min(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int least = i < n ? in[i] : INT_MAX;
  for (int gap = 16; gap > 0; gap /= 2) least = min(least, __shfl_down_sync(kAllLanes, least, gap));
  if (i % 32 == 0 && i < n) out[i / 32] = least;
}
