// Blocks have 64 threads. Leaves the sum of each block's elements in out[blockIdx.x].
__global__ void block_sums(const int* in, int* out, int n) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  const int i = blockIdx.x * 64 + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (t >= 32) return;
  for (int gap = 32; gap > 0; gap /= 2) {
    sums[t] += sums[t + gap];
    __syncwarp();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
