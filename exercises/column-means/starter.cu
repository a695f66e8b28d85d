#include <cuda_fp16.h>

// There is a thread for every column.
__global__ void column_means(const half* matrix, float* means, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  half sum = __float2half(0);
  for (int row = 0; row < rows; ++row) sum += matrix[row * columns + column];
  means[column] = __half2float(sum) / rows;
}
