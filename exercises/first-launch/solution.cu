__global__ void square(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

// `values` is in host memory.
void square_all(float* values, int n) {
  const size_t bytes = n * sizeof(float);
  float* d_values = nullptr;
  cudaMalloc(&d_values, bytes);
  cudaMemcpy(d_values, values, bytes, cudaMemcpyHostToDevice);
  square<<<(n + 255) / 256, 256>>>(d_values, n);
  cudaMemcpy(values, d_values, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_values);
}
