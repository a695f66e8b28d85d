#include <cmath>

__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// `dy` says how the loss changes with each output, and `dx` must say the same for each input.
__global__ void swish_backward(const float* x, const float* dy, float* dx, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float s = sigmoid(x[i]);
  dx[i] = dy[i] * s;
}
