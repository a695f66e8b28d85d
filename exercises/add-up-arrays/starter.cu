__global__ void add_to(float* total, const float* part, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) total[i] += part[i];
}

void add_up(const float* parts, int count, float* total, int n) {
  const size_t bytes = n * sizeof(float);
  float *d_parts, *d_total;
  cudaMalloc(&d_parts, count * bytes);
  cudaMalloc(&d_total, bytes);
  cudaMemcpy(d_parts, parts, count * bytes, cudaMemcpyHostToDevice);
  cudaMemset(d_total, 0, n);

  for (int part = 0; part < count; ++part) {
    add_to<<<(n + 255) / 256, 256>>>(d_total, d_parts + part * n, n);
  }

  cudaMemcpy(total, d_total, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_parts);
  cudaFree(d_total);
}
