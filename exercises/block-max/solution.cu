#include <cmath>

constexpr int kThreads = 256;

// Blocks have kThreads threads, and there is a thread for every element.
__global__ void block_max(const float* in, float* out, int n) {
  __shared__ float largest[kThreads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  largest[t] = i < n ? in[i] : -INFINITY;
  __syncthreads();
  for (int gap = kThreads / 2; gap > 0; gap /= 2) {
    if (t < gap) largest[t] = fmaxf(largest[t], largest[t + gap]);
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = largest[0];
}
