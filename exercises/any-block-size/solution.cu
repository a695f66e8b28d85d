constexpr int kMostThreads = 256;

// Leaves the sum of each block's elements in out[blockIdx.x].
__global__ void block_sums(const int* in, int* out, int n) {
  __shared__ int sums[kMostThreads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int gap = kMostThreads / 2; gap > 0; gap /= 2) {
    if (t < gap && t + gap < blockDim.x) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
