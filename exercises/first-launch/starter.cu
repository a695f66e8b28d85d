__global__ void square(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

// `values` is in host memory.
void square_all(float* values, int n) {
  // TODO: allocate, copy in, launch, copy back, free.
}
