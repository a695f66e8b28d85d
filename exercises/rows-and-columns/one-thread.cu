__global__ void outer_add(float* matrix, const float* u, const float* v, int n) {
  if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y != 0) return;
  for (int i = 0; i < n * n; ++i) matrix[i] += u[i / n] * v[i % n];
}
