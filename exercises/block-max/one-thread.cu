#include <cmath>

constexpr int kThreads = 256;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void block_max(const float* in, float* out, int n) {
  __shared__ float largest[kThreads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  largest[t] = i < n ? in[i] : -INFINITY;
  __syncthreads();
  if (t != 0) return;
  float result = largest[0];
  for (int k = 1; k < kThreads; ++k) result = fmaxf(result, largest[k]);
  out[blockIdx.x] = result;
}
