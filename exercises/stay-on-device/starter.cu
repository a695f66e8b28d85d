// Each cell of a ring becomes the mean of itself and its two neighbours.
__global__ void smooth(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (in[(i + n - 1) % n] + in[i] + in[(i + 1) % n]) / 3;
}

void simulate(float* heat, int n, int steps) {
  const size_t bytes = n * sizeof(float);
  float *d_now, *d_next;
  cudaMalloc(&d_now, bytes);
  cudaMalloc(&d_next, bytes);
  for (int step = 0; step < steps; ++step) {
    cudaMemcpy(d_now, heat, bytes, cudaMemcpyHostToDevice);
    smooth<<<(n + 255) / 256, 256>>>(d_now, d_next, n);
    cudaMemcpy(heat, d_next, bytes, cudaMemcpyDeviceToHost);
  }
  cudaFree(d_now);
  cudaFree(d_next);
}
