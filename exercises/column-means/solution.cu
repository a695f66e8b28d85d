#include <cuda_fp16.h>

// There is a thread for every column.
__global__ void column_means(const half* matrix, float* means, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += __half2float(matrix[row * columns + column]);
  means[column] = sum / rows;
}
