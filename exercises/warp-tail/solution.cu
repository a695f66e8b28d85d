// Blocks have 64 threads. Leaves the sum of each block's elements in out[blockIdx.x].
__global__ void block_sums(const int* in, int* out, int n) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  const int i = blockIdx.x * 64 + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (t >= 32) return;
  int sum = sums[t] + sums[t + 32];
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
  if (t == 0) out[blockIdx.x] = sum;
}
