#include <cmath>

__global__ void length(const float* x, const float* y, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
  }
}

// All three arrays are on the device.
void lengths(const float* x, const float* y, float* out, int n) {
  length<<<(n + 127) / 128, 128>>>(x, y, out, n);
}
