__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) y[i] = a * x[i] + y[i];
}
