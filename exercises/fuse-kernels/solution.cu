__global__ void squared_error(const float* guess, const float* truth, const float* weight,
                              float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float error = guess[i] - truth[i];
  out[i] = error * error * weight[i];
}

// All four arrays are on the device.
void weighted_errors(const float* guess, const float* truth, const float* weight, float* out,
                     int n) {
  squared_error<<<(n + 255) / 256, 256>>>(guess, truth, weight, out, n);
}
