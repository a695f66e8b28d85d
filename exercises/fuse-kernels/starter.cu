__global__ void subtract(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] - b[i];
}

__global__ void multiply(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] * b[i];
}

// All four arrays are on the device.
void weighted_errors(const float* guess, const float* truth, const float* weight, float* out,
                     int n) {
  const int blocks = (n + 255) / 256;
  subtract<<<blocks, 256>>>(guess, truth, out, n);
  multiply<<<blocks, 256>>>(out, out, out, n);
  multiply<<<blocks, 256>>>(out, weight, out, n);
}
