__global__ void clip(int* values, int limit, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = min(values[i], limit);
}
