constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
// `total` starts at 0.
__global__ void sum_of_squares(const float* in, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? in[i] * in[i] : 0;
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(kAllLanes, sum, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
