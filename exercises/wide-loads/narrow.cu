__global__ void negate(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int at = i; at < n; at += gridDim.x * blockDim.x) out[at] = -in[at];
}
