constexpr int kThreads = 256;

// Every thread of the block must call this, and all get the sum of their values.
__device__ float block_sum(float value) {
  __shared__ float sums[kThreads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int gap = kThreads / 2; gap > 0; gap /= 2) {
    if (threadIdx.x < gap) sums[threadIdx.x] += sums[threadIdx.x + gap];
    __syncthreads();
  }
  const float sum = sums[0];
  __syncthreads();  // The next call overwrites it.
  return sum;
}

// Any number of blocks, of kThreads threads.
__global__ void dot(const float* a, const float* b, float* partial, int n) {
  float total = 0;
  for (int first = blockIdx.x * kThreads; first < n; first += gridDim.x * kThreads) {
    const int i = first + threadIdx.x;
    total += block_sum(i < n ? a[i] * b[i] : 0);
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = total;
}
