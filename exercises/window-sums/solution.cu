constexpr int kThreads = 128;
constexpr int kRadius = 8;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void window_sums(const int* in, int* out, int n) {
  __shared__ int tile[kThreads + 2 * kRadius];
  const int first = blockIdx.x * kThreads;
  for (int slot = threadIdx.x; slot < kThreads + 2 * kRadius; slot += kThreads) {
    const int at = first + slot - kRadius;
    tile[slot] = at >= 0 && at < n ? in[at] : 0;
  }
  __syncthreads();

  const int i = first + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[threadIdx.x + k];
  out[i] = sum;
}
