#include <cmath>

constexpr int kThreads = 128;
constexpr float kEpsilon = 1e-5f;

// One block of kThreads threads for each row.
__global__ void rms_norm(const float* x, const float* weight, float* y, int columns) {
  const int start = blockIdx.x * columns;
  float squares = 0;
  for (int i = threadIdx.x; i < columns; i += kThreads) squares += x[start + i] * x[start + i];

  __shared__ float of_warps[kThreads / 32];
  for (int gap = 16; gap > 0; gap /= 2) squares += __shfl_down_sync(0xffffffff, squares, gap);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = squares;
  __syncthreads();
  float total = 0;
  for (float part : of_warps) total += part;

  const float scale = 1 / sqrtf(total / columns + kEpsilon);
  for (int i = threadIdx.x; i < columns; i += kThreads) {
    y[start + i] = x[start + i] * scale * weight[i];
  }
}
