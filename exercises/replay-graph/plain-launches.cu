__global__ void add_row(const int* matrix, int row, int* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) total[i] += matrix[row * n + i];
}

void add_rows(const int* matrix, int rows, int* total, int n) {
  for (int row = 0; row < rows; ++row) add_row<<<(n + 255) / 256, 256>>>(matrix, row, total, n);
}
