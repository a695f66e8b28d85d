__global__ void outer_add(float* matrix, const float* u, const float* v, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && column < n) matrix[row * n + column] += u[row] * v[column];
}
