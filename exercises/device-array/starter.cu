struct DeviceArray {
  explicit DeviceArray(int n) : size(n) { cudaMalloc(&data, n * sizeof(float)); }
  ~DeviceArray() { cudaFree(data); }

  float* data = nullptr;
  int size;
};

__global__ void multiply_add(float* values, float factor, float term, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = values[i] * factor + term;
}

void apply(DeviceArray array, float factor, float term) {
  multiply_add<<<(array.size + 255) / 256, 256>>>(array.data, factor, term, array.size);
}

void scale_and_shift(float* values, float factor, float term, int n) {
  DeviceArray array(n);
  cudaMemcpy(array.data, values, n * sizeof(float), cudaMemcpyHostToDevice);
  apply(array, factor, term);
  cudaMemcpy(values, array.data, n * sizeof(float), cudaMemcpyDeviceToHost);
}
