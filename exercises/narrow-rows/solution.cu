__global__ void add_bias(float* matrix, const float* bias, int rows, int columns) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  for (int i = thread; i < rows * columns; i += threads) matrix[i] += bias[i % columns];
}
