__global__ void subtract(float* a, const float* b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] -= b[i];
}

void subtract_all(float* a, const float* b, int n) {
  const size_t bytes = n * sizeof(float);
  float* d_a = nullptr;
  cudaMalloc(&d_a, bytes);
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);

  subtract<<<(n + 255) / 256, 256>>>(d_a, b, n);

  cudaMemcpy(a, d_a, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
}
