__global__ void outer_add(float* matrix, const float* u, const float* v, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) matrix[row * n + column] += u[row] * v[column];
}
