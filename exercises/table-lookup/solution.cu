constexpr int kThreads = 128;

// Blocks have kThreads threads, and there is a thread for every code.
__global__ void look_up(const int* codes, const float* table, float scale, float* out, int n) {
  __shared__ float entries[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  entries[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  if (i < n) out[i] = scale * entries[codes[i]];
}
