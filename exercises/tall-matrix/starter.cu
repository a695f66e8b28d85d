// One block for each row.
__global__ void scale_row(float* matrix, const float* factors, int columns) {
  const int row = blockIdx.y;
  for (int column = threadIdx.x; column < columns; column += blockDim.x) {
    matrix[row * columns + column] *= factors[row];
  }
}

// Both arrays are on the device.
cudaError_t scale_rows(float* matrix, const float* factors, int rows, int columns) {
  scale_row<<<dim3(1, rows), 32>>>(matrix, factors, columns);
  return cudaDeviceSynchronize();
}
