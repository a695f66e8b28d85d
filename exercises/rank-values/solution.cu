constexpr int kThreads = 64;

// Blocks have kThreads threads, and there is a thread for every value.
__global__ void rank_values(const int* values, int* ranks, int n) {
  __shared__ int tile[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  const int own = i < n ? values[i] : 0;
  int smaller = 0;
  for (int first = 0; first < n; first += kThreads) {
    const int size = min(kThreads, n - first);
    if (threadIdx.x < size) tile[threadIdx.x] = values[first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < size; ++k) smaller += tile[k] < own;
    __syncthreads();
  }
  if (i < n) ranks[i] = smaller;
}
