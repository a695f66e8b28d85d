__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int threads = gridDim.x * blockDim.x;
  const int share = (n + threads - 1) / threads;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * share;
  for (int i = first; i < first + share && i < n; ++i) y[i] = a * x[i] + y[i];
}
