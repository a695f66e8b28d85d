#include <cmath>

__device__ float warp_sum(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(0xffffffff, value, gap);
  return value;
}

__device__ float warp_max(float value) {
  for (int gap = 16; gap > 0; gap /= 2) {
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, gap));
  }
  return value;
}

// One block of 32 threads for each row.
__global__ void log_sum_exp(const float* scores, float* out, int columns) {
  const float* row = scores + blockIdx.x * columns;
  float largest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += 32) largest = fmaxf(largest, row[i]);
  largest = warp_max(largest);

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += 32) sum += expf(row[i] - largest);
  sum = warp_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = largest + logf(sum);
}
