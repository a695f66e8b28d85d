#include <cmath>

// A smooth activation function, in its usual approximation.
__global__ void gelu(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float x = in[i];
  const float inner = 0.79788456f * (x + 0.044715f * x * x * x);
  out[i] = 0.5f * x * (1.0f + tanhf(inner));
}
