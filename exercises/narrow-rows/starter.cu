__global__ void add_bias(float* matrix, const float* bias, int rows, int columns) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  // One warp for each row, and one lane for each column.
  for (int row = thread / 32; row < rows; row += threads / 32) {
    for (int column = thread % 32; column < columns; column += 32) {
      matrix[row * columns + column] += bias[column];
    }
  }
}
