constexpr unsigned kAllLanes = 0xffffffff;

// Blocks are whole warps, and there is a thread for every element.
// `total` starts at 0.
__global__ void sum_of_squares(const float* in, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  if (i < n) atomicAdd(&sum, in[i] * in[i]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, sum);
}
